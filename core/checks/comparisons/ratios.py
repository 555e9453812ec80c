"""Whether "twice", "20% more" or "$4 less" is what the two figures give."""

import re
from fractions import Fraction

from core.checks.comparisons.claims import Claim
from core.checks.comparisons.pairs import Comparison, Operand
from core.finding import Finding
from core.text.figures import written

_LOOSE = Fraction(3, 20)


def wrong_ratio(comparison: Comparison) -> Finding | None:
    claim, first, second = comparison.claim, comparison.first, comparison.second
    if (
        claim.kind == "plain"
        or first.per != second.per
        or bool(first.per_year) != bool(second.per_year)
    ):
        return None
    if first.per_year != second.per_year and (
        claim.kind == "difference" or holds_as_written(comparison)
    ):
        return None
    low, high = sorted((first, second), key=_yearly)
    amounts = _amounts(comparison, _yearly(low), _yearly(high))
    finding = Finding(
        check="comparisons",
        quote=comparison.passage.text[claim.start : claim.end].rstrip(),
        start=claim.start,
        problem="The comparison does not match the figures.",
        evidence=_evidence(comparison, low, high, amounts[0]),
        strength=0.9,
    )
    # A fall from 100 to 120 may be one of rank, so a change has no wrong way round.
    is_reversed = comparison.way and comparison.subject == (low if comparison.way > 0 else high)
    if is_reversed and _yearly(low) != _yearly(high):
        problem = "The comparison is the wrong way round."
        return None if claim.way else finding.but(problem=problem, strength=0.4)
    if any(_fits(claim, amount) for amount in amounts):
        return None
    if _rounding_explains(comparison, low, high):
        return finding.but(strength=0.3)
    return finding.but(fix=_mended(comparison, amounts[0]) if low.value != high.value else None)


def holds_as_written(comparison: Comparison) -> bool:
    """Whether the claim fits the bare figures, whatever periods they are for."""
    low, high = sorted((comparison.first.value, comparison.second.value))
    return any(_fits(comparison.claim, amount) for amount in _amounts(comparison, low, high))


def _yearly(operand: Operand) -> Fraction:
    return operand.value * (operand.per_year or 1)


def _amounts(comparison: Comparison, low: Fraction, high: Fraction) -> list[Fraction]:
    """Every amount that the claim could rightly give, the usual one first."""
    claim, first = comparison.claim, comparison.first
    if claim.kind == "times":
        if claim.amount < 1:
            return [low / high]
        # "Three times more" is said of both three and four times as much.
        return [high / low, *([high / low - 1] if re.search("more|er$", claim.quality) else [])]
    if claim.kind == "difference":
        return [(high - low) * first.figure.value / _yearly(first)]
    more, less = 100 * (high - low) / low, 100 * (high - low) / high
    points = [high - low] if first.measure == "percent" else []
    return [*{1: [more], -1: [less], 0: [less, more]}[comparison.way], *points]


def _fits(claim: Claim, amount: Fraction) -> bool:
    if claim.figure and claim.figure.rounds(amount, roughly=bool(claim.hedge)):
        return True
    if claim.hedge in ("above", "below") and (amount > claim.amount) == (claim.hedge == "above"):
        return True
    if claim.kind == "times" and not (claim.figure and claim.figure.decimals):
        # "More than halved" is less than half.
        passes = claim.way < 0 and claim.hedge == "above" and amount < claim.amount
        return passes or abs(amount - claim.amount) <= claim.amount * (
            _LOOSE + bool(claim.hedge) * _LOOSE / 2
        )
    return abs(amount - claim.amount) <= claim.amount / (30 if claim.kind == "percent" else 100)


def _rounding_explains(comparison: Comparison, low: Operand, high: Operand) -> bool:
    """Figures such as "1.2 million" are rounded, and the claim may come from the exact ones."""
    below, above = (
        _yearly(each) * each.figure.step / each.figure.value / 2
        if each.figure.scale > 1 or (each.figure.decimals and not each.figure.currency)
        else 0
        for each in (low, high)
    )
    least = _amounts(comparison, _yearly(low) + below, _yearly(high) - above)[0]
    most = _amounts(comparison, _yearly(low) - below, _yearly(high) + above)[0]
    return min(least, most) <= comparison.claim.amount <= max(least, most)


def _shown(amount: Fraction) -> tuple[str, str]:
    """A hedge if one is needed, and the digits."""
    digits = written(Fraction(round(amount, 1 if amount >= 1 else 3)))
    return ("" if Fraction(digits.replace(",", "")) == amount else "about "), digits


def _evidence(comparison: Comparison, low: Operand, high: Operand, amount: Fraction) -> str:
    claim, text = comparison.claim, comparison.passage.text
    lesser, greater = (text[each.figure.start : each.figure.label_end] for each in (low, high))
    period = "Over a year, " if low.per_year != high.per_year else ""
    if period:
        lesser, greater = (
            each.figure.rewritten(each.figure.value * each.per_year) for each in (low, high)
        )
    shown = "".join(_shown(amount))
    if claim.kind == "difference" and claim.figure:
        return f"{greater} and {lesser} differ by {claim.figure.rewritten(amount)}."
    if claim.kind == "times":
        one, other = (lesser, greater) if claim.amount < 1 else (greater, lesser)
        return f"{period}{one} is {shown} times {other}."
    if comparison.way > 0:
        return f"{period}{greater} is {shown}% more than {lesser}."
    return f"{period}{lesser} is {shown}% less than {greater}."


def _mended(comparison: Comparison, amount: Fraction) -> str | None:
    """None for "doubled" and the like, where the sentence must be rebuilt."""
    claim, text = comparison.claim, comparison.passage.text
    start, end = claim.amount_span
    hedge, digits = _shown(amount)
    if claim.kind == "times":
        words = f"{hedge}{digits} times"
        if claim.way:
            return None
    elif claim.kind == "difference" and claim.figure:
        words = claim.figure.rewritten(amount)
    elif article := re.search(r"\b[Aa](n?) +$", text[:start]):
        needs_an = bool(re.match(r"8|1[18](?!\d)", digits))
        words = f"{digits}%"
        if needs_an != bool(article[1]):
            return None
    else:
        words = f"{hedge}{digits}%"
    return (text[claim.start : start] + words + text[end : claim.end]).rstrip()
