"""Calculations caught, and false alarms: `python -m bench.arithmetic DATA_FOLDER [--show]`."""

import json
import sys
from collections.abc import Iterator
from math import sqrt
from pathlib import Path
from typing import NamedTuple

from bench.aws import pages
from core.checks.draft import Draft
from core.checks.registry import run_checks
from core.finding import Finding

COMPUTED = ("arithmetic", "comparisons", "dates", "chemistry")
CAUGHT_AT_LEAST = 0.95
FALSE_ALARMS_AT_MOST = 0.01


class Answer(NamedTuple):
    id: str
    draft: Draft


def answers(data: Path, name: str, *, faulty: bool) -> Iterator[Answer]:
    with (data / "review" / f"{name}.jsonl").open(encoding="utf-8") as lines:
        for case in map(json.loads, lines):
            if case["faulty"] == faulty:
                yield Answer(case["id"], Draft(text=case["answer"], question=case["question"]))


def alarms(draft: Draft) -> list[Finding]:
    """Weak doubts count too, although they would go to the reviewer model first."""
    return list(run_checks(draft, COMPUTED))


def wilson(hits: int, total: int) -> tuple[float, float]:
    """The 95% interval of a share."""
    z = 1.96
    middle = (hits + z * z / 2) / (total + z * z)
    half = z * sqrt(hits * (total - hits) / total + z * z / 4) / (total + z * z)
    return max(0.0, middle - half), middle + half


def measure(title: str, cases: Iterator[Answer], *, faulty: bool, show: bool) -> float:
    """Print and return the share of the answers that have a finding."""
    results = {case.id: alarms(case.draft) for case in cases}
    if faulty:
        # Only a finding that no reviewer model can wave away is a catch.
        results = {id_: [f for f in found if f.stands_alone] for id_, found in results.items()}
    hits, total = sum(map(bool, results.values())), len(results)
    low, high = wilson(hits, total)
    print(f"{title}: {hits} of {total}, {hits / total:.1%} ({low:.1%} to {high:.1%})")
    for id_, found in results.items() if show else ():
        if faulty and not found:
            print(f"  {id_}: missed")
        for finding in () if faulty else found:
            print(f"  {id_}: {finding.grade}: {finding.quote!r}: {finding.evidence}")
    return hits / total


def main(data: Path, *, show: bool) -> bool:
    """Whether both targets are met."""
    faulty = answers(data, "arithmetic", faulty=True)
    caught = measure("arithmetic, faulty, caught", faulty, faulty=True, show=show)
    others = {
        name: answers(data, name, faulty=False)
        for name in ("gsm8k", "arithmetic", "ragtruth", "mtrag")
    } | {"aws-docs": (Answer(path, Draft(text=text)) for path, text in pages(data))}
    flagged = {
        name: measure(f"{name}, not faulty, flagged", cases, faulty=False, show=show)
        for name, cases in others.items()
    }
    return caught >= CAUGHT_AT_LEAST and flagged["gsm8k"] <= FALSE_ALARMS_AT_MOST


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[2:] not in ([], ["--show"]):
        sys.exit(__doc__)
    sys.exit(0 if main(Path(sys.argv[1]), show="--show" in sys.argv) else 1)
