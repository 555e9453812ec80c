"""Dates and times of day that no source gives, or that the matching source gives otherwise."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import lru_cache
from operator import or_
from typing import NamedTuple

from core.checks.facts.rivals import ANOTHER_DATE, CLEAR_CONTRADICTION, rival
from core.checks.reading.assertions import Sentence
from core.checks.support.evidence import Evidence, Line
from core.finding import Finding
from core.text.dates import Date, dates
from core.text.figures import figures
from core.text.sentences import HIDDEN

_MOST_DATES = 50
_SECONDS_A_DAY = 86_400
_IN_DIGITS = re.compile(r"(?<!\d)(\d{1,4})[-./年](\d\d?)[-./月](\d{1,4})(?!\d)")
_TO = r"(?:st|nd|rd|th)? ?(?:[-–]|to|and|or|through) ?"
_DAYS_BEFORE_MONTH = re.compile(rf"\b(\d\d?){_TO}(\d\d?\w{{0,2}})( [A-Z][a-z]+)")
_DAYS_AFTER_MONTH = re.compile(rf"\b([A-Z][a-z]+ )(\d\d?){_TO}(\d\d?)(?!\d)")
_TIME = re.compile(
    r"(?<![\w:.])([0-2]?\d)(?:[:.]([0-5]\d))?(?::[0-5]\d)? ?(?:([ap])\.?m\b|Uhr\b)"
    r"|(?<![\w:.])([0-2]?\d):([0-5]\d)(?::[0-5]\d)?(?![\d:])",
    re.I,
)


class _HeldDates(NamedTuple):
    """What a text has that may bear out a date."""

    dates: frozenset[Date]
    numbers: frozenset[int]
    in_digits: frozenset[frozenset[int]]
    """The parts of each date that is written in digits, in whatever order."""
    periods: frozenset[int]


def find(evidence: Evidence, statements: Sequence[Sentence]) -> Iterator[Finding]:
    if stated := [(each, found) for each in statements for found in _with_month(each.text)]:
        yield from _dates(stated[:_MOST_DATES], evidence)
    if times := [(each, found) for each in statements for found in _TIME.finditer(each.text)]:
        yield from _times(times[:_MOST_DATES], evidence)


def hidden(text: str) -> str:
    spans = [(found.start, found.end) for found in _with_month(text)]
    for start, end in [*spans, *(time.span() for time in _TIME.finditer(text))]:
        text = text[:start] + HIDDEN * (end - start) + text[end:]
    return text


@lru_cache(maxsize=32)
def _with_month(text: str) -> Sequence[Date]:
    """A year alone is read as a figure."""
    return [found for found in dates(text) if found.month]


@lru_cache(maxsize=4)  # each sentence with a receipt asks for the question's again
def _held_in(text: str) -> _HeldDates:
    spelled = _DAYS_AFTER_MONTH.sub(r"\1\2; \1\3", _DAYS_BEFORE_MONTH.sub(r"\1\3; \2\3", text))
    return _HeldDates(
        frozenset(found._replace(start=0, end=0, text="") for found in _with_month(spelled)),
        frozenset({0, *map(int, re.findall(r"(?<!\d)\d{1,4}(?!\d)", text))}),
        frozenset(frozenset({0, *map(int, parts)}) for parts in _IN_DIGITS.findall(text)),
        frozenset(_periods(text)),
    )


def _dates(stated: list[tuple[Sentence, Date]], evidence: Evidence) -> Iterator[Finding]:
    draft = evidence.draft
    both = map(or_, _held_in(evidence.text), _held_in(draft.question))
    known, numbers, in_digits, periods = _HeldDates(*both)
    for statement, found in stated:
        # A source may give the year once for all its dates, or name months in its own language.
        dated = (d._replace(year=d.year or found.year) for d in known if d.month == found.month)
        is_held = (
            (found.year in numbers and any(map(found.agrees_with, dated)))
            or any({found.year, found.month, found.day} <= parts for parts in in_digits)
            or (not evidence.same_language and not known and {found.year, found.day} <= numbers)
        )
        if is_held or _is_deadline(found, _with_month(draft.question), periods):
            continue
        if contradicted := _contradicted(found, statement.text, evidence):
            yield statement.place(contradicted, draft.text)
        elif not _is_deadline(found, known, periods):
            doubt = _doubt(found.text, found.start, "No source gives this date.")
            yield statement.place(doubt, draft.text)


def _periods(text: str) -> set[int]:
    """In days, counted with or without the first and the last."""
    timed = {(f.value, f.unit) for f in figures(text) if f.unit and f.unit.dimension == "time"}
    days = {round(value * size / _SECONDS_A_DAY) for value, unit in timed for size in unit.sizes}
    return {count + slack for count in days - {0} for slack in (-1, 0, 1)}


def _is_deadline(found: Date, starts: Iterable[Date], periods: Set[int]) -> bool:
    for start in starts if periods else ():
        year = found.year or start.year
        one, other = (each._replace(year=each.year or year) for each in (found, start))
        if one.exists and other.exists and abs(one.first - other.first).days in periods:
            return True
    return False


def _contradicted(found: Date, text: str, evidence: Evidence) -> Finding | None:
    stated = _with_month(text)

    def offered(line: Line) -> list[Date]:
        return [
            other
            for other in _with_month(line.text)
            if len(_differences(found, other)) == 1
            and all(_differences(own, other) for own in stated)
        ]

    if not (other := rival(hidden(text), evidence, offered)):
        return None
    right = other.value
    if _differences(found, right) == ["year"]:
        fix: str | None = found.text.replace(str(found.year), str(right.year))
    else:
        fix = right.text if bool(right.day) == bool(found.day) else None
    return _doubt(found.text, found.start, ANOTHER_DATE).but(
        evidence=other.line.as_evidence,
        fix=fix if other.is_clear else None,
        strength=CLEAR_CONTRADICTION if other.is_clear else 0.75,
    )


def _differences(one: Date, other: Date) -> list[str]:
    parts = {name: {getattr(one, name), getattr(other, name)} for name in ("year", "month", "day")}
    return [name for name, values in parts.items() if len(values - {0}) > 1]


def _times(stated: list[tuple[Sentence, re.Match[str]]], evidence: Evidence) -> Iterator[Finding]:
    known = _times_in(evidence.text) | _times_in(evidence.draft.question)
    for statement, match in stated:
        if _on_the_dial(match) not in known:
            doubt = _doubt(match[0], match.start(), "No source gives this time of day.")
            yield statement.place(doubt, evidence.draft.text)


@lru_cache(maxsize=4)
def _times_in(text: str) -> Set[tuple[int, int]]:
    known = {_on_the_dial(match) for match in _TIME.finditer(text)}
    known |= {(int(hour) % 12, 0) for hour in re.findall(r"\b(\d\d?) ?(?:[-–点h]|to|o['’]c)", text)}
    return known | ({(0, 0)} if re.search(r"noon|midday|midnight", text, re.I) else set())


def _on_the_dial(time: re.Match[str]) -> tuple[int, int]:
    return int(time[1] or time[4]) % 12, int(time[2] or time[5] or 0)


def _doubt(quote: str, start: int, problem: str) -> Finding:
    return Finding(check="facts", quote=quote, start=start, problem=problem, strength=0.7)
