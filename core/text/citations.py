"""The `[1]` marks by which an answer cites its sources."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from core.text.caching import remembered
from core.text.sentences import without_code

_RUN = re.compile(r"(?:\[\d{1,3}(?:(?:[,;] ?|[–-])\d{1,3}){0,20}\])++")
_MARK = re.compile(r"\[[^\]]+\]")
_NUMBERS = re.compile(r"(\d+)(?:[–-](\d+))?")
_VARIABLE = re.compile(
    r"(?<![\w'’])(?:[A-Za-z]|arr|array|argv|args|list|items|row|\w*_\w*[^\W_]|[a-z]+[A-Z][a-z]+)$"
)
_DATA = re.compile(r"(?:=|\b(?:array|list|vector|interval|range|tuple|shape|returns)) ?$")
_LONGEST_RANGE = 10


class Citation(NamedTuple):
    """One pair of brackets: `[1][2]` is two citations, and `[1, 2]` one with two numbers."""

    start: int
    end: int
    numbers: tuple[int, ...]


@remembered(512)
def citations(text: str) -> Sequence[Citation]:
    """The citations in order. Code, links, indexing such as `a[1]` and lists of data are none."""
    if "[" not in text:
        return []
    prose = without_code(text)
    found = []
    for run in _RUN.finditer(prose):
        before = prose[max(0, run.start() - 40) : run.start()]
        if _is_something_else(before, run[0], prose[run.end() : run.end() + 8]):
            continue
        for mark in _MARK.finditer(prose, run.start(), run.end()):
            if numbers := _numbers(mark[0]):
                found.append(Citation(mark.start(), mark.end(), numbers))
    return found


def citation_runs(text: str) -> list[Citation]:
    """With neighbours, such as `[1][2]` or `[1], [2]`, as one."""
    runs: list[list[Citation]] = []
    for mark in citations(text):
        if not runs or text[runs[-1][-1].end : mark.start] not in ("", " ", ",", ", "):
            runs.append([])
        runs[-1].append(mark)
    return [
        Citation(run[0].start, run[-1].end, tuple(n for mark in run for n in mark.numbers))
        for run in runs
    ]


def marks_for(numbers: Iterable[int]) -> str:
    return "".join(f"[{number}]" for number in dict.fromkeys(numbers))


def _is_something_else(before: str, marks: str, after: str) -> bool:
    is_link = after.startswith(("(", ": http")) or before.endswith("\\")
    follows_a_variable = not before.endswith(" ") and _VARIABLE.search(before)
    is_index = follows_a_variable or re.match(r" ?=|\.[a-z_]", after)
    is_data = ("," in marks and _DATA.search(before)) or before.endswith(("[", "= "))
    return bool(is_link or is_index or is_data)


def _numbers(mark: str) -> tuple[int, ...]:
    numbers: list[int] = []
    for first, last in _NUMBERS.findall(mark):
        covered = range(int(first), int(last or first) + 1)
        # Sources are counted from 1, so `[0, 1]` and `[1-100]` are intervals.
        if not 0 < len(covered) <= _LONGEST_RANGE or 0 in covered:
            return ()
        numbers.extend(covered)
    return tuple(numbers)
