"""Each kind of fact in turn."""

from collections.abc import Iterator

from core.checks.draft import Draft
from core.checks.facts import amounts, dates, literals
from core.checks.reading.assertions import Sentence
from core.checks.support.claims import claims
from core.finding import Finding


def find(draft: Draft) -> Iterator[Finding]:
    asserted = claims(draft.text)
    yield from literals.find(draft, asserted)
    yield from dates.find(draft, asserted)
    # The digits of a date or a version are no amounts.
    rest = [Sentence(start, literals.hidden(dates.hidden(text))) for start, text in asserted]
    yield from amounts.find(draft, rest)
