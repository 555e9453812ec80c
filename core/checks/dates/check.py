"""Impossible dates, wrong weekdays, and spans or orders that contradict the dates given."""

from collections.abc import Iterator
from itertools import chain, islice

from core.checks.dates.days import impossible, wrong_weekdays
from core.checks.dates.order import wrong_orders
from core.checks.dates.spans import wrong_spans
from core.checks.draft import Draft
from core.checks.reading.assertions import own_words, with_lead_in
from core.finding import Finding
from core.text.dates import dates, has_digit

_MAX_FINDINGS = 20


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
        for finding in chain(impossible(text, found), wrong_weekdays(text, found, given)):
            yield sentence.place(finding, draft.text)
        both = with_lead_in(sentences[max(0, index - 1) : index + 1], draft.text)
        found = dates(both.text)
        for finding in chain(wrong_spans(both.text, found), wrong_orders(both.text, found, draft)):
            placed = both.place(finding, draft.text)
            if placed.start not in seen:
                seen.add(placed.start)
                yield placed
