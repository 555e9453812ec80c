""" "Check this": the same review, for a text that a person wrote."""

from core.assistant import CheckRequest
from core.case import Case
from core.checks.registry import checked, risk
from core.finding import REVIEWER, STRONG_DOUBT, Verdict
from core.knowledge.search import Query
from core.knowledge.source import Source
from core.model import Failure, ModelInfo, Usage
from core.modes.mode import Mode, Rules
from core.question import Question
from core.replies import Review
from core.stages.review import ask_reviewer, feedback, standing
from core.stages.verify import verify
from core.steps import Steps
from core.window import fit
from core.wording import counted

_NO_QUESTION = "(None was given. Judge only whether the text is accurate and consistent.)"


async def check_text(
    request: CheckRequest, mode: Mode, model: ModelInfo, steps: Steps
) -> tuple[Verdict, Usage]:
    case = Case(
        question=Question(text=request.question),
        mode=mode.but(rules=Rules()),
        model=model,
        sources=await _sources(request, steps),
    )
    draft = case.draft(request.answer)
    raised = list(await steps.check(draft, case.checks))
    label = [
        f"checked against {counted(len(case.sources), 'source')}" if case.sources else "no sources",
        ", ".join(checked(draft, case.checks)),
    ]

    verdict, usage = None, Usage()
    if request.use_model:
        asked = fit(case.but(question=Question(text=request.question or _NO_QUESTION)))
        if not case.sources:
            doubts, usage = await verify(asked, request.answer, steps)
            raised += doubts
        verdict, replies = await ask_reviewer(asked, request.answer, raised, steps)
        usage = sum((reply.usage for reply in replies), usage)
    if verdict is None or isinstance(verdict, Failure):
        label.append("by code only")
    elif model.trial:
        label.append("trial model")

    findings = standing(request.answer, raised, verdict)
    objects = any(finding.check == REVIEWER for finding in findings)
    return Verdict(
        decision="revise" if findings else "pass",
        risk=max(risk(raised), STRONG_DOUBT if objects else 0),
        findings=findings,
        feedback=feedback(verdict, findings) if verdict else "",
        sources=case.sources,
        by_model=isinstance(verdict, Review),
        label=" · ".join(filter(None, label)),
    ), usage


async def _sources(request: CheckRequest, steps: Steps) -> tuple[Source, ...]:
    if request.sources is not None:
        sources = tuple(Source(text=text) for text in request.sources)
    else:
        text = f"{request.question}\n{request.answer}".strip()
        found = await steps.search(Query(text=text, collections=request.collections))
        sources = found.sources if found.covered else ()
    return tuple(source.but(number=n) for n, source in enumerate(sources, start=1))
