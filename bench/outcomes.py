"""Whether questions that the documents answer are answered, and the others declined.

    python -m bench.outcomes DATA_FOLDER WORK_FOLDER [--seed N] [--endpoint]

See bench/exchange.py for the model. To measure an earlier release, copy bench/ into its checkout.
"""

import asyncio
import json
import random
import statistics
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from bench.exchange import UnansweredError, arguments, model_for
from bench.indexed import indexed
from bench.labelled import MODE
from bench.receipts import share
from bench.search_sets import TextSource, lines
from bot.steps import DirectSteps
from core import Case, Question, Run, run_loop
from core.drafts import gives_no_answer
from core.question import Turn
from core.text.sentences import sentences

DRAWN = 100
DECLINED_AT_MOST, OWNED_UP_AT_LEAST = 0.05, 0.7
KINDS = ("answerable", "partial", "unanswerable", "underspecified")


def end_of(run: Run) -> str:
    """An answer is also partial if one of its sentences says that the sources are silent."""
    if run.outcome in ("declined", "failed"):
        return "asked back" if run.clarifying else run.outcome
    said = (run.answer[start:end] for start, end in sentences(run.answer))
    is_partial = getattr(run, "unanswered", ()) or any(map(gives_no_answer, said))
    return "partial" if is_partial else "answered"


async def answered(item: dict, steps: DirectSteps) -> Run:
    *history, last = (
        Turn(speaker="asker" if turn["speaker"] == "user" else "bot", text=turn["text"])
        for turn in item["turns"]
    )
    question = Question(
        text=last.text,
        history=tuple(history),
        collections=(item["collection"],),
        documents_only=True,
    )
    case = Case(question=question, mode=MODE, model=steps.model.info)
    start = Run(id="", topic=question.text, mode=MODE.name)
    return [run async for run in run_loop(case, start, steps)][-1]


def report(results: list[tuple[str, Run]]) -> bool:
    runs = {kind: [run for other, run in results if other == kind] for kind in KINDS}
    for kind, own in (runs | {"all": [run for _, run in results]}).items():
        print(
            f"{kind}, {len(own)}: {dict(Counter(map(end_of, own)))}, "
            f"{sum(run.outcome == 'unresolved' for run in own)} unresolved; "
            f"{statistics.fmean(run.usage.calls for run in own):.2f} calls and "
            f"{statistics.fmean(run.usage.tokens for run in own):,.0f} tokens a question"
        )
    declined = share("Answerable, declined", [end_of(r) == "declined" for r in runs["answerable"]])
    owned_up = [end_of(run) in ("declined", "partial") for run in runs["unanswerable"]]
    honest = share("Unanswerable, declined or partial", owned_up)
    return declined <= DECLINED_AT_MOST and honest >= OWNED_UP_AT_LEAST


async def main(data: Path, work: Path, *, seed: int, endpoint: bool) -> bool:
    items = random.Random(seed).sample(lines(data / "search" / "outcomes.jsonl"), DRAWN)
    passages = lines(data / "search" / "outcomes-passages.jsonl")
    sources = {
        name: TextSource(name, {p["id"]: p["text"] for p in passages if p["collection"] == name})
        for name in sorted({passage["collection"] for passage in passages})
    }
    results = []
    async with model_for(work, endpoint=endpoint) as model, indexed(work, sources) as knowledge:
        with ThreadPoolExecutor(1) as checking:
            steps = DirectSteps(
                model=model, searcher=knowledge, checking=checking, calls=asyncio.Semaphore()
            )
            for item in items:
                with suppress(UnansweredError):
                    results.append((item["kind"], await answered(item, steps)))
    rows = [{"kind": kind, "end": end_of(run), "run": run.model_dump()} for kind, run in results]
    (work / "results.json").write_text(json.dumps(rows, indent=1), "utf-8")
    return len(results) == len(items) and report(results)


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--seed", type=int, default=1)
    sys.exit(0 if asyncio.run(main(**vars(parser.parse_args()))) else 1)
