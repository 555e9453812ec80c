"""Impossible dates, wrong weekdays, and spans or orders that contradict the dates given."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from core.checks.dates.order import wrong_orders
from core.checks.dates.spans import wrong_spans
from core.checks.draft import Draft
from core.checks.reading.assertions import own_words, with_lead_in
from core.finding import Finding
from core.text.dates import MONTHS, Date, dates, has_digit

_MAX_FINDINGS = 20
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")

# Britain and its colonies kept the Julian calendar until 1752, and Greece until 1923.
_MOSTLY_GREGORIAN = 1753
_ALL_GREGORIAN = 1924
_OTHER_CALENDAR = re.compile(r"Julian|Old Style|O\.S\.|Russia|Petrograd|Gree[ck]|Ottoman|Serbia")
_NAME = rf"(?P<name>{'|'.join(_WEEKDAYS)}|Tues|Thurs?|{'|'.join(day[:3] for day in _WEEKDAYS)})\b"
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


def applies(draft: Draft) -> bool:
    if not has_digit(draft.text):
        return False
    found = [each for sentence in own_words(draft.text) for each in dates(sentence.text)]
    return len(found) > 1 or any(each.day for each in found)


def find(draft: Draft) -> Iterator[Finding]:
    return islice(_findings(draft), _MAX_FINDINGS)


def _findings(draft: Draft) -> Iterator[Finding]:
    given = dates("\n".join([draft.question, *(source.text for source in draft.sources)]))
    sentences = own_words(draft.text)
    seen = set()
    for index, sentence in enumerate(sentences):
        text = sentence.text
        if not (found := dates(text)):
            continue
        for finding in chain(_impossible(text, found), _wrong_weekdays(text, found, given)):
            yield sentence.place(finding, draft.text)
        both = with_lead_in(sentences[max(0, index - 1) : index + 1], draft.text)
        found = dates(both.text)
        for finding in chain(wrong_spans(both.text, found), wrong_orders(both.text, found, draft)):
            placed = both.place(finding, draft.text)
            if placed.start not in seen:
                seen.add(placed.start)
                yield placed


def _impossible(sentence: str, found: list[Date]) -> Iterator[Finding]:
    for day in found:
        if day.exists or 0 < day.year < _MOSTLY_GREGORIAN or _RULED_OUT.search(sentence):
            continue
        if (day.month, day.day, day.year % 4) == (2, 29, 0) and day.year < _ALL_GREGORIAN:
            continue
        # "In June 31 people joined."
        is_bare = not day.year and not re.search(r"\d[a-z]", day.text)
        if is_bare and _COUNTS_SOMETHING.match(sentence, day.end):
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


def _wrong_weekdays(sentence: str, found: list[Date], given: list[Date]) -> Iterator[Finding]:
    """Either may be the wrong one, so offer a fix only where the date is certain."""
    for day in found:
        if not (day.day and day.exists and day.year >= _MOSTLY_GREGORIAN):
            continue
        if day.year < _ALL_GREGORIAN and _OTHER_CALENDAR.search(sentence):
            continue
        named = _named_weekday(sentence, day)
        right = _WEEKDAYS[day.first.weekday()]
        if not named or right.startswith(named["name"]):
            continue
        start = min(day.start, named.start("name"))
        is_bracketed = "(" in named[0] and sentence.startswith(")", named.end())
        end = max(day.end, named.end("name")) + is_bracketed
        name = right if named["name"] in _WEEKDAYS else right[:3]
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
