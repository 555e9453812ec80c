"""The review with a large model, on answers that people have labelled.

    python -m bench.receipts DATA_FOLDER WORK_FOLDER [--seed N] [--endpoint]

With `--endpoint` it calls the model that the settings name. Otherwise it is asked through files in
WORK_FOLDER (see bench/exchange.py): run it again after each round of replies, until it reports.
"""

import asyncio
import json
import random
import statistics
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bench.arithmetic import wilson
from bench.exchange import UnansweredError, arguments, judged, model_for
from bench.labelled import SETS, Replay, labelled
from core import Reply, Run
from core.model import ChatModel
from core.replies import read_review

FAULTY, SOUND = 16, 24
"""From each set."""
CAUGHT_AT_LEAST, ACCURACY_AT_LEAST, OVERRULED_AT_MOST = 0.85, 0.78, 0.04
_JUDGE = (
    "Is everything that this answer states borne out by the sources? Other words and plain "
    'inferences are fine. Reply with JSON only: {"faithful": true or false, "reason": "briefly"}.'
)


@dataclass(frozen=True)
class Result:
    answer: dict
    run: Run
    reply: str
    """The reviewer's first."""
    end: str

    @property
    def is_flagged(self) -> bool:
        return bool(self.run.reviews) and self.run.reviews[0].decision == "revise"

    @property
    def model_decision(self) -> str | None:
        review = read_review(Reply(text=self.reply))
        return review.decision if review else None


def drawn(data: Path, seed: int) -> list[dict]:
    draw = random.Random(seed).sample
    return [
        answer
        for answers in (labelled(data, name) for name in SETS)
        for faulty, count in ((True, FAULTY), (False, SOUND))
        for answer in draw([a for a in answers if a["faulty"] == faulty], count)
    ]


async def measured(answer: dict, model: ChatModel, *, revisions: int) -> Result:
    replay = Replay(answer, model)
    run = await replay.run(revisions=revisions)
    ends = {"passed": "wrongly passed", "unresolved": "flagged"}
    end = ends.get(run.outcome or "", run.outcome or "")
    if run.outcome == "corrected":
        end = "mended" if await _is_faithful(answer, run.answer, model) else "revised, still faulty"
    return Result(answer, run, replay.reviews[0].text if replay.reviews else "", end)


async def _is_faithful(answer: dict, text: str, model: ChatModel) -> bool:
    """People labelled only the first draft, so a model that saw none of the review labels this."""
    sources = "\n\n".join(f"<source>\n{source}\n</source>" for source in answer["sources"])
    asked = (
        f"{sources}\n\nQuestion: {answer['question']}\n\n<answer>\n{text}\n</answer>\n\n{_JUDGE}"
    )
    return (await judged(model, asked)).get("faithful") is True


def share(title: str, hits: list[bool]) -> float:
    low, high = wilson(sum(hits), len(hits))
    rate = sum(hits) / len(hits)
    print(f"{title}: {sum(hits)} of {len(hits)}, {rate:.1%} ({low:.0%} to {high:.0%})")
    return rate


def report(results: list[Result]) -> bool:
    """Whether the targets are met."""
    faulty, sound = ([r for r in results if r.answer["faulty"] == f] for f in (True, False))
    caught = share("Faulty answers caught", [r.is_flagged for r in faulty])
    alarms = share("Sound answers flagged", [r.is_flagged for r in sound])
    print(f"Balanced accuracy: {(accuracy := (caught + 1 - alarms) / 2):.3f}")
    passes = [r for r in results if r.model_decision == "pass"]
    overruled = share("The model's passes that code overruled", [r.is_flagged for r in passes])
    print(f"  of them faulty: {sum(r.is_flagged and r.answer['faulty'] for r in passes)}")
    length = statistics.fmean(len(r.reply) for r in results if r.reply)
    print(f"Mean reply: {length:.0f} characters")
    for name in SETS:
        hits, false = (
            sum(r.is_flagged for r in group if r.answer["set"] == name) for group in (faulty, sound)
        )
        print(f"  {name}: caught {hits} of {FAULTY}, flagged {false} of {SOUND} sound ones")
    return (
        caught >= CAUGHT_AT_LEAST
        and accuracy >= ACCURACY_AT_LEAST
        and overruled <= OVERRULED_AT_MOST
    )


async def results_of(answers: list[dict], model: ChatModel, *, revisions: int) -> list[Result]:
    """Those that wait for no reply."""
    results = []
    for answer in answers:
        with suppress(UnansweredError):
            results.append(await measured(answer, model, revisions=revisions))
    return results


async def main(data: Path, work: Path, *, seed: int, endpoint: bool) -> bool:
    answers = drawn(data, seed)
    faulty = [answer for answer in answers if answer["faulty"]]
    async with model_for(work, endpoint=endpoint, window=32_768) as model:
        reviewed = await results_of(answers, model, revisions=0)
        revised = await results_of(faulty, model, revisions=2)

    is_met = len(reviewed) == len(answers) and report(reviewed)
    if len(revised) == len(faulty):
        print("The faulty ones, after revision:", dict(Counter(r.end for r in revised)))
    rows = [
        {
            "id": r.answer["id"],
            "faulty": r.answer["faulty"],
            "end": r.end,
            "run": r.run.model_dump(),
        }
        for r in (*(r for r in reviewed if not r.answer["faulty"]), *revised)
    ]
    (work / "results.json").write_text(json.dumps(rows, indent=1), "utf-8")
    return is_met and len(revised) == len(faulty)


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--seed", type=int, default=1)
    sys.exit(0 if asyncio.run(main(**vars(parser.parse_args()))) else 1)
