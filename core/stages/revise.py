"""A revision: code's own fixes first, then as little of the reviser as will do."""

import re
from collections.abc import Sequence

from core import prompts
from core.case import Case
from core.drafts import read_replacements, read_rewrite
from core.editing import (
    apply_fixes,
    changes,
    faulty_sentences,
    fitted,
    overlap,
    replace_sentences,
    span_of,
    without_citations,
)
from core.finding import REVIEWER, STRONG_DOUBT, Finding, feedback_beside
from core.knowledge.terms import terms
from core.model import Failure, Reply, Usage
from core.run import Event, Run
from core.sentences import Span
from core.stages.find_sources import decline
from core.steps import Steps

_UNSUPPORTED = {"facts": STRONG_DOUBT, "support": 0.7}
"""From what strength a claim is removed. A paraphrase can raise a doubt of support that stands."""
_BY_THE_SOURCES = ("facts", "negation", "support")
_MORE = re.compile(r"\b(?:also|add|mention|missing|incomplete|omits?|as well)\b", re.I)
_UNLIKE = re.compile(r"compar|unlike|like.(?:with|for).like|scope|metro|city limits|apples", re.I)


async def revise(case: Case, run: Run, steps: Steps) -> Run:
    review = run.events[-1]
    mended, left = apply_fixes(run.answer, _distinct(run.answer, review.findings))
    asked = [*left, *_summary_beside(left, review)]
    draft, reply = await _ask_reviser(case, mended, asked, steps) if left else (mended, None)
    if isinstance(reply, Failure) and reply.kind == "cancelled":
        return run.ended("cancelled", reply.reason)
    if draft != mended and await _strays_from_the_sources(case, mended, draft, review, steps):
        draft = mended
    written = reply if isinstance(reply, Reply) and draft != mended else None
    run = run.but(usage=run.usage + reply.usage) if isinstance(reply, Reply) else run

    is_last_chance = not written or run.revisions + 1 == run.max_revisions
    if left and is_last_chance and case.sources and not case.transforms:
        supported = await _without_unsupported(case, draft, steps)
        if not supported and case.needs_sources:
            return decline(case, run)
        draft = supported or draft

    if draft.split() == run.answer.split():
        failed = isinstance(reply, Failure) and f"The reviser failed. {reply.reason}"
        return run.but(stage="finalize", reason=failed or "The revision changed nothing.")
    event = Event(
        stage="revise",
        draft=draft,
        changes=changes(run.answer, draft),
        findings=() if written else _unanswered(left, draft),
        model=written.model if written else None,
        cut_off=bool(written and written.cut_off),
    )
    return run.after(event, Usage(), stage="review", answer=draft, revisions=run.revisions + 1)


def _distinct(draft: str, findings: Sequence[Finding]) -> list[Finding]:
    """Where code knows the right words, the reviewer's objection to them says the same.

    Passing it on would only give the reviser a chance to undo the fix.
    """
    fixable = [finding for finding in findings if finding.fix is not None]
    spans = [span for finding in fixable if (span := span_of(finding, draft))]
    changed = {number for f in fixable for number in _numbers(f.quote) ^ _numbers(f.fix or "")}

    def repeats(finding: Finding) -> bool:
        if finding.check != REVIEWER or _UNLIKE.search(finding.problem):
            return False
        if words := span_of(finding, draft):
            return any(overlap(span, words) for span in spans)
        return bool(changed & _numbers(finding.problem)) and not _MORE.search(finding.problem)

    return [finding for finding in findings if not repeats(finding)]


def _summary_beside(findings: Sequence[Finding], review: Event) -> list[Finding]:
    """The reviewer's summary may say what its findings don't."""
    objections = [finding for finding in findings if finding.check == REVIEWER]
    summary = feedback_beside(objections, review.feedback or "")
    return [Finding(check=REVIEWER, quote="", problem=summary)] if objections and summary else []


def _numbers(text: str) -> set[str]:
    return set(re.findall(r"\d+(?:[.,]\d+)*", text))


async def _ask_reviser(
    case: Case, draft: str, findings: Sequence[Finding], steps: Steps
) -> tuple[str, Reply | Failure]:
    """The new draft, which is the old one if the reply is of no use."""
    faulty = faulty_sentences(draft, findings)
    general = [finding for finding in findings if span_of(finding, draft) is None]
    # Beside findings that quote the draft, the reviewer's loose feedback is mostly about those.
    if not faulty or any(finding.check != REVIEWER for finding in general):
        reply = await steps.complete(prompts.rewrite(case, draft, findings))
        return read_rewrite(reply, draft) if isinstance(reply, Reply) else draft, reply

    listed = [(draft[start:end], found) for (start, end), found in faulty.items()]
    reply = await steps.complete(prompts.replace(case, draft, listed, general))
    if isinstance(reply, Failure):
        return draft, reply
    replacements = read_replacements(reply, len(faulty))
    if replacements is None:
        return read_rewrite(reply, draft), reply
    spans = list(faulty)
    fitting = {spans[i]: fitted(text, draft, spans[i]) for i, text in replacements.items()}
    if case.tends_to_copy:
        fitting = {at: new for at, new in fitting.items() if _corrects(new, draft, at)}
    # A reply that reached its limit after a whole replacement leaves no draft cut off.
    return replace_sentences(draft, fitting) or draft, reply.but(cut_off=False)


def _corrects(replacement: str, draft: str, span: Span) -> bool:
    """It is a removal, or new words on the same subject."""
    new, old = without_citations(replacement), without_citations(draft[slice(*span)])
    is_copy = new in without_citations(draft)
    return not replacement or not (is_copy or set(terms(new)).isdisjoint(terms(old)))


async def _strays_from_the_sources(
    case: Case, old: str, new: str, review: Event, steps: Steps
) -> bool:
    """A draft that the sources bore out is not given up, on a model's word, for one they don't.

    Nor may a small model trade one unsupported claim for another: its next try is no better.
    """
    names = [name for name in case.checks if name in _BY_THE_SOURCES]
    had_strayed = any(finding.check in names for finding in review.findings)
    if not case.sources or (had_strayed and not case.tends_to_copy):
        return False
    findings = await steps.check(case.draft(new), names)
    unmendable = [f for f in findings if f.stands_alone and f.fix is None]
    return any(not had_strayed or finding.quote not in old for finding in unmendable)


async def _without_unsupported(case: Case, draft: str, steps: Steps) -> str:
    names = [name for name in case.checks if name in _UNSUPPORTED]
    findings = await steps.check(case.draft(draft), names)
    hopeless = [f for f in findings if f.fix is None and f.strength >= _UNSUPPORTED[f.check]]
    return replace_sentences(draft, dict.fromkeys(faulty_sentences(draft, hopeless), ""))


def _unanswered(findings: Sequence[Finding], draft: str) -> tuple[Finding, ...]:
    """Mending a figure never closes an objection that unlike things were compared.

    Anything else the checks or the reviewer will say again, if it still holds.
    """
    objections = (finding for finding in findings if finding.check == REVIEWER)
    return tuple(f for f in objections if _UNLIKE.search(f.problem) and f.quote in draft)
