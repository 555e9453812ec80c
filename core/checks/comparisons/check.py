"""Ratios that the figures don't give, and unlike things compared."""

import re
from collections.abc import Iterator

from core.checks.comparisons.pairs import Comparison, Operand, comparisons
from core.checks.comparisons.ratios import holds_as_written, wrong_ratio
from core.checks.draft import Draft
from core.checks.reading.assertions import most_figures
from core.finding import Finding

# The scopes of one line exclude each other.
_SCOPES = (
    {
        "a metropolitan area": r"metro(?:politan)?\b|(?-i:Greater [A-Z])|agglomeration|urban area",
        "a city proper": r"proper\b|city limits|city itself|municipality",
    },
    {
        "an amount before tax": r"before tax|pre-tax|excluding (?:tax|VAT)|gross\b",
        "an amount after tax": r"after[- ]tax|including (?:tax|VAT)|net\b|take-home",
    },
    {"a nominal amount": r"nominal\b", "purchasing power": r"PPP\b|purchasing power"},
    {
        "an amount per person": r"per (?:capita|person|head|user|seat)",
        "a total": r"in total|total\b",
    },
    {"a land area": r"land area", "a total area": r"total area"},
)
_PERIODS = {365: "a day", 52: "a week", 12: "a month", 1: "a year"}
_ADMITTED = re.compile(
    r"like[- ](?:for|with)[- ]like|apples (?:to|and|with)"
    r"|(?:not|n['’]t) (?:\w+ ){0,2}(?:comparable|fair)"
    r"|different (?:things|scopes|definitions|measures|boundaries)|misleading",
    re.I,
)


def applies(draft: Draft) -> bool:
    return most_figures(draft.text) >= 2 and any(comparisons(draft.text))


def find(draft: Draft) -> Iterator[Finding]:
    is_admitted = _ADMITTED.search(draft.text)
    for comparison in comparisons(draft.text):
        scopes = None if is_admitted else _unlike_scopes(comparison)
        for finding in filter(None, (wrong_ratio(comparison), scopes)):
            yield comparison.passage.place(finding, draft.text)


def _unlike_scopes(comparison: Comparison) -> Finding | None:
    """Such as a metro area and a city proper. No fix: it takes other figures, or a caveat."""
    first, second, text = comparison.first, comparison.second, comparison.passage.text
    scopes = _periods(comparison) or _named_scopes(comparison)
    if not scopes:
        return None
    words = text[first.clause[0] : second.clause[1]]
    return Finding(
        check="comparisons",
        quote=words.strip(" ,.\n"),
        start=first.clause[0] + len(words) - len(words.lstrip(" ,.\n")),
        problem="Unlike things are compared. Use figures of one scope, or say that they differ.",
        evidence=f"{first.figure.text} is for {scopes[0]}, "
        f"but {second.figure.text} is for {scopes[1]}.",
        strength=0.8,
    )


def _periods(comparison: Comparison) -> tuple[str, str] | None:
    """A month's price may be held against a year's, unless the bare figures are divided."""
    one, other = comparison.first.per_year, comparison.second.per_year
    is_bare = comparison.relation.kind != "plain" and comparison.relation.hedge in ("", "about")
    if one and other and one != other and is_bare and holds_as_written(comparison):
        return _PERIODS[one], _PERIODS[other]
    return None


def _named_scopes(comparison: Comparison) -> tuple[str, str] | None:
    first, second = comparison.first, comparison.second
    # A city may well be compared with its own metro area.
    if not (first.names - second.names and second.names - first.names):
        return None
    for family in _SCOPES:
        one, other = (_scopes_of(each, comparison.passage.text, family) for each in (first, second))
        if len(one) == len(other) == 1 and one != other:
            return one[0], other[0]
    return None


def _scopes_of(operand: Operand, text: str, family: dict[str, str]) -> list[str]:
    words = text[slice(*operand.clause)]
    return [scope for scope, sign in family.items() if re.search(rf"\b(?:{sign})", words, re.I)]
