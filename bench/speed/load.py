"""200 questions at once through `/api/run`, without documents and over a help centre."""

import asyncio
import random
import re
import statistics
from collections import Counter

from adapters.sources.folder import FolderSource
from bench.help_centre import unpacked
from bench.indexed import indexed
from bench.speed.scripted import ScriptedModel, burst, served, spread

BURSTS, AT_ONCE = 5, 200
_PAUSE_SECONDS = 3
_FORMS = (
    "{heading}: how does that work?",
    "A customer who read {title!r} asks about this: {heading}. What do I tell them?",
    "What do the docs say about {heading}?",
)


async def _slowest(worker, texts, runs=None):
    """The burst's 95th percentile, in seconds."""
    seconds = await burst(worker, texts, runs=runs)
    await asyncio.sleep(_PAUSE_SECONDS)
    return statistics.quantiles(seconds, n=20)[-1]


async def without_documents(_data, _index):
    async with ScriptedModel() as model:
        env = {"INFERENCE_BASE_URL": model.url, "SEMANTIC_MODELS": "true"}
        async with served(env) as ours, served(env, textbook=True) as textbook:
            ratios = {ours: [], textbook: []}
            for number in range(BURSTS + 1):
                for worker in (ours, textbook)[:: 1 if number % 2 else -1]:
                    texts = [f"Why does valley {number}-{n} change?" for n in range(AT_ONCE)]
                    ratios[worker].append(await _slowest(worker, texts) / model.take_floor())
    mine, theirs = ratios[ours][1:], ratios[textbook][1:]
    print(f"{AT_ONCE} at once without documents, 95th percentile. The first burst is a warm-up.")
    print(f"  {'Redraft / floor':30}{spread(mine)}")
    print(f"  {'Textbook / floor':30}{spread(theirs)}")
    print(
        f"  {'Redraft / textbook':30}{spread([a / b for a, b in zip(mine, theirs, strict=True)])}"
    )


async def with_documents(data, index):
    work = index.parent / "help-centre"
    pages = unpacked(data, work / "pages")
    async with indexed(work, {"default": FolderSource(pages)}):
        pass
    texts, runs, ratios, floors = questions_about(pages), [], [], []
    async with ScriptedModel() as model:
        env = {"INFERENCE_BASE_URL": model.url, "SEMANTIC_MODELS": "true"}
        async with served(env, index=work / "index" / "redraft.db") as worker:
            for _ in range(BURSTS + 1):
                seconds = await _slowest(worker, [texts.pop() for _ in range(AT_ONCE)], runs)
                floors.append(model.take_floor())
                ratios.append(seconds / floors[-1])
    claims = Counter(claim["status"] for run in runs for claim in run["claims"])
    print(f"{AT_ONCE} at once over the help centre, with receipts, 95th percentile.")
    print(f"  {'Redraft / floor':30}{spread(ratios[1:])}")
    print(f"  {'The first burst, a warm-up':30}{ratios[0]:.3f}×")
    print(f"  The floor is {statistics.mean(floors):.2f} s.")
    print(f"  Outcomes: {dict(Counter(run['outcome'] for run in runs))}. Sentences: {dict(claims)}")


def questions_about(pages):
    """Made of the pages' headings. None is asked twice, so no cache can hold its answer."""
    texts = {
        form.format(heading=heading.strip(" ?"), title=page.stem.replace("-", " "))
        for page in pages.rglob("*.md*")
        for heading in re.findall(r"^#{1,4} (.+)", page.read_text("utf-8"), re.MULTILINE)
        for form in _FORMS
    }
    return random.Random(1).sample(sorted(texts), len(texts))
