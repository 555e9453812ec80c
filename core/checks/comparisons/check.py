"""Ratios that the figures don't give, and unlike things compared."""

from collections.abc import Iterator

from core.checks.comparisons.pairs import comparisons
from core.checks.comparisons.ratios import wrong_ratio
from core.checks.comparisons.scopes import admits_difference, unlike_scopes
from core.checks.draft import Draft
from core.checks.reading.assertions import most_figures
from core.finding import Finding


def applies(draft: Draft) -> bool:
    return most_figures(draft.text) >= 2 and any(comparisons(draft.text))


def find(draft: Draft) -> Iterator[Finding]:
    is_admitted = admits_difference(draft.text)
    for comparison in comparisons(draft.text):
        scopes = None if is_admitted else unlike_scopes(comparison)
        for finding in filter(None, (wrong_ratio(comparison), scopes)):
            yield comparison.passage.place(finding, draft.text)
