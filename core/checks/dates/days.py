"""A day that the calendar doesn't have, and a weekday that isn't the date's."""

import re
from collections.abc import Iterator

from core.finding import Finding
from core.text.dates import MONTHS, Date

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")

# Britain and its colonies kept the Julian calendar until 1752, and Greece until 1923.
_MOSTLY_GREGORIAN = 1753
_ALL_GREGORIAN = 1924
_OTHER_CALENDAR = re.compile(r"Julian|Old Style|O\.S\.|Russia|Petrograd|Gree[ck]|Ottoman|Serbia")
_NAME = rf"(?P<name>{'|'.join(WEEKDAYS)}|Tues|Thurs?|{'|'.join(day[:3] for day in WEEKDAYS)})\b"
_BEFORE = re.compile(rf"\b{_NAME}\.?,? {{1,5}}(?:the )?$")
_AFTER = re.compile(
    r"(?:(?P<verb>,? {1,3}(?:which )?(?:is|was|will be|(?:falls?|fell|will fall|lands) on)) {1,3}a"
    rf"|,? a| \((?:a )?) {{0,3}}{_NAME}(?= {{0,2}}(?:[.,;)]|$))"
)
_ONE_OF_SEVERAL = re.compile(r"(?:day|\b[A-Z]\w\w)(?: ?[-–/&]| to| through| and| or|,) ?$")
_RULED_OUT = re.compile(
    r"\b(?:no|not|never|invalid|reject\w*|error|fail\w*|such as|like|if|example|enter\w*|leap"
    r"|rolls?|becomes?|instead|30/360)\b|n['’]t\b|e\.g\.",
    re.I,
)
_COUNTS_SOMETHING = re.compile(r" (?!(?:at|and|or|to|in|for|with|is|was|the|by|so|but)\b)[a-z]")


def impossible(sentence: str, found: list[Date]) -> Iterator[Finding]:
    for day in found:
        if day.exists or 0 < day.year < _MOSTLY_GREGORIAN or _RULED_OUT.search(sentence):
            continue
        if (day.month, day.day, day.year % 4) == (2, 29, 0) and day.year < _ALL_GREGORIAN:
            continue
        # "In June 31 people joined."
        if (
            not day.year
            and not re.search(r"\d[a-z]", day.text)
            and _COUNTS_SOMETHING.match(sentence, day.end)
        ):
            continue
        month = MONTHS[day.month - 1] + (f" {day.year}" if day.year else "")
        at_most = "at most " if day.month == 2 and not day.year else ""
        yield Finding(
            check="dates",
            quote=day.text,
            start=day.start,
            problem="This date does not exist.",
            evidence=f"{month} has {at_most}{day.days_in_month} days.",
            grade="error",
        )


def wrong_weekdays(sentence: str, found: list[Date], given: list[Date]) -> Iterator[Finding]:
    """The weekday is fixed only where the date is the sure one of the two."""
    for day in found:
        if not (day.day and day.exists and day.year >= _MOSTLY_GREGORIAN):
            continue
        if day.year < _ALL_GREGORIAN and _OTHER_CALENDAR.search(sentence):
            continue
        named = _named_weekday(sentence, day)
        right = WEEKDAYS[day.first.weekday()]
        if not named or right.startswith(named["name"]):
            continue
        start = min(day.start, named.start("name"))
        end = max(day.end, named.end("name")) + (
            "(" in named[0] and sentence[named.end() :][:1] == ")"
        )
        name = right if named["name"] in WEEKDAYS else right[:3]
        fix = sentence[start : named.start("name")] + name + sentence[named.end("name") : end]
        is_sure = named.groupdict().get("verb") or any(map(day.agrees_with, given))
        yield Finding(
            check="dates",
            quote=sentence[start:end],
            start=start,
            problem="The weekday does not match the date.",
            evidence=f"{day.text} is a {right}.",
            fix=fix if is_sure else None,
            grade="error",
        )


def _named_weekday(sentence: str, day: Date) -> re.Match[str] | None:
    if before := _BEFORE.search(sentence, max(0, day.start - 24), day.start):
        # "Monday to Friday, 3 June 2024" and "every Monday, 1 June 2024 to ..." name no one day.
        earlier = sentence[max(0, before.start() - 20) : before.start()]
        recurs = earlier.lower().endswith(("every ", "each "))
        return None if recurs or _ONE_OF_SEVERAL.search(earlier) else before
    # In "the day after 3 June 2024 is a Tuesday" the weekday is another date's.
    if re.search(r"\b(?:after|before|from|following|preceding|of|to) $", sentence[: day.start]):
        return None
    return _AFTER.match(sentence, day.end)
