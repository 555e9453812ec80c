"""What a source's price or rate comes to for another period, several users or with a discount."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product

from core.checks.support.evidence import Evidence, Line
from core.checks.support.vocabulary import words
from core.text.figures import Figure

_MOST_FACTORS = 4
_NEIGHBOURS = 3
_IN_A_YEAR = {"year": 1, "month": 12, "week": 52, "day": 365, "hour": 365 * 24}
_IN_A_YEAR |= {"minute": 365 * 24 * 60, "second": 365 * 24 * 3600}
_EACH = re.compile(r"\b(?:per|each|every)\b|/", re.I)
_LOWERS = re.compile(r"\b(?:discount|off\b|sav(?:e|ing)|less\b|cheaper|reduc|rebate)", re.I)


def comes_to(
    figure: Figure, line: Line, stated: Sequence[Figure], context: str, evidence: Evidence
) -> bool:
    """Whether a rate of the line leads to the figure.

    `context` is the figure's sentence and the question, and `stated` has their figures.
    """
    rates = [
        rate
        for rate in line.figures
        if rate.kind == figure.kind
        and (rate.currency or rate.period or _EACH.search(line.text, rate.end, rate.end + 20))
    ]
    if not rates or figure.percent:
        return False
    counts = [f for f in stated if f.is_count and f.kind != figure.kind][:_MOST_FACTORS]
    times = {Fraction(1), *(f.value for f in counts if not _is_time(f))}
    shares = {Fraction(1), *(_shares(line, stated, context, evidence) if figure.currency else ())}
    for rate in rates[:_MOST_FACTORS]:
        spans = set(_spans(rate, figure, counts, context))
        for span, count, share in product(spans, times, shares):
            if figure.results_from(rate.value * span * count * share):
                return True
    return False


def _is_time(figure: Figure) -> bool:
    return bool(figure.unit and figure.unit.name in _IN_A_YEAR)


def _spans(
    rate: Figure, figure: Figure, counts: Sequence[Figure], context: str
) -> Iterator[Fraction]:
    """How many of the rate's periods the figure may be for."""
    if rate.period and figure.period:
        yield from _ratios(rate.period.name, figure.period.name)
        return
    yield Fraction(1)
    if not rate.period:
        return
    for name in _IN_A_YEAR:
        if not set(words(name)).isdisjoint(words(context)):
            yield from _ratios(rate.period.name, name)
    for count in counts:
        if count.unit and _is_time(count):
            yield from (count.value * r for r in _ratios(rate.period.name, count.unit.name))


def _ratios(period: str, into: str) -> set[Fraction]:
    """Exactly, and as people count: four weeks or thirty days to the month."""
    exact = Fraction(_IN_A_YEAR[period], _IN_A_YEAR[into])
    return {exact, Fraction(round(exact)) if exact >= 1 else Fraction(1, round(1 / exact))}


def _shares(
    line: Line, stated: Sequence[Figure], context: str, evidence: Evidence
) -> Iterator[Fraction]:
    """By the percentages that are stated, stand beside the line, or are spoken of."""
    index = evidence.lines.index(line)
    beside = evidence.lines[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS + 1]
    lines = [near for near in beside if near.source is line.source]
    lines += evidence.nearest(set(words(context)) - line.words)
    found = [(f, context) for f in stated]
    found += [(f, near.text) for near in lines for f in near.figures]
    for percentage, text in [pair for pair in found if pair[0].percent][:_MOST_FACTORS]:
        share = percentage.value / 100
        yield 1 - share
        if not _LOWERS.search(text):
            yield from (1 + share, share)
        elif _LOWERS.search(context):
            yield share
