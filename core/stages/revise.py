"""A revision: correct the faulty sentences, and leave the rest byte for byte."""

from math import isfinite

from core.case import Case
from core.checks.registry import CHECKS, STATEMENT_CHECKS
from core.drafts import whole_sentences
from core.model import Failure, Reply, Usage
from core.review.correcting import correct
from core.run import Event, Run
from core.stages.requests import decline
from core.steps import Steps
from core.text.editing import changes, faulty_sentences, replace_sentences


async def revise(case: Case, run: Run, steps: Steps) -> Run:
    review = run.events[-1]
    fixed, left, draft, reply = await correct(
        case, run.answer, review.findings, review.feedback or "", steps
    )
    if isinstance(reply, Failure) and reply.kind == "cancelled":
        return run.ended("cancelled", reply.reason)
    run = run.but(usage=run.usage + reply.usage) if isinstance(reply, Reply) else run
    if not draft and case.needs_sources and not case.is_small:
        return decline(case, run)
    if not draft or (draft != fixed and await _strays(case, fixed, draft, review, steps)):
        draft = fixed
    written = reply if isinstance(reply, Reply) and draft != fixed else None
    cut_off = bool(written and written.cut_off)
    if cut_off and case.is_small and (whole := whole_sentences(draft)):
        draft, cut_off = whole, False

    is_last_chance = not written or run.revisions + 1 == run.max_revisions
    must_keep_to_sources = case.needs_sources and not (case.transforms or case.by_reference)
    if left and is_last_chance and case.tends_to_copy and must_keep_to_sources:
        draft = await _without_inventions(case, draft, steps)
        if not draft:
            return decline(case, run)

    if draft.split() == run.answer.split():
        failed = isinstance(reply, Failure) and f"The reviser failed. {reply.reason}"
        return run.but(stage="finalize", reason=failed or "The revision changed nothing.")
    event = Event(
        stage="revise",
        draft=draft,
        changes=changes(run.answer, draft),
        model=written.model if written else None,
        cut_off=cut_off,
    )
    return run.after(event, Usage(), stage="review", answer=draft, revisions=run.revisions + 1)


async def _strays(case: Case, old: str, new: str, review: Event, steps: Steps) -> bool:
    """Whether a revision leaves the sources, where the reviewer gives no receipts to tell by.

    A supported draft must not be replaced by an unsupported one. Nor may a small model trade one
    unsupported statement for another.
    """
    has_receipts = any(claim.evidence or claim.status == "exempt" for claim in review.claims)
    if not case.sources or case.by_reference or (case.asks_receipts and has_receipts):
        return False
    names = [name for name in case.checks if name in STATEMENT_CHECKS]
    had_strayed = any(finding.check in names for finding in review.findings)
    if had_strayed and not case.tends_to_copy:
        return False
    findings = await steps.check(case.draft(new), names)
    unfixable = [f for f in findings if f.stands_alone and f.fix is None]
    return any(not had_strayed or finding.quote not in old for finding in unfixable)


async def _without_inventions(case: Case, draft: str, steps: Steps) -> str:
    """A small model seldom writes a usable replacement, so code removes what no source has.

    Counting words can take a right sentence for an invented one, so this is for `documents_only`.
    """
    names = [name for name in case.checks if isfinite(CHECKS[name].removes_from)]
    findings = await steps.check(case.draft(draft), names)
    hopeless = [f for f in findings if f.fix is None and f.strength >= CHECKS[f.check].removes_from]
    return replace_sentences(draft, dict.fromkeys(faulty_sentences(draft, hopeless), ""))
