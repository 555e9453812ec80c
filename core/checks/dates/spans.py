"""A length of time that isn't the one between the two dates beside it."""

import re
from collections.abc import Iterator
from datetime import timedelta
from fractions import Fraction
from typing import NamedTuple

from core.finding import Finding
from core.text.dates import LEAP_YEAR, MONTHS, Date, outline
from core.text.figures import HEDGE, Figure, figures
from core.text.wording import counted

_DAYS: dict[str, Fraction | int] = {
    "day": 1,
    "week": 7,
    "month": Fraction(487, 16),
    "year": Fraction(1461, 4),
}
_WEEKDAY = r"(?:[A-Z][a-z]+day,? )?(?:the )?"
# In the patterns A is the earlier date, B the later one, and N the length of time.
_PARTS = {
    "A": rf"{_WEEKDAY}(?P<a>§++)",
    "B": rf"{_WEEKDAY}(?P<b>§++)",
    "N": rf"(?:exactly |just |only |(?P<hedge>{HEDGE}|some) )?(?P<n>¤++)",
    "~": r"(?:(?!\b(?:and|then|later|before|after|until)\b)[^§¤;.]){0,80}?",
}
_RANGE = r"(?:(?i:from|between) )?A(?: (?:to|until|through|and) |\s?[-–—]\s?)B"
_BEGINS = r"(?:start|beg[iau]n)(?:s|ed|n?ing)? (?:on|in) A"
_ENDS = r"(?:end|expire|finishe?|run|last)(?:s|e?d)? (?:on|in|until) B"
_IS = r"(?: (?:is|was|will be|would be|falls on|gives|=)|, which is|,? on|, in)"
_CLAUSE_ENDS = r"(?=\s*+(?:[.,;:)]|$|in total|long|inclusive))"
_PLACE = r"(?:,? in [A-Z][\w-]+(?:,? [A-Z][\w-]+){0,2})?"
_OPENS = r"(?:^|[,:.]|\b(?:[Ss]o|and|date|that))\s{0,5}"
_LENGTHS = (
    rf"(?:(?:last(?:s|ed|ing)?|spann?(?:s|ed|ing)?|(?:ran|runs|reigned|ruled|valid) for)(?: for)?"
    rf"|[Tt]here (?:are|were)) N,? \(?{_RANGE}",
    rf"(?:{_OPENS}|\b(?:time|span|difference) ){_RANGE} (?:is|was|spans) N{_CLAUSE_ENDS}",
    rf"\({_RANGE}\) lasted N{_CLAUSE_ENDS}",
    rf"{_RANGE}(?:,? (?:lasting|spanning|which is|that is|a total of"
    rf"|a (?:span|period) of|and lasted|so it lasted)|,? there (?:are|were)) N{_CLAUSE_ENDS}",
    rf"{_RANGE} \(N\)",
    rf"{_BEGINS},? and {_ENDS},? (?:lasting|so it lasted|a total of|after) N{_CLAUSE_ENDS}",
    rf"N (?:free )?(?:trial|period|window|term|contract|subscription|warranty|lease)"
    rf"(?: that| which)? {_BEGINS},?(?: and| so it)?(?: will)? {_ENDS}",
    rf"born (?:on|in) A{_PLACE},? and died (?:on|in) B{_PLACE},? "
    r"(?:aged|at(?: the)? age(?: of)?) N",
)
_OFFSETS = (
    rf"{_OPENS}N (?:after|from) A,?{_IS} B",
    rf"{_OPENS}N before B,?{_IS} A",
    rf"A (?:plus|\+) N{_IS} B",
    rf"B (?:minus|[-−]) N{_IS} A",
    r"B(?:,| is| was|, which is) N after (?:(?:the|its|his|her|their) [^§¤;,.]{1,50} (?:on|in) )?A",
    r"(?i:on|in) A~(?:,|\.|,? and) N later,? (?:on|in) B",
    r"(?i:on|in) A,? and (?:[\w'’-]+ ){1,4}?N later,? (?:on|in) B",
)
_OTHER_COUNT = re.compile(
    r"\b(?:business|working|week(?:day|end)s?|holidays?|exclud\w+|except|off|leave|school|not|gaps?"
    r"|break|interrupt\w+|paused?|exten[ds]\w+|grace|Julian|season\w*|each|every|per)\b",
    re.I,
)
_AGE = re.compile(r"\b(?:aged|age|age of) $")


def _compiled(pattern: str) -> re.Pattern[str]:
    """Emphasis and citations are read as spaces, so a space stands for several."""
    whole = re.sub(r"\b[ABN]\b(?!-Z)|~", lambda part: _PARTS[part[0]], pattern)
    return re.compile(whole.replace(",?", r"(?:\s{0,5},)?").replace(" ", r"\s{1,8}+"))


_PATTERNS = [(_compiled(each), each in _OFFSETS) for each in (*_LENGTHS, *_OFFSETS)]


class _Interval(NamedTuple):
    earlier: Date
    later: Date
    length: Figure
    unit: str
    is_offset: bool
    """Counted on from a date. Otherwise people may count both ends, one or neither."""


def wrong_spans(text: str, found: list[Date]) -> Iterator[Finding]:
    if len(found) < 2 or _OTHER_COUNT.search(text):
        return
    shape = outline(text.replace("¤", "?"), found)
    lengths = {}
    for figure in figures(shape):
        is_age = _AGE.search(shape, max(0, figure.start - 8), figure.start)
        unit = figure.unit.name if figure.unit else "year" if is_age else ""
        if unit in _DAYS and figure.value < 10**5:
            lengths[figure.start] = figure, unit
            shape = shape[: figure.start].ljust(figure.label_end, "¤") + shape[figure.label_end :]
    at = {each.start: each for each in found if each.exists}
    for pattern, is_offset in _PATTERNS if lengths else ():
        for match in pattern.finditer(shape):
            a, b, n = (match.start(part) for part in "abn")
            if a in at and b in at and n in lengths:
                span = _Interval(at[a], at[b], *lengths[n], is_offset)
                if _contradicts(span, roughly=bool(match["hedge"])):
                    yield _finding(span, text)


def _day_counts(span: _Interval) -> list[tuple[int, int]]:
    """The fewest and the most days between the dates, for each year that they may lie in."""
    a, b = span.earlier, span.later
    wraps = (b.month, b.day) < (a.month, a.day)
    if a.year or b.year:
        years = [(a.year or b.year - wraps, b.year or a.year + wraps)]
    else:
        years = [(year, year + wraps) for year in (LEAP_YEAR + 1, LEAP_YEAR, LEAP_YEAR - 1)]
    pairs = [(a._replace(year=first), b._replace(year=last)) for first, last in years]
    return [
        ((b.first - a.last).days, (b.last - a.first).days)
        for a, b in pairs
        if a.exists and b.exists
    ]


def _contradicts(span: _Interval, *, roughly: bool) -> bool:
    size = _DAYS[span.unit]
    days = span.length.value * size
    has_years = span.earlier.year and span.later.year
    if not has_years and (days >= 360 or not (span.earlier.day and span.later.day)):
        return False
    slack = Fraction(not span.is_offset) if span.unit == "day" else size - Fraction(1)
    # "Two weeks later" is loose, but a sum that opens with the length is not.
    opens = span.length.start < min(span.earlier.start, span.later.start)
    if span.is_offset and span.unit == "week" and opens:
        slack = Fraction(0)
    if roughly or (span.unit == "day" and not (span.earlier.day and span.later.day)):
        slack = max(slack, days / 5)
    if not (counts := _day_counts(span)):
        return False
    # An age is never rounded up.
    if not span.length.unit and not roughly and all(days > high + 2 for _, high in counts):
        return True
    return not any(low - slack <= days <= high + slack for low, high in counts)


def _finding(span: _Interval, text: str) -> Finding:
    """Any of the three may be the wrong one, so only a bare date sum has a fix."""
    a, b, length = span.earlier, span.later, span.length
    start, end = min(a.start, b.start, length.start), max(a.end, b.end, length.label_end)
    low, high = _day_counts(span)[0]
    count = abs(round(Fraction(low + high, 2) / _DAYS[span.unit]))
    about = "" if span.unit == "day" and low == high else "about "
    way = "before" if high < 0 else "after"
    return Finding(
        check="dates",
        quote=text[start:end],
        start=start,
        problem="The length of time does not match the dates.",
        evidence=f"{b.text} is {about}{counted(count, span.unit)} {way} {a.text}.",
        fix=_fixed_sum(span, text, start, end),
        strength=0.9,
    )


def _fixed_sum(span: _Interval, text: str, start: int, end: int) -> str | None:
    """As in "30 days after 1 March 2025 is 1 April 2025"."""
    given, result = sorted((span.earlier, span.later))
    says = text[: result.start].rstrip().endswith((" is", "="))
    is_sum = span.is_offset and result.end == end and says
    is_exact = span.unit in ("day", "week") and span.length.value.denominator == 1
    if not (is_sum and is_exact and given.year and given.day and result.day):
        return None
    days = int(span.length.value * _DAYS[span.unit]) * (1 if given == span.earlier else -1)
    if abs(days) > 10**5:
        return None
    right = given.first + timedelta(days)
    month = MONTHS[right.month - 1]
    if result.text[0].isalpha():
        return f"{text[start : result.start]}{month} {right.day}, {right.year}"
    written = right.isoformat() if "-" in result.text else f"{right.day} {month} {right.year}"
    return text[start : result.start] + written
