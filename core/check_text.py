""" "Check this": the same review, for a text that a person wrote."""

from core.assistant import CheckRequest
from core.case import Case
from core.checks.registry import CHECKS, risk
from core.errors import InputError
from core.finding import REVIEWER, STRONG_DOUBT, Verdict
from core.knowledge.search import Query
from core.knowledge.source import Source
from core.model import ModelInfo, Reply, Usage
from core.modes.mode import Mode, Rules
from core.question import Question
from core.replies import Review
from core.review.citing import one_for_each_section
from core.review.claims import not_checked, tally
from core.review.correcting import Correction, correct, fix_by_code
from core.review.judging import Judgement, judge
from core.steps import Steps
from core.text.citations import citations
from core.text.editing import changes, faulty_sentences, without_citations
from core.text.figures import numerals
from core.window import count_tokens, fit

_NO_QUESTION = "(None was given. Judge only whether the text is accurate and consistent.)"


async def check_text(
    request: CheckRequest, mode: Mode, model: ModelInfo, steps: Steps
) -> tuple[Verdict, Usage]:
    """Raises `InputError` if the collection that it names holds nothing."""
    sources = await _sources(request, steps)
    case = Case(
        question=Question(text=request.question),
        mode=mode.but(rules=Rules()),
        model=model,
        sources=sources,
        by_person=True,
    )
    draft = case.draft(request.answer)
    if request.use_model:
        case = fit(case.but(question=Question(text=request.question or _NO_QUESTION)))
    judgement = await judge(case, draft, steps, use_model=request.use_model)

    findings, by_model = judgement.findings, isinstance(judgement.verdict, Review)
    # A reviser that has to write a long text again would break off in the middle.
    if by_model and count_tokens(request.answer) <= case.draft_tokens:
        correction = await correct(case, request.answer, findings, judgement.feedback, steps)
    else:
        correction = fix_by_code(case, request.answer, findings)
    usage = correction.reply.usage if isinstance(correction.reply, Reply) else Usage()

    objects = any(finding.check == REVIEWER for finding in findings)
    return Verdict(
        decision="revise" if findings else "pass",
        risk=max(risk(judgement.raised), STRONG_DOUBT if objects else 0),
        findings=findings,
        feedback=judgement.feedback,
        sources=sources,
        claims=judgement.claims,
        corrected=await _to_copy(case, request.answer, judgement, correction, steps),
        by_model=by_model,
        unreviewed=judgement.decision == "unreviewed",
        label=_label(case, sources, judgement),
    ), judgement.usage + usage


async def _sources(request: CheckRequest, steps: Steps) -> tuple[Source, ...]:
    if request.sources is not None:
        return one_for_each_section(Source(text=text) for text in request.sources)
    text = f"{request.question}\n{request.answer}".strip()
    found = await steps.search(Query(text=text, collections=request.collections))
    if request.collections and not request.origin.in_chat and not found.searched:
        names = ", ".join(f"“{name}”" for name in request.collections)
        raise InputError(f"Not reviewed: there is no collection {names}, or it holds no documents.")
    return one_for_each_section(found.sources if found.covered else ())


async def _to_copy(
    case: Case, text: str, judgement: Judgement, correction: Correction, steps: Steps
) -> str | None:
    """The corrected text, but only if it answers every finding, since it will be sent as it is."""
    fixed, left, new, reply = correction
    if not left:
        return fixed if fixed != text else None
    if not isinstance(reply, Reply) or reply.cut_off or new.split() in ([], fixed.split()):
        return None
    new = new if citations(text) else without_citations(new)
    changed = "\n".join(change.before for change in changes(fixed, new))
    if any(fixed[start:end] not in changed for start, end in faulty_sentences(fixed, left)):
        return None
    # The reviser's words get no second review, so code checks their figures: the sender's own must
    # stay, and no other may come from nowhere.
    if not numerals(" ".join(not_checked(judgement.claims))) <= numerals(new):
        return None
    found = await steps.check(case.draft(new), [n for n in case.checks if not CHECKS[n].estimates])
    return None if any(f.stands_alone and f.quote not in fixed for f in found) else new


def _label(case: Case, sources: tuple[Source, ...], judgement: Judgement) -> str:
    by_model = isinstance(judgement.verdict, Review)
    if not sources:
        parts = ["no sources", ", ".join(judgement.checked)]
    elif judgement.verdict and not by_model:
        parts = [", ".join(judgement.checked)]
    else:
        parts = [tally(judgement.claims, sources, by_words=not (by_model and case.asks_receipts))]
    if not by_model:
        parts.append("by code only")
    elif case.model.trial:
        parts.append("trial model")
    return " · ".join(filter(None, parts))
