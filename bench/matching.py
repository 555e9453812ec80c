"""Whether paraphrases become one gap and find an approved answer, and near misses don't.

    python -m bench.matching WORK_FOLDER [--endpoint]

bench/question_pairs.jsonl is model-written and model-labelled. All the first questions are stored,
as gaps and then with their answers, and each second one is asked. See bench/exchange.py.
"""

import argparse
import asyncio
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from bench.exchange import UnansweredError, model_for
from bench.search_sets import lines
from bot.settings import Settings
from bot.wiring import embedder
from core.desk.gaps import GapGrouper, GapQuestion
from core.desk.likeness import Meaning, meaning_of
from core.loop import run_loop
from core.question import Question
from core.run import Run
from tests.harness import assistant_for

MERGED_AT_LEAST = 17


class OneNewQuestion:
    """A store of gaps in which each question meets the same known ones."""

    def __init__(self, known, text):
        self._known, self._new, self.gap = known, GapQuestion("", "new", text, Meaning()), None

    async def questions(self, *, placed, limit):
        return [*self._known] if placed else [self._new]

    async def place(self, question):
        self.gap = question.gap

    async def unmatched_answers(self):
        return []


async def measure(pairs, services, desk, vectors):
    """For each pair: the gap that it joined, its run, and the questions of the answers cited."""
    firsts = [pair["first"] for pair in pairs]
    known = [GapQuestion(text, text, text, await meaning_of(text, vectors)) for text in firsts]
    saved = [await desk.approve(pair["first"], pair["answer"], "default") for pair in pairs]
    questions = {answer.as_source().document: answer.question for answer in saved}
    for pair in pairs:
        store, run = OneNewQuestion(known, pair["second"]), None
        with suppress(UnansweredError):
            await GapGrouper(store, vectors, services.model, services.computing).group()
        with suppress(UnansweredError):
            case = services.case_for(Question(text=pair["second"], documents_only=True))
            start = Run(id="", topic=pair["second"], mode=case.mode.name)
            *_, run = [each async for each in run_loop(case, start, services.steps)]
        if store.gap and run:
            yield pair, store.gap, run, {questions[source.document] for source in run.cited_sources}


async def main(work: Path, *, endpoint: bool) -> bool:
    pairs = lines(Path(__file__).with_name("question_pairs.jsonl"))
    with closing(embedder(Settings.read({}))) as vectors, tempfile.TemporaryDirectory() as folder:
        await vectors.prepare()
        async with (
            model_for(work, endpoint=endpoint) as model,
            assistant_for(Path(folder), model, embedder=vectors) as bot,
        ):
            results = [each async for each in measure(pairs, bot.services, bot.desk, vectors)]
    if len(results) < len(pairs):
        return False
    merged = {True: 0, False: 0}
    for same, name in ((True, "Paraphrases"), (False, "Near misses")):
        own = [result for result in results if result[0]["same"] == same]
        merged[same] = sum(gap == pair["first"] if same else gap != "new" for pair, gap, *_ in own)
        used = [(pair, run) for pair, _, run, cited in own if pair["first"] in cited]
        whole = sum(not run.unanswered for _, run in used)
        print(
            f"{name}: {merged[same]} of {len(own)} merged. The approved answer was cited for "
            f"{len(used)}, and for {whole} with nothing marked as left open."
        )
        for pair, run in () if same else used:
            print(f"  {pair['second']!r}: {run.answer!r} Left open: {run.unanswered}")
    return merged[True] >= MERGED_AT_LEAST and not merged[False]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--endpoint", action="store_true")
    sys.exit(0 if asyncio.run(main(**vars(parser.parse_args()))) else 1)
