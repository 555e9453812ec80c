"""Dates and times of day that no source gives, or that the matching source gives otherwise."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from core.checks.draft import Draft
from core.checks.facts.rivals import rival
from core.checks.reading.assertions import Sentence
from core.checks.reading.figures import figures
from core.checks.support.evidence import Evidence, Line, evidence_for
from core.finding import Finding
from core.sentences import HIDDEN

_MOST_DATES = 50
_NAMES = """January Jan Januar; February Feb Februar; March Mar März; April Apr; May Mai;
    June Jun Juni; July Jul Juli; August Aug; September Sept Sep; October Oct Oktober; November Nov;
    December Dec Dezember"""
_MONTHS = {name: n for n, names in enumerate(_NAMES.split(";"), 1) for name in names.split()}
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})\b"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?(?![\w:%]|[.,]\d)"
_YEAR = r"(?P<year>[12]\d{3})(?!\d)"
_FORMS = [
    re.compile(rf"(?<![A-Za-z0-9]){form}")
    for form in (
        rf"{_DAY}(?:\.| of)? {_MONTH}(?:\.?,? {_YEAR})?",
        rf"{_MONTH}\.? {_DAY}(?: ?,? {_YEAR})?",
        rf"{_MONTH}(?:\.|,| of)? {_YEAR}",
        rf"{_YEAR}[-/](?P<month>[01]\d)[-/](?P<day>[0-3]\d)(?!\d)",
        rf"(?P<day>[0-3]?\d)\.(?P<month>[01]?\d)\.{_YEAR}",
        rf"(?P<month>[0-3]?\d)/(?P<day>[0-3]?\d)/{_YEAR}",
        rf"(?:{_YEAR} ?年 ?)?(?P<month>[01]?\d) ?月(?: ?(?P<day>[0-3]?\d) ?[日号])?",
    )
]
_TIME = re.compile(
    r"(?<![\w:.])([0-2]?\d)(?:[:.]([0-5]\d))?(?::[0-5]\d)? ?(?:([ap])\.?m\b|Uhr\b)"
    r"|(?<![\w:.])([0-2]?\d):([0-5]\d)(?::[0-5]\d)?(?![\d:])",
    re.I,
)
_LEAP_YEAR = 2000


class _Date(NamedTuple):
    match: re.Match[str]
    parts: dict[str, int]
    """Those of year, month and day that are written."""

    def differences(self, other: "_Date") -> list[str]:
        return [name for name, n in self.parts.items() if other.parts.get(name, n) != n]


def find(draft: Draft, claims: Sequence[Sentence]) -> Iterator[Finding]:
    stated = [(claim, found) for claim in claims for found in _dates(claim.text)][:_MOST_DATES]
    times = [(claim, found) for claim in claims for found in _TIME.finditer(claim.text)]
    if not stated and not times:
        return
    evidence = evidence_for(draft)
    held = "\n".join([*(line.text for line in evidence.lines), draft.question])
    known = list({found.match[0]: found for found in _dates(held)}.values())
    numbers = {int(digits) for digits in re.findall(r"(?<!\d)\d{1,4}(?!\d)", held)}
    spans = {f.value * size / 86400 for f in figures(held) if f.unit for size in f.unit.sizes}
    days = {round(span) + slack for span in spans for slack in (-1, 0, 1)}
    for claim, found in stated:
        if _is_held(found, known, numbers, evidence):
            continue
        finding = _contradicted(found, claim.text, evidence)
        # A deadline follows from a date and a period.
        follows = any(_days_between(found, other) in days for other in known)
        if finding and not any(_days_between(found, o) in days for o in _dates(draft.question)):
            yield claim.place(finding, draft.text)
        elif not follows:
            yield claim.place(_doubt(found.match, "No source gives this date."), draft.text)
    yield from _times(times[:_MOST_DATES], held, draft)


def hidden(text: str) -> str:
    for match in [*(found.match for found in _dates(text)), *_TIME.finditer(text)]:
        text = text[: match.start()] + HIDDEN * len(match[0]) + text[match.end() :]
    return text


def _dates(text: str) -> list[_Date]:
    found: list[_Date] = []
    matches = (match for form in _FORMS for match in form.finditer(text))
    for match in sorted(matches, key=lambda match: (match.start(), -match.end())):
        if not found or found[-1].match.end() <= match.start():
            parts = {k: _MONTHS.get(v) or int(v) for k, v in match.groupdict().items() if v}
            if parts["month"] > 12 and "day" in parts:
                parts["month"], parts["day"] = parts["day"], parts["month"]
            found.append(_Date(match, parts))
    return found


def _is_held(found: _Date, known: list[_Date], numbers: set[int], evidence: Evidence) -> bool:
    """A source may give the year once for all its dates, or name the month in its own language."""
    loose = {name for name, n in found.parts.items() if n in numbers}
    if not evidence.same_language and not known:
        return found.parts.keys() - {"month"} <= loose
    for other in known:
        is_swapped = "/" in other.match[0] + found.match[0] and (
            sorted(found.parts.values()) == sorted(other.parts.values())
        )
        if is_swapped or (
            not found.differences(other) and found.parts.keys() - other.parts.keys() <= loose
        ):
            return True
        if found.differences(other) == ["day"] and _ends_range(found.parts["day"], other.match):
            return True
    return False


def _ends_range(day: int, other: re.Match[str]) -> bool:
    """As 5 does in "June 3–5", and 3 in "3 and 5 June"."""
    joiner = r"(?:st|nd|rd|th|\.)? ?(?:[-–]|to|and|or|through|bis|und) ?"
    before = other.string[max(0, other.start() - 16) : other.start()]
    after = other.string[other.end() : other.end() + 16]
    return bool(re.search(rf"\b{day}{joiner}$", before) or re.match(rf"{joiner}{day}(?!\d)", after))


def _contradicted(found: _Date, claim: str, evidence: Evidence) -> Finding | None:
    stated = _dates(claim)

    def offered(line: Line) -> list[_Date]:
        return [
            other
            for other in _dates(line.text)
            if len(found.differences(other)) == 1 and all(own.differences(other) for own in stated)
        ]

    other = rival(hidden(claim), evidence, offered)
    if not other:
        return None
    [part] = found.differences(other.value)
    match, right = found.match, other.value.match[part]
    is_alike = right.isdigit() == match[part].isdigit() and "/" not in match[0]
    fix = match.string[match.start() : match.start(part)] + right
    fix += match.string[match.end(part) : match.end()]
    return _doubt(match, "The source gives another date.").but(
        evidence=other.line.as_evidence,
        fix=fix if other.is_clear and is_alike else None,
        strength=0.9 if other.is_clear else 0.75,
    )


def _days_between(one: _Date, other: _Date) -> int | None:
    year = one.parts.get("year") or other.parts.get("year") or _LEAP_YEAR
    try:
        first, second = (date(**{"year": year} | found.parts) for found in (one, other))
    except (TypeError, ValueError):
        return None
    return abs(first - second).days


def _times(
    stated: list[tuple[Sentence, re.Match[str]]], held: str, draft: Draft
) -> Iterator[Finding]:
    known = {_on_the_dial(match) for match in _TIME.finditer(held)}
    known |= {(int(hour) % 12, 0) for hour in re.findall(r"\b(\d\d?) ?(?:[-–点h]|to|o['’]c)", held)}
    known |= {(0, 0)} if re.search(r"noon|midday|midnight", held, re.I) else set()
    for claim, match in stated:
        if _on_the_dial(match) not in known:
            yield claim.place(_doubt(match, "No source gives this time of day."), draft.text)


def _on_the_dial(time: re.Match[str]) -> tuple[int, int]:
    return int(time[1] or time[4]) % 12, int(time[2] or time[5] or 0)


def _doubt(match: re.Match[str], problem: str) -> Finding:
    return Finding(
        check="facts", quote=match[0], start=match.start(), problem=problem, strength=0.7
    )
