"""Dates as people write them: "28 June 1914", "June 28th", "2024-02-29", "in 1914"."""

import re
from calendar import monthrange
from datetime import date
from typing import NamedTuple

MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
LEAP_YEAR = 2024
"""Stands in where a date has no year."""

_DIGIT = re.compile(r"\d")
_MONTH = rf"(?:{'|'.join(MONTHS)}|Sept|{'|'.join(name[:3] for name in MONTHS)})\b"
_STOP = r"(?:(?<=\b[A-Z]..)\.|(?<=Sept)\.)?"
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>1\d{3}|2[01]\d\d)"
_FORMS = tuple(
    re.compile(
        rf"(?=[\dA-Z])(?<![\w$€£#/])(?<!\d[.,:]){form}(?![\w%/]|[.,:]\d| ?B\.?C| ?[ap]\.?m\b)"
    )
    for form in (
        rf"(?P<month>{_MONTH}){_STOP} (?:the )?{_DAY},? {_YEAR}",
        rf"{_DAY} (?:of )?(?P<month>{_MONTH}){_STOP},? {_YEAR}",
        rf"(?<!-){_YEAR}-(?P<month>0[1-9]|1[0-2])-{_DAY}(?!-)",
        rf"(?P<month>0?[1-9]|1[0-2])/(?=1[3-9]|[23]\d){_DAY}/{_YEAR}",
        rf"(?=1[3-9]|[23]\d){_DAY}[./](?P<month>0?[1-9]|1[0-2])[./]{_YEAR}",
        rf"(?P<month>{_MONTH}){_STOP} (?:of )?{_YEAR}",
        rf"(?P<month>{_MONTH}){_STOP} (?:the )?{_DAY}",
        rf"{_DAY} (?:of )?(?P<month>{_MONTH})",
        rf"{_YEAR}(?! ?(?:AH|[kKMGT]?B|k?m|ms)\b)",
    )
)


class Date(NamedTuple):
    """A part that isn't written is zero."""

    start: int
    end: int
    text: str
    year: int
    month: int
    day: int

    @property
    def days_in_month(self) -> int:
        return monthrange(self.year or LEAP_YEAR, self.month or 12)[1]

    @property
    def exists(self) -> bool:
        return self.day <= self.days_in_month

    @property
    def first(self) -> date:
        """The first day that it covers, if it exists."""
        return date(self.year or LEAP_YEAR, self.month or 1, self.day or 1)

    @property
    def last(self) -> date:
        return date(self.year or LEAP_YEAR, self.month or 12, self.day or self.days_in_month)

    def agrees_with(self, other: "Date") -> bool:
        """Whether the other has every part of this one."""
        pairs = ((self.year, other.year), (self.month, other.month), (self.day, other.day))
        return all(ours in (0, theirs) for ours, theirs in pairs)


def dates(text: str) -> list[Date]:
    """The dates in order. One such as 03/04/2024, which can be read in two ways, is none."""
    if not has_digit(text):
        return []
    found = []
    taken = bytearray(len(text))
    for form in _FORMS:
        for match in form.finditer(text):
            start, end = match.span()
            if not any(taken[start:end]):
                taken[start:end] = b"\1" * (end - start)
                parts = match.groupdict()
                year, day = int(parts.get("year", 0)), int(parts.get("day", 0))
                found.append(Date(start, end, match[0], year, _month(parts.get("month", "0")), day))
    return sorted(found)


def has_digit(text: str) -> bool:
    """Every date has one."""
    return _DIGIT.search(text) is not None


def outline(text: str, found: list[Date]) -> str:
    """The text at its true length, with each date as `§§§`, for patterns to match against."""
    letters = list(text.replace("§", "?"))
    for each in found:
        letters[each.start : each.end] = "§" * len(each.text)
    return "".join(letters)


def _month(name: str) -> int:
    if name.isdigit():
        return int(name)
    return next(number for number, month in enumerate(MONTHS, 1) if month.startswith(name))
