"""Review the newest draft, and ask for a revision while one is allowed."""

from core.case import Case
from core.model import Failure
from core.replies import Review
from core.review.disagreements import disagreements_in
from core.review.judging import Judgement, judge
from core.run import Event, Run
from core.stages.requests import decline
from core.steps import Steps
from core.text.citations import citations


async def review(case: Case, run: Run, steps: Steps) -> Run:
    draft = case.draft(run.answer, cut_off=run.events[-1].cut_off)
    judgement = await judge(case, draft, steps, earlier=run.reviews[-1] if run.reviews else None)
    stopped = run.but(usage=run.usage + judgement.usage)
    if isinstance(judgement.verdict, Failure) and judgement.verdict.kind == "cancelled":
        return stopped.ended("cancelled", judgement.verdict.reason)
    if _is_from_elsewhere(case, run, judgement):
        return decline(case, stopped)

    verdict = judgement.verdict
    event = Event(
        stage="review",
        decision=judgement.decision,
        feedback=judgement.feedback,
        findings=judgement.findings,
        claims=judgement.claims,
        disagreements=disagreements_in(verdict, case.sources)
        if isinstance(verdict, Review)
        else (),
        checked=judgement.checked,
        model=judgement.model,
    )
    again = bool(judgement.findings) and run.revisions < run.max_revisions
    return run.after(event, judgement.usage, stage="revise" if again else "finalize")


def _is_from_elsewhere(case: Case, run: Run, judgement: Judgement) -> bool:
    """Whether a draft that must come from the documents shows no sign of doing so."""
    is_tied = citations(run.answer) or any(claim.evidence for claim in judgement.claims)
    if isinstance(judgement.verdict, Failure) or is_tied or case.question.images:
        return False
    return case.is_far_off and case.needs_sources
