"""Each kind of fact in turn."""

from collections.abc import Iterator
from itertools import chain

from core.checks.draft import Draft
from core.checks.facts import amounts, dates, literals
from core.checks.reading.assertions import Sentence
from core.checks.support.claims import claims
from core.finding import Finding
from core.wording import counted


def find(draft: Draft) -> Iterator[Finding]:
    asserted = claims(draft.text)
    # The digits of a date or a version are no amounts.
    rest = [Sentence(start, literals.hidden(dates.hidden(text))) for start, text in asserted]
    searched = f"Looked for in {counted(len(draft.sources), 'source')} and the question."
    for finding in chain(
        literals.find(draft, asserted), dates.find(draft, asserted), amounts.find(draft, rest)
    ):
        yield finding.but(evidence=finding.evidence or searched)
