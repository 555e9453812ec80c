"""One review of one text: the checks that prove, the reviewer, and the checks of its receipts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from core.case import Case
from core.checks.draft import Draft
from core.checks.facts.rivals import CONTRADICTIONS
from core.checks.registry import CHECKS, STATEMENT_CHECKS, checked, joined
from core.finding import Finding
from core.model import Failure, Reply, Usage
from core.replies import Entry, Review
from core.review import receipts
from core.review.claims import Claim, located
from core.review.correcting import names_only_the_figures
from core.review.reviewer import ask_reviewer, objections
from core.review.second_opinion import verify
from core.run import Event
from core.steps import Steps
from core.text.editing import apply_fixes, overlap, span_of
from core.text.sentences import Span


@dataclass(frozen=True, kw_only=True)
class Judgement:
    verdict: Review | Failure | None
    """None if the reviewer model wasn't asked."""
    findings: tuple[Finding, ...]
    """Those that stand."""
    raised: tuple[Finding, ...]
    """All that code found, faint doubts included."""
    claims: tuple[Claim, ...]
    checked: tuple[str, ...]
    model: str | None
    usage: Usage

    @property
    def decision(self) -> Literal["pass", "revise", "unreviewed"]:
        if self.findings:
            return "revise"
        return "unreviewed" if isinstance(self.verdict, Failure) else "pass"

    @property
    def feedback(self) -> str:
        if not isinstance(self.verdict, Review):
            return self.verdict.reason if self.verdict else ""
        if self.verdict.decision == "pass" and self.findings:
            return "The reviewer model passed it, but the checks did not."
        return self.verdict.feedback


async def judge(
    case: Case, draft: Draft, steps: Steps, *, earlier: Event | None = None, use_model: bool = True
) -> Judgement:
    """`earlier` is the review of the draft before this one."""
    with_receipts = use_model and case.asks_receipts
    # The checks against the sources wait for the receipts, so that they can't sway the reviewer.
    later = [name for name in case.checks if with_receipts and CHECKS[name].reads_receipts]
    raised = list(await steps.check(draft, [name for name in case.checks if name not in later]))
    if case.by_reference:
        _, raised = _only_contradictions(draft, (), raised)

    asked_again = Usage()
    if use_model and case.mode.verifies and not draft.sources and not earlier:
        doubts, asked_again = await verify(case, draft.text, steps)
        raised += doubts

    verdict: Review | Failure | None = None
    replies: list[Reply] = []
    if use_model:
        known = receipts.carried_over(draft.text, earlier) if with_receipts else ()
        verdict, replies = await ask_reviewer(case, draft.text, raised, steps, known=known)

    if case.by_reference and isinstance(verdict, Review):
        verdict = _without_mere_silence(verdict)

    claims: tuple[Claim, ...] = ()
    problems: list[Finding] = []
    if with_receipts:
        entries = verdict.sentences if isinstance(verdict, Review) else {}
        claims, problems = receipts.read_receipts(draft.text, case.sources, entries, earlier)
        draft = draft.but(claims=claims)
        raised = list(joined([*raised, *await steps.check(draft, later)]))
        claims = receipts.with_own_deeds_exempt(claims) if draft.by_person else claims
    elif draft.sources and not case.transforms:
        claims = receipts.matched_by_words(draft)
    if case.by_reference:
        claims, raised = _only_contradictions(draft, claims, raised)

    if isinstance(verdict, Review):
        problems = objections(draft.text, verdict, raised, problems)
    findings = _each_fault_once(draft, [f for f in raised if f.stands_alone], problems)
    looked_at = checked(draft, case.checks)
    return Judgement(
        verdict=verdict,
        findings=findings,
        raised=tuple(raised),
        claims=receipts.with_findings(claims, draft.text, findings),
        checked=(*looked_at, "key figures asked again") if asked_again.calls else looked_at,
        model=replies[-1].model if isinstance(verdict, Review) else None,
        usage=sum((reply.usage for reply in replies), asked_again),
    )


def _each_fault_once(
    draft: Draft, by_code: Sequence[Finding], by_reviewer: Sequence[Finding]
) -> tuple[Finding, ...]:
    """Join both lists. Where both fault a sentence, keep the reviewer's finding with code's fix."""
    faulted = {claim.text for claim in draft.claims if claim.status == "faulty"}
    kept, objected = list(by_code), []
    for objection in by_reviewer:
        if objection.quote in faulted and (sentence := span_of(objection, draft.text)):
            same = [f for f in kept if _is_doubt_about(f, sentence, draft.text)]
            kept = [finding for finding in kept if finding not in same]
            if same and names_only_the_figures(objection, same):
                within = (f.but(start=(f.start or 0) - sentence[0]) for f in same)
                objection = objection.but(fix=apply_fixes(objection.quote, within)[0])
        objected.append(objection)
    return tuple(dict.fromkeys([*kept, *objected]))


def _is_doubt_about(finding: Finding, sentence: Span, text: str) -> bool:
    span = span_of(finding, text)
    is_fix = finding.check in STATEMENT_CHECKS and finding.fix is not None
    return is_fix and span is not None and overlap(span, sentence)


def _without_mere_silence(verdict: Review) -> Review:
    """A reference's silence is no fault: keep only problems that it shows or the reviewer knows."""
    entries = {
        number: entry if entry.marks or entry.is_known or not entry.problem else Entry()
        for number, entry in verdict.sentences.items()
    }
    left = verdict.but(sentences=entries)
    was_only_silence = verdict.has_problems and not (left.has_problems or left.findings)
    return left.but(decision="pass") if was_only_silence else left


def _only_contradictions(
    draft: Draft, claims: Sequence[Claim], raised: Sequence[Finding]
) -> tuple[tuple[Claim, ...], list[Finding]]:
    """Drop the findings that a reference is merely silent, and mark their sentences unbacked."""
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
