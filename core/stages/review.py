"""Review the newest draft, and ask for a revision while one is allowed."""

from core.case import Case
from core.model import Failure
from core.review.judging import judge
from core.run import Event, Run
from core.steps import Steps


async def review(case: Case, run: Run, steps: Steps) -> Run:
    draft = case.draft(run.answer, cut_off=run.events[-1].cut_off)
    judged = await judge(case, draft, steps, earlier=run.reviews[-1] if run.reviews else None)
    if isinstance(judged.verdict, Failure) and judged.verdict.kind == "cancelled":
        return run.but(usage=run.usage + judged.usage).ended("cancelled", judged.verdict.reason)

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
