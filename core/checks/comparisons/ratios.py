"""Whether "twice", "20% more" or "$4 less" is what the two figures give."""

import re
from fractions import Fraction

from core.checks.comparisons.pairs import Comparison, Operand
from core.checks.comparisons.relations import Relation
from core.finding import Finding
from core.text.figures import written

_LOOSE = Fraction(3, 20)


def wrong_ratio(comparison: Comparison) -> Finding | None:
    relation, first, second = comparison.relation, comparison.first, comparison.second
    has_one_period = bool(first.per_year) != bool(second.per_year)
    if relation.kind == "plain" or first.per != second.per or has_one_period:
        return None
    is_across_periods = first.per_year != second.per_year
    if is_across_periods and (relation.kind == "difference" or holds_as_written(comparison)):
        return None
    low, high = sorted((first, second), key=_yearly)
    amounts = _amounts(comparison, _yearly(low), _yearly(high))
    finding = Finding(
        check="comparisons",
        quote=comparison.passage.text[relation.start : relation.end].rstrip(),
        start=relation.start,
        problem="The comparison does not match the figures.",
        evidence=_evidence(comparison, low, high, amounts[0]),
        strength=0.9,
    )
    # A fall from 100 to 120 may be one of rank, so a change has no wrong way round.
    is_reversed = comparison.way and comparison.subject == (low if comparison.way > 0 else high)
    if is_reversed and _yearly(low) != _yearly(high):
        problem = "The comparison is the wrong way round."
        return None if relation.way else finding.but(problem=problem, strength=0.4)
    if any(_fits(relation, amount) for amount in amounts):
        return None
    if _rounding_explains(comparison, low, high):
        return finding.but(strength=0.3)
    return finding.but(fix=_fix(comparison, amounts[0]) if low.value != high.value else None)


def holds_as_written(comparison: Comparison) -> bool:
    """Whether the relation fits the bare figures, whatever periods they are for."""
    low, high = sorted((comparison.first.value, comparison.second.value))
    return any(_fits(comparison.relation, amount) for amount in _amounts(comparison, low, high))


def _yearly(operand: Operand) -> Fraction:
    return operand.value * (operand.per_year or 1)


def _amounts(comparison: Comparison, low: Fraction, high: Fraction) -> list[Fraction]:
    """Every amount that the relation could rightly give, the usual one first."""
    relation, first = comparison.relation, comparison.first
    if relation.kind == "times":
        if relation.amount < 1:
            return [low / high]
        # "Three times more" is said of both three and four times as much.
        return [high / low, *([high / low - 1] if re.search("more|er$", relation.quality) else [])]
    if relation.kind == "difference":
        return [(high - low) * first.figure.value / _yearly(first)]
    more, less = 100 * (high - low) / low, 100 * (high - low) / high
    points = [high - low] if first.measure == "percent" else []
    return [*{1: [more], -1: [less], 0: [less, more]}[comparison.way], *points]


def _fits(relation: Relation, amount: Fraction) -> bool:
    if relation.figure and relation.figure.rounds(amount, roughly=bool(relation.hedge)):
        return True
    hedge, stated = relation.hedge, relation.amount
    if hedge in ("above", "below") and (amount > stated) == (hedge == "above"):
        return True
    if relation.kind == "times" and not (relation.figure and relation.figure.decimals):
        # "More than halved" is less than half.
        passes = relation.way < 0 and hedge == "above" and amount < stated
        return passes or abs(amount - stated) <= stated * (_LOOSE + bool(hedge) * _LOOSE / 2)
    return abs(amount - stated) <= stated / (30 if relation.kind == "percent" else 100)


def _rounding_explains(comparison: Comparison, low: Operand, high: Operand) -> bool:
    """Figures such as "1.2 million" are rounded, and the relation may come from the exact ones."""
    below, above = (
        _yearly(each) * each.figure.step / each.figure.value / 2
        if each.figure.scale > 1 or (each.figure.decimals and not each.figure.currency)
        else 0
        for each in (low, high)
    )
    least = _amounts(comparison, _yearly(low) + below, _yearly(high) - above)[0]
    most = _amounts(comparison, _yearly(low) - below, _yearly(high) + above)[0]
    return min(least, most) <= comparison.relation.amount <= max(least, most)


def _shown(amount: Fraction) -> tuple[str, str]:
    """A hedge if one is needed, and the digits."""
    digits = written(Fraction(round(amount, 1 if amount >= 1 else 3)))
    return ("" if Fraction(digits.replace(",", "")) == amount else "about "), digits


def _evidence(comparison: Comparison, low: Operand, high: Operand, amount: Fraction) -> str:
    relation, text = comparison.relation, comparison.passage.text
    lesser, greater = (text[each.figure.start : each.figure.label_end] for each in (low, high))
    period = "Over a year, " if low.per_year != high.per_year else ""
    if period:
        lesser = low.figure.rewritten(low.figure.value * low.per_year)
        greater = high.figure.rewritten(high.figure.value * high.per_year)
    shown = "".join(_shown(amount))
    if relation.kind == "difference" and relation.figure:
        return f"{greater} and {lesser} differ by {relation.figure.rewritten(amount)}."
    if relation.kind == "times":
        one, other = (lesser, greater) if relation.amount < 1 else (greater, lesser)
        return f"{period}{one} is {shown} times {other}."
    if comparison.way > 0:
        return f"{period}{greater} is {shown}% more than {lesser}."
    return f"{period}{lesser} is {shown}% less than {greater}."


def _fix(comparison: Comparison, amount: Fraction) -> str | None:
    """None for "doubled" and the like, where the sentence must be rebuilt."""
    relation, text = comparison.relation, comparison.passage.text
    start, end = relation.amount_span
    hedge, digits = _shown(amount)
    if relation.kind == "times":
        words = f"{hedge}{digits} times"
        if relation.way:
            return None
    elif relation.kind == "difference" and relation.figure:
        words = relation.figure.rewritten(amount)
    elif article := re.search(r"\b[Aa](n?) +$", text[:start]):
        needs_an = bool(re.match(r"8|1[18](?!\d)", digits))
        words = f"{digits}%"
        if needs_an != bool(article[1]):
            return None
    else:
        words = f"{hedge}{digits}%"
    return (text[relation.start : start] + words + text[end : relation.end]).rstrip()
