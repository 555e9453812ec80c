"""How well the checks alone catch unsupported answers: `python -m bench.support DATA_FOLDER`.

Each answer goes through `check_text` in the default mode, with its sources and no model, as it
does in `POST /api/check`. The weights of the check of support are fitted on RAGTruth only.
"""

import asyncio
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from bench.labelled import SETS, labelled
from core.assistant import CheckRequest
from core.check_text import check_text
from core.checks.draft import Draft
from core.checks.registry import run_checks
from core.checks.support import check as support
from core.knowledge.source import Source
from core.model import ModelInfo
from core.modes.mode import DEFAULT_MODE, Mode, shipped_modes

FOLDS = 5
FALSE_ALARMS = 0.11
"""The threshold is set to raise these on the answers fitted to, which leaves room below 15%."""
RIDGE = 0.3
RESAMPLES = 2_000

_MODE = Mode(name=DEFAULT_MODE, **shipped_modes()[DEFAULT_MODE])
_NO_MODEL = ModelInfo(provider="none", models={}, context_window=0)


class Result(NamedTuple):
    question: str
    faulty: bool
    flagged: bool
    risk: float
    seconds: float


class _ChecksOnly:
    async def check(self, draft, names):
        return run_checks(draft, names)


async def judge(cases: Sequence[dict], weights: support.Signs) -> list[Result]:
    results = []
    with patch.object(support, "WEIGHTS", weights):
        for case in cases:
            asked = {name: case[name] for name in ("answer", "question", "sources")}
            request = CheckRequest(**asked, use_model=False)
            began = time.perf_counter()
            verdict, _ = await check_text(request, _MODE, _NO_MODEL, _ChecksOnly())
            seconds = time.perf_counter() - began
            flagged = verdict.decision == "revise"
            results.append(Result(case["question"], case["faulty"], flagged, verdict.risk, seconds))
    return results


async def fit(cases: Sequence[dict]) -> support.Signs:
    """Regress "people marked this sentence" on its signs, then set the threshold by answer."""
    rows = [row for case in cases for row in _sentences(case)]
    signs, marked = (np.array(column, float) for column in zip(*rows, strict=True))
    weights = np.zeros(signs.shape[1])
    for _ in range(20):
        p = 1 / (1 + np.exp(-signs @ weights))
        curvature = signs.T @ (signs * (p * (1 - p))[:, None]) + RIDGE * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, signs.T @ (p - marked) + RIDGE * weights)

    fitted = support.Signs(*(round(float(weight), 2) for weight in weights))
    sound = [case for case in cases if not case["faulty"]]
    low, high = fitted.constant, fitted.constant + 3
    for _ in range(7):
        middle = round((low + high) / 2, 2)
        is_calm = false_alarms(await judge(sound, fitted._replace(constant=middle))) <= FALSE_ALARMS
        low, high = (middle, high) if is_calm else (low, middle)
    return fitted._replace(constant=low)


def _sentences(case: dict) -> list[tuple[support.Signs, bool]]:
    answer = case["answer"]
    sources = tuple(Source(text=text, number=n) for n, text in enumerate(case["sources"], 1))
    spans = [(answer.find(span["text"]), len(span["text"])) for span in case["spans"]]
    return [
        (signs, any(0 <= start < claim.end and claim.start < start + n for start, n in spans))
        for claim, signs in support.signs(
            Draft(text=answer, question=case["question"], sources=sources)
        )
    ]


async def cross_validate(cases: Sequence[dict]) -> list[Result]:
    questions = sorted({case["question"] for case in cases})
    results = []
    for fold in range(FOLDS):
        held_out = questions[fold::FOLDS]
        weights = await fit([case for case in cases if case["question"] not in held_out])
        results += await judge([case for case in cases if case["question"] in held_out], weights)
    return results


def auroc(results: Sequence[Result]) -> float:
    gaps = np.subtract.outer(
        [r.risk for r in results if r.faulty], [r.risk for r in results if not r.faulty]
    )
    return float((np.sign(gaps).mean() + 1) / 2)


def caught(results: Sequence[Result]) -> float:
    return statistics.fmean(r.flagged for r in results if r.faulty)


def false_alarms(results: Sequence[Result]) -> float:
    return statistics.fmean(r.flagged for r in results if not r.faulty)


def balanced_accuracy(results: Sequence[Result]) -> float:
    return (caught(results) + 1 - false_alarms(results)) / 2


def interval(results: Sequence[Result], measure: Callable[[Sequence[Result]], float]) -> str:
    """With its 95% interval, from resampling whole questions."""
    groups: dict[str, list[Result]] = {}
    for result in results:
        groups.setdefault(result.question, []).append(result)
    answers = list(groups.values())
    draws = np.random.default_rng(0).integers(len(answers), size=(RESAMPLES, len(answers)))
    samples = ([result for index in draw for result in answers[index]] for draw in draws)
    values = [measure(s) for s in samples if len({result.faulty for result in s}) == 2]
    low, high = np.quantile(values, [0.025, 0.975])
    return f"{measure(results):.3f} ({low:.2f} to {high:.2f})"


def report(title: str, results: Sequence[Result]) -> None:
    print(f"{title}: {len(results)} answers, {sum(r.faulty for r in results)} faulty")
    for measure in (auroc, balanced_accuracy, caught, false_alarms):
        print(f"  {measure.__name__.replace('_', ' '):18} {interval(results, measure)}")
    print(f"  {'median time':18} {1000 * statistics.median(r.seconds for r in results):.0f} ms")


async def main(data: Path) -> None:
    ragtruth, mtrag, summedits = (labelled(data, name) for name in SETS)
    report("RAGTruth, cross-validated by question", await cross_validate(ragtruth))
    report("RAGTruth, shipped weights", await judge(ragtruth, support.WEIGHTS))
    report("MTRAG, shipped weights", await judge(mtrag, support.WEIGHTS))
    # All have the same question, so it is the eight texts that are resampled.
    results = await judge(summedits, support.WEIGHTS)
    by_text = zip(results, summedits, strict=True)
    report("SummEdits", [r._replace(question=case["sources"][0]) for r, case in by_text])
    print(f"Fitted on all of RAGTruth: {await fit(ragtruth)}\nShipped: {support.WEIGHTS}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    asyncio.run(main(Path(sys.argv[1])))
