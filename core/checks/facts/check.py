"""Each kind of fact in turn: against a sentence's receipt, or else against all the sources."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from heapq import nlargest
from itertools import chain

from core.checks.draft import Draft
from core.checks.facts import amounts, dates, literals
from core.checks.facts.rivals import ANOTHER_PERIOD, CLEAR_CONTRADICTION
from core.checks.reading.assertions import Sentence
from core.checks.support.evidence import MOST_NEAREST, Evidence, Receipt, evidence_for, receipt_for
from core.checks.support.statements import (
    quoted,
    statements,
    with_receipt,
    without_own_deed,
    without_receipt,
)
from core.checks.support.vocabulary import words
from core.finding import Finding
from core.knowledge.terms import terms
from core.review.claims import Claim, Quote, located
from core.text.dates import has_digit
from core.text.figures import Figure, count_numbers
from core.text.sentences import without_code
from core.text.wording import counted


def find(draft: Draft) -> Iterator[Finding]:
    if others := without_receipt(draft):
        searched = f"Looked for in {counted(len(draft.sources), 'source')} and the question."
        for finding in _by_words(evidence_for(draft), others):
            yield finding.but(evidence=finding.evidence or searched)
    if draft.by_person:
        # What a person says they did needs no source, but must not contradict one.
        deeds = [s for s in statements(draft.text) if without_own_deed(s) != s]
        deeds = [s for s in deeds if s not in with_receipt(draft)]
        found = _by_words(evidence_for(draft), deeds)
        yield from (finding for finding in found if finding.strength >= CLEAR_CONTRADICTION)
    yield from _addresses_in_code(draft)
    worked_out: list[Figure] = []
    for statement, claim in with_receipt(draft).items():
        if claim.status != "exempt" or not draft.by_person:
            yield from _beyond_its_receipt(draft, statement, claim, worked_out)


def _addresses_in_code(draft: Draft) -> Iterator[Finding]:
    """Check addresses in code against all the sources, since a sample may combine several."""
    if "```" in draft.text:
        prose = without_code(draft.text)
        backed = ((a, b) for (a, b), c in located(draft.claims, draft.text) if c.status == "backed")
        code = [Sentence(a, draft.text[a:b]) for a, b in backed if not prose[a:b].strip()]
        yield from literals.addresses(evidence_for(draft), code)


def _by_words(evidence: Evidence, statements: Sequence[Sentence]) -> Iterator[Finding]:
    yield from literals.find(evidence, statements)
    yield from literals.quotations(evidence, statements)
    yield from literals.flags_in_code(evidence, statements)
    yield from dates.find(evidence, statements)
    yield from amounts.find(evidence, list(map(_for_amounts, statements)))


def _beyond_its_receipt(
    draft: Draft, statement: Sentence, claim: Claim, worked_out: list[Figure]
) -> Iterator[Finding]:
    if not (literals.may_hold_one(statement) or count_numbers(statement.text)):
        return
    is_exempt = claim.status == "exempt"
    receipt = receipt_for(draft, _in_view(draft, statement) if is_exempt else claim.evidence)
    found = chain(
        literals.find(receipt, [statement]),
        () if is_exempt else literals.names_in_code(receipt, statement),
        dates.find(receipt, [statement]),
        amounts.beyond(receipt, _for_amounts(statement), worked_out),
    )
    standing = [finding for finding in found if finding.stands_alone]
    # Another source may say what the draft says, so all of them must agree on a fix.
    agreed = _fixes(evidence_for(draft), statement) if any(f.fix for f in standing) else set()
    for finding in standing:
        if (finding.start, finding.fix) in agreed:
            yield finding
        elif is_exempt:
            yield finding.but(problem="No source was named for this.", evidence="", fix=None)
        elif claim.status == "backed":  # a faulty one has the reviewer's finding already
            problem = "The sentences that were named as evidence don't give this."
            problem = finding.problem if finding.problem == ANOTHER_PERIOD else problem
            shown = finding.evidence if finding.fix is None else ""
            yield finding.but(problem=problem, evidence=shown or _said(receipt), fix=None)


def _fixes(evidence: Evidence, statement: Sentence) -> set[tuple[int | None, str | None]]:
    found = chain(
        literals.find(evidence, [statement]),
        dates.find(evidence, [statement]),
        amounts.find(evidence, [_for_amounts(statement)]),
    )
    return {(finding.start, finding.fix) for finding in found if finding.fix}


def _in_view(draft: Draft, statement: Sentence) -> tuple[Quote, ...]:
    """The evidence for an exempt sentence: the other receipts, and a line that it repeats.

    Of very many receipts, those count that share most of its numbers, and then of its terms.
    """
    own = set(words(statement.text))
    nearest = [line for line in evidence_for(draft).nearest(own, 1) if own <= line.words]
    backed = _backing(draft)
    if len(backed) > MOST_NEAREST:
        wanted = set(terms(quoted(statement, draft.text)))
        numbers = set(filter(has_digit, wanted))
        backed = nlargest(
            MOST_NEAREST, backed, key=lambda b: (len(numbers & b[1]), len(wanted & b[1]))
        )
    repeated = (Quote(source=line.source.number, quote=line.text) for line in nearest)
    return (*(quote for quote, _ in backed), *repeated)


@lru_cache(maxsize=2)
def _backing(draft: Draft) -> list[tuple[Quote, set[str]]]:
    """The sentences that back any of the draft's, each with its terms."""
    backed = (quote for c in draft.claims if c.status == "backed" for quote in c.evidence)
    return [(quote, set(terms(quote.quote))) for quote in dict.fromkeys(backed)]


def _said(receipt: Receipt) -> str:
    quoted = (ln for ln in receipt.lines if ln.text not in (ln.source.title, ln.source.location))
    return " ".join(line.as_evidence for line in list(quoted)[:2])


def _for_amounts(statement: Sentence) -> Sentence:
    """The digits of a date or a version are no amounts."""
    return Sentence(statement.start, literals.hidden(dates.hidden(statement.text)))
