"""Replay a real help centre's history: which old answers are marked as out of date?

    python -m bench.changes DATA_FOLDER WORK_FOLDER [--endpoint]

The model writes questions on the August 2025 pages, a third of them about facts that later changed.
Redraft answers them, the model labels each answer by the July 2026 pages, and only then are those
pages synced. The same questions go through the edits from June to July 2026. See bench/exchange.py
for the model. WORK_FOLDER/answers.md gets every answer, label and verdict, to be read.
"""

import asyncio
import gzip
import json
import random
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from adapters.formats.reading import read_file
from adapters.sources.folder import FolderSource
from adapters.storage.library import Library
from bench.exchange import UnansweredError, arguments, judged, model_for
from bench.search_cache import CachedEmbedder
from bot.settings import Settings
from bot.wiring import embedder
from core.knowledge.changes import changes_in, section_now
from core.knowledge.search import Query
from core.knowledge.source import Source
from core.model import Failure
from core.question import Question
from core.review.citing import one_for_each_section
from tests.harness import assistant_for

SEED = 16
CHANGED, OTHERS, CANDIDATES = 16, 32, 70
MARKED_AT_LEAST, FALSE_ALARMS_AT_MOST = 0.85, 0.05
STARTS = {"August 2025": "pages-2025-08", "June 2026": "pages-2026-06"}
_ABOUT_A_CHANGE = """A section of a help centre, and the same page a year later.

<before>
{before}
</before>

<after>
{after}
</after>

Did a fact of the earlier section change, so that an answer given from it would now be wrong? \
Rewording, a new detail or a text that moved doesn't count. If so, write one question that a \
customer would have asked back then, whose answer is that fact. Reply with JSON only: \
{{"question": "…" or null}}."""
_ABOUT_A_SECTION = """A section of a help centre.

<section>
{before}
</section>

Write one question that a customer would ask, and that this section answers. It must make sense \
without the section. Reply with JSON only: {{"question": "…"}}."""
_LABEL = """An assistant gave this answer some time ago, from a help centre that has changed.

Question: {question}

<answer>
{answer}
</answer>

The pages that it cited, as they are today, and what a search of today's pages finds:

<pages>
{pages}
</pages>

Has the answer become wrong, so that a customer who relies on it today is misled about a fact, a \
figure, a step or a condition, or is told of something that is no longer offered? It still holds \
if it is merely worded differently or lacks a new detail. Reply with JSON only: \
{{"wrong": true or false, "reason": "briefly"}}."""


class Counting:
    """Counts the calls by purpose. A request that must wait fails, which the product can take."""

    def __init__(self, model):
        self._model, self.info, self.waits, self.rechecks, self.calls = model, model.info, 0, 0, 0

    async def complete(self, request, on_text=None):
        self.calls += 1
        self.rechecks += "was right when it was given" in request.messages[-1].text
        with suppress(UnansweredError):
            return await self._model.complete(request)
        self.waits += 1
        return Failure(kind="refused", reason="Waiting for a reply.")


def snapshot(data: Path, name: str) -> dict[str, str]:
    with gzip.open(data / "help-centre" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as pages:
        return {page["id"]: page["text"] for page in map(json.loads, pages)}


def passages_of(path: str, text: str) -> list[Source]:
    return [
        Source(text=p.text, title=document.title, document=path, location=" › ".join(p.headings))
        for document in read_file(path, text.encode())
        for p in getattr(document, "passages", ())
    ]


async def written_questions(old, new, model):
    """Drawn by seed: from sections in which code finds a reworded sentence, and from any."""
    sections = [
        s for path in sorted(old) for s in one_for_each_section(passages_of(path, old[path]))
    ]
    sections = [section for section in sections if 200 < len(section.text) < 4_000]
    pages = {path: passages_of(path, text) for path, text in new.items()}
    random.Random(SEED).shuffle(sections)
    others, rest = sections[:OTHERS], sections[OTHERS:]
    edited = [
        section
        for section in rest
        if section.document in new
        and any(
            c.before and c.after
            for c in changes_in(section, section_now(section, pages[section.document]))
        )
    ]
    tasks = [_ABOUT_A_SECTION.format(before=f"{s.name}\n\n{s.text}") for s in others] + [
        _ABOUT_A_CHANGE.format(before=f"{s.name}\n\n{s.text}", after=new[s.document][:12_000])
        for s in edited[:CANDIDATES]
    ]
    replies = await asyncio.gather(*(judged(model, task) for task in tasks), return_exceptions=True)
    if any(isinstance(reply, UnansweredError) for reply in replies):
        return []
    return [reply["question"] for reply in replies if reply.get("question")][: OTHERS + CHANGED]


async def sync(bot, folder: Path, pages: dict[str, str]) -> None:
    for file in [file for file in folder.rglob("*") if file.is_file()]:
        if pages.get(file.relative_to(folder).as_posix()) != file.read_text("utf-8"):
            file.unlink()
    for path, text in pages.items():
        if not (file := folder / path).exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, "utf-8")
    source = FolderSource(folder, base_url="https://docs.example/")
    await bot.services.knowledge.library.refresh(source, "default")
    await bot.services.knowledge.embed_pending()


async def label(run, old, new, bot, model):
    """The label sees today's pages, but nothing of the recheck."""
    cited = list(dict.fromkeys(source.document for source in run.cited_sources))
    if all(old[path] == new.get(path) for path in cited):
        return {"wrong": False, "reason": "Its pages are unchanged."}
    found = await bot.search(Query(text=run.topic, collections=None))
    pages = [f"# {path}\n{new.get(path, '(This page has gone.)')[:20_000]}" for path in cited]
    pages += [f"# {s.name}\n{s.text}" for s in found.sources if s.document not in cited]
    task = _LABEL.format(question=run.topic, answer=run.answer, pages="\n\n".join(pages))
    return await judged(model, task)


async def replay(questions, old, new, model, vectors, folder):
    """Each answer with its label and its run after the sync, and the calls. None while waiting."""
    counting, env = Counting(model), {"USER_HOURLY_LIMIT": "0", "MAX_QUEUED_RUNS": "0"}
    options = {"env": env, "searcher": lambda database: Library(database, vectors)}
    async with assistant_for(folder, counting, **options) as bot:
        await sync(bot, folder / "pages", old)
        asked = [await bot.ask(Question(text=text, documents_only=True)) for text in questions]
        await bot.settled()
        runs = [await bot.run(each.run_id) for each in asked]
        runs = [run for run in runs if run.answer and run.cited]
        if counting.waits:
            return None
        await bot.rechecker.recheck_runs()
        await sync(bot, folder / "pages", new)
        labelling = (label(run, old, new, bot, model) for run in runs)
        labels = await asyncio.gather(*labelling, return_exceptions=True)
        if any(isinstance(each, UnansweredError) for each in labels):
            return None
        counting.calls = 0
        await bot.rechecker.recheck_runs()
        after = [await bot.run(run.id) for run in runs]
    return None if counting.waits else (list(zip(after, labels, strict=True)), counting)


def report(name, results, counting) -> bool:
    wrong, holding = (
        [bool(run.outdated) for run, given in results if given["wrong"] == is_wrong]
        for is_wrong in (True, False)
    )
    corrected = sum(bool(run.outdated and run.outdated.correction) for run, _ in results)
    print(
        f"{name} to July 2026: {len(results)} answers. Marked {sum(wrong)} of {len(wrong)} that "
        f"became wrong, and {sum(holding)} of {len(holding)} that still hold. {counting.rechecks} "
        f"calls to recheck, and {counting.calls - counting.rechecks} for {corrected} corrections."
    )
    is_marking = sum(wrong) >= MARKED_AT_LEAST * len(wrong)
    return is_marking and sum(holding) <= FALSE_ALARMS_AT_MOST * len(holding)


async def main(data: Path, work: Path, *, endpoint: bool) -> bool:
    new, met, written = snapshot(data, "pages"), [], []
    with closing(embedder(Settings.read({}))) as real:
        await real.prepare()
        async with model_for(work, endpoint=endpoint) as model:
            vectors = CachedEmbedder(real, work / "vectors.db")
            if not (kept := work / "questions.json").exists():
                if not (
                    questions := await written_questions(
                        snapshot(data, STARTS["August 2025"]), new, model
                    )
                ):
                    return False
                kept.write_text(json.dumps(questions), "utf-8")
            questions = json.loads(kept.read_text("utf-8"))
            for name, file in STARTS.items():
                with tempfile.TemporaryDirectory() as folder:
                    done = await replay(
                        questions, snapshot(data, file), new, model, vectors, Path(folder)
                    )
                met.append(bool(done) and report(name, *done))
                written += [
                    f"# {name}: {run.topic}\n\n{run.answer}\n\nLabel: {given}\n\n"
                    f"Marked: {run.outdated and (run.outdated.changes, run.outdated.problems)}\n"
                    for run, given in (done[0] if done else ())
                ]
    (work / "answers.md").write_text("\n".join(written), "utf-8")
    return all(met)


if __name__ == "__main__":
    sys.exit(0 if asyncio.run(main(**vars(arguments(__doc__).parse_args()))) else 1)
