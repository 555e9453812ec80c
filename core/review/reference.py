"""A reference can contradict a statement from general knowledge, but its silence is no fault."""

from collections.abc import Sequence

from core.checks.draft import Draft
from core.checks.facts.rivals import CONTRADICTIONS
from core.checks.registry import STATEMENT_CHECKS
from core.finding import Finding
from core.replies import Entry, Review
from core.review.claims import Claim, located
from core.text.editing import overlap, span_of


def without_mere_silence(verdict: Review) -> Review:
    """A problem counts only with the sentences that show it, or the reviewer's own certainty."""
    entries = {
        number: entry if entry.marks or entry.is_known or not entry.problem else Entry()
        for number, entry in verdict.sentences.items()
    }
    left = verdict.but(sentences=entries)
    was_only_silence = verdict.has_problems and not (left.has_problems or left.findings)
    return left.but(decision="pass") if was_only_silence else left


def contradictions(
    draft: Draft, claims: Sequence[Claim], raised: Sequence[Finding]
) -> tuple[tuple[Claim, ...], list[Finding]]:
    """The findings that stand. A sentence that merely goes beyond its evidence loses that."""
    has_receipts = any(claim.status == "backed" for claim in draft.claims)

    def stands(finding: Finding) -> bool:
        if finding.check not in STATEMENT_CHECKS or finding.fix is not None:
            return True
        return not has_receipts and finding.problem in CONTRADICTIONS

    beyond = [span_of(f, draft.text) for f in raised if f.stands_alone and not stands(f)]
    return tuple(
        claim.but(status="unbacked", evidence=())
        if claim.status != "faulty" and any(other and overlap(span, other) for other in beyond)
        else claim
        for span, claim in located(claims, draft.text)
    ), list(filter(stands, raised))
