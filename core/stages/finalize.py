"""Choose the draft that ships, name the outcome, and say what was really checked."""

from itertools import pairwise

from core.case import Case
from core.disputes import settled
from core.model import Usage
from core.review.citing import pointed_at_evidence, renumbered, uncited, with_evidence_cited
from core.review.claims import tally
from core.run import Event, Run
from core.text.citations import citations
from core.text.wording import counted

_NEAREST_SHOWN = 3


def finalize(case: Case, run: Run) -> Run:
    if run.outcome is None:
        run = _with_outcome(run)
    if run.outcome in ("declined", "failed", "cancelled"):
        run = _unanswered(case, run)
    else:
        run = _with_sources(case, run)
    return run.after(Event(stage="finalize", draft=run.answer), Usage())


def _with_outcome(run: Run) -> Run:
    last = run.reviews[-1]
    run = run.but(claims=last.claims)
    if last.decision == "pass":
        return run.ended("corrected" if run.revisions else "passed")
    if last.decision == "unreviewed":
        return run.ended("unreviewed", last.feedback or "")

    reviewed = [(a.draft, b) for a, b in pairwise(run.events) if a.draft and b.stage == "review"]
    if not reviewed:
        return run.ended("failed", "The model's reply was empty.")
    draft, review = min(reversed(reviewed), key=lambda pair: _proved_errors(pair[1]))
    if draft != run.answer:
        reason = "Revising added errors, so this is an earlier draft."
    else:
        reason = run.reason or "No revision is left."
    run = run.but(answer=draft, claims=review.claims, open_findings=review.findings)
    return run.ended("unresolved", reason)


def _proved_errors(review: Event) -> int:
    return sum(finding.grade == "error" for finding in review.findings)


def _unanswered(case: Case, run: Run) -> Run:
    if run.clarifying:
        return run
    nearest = () if run.outcome == "cancelled" else case.nearest[:_NEAREST_SHOWN]
    sources = tuple(source.but(number=n) for n, source in enumerate(nearest, start=1))
    return run.but(answer="", sources=sources, claims=())


def _with_sources(case: Case, run: Run) -> Run:
    if not case.transforms:
        run = _with_citations(case, run)
    run = settled(case, run).but(unanswered=case.unanswered)
    caveats = {
        "nothing in the reference backs it": case.reference in ("found", "nothing")
        and not run.cited
        and run.outcome != "unreviewed",
        "the reference could not be reached": case.reference == "down",
        "upholds the earlier answer": run.dispute == "upheld",
        "corrects the earlier answer": run.dispute == "corrected",
        "partial answer": bool(run.unanswered) and not case.mode.for_customer,
        "code not run": "```" in run.answer,
        "trial model": case.model.trial,
    }
    label = [_basis(case, run), *(caveat for caveat, holds in caveats.items() if holds)]
    if case.mode.for_customer:
        run = uncited(run).but(for_customer=True)
    return run.but(label=" · ".join(label))


def _with_citations(case: Case, run: Run) -> Run:
    has_passed = run.outcome in ("passed", "corrected")
    if has_passed and (case.by_reference or (case.is_small and not citations(run.answer))):
        run = with_evidence_cited(run)
    run = pointed_at_evidence(run)
    numbers = {number for mark in citations(run.answer) for number in mark.numbers}
    numbers |= {quote.source for claim in run.claims for quote in claim.evidence}
    return renumbered(run.but(cited=tuple(s.number for s in run.sources if s.number in numbers)))


def _basis(case: Case, run: Run) -> str:
    verb = "written from" if run.outcome == "unreviewed" else "checked against"
    if not run.sources or (case.by_reference and not run.cited):
        return "general knowledge, no sources"
    if run.sources[0].kind == "thread":
        return f"read {counted(len(run.sources), 'message')}"
    if case.transforms:
        return f"{verb} your text"
    if run.outcome == "unreviewed":
        return f"{verb} {counted(len(run.cited or run.sources), 'source')}"
    backed = tally(run.claims, run.sources, by_words=not case.asks_receipts)
    return f"general knowledge · {backed}" if case.by_reference else backed
