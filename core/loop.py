"""Draft, review, revise or finalize."""

from collections.abc import AsyncIterator

from core.case import Case
from core.run import Run
from core.stages.consult_reference import consult_reference
from core.stages.finalize import finalize
from core.stages.find_sources import find_sources
from core.stages.generate_draft import generate_draft
from core.stages.look_again import look_again
from core.stages.review import review
from core.stages.revise import revise
from core.steps import Steps


async def run_loop(case: Case, run: Run, steps: Steps) -> AsyncIterator[Run]:
    """Yield a snapshot as each stage begins, and last the run with its outcome.

    Each stage names the next in `run.stage`. The writer may ask to look again, twice at most.
    Every draft goes to review, the last one too, and a review asks for a revision only while
    `run.max_revisions` allows one.

    Given the same results from `steps`, the loop does the same again. That is how a run resumes.
    """
    run = run.but(stage="generate_draft", notes=case.question.notes)
    yield run
    case, run = await find_sources(case, run, steps)
    while run.stage == "generate_draft":
        case, run = await generate_draft(case, run, steps)
        if run.stage == "generate_draft":
            yield run
            case = await look_again(case, run.lookups[-1], steps)

    while run.stage == "review":
        yield run
        if case.awaits_reference:
            case, run = await consult_reference(case, run, steps)
        run = await review(case, run, steps)
        if run.stage == "revise":
            yield run
            run = await revise(case, run, steps)

    yield finalize(case, run)
