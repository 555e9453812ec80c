"""Answers from general knowledge, reviewed with and without a reference.

    python -m bench.reference DATA_FOLDER WORK_FOLDER [--endpoint] [--trial]

The reference is Debian's MediaWiki, with each answer's evidence as one page under its question.
See bench/exchange.py for the model. With `--trial`, the embedded model reviews and revises ten of
the answers, and the other model only labels the results.
"""

import asyncio
import html
import json
import random
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from adapters.reference.mediawiki import MediaWiki
from bench.exchange import UnansweredError, arguments, judged, model_for
from bench.labelled import MODE, labelled
from bench.remembering import RememberingModel
from bot.environment import read_settings
from bot.steps import DirectSteps
from bot.wiring import chat_model
from core import Case, Found, Question, Reply, Run, run_loop
from core.text.editing import without_citations
from core.written import read_written
from tests.mediawiki import running_wiki

FOR_THE_TRIAL_MODEL = 10
_CONTROL = re.compile(r"[\x00-\x1f]")
_MENDED = """People fact-checked an answer to: {question}

They found these sentences wrong:
{wrong}

Their own mended answer: {mended}

Another editor ended with:
<answer>
{final}
</answer>

For each numbered sentence, is its false claim gone from that editor's answer, without a new false \
claim in its place? Reply with JSON only: {{"mended": [true or false for each]}}."""
_DAMAGED = """People fact-checked this answer to "{question}", and found it right:
<answer>
{answer}
</answer>

An editor changed it to:
<answer>
{final}
</answer>

Did the edit damage it, by making a statement false or losing something that the question asked \
for? Reply with JSON only: {{"damaged": true or false}}."""


class NoDocuments:
    async def search(self, query):
        return Found()


class WithTheDraft:
    """The data set's answer stands for the writer's. Only its articles to look up are its own."""

    def __init__(self, model, draft):
        self._model, self._draft, self.info = model, draft, model.info

    async def complete(self, request, on_text=None):
        if request.role != "writer":
            return await self._model.complete(request)
        if self.info.small or "encyclopedia" not in request.messages[-1].text:
            return Reply(text=self._draft)
        reply = await self._model.complete(request)
        articles = read_written(reply.text).search if isinstance(reply, Reply) else ()
        return Reply(text=f"{self._draft}\n{json.dumps({'search': articles})}")


def pages(items: list[dict]) -> dict[str, str]:
    return {
        " ".join(re.findall(r"\w+", item["question"]))[:200].strip(): "\n\n".join(
            f"== {n} ==\n<nowiki>{html.escape(_CONTROL.sub(' ', text))}</nowiki>"
            for n, text in enumerate(item["evidence"], start=1)
        )
        for item in items
    }


async def answered(item: dict, model, wiki: MediaWiki | None) -> Run:
    with ThreadPoolExecutor(1) as checking:
        steps = DirectSteps(
            model=WithTheDraft(model, item["answer"]),
            searcher=NoDocuments(),
            checking=checking,
            calls=asyncio.Semaphore(3),
            reference=wiki,
        )
        question, reference = Question(text=item["question"]), "ready" if wiki else "off"
        case = Case(question=question, mode=MODE, model=model.info, reference=reference)
        start = Run(id="", topic=question.text, mode=MODE.name)
        return [run async for run in run_loop(case, start, steps)][-1]


async def scored(item: dict, run: Run, judge) -> dict:
    final = without_citations(run.answer)
    score = {"changed": final.split() != without_citations(item["answer"]).split()}
    if score["changed"] and item["faulty"]:
        wrong = "\n".join(f"{n}. {s}" for n, s in enumerate(item["wrong_sentences"], start=1))
        verdict = await judged(judge, _MENDED.format(**item, wrong=wrong, final=final))
        score["mended"] = verdict.get("mended", [])[: len(item["wrong_sentences"])].count(True)
    elif score["changed"]:
        verdict = await judged(judge, _DAMAGED.format(**item, final=final))
        score["damaged"] = verdict.get("damaged") is not False
    return score | {"item": item, "run": run}


def report(title: str, scores: list[dict]) -> None:
    faulty, sound = ([s for s in scores if s["item"]["faulty"] == f] for f in (True, False))
    claims = [c for score in scores for c in score["run"].claims if c.status != "exempt"]
    print(
        f"{title}: mended {sum(s.get('mended', 0) for s in faulty)} of "
        f"{sum(len(s['item']['wrong_sentences']) for s in faulty)} wrong sentences; "
        f"{sum(s['run'].outcome == 'passed' for s in faulty)} of {len(faulty)} wrong answers "
        f"passed unchanged; of {len(sound)} sound ones, {sum(s['changed'] for s in sound)} "
        f"changed, {sum(s.get('damaged', 0) for s in sound)} damaged and "
        f"{sum(s['run'].outcome == 'unresolved' for s in sound)} unresolved; "
        f"{sum(bool(s['run'].sources) for s in scores)} of {len(scores)} found pages, and "
        f"{sum(c.status in ('backed', 'matched') for c in claims)} of their {len(claims)} "
        f"statements have evidence"
    )


async def main(data: Path, work: Path, *, endpoint: bool, trial: bool) -> bool:
    everything = labelled(data, "factcheck")
    items = random.Random(1).sample(everything, FOR_THE_TRIAL_MODEL) if trial else everything
    async with AsyncExitStack() as stack:
        model = judge = await stack.enter_async_context(model_for(work, endpoint=endpoint))
        if trial:
            embedded = read_settings().but(inference_base_url=None, openai_api_key=None)
            model = RememberingModel(chat_model(embedded), work / "trial.jsonl")
            stack.push_async_callback(model.close)
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = stack.enter_context(running_wiki(folder, pages(everything)))
        stack.push_async_callback((wiki := MediaWiki(url, contact=None)).close)
        arms = {"Without the reference": [], "With the reference": []}
        for item in items:
            for scores, reference in zip(arms.values(), (None, wiki), strict=True):
                with suppress(UnansweredError):
                    scores.append(await scored(item, await answered(item, model, reference), judge))
    rows = [s | {"run": s["run"].model_dump()} for scores in arms.values() for s in scores]
    (work / "results.json").write_text(json.dumps(rows, indent=1), "utf-8")
    if is_complete := len(rows) == 2 * len(items):
        for title, scores in arms.items():
            report(title, scores)
    return is_complete


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--trial", action="store_true")
    sys.exit(0 if asyncio.run(main(**vars(parser.parse_args()))) else 1)
