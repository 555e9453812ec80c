"""Review the newest draft, and ask for a revision while one is allowed."""

from core.case import Case
from core.model import Failure
from core.review.judging import Judgement, judge
from core.run import Event, Run
from core.stages.endings import decline
from core.steps import Steps
from core.text.citations import citations


async def review(case: Case, run: Run, steps: Steps) -> Run:
    draft = case.draft(run.answer, cut_off=run.events[-1].cut_off)
    judged = await judge(case, draft, steps, earlier=run.reviews[-1] if run.reviews else None)
    if isinstance(judged.verdict, Failure) and judged.verdict.kind == "cancelled":
        return run.but(usage=run.usage + judged.usage).ended("cancelled", judged.verdict.reason)

    if _is_from_elsewhere(case, run, judged):
        return decline(case, run.but(usage=run.usage + judged.usage))

    event = Event(
        stage="review",
        decision=judged.decision,
        feedback=judged.feedback,
        findings=judged.findings,
        claims=judged.claims,
        checked=judged.checked,
        model=judged.model,
    )
    again = bool(judged.findings) and run.revisions < run.max_revisions
    return run.after(event, judged.usage, stage="revise" if again else "finalize")


def _is_from_elsewhere(case: Case, run: Run, judged: Judgement) -> bool:
    """Only the documents count, and neither search, writer nor reviewer ties the draft to them."""
    is_tied = citations(run.answer) or any(claim.evidence for claim in judged.claims)
    is_judged = not isinstance(judged.verdict, Failure)
    return (
        case.is_far_off
        and is_judged
        and case.needs_sources
        and not (is_tied or case.question.images)
    )
