"""The first search, in the asker's own words. It costs no model call."""

from core.case import Case
from core.knowledge.intent import is_about_the_last_answer, is_vague, text_to_transform
from core.knowledge.nearest import ATTACHED_PASSAGES, nearest_passages
from core.knowledge.search import Query
from core.knowledge.source import Source
from core.replying import as_a_reply, message_to_answer
from core.run import Run
from core.stages.requests import ask_back, decline
from core.steps import Steps

_WHICH_TEXT = "Which text do you mean? Paste it after a colon, or ask me in its thread."
_WHICH_MESSAGE = "Which message shall I reply to? Paste it after a colon, or ask me in its thread."
_WHAT_ABOUT = "Which product, feature or error message do you mean?"


async def find_sources(case: Case, run: Run, steps: Steps) -> tuple[Case, Run]:
    meant = message_to_answer(case)
    if meant is not None or case.mode.for_customer:
        case = as_a_reply(case, meant)
    question, earlier = case.question, case.question.earlier
    run = run.but(
        mode=case.mode.name, follows=run.follows or (earlier and earlier.answers[-1].run_id)
    )
    if meant == "":
        return case, ask_back(run, _WHICH_MESSAGE)
    attached = nearest_passages(question.attachments, question.text, limit=ATTACHED_PASSAGES)
    if not case.searches:
        return case.but(sources=attached), run

    if (given := _given_text(case)) is not None:
        return case.but(sources=given), run if given else ask_back(run, _WHICH_TEXT)
    carried = earlier.sources if earlier else ()
    if case.is_small and carried and is_about_the_last_answer(question.text):
        return case.but(sources=carried, searched=True), run

    query = Query(text=question.text, collections=question.collections, history=question.history)
    found = await steps.search(query.but(text=meant, history=()) if meant else query)
    case = case.but(nearest=found.sources, searched=found.searched)
    if case.is_small:
        is_approved = any(source.kind == "approved" for source in found.sources)
        if found.searched and is_vague(question) and not is_approved:
            return case, ask_back(run, _WHAT_ABOUT)
        case = case.but(sources=attached + (found.sources if found.covered else ()))
    else:
        # After a general answer, "shorter" is covered only by chance.
        is_near = found.covered and not (earlier and earlier.is_general)
        is_far_off = bool(found.searched or found.sources) and not (is_near or carried or attached)
        # Most of what is overheard and far off is small talk, which should cost little.
        shown = found.sources[:1] if is_far_off and question.uninvited else found.sources
        sources = tuple(dict.fromkeys([*carried, *attached, *shown]))
        case = case.but(sources=sources, is_far_off=is_far_off)
    if case.needs_sources and not (case.sources or case.writer_decides or question.images):
        return case, decline(case, run)
    return case, run


def _given_text(case: Case) -> tuple[Source, ...] | None:
    """A plain "summarise this thread" needs no model to see what is meant, and no search."""
    question = case.question
    if case.mode.for_customer or not case.mode.searches or question.images:
        return None
    return text_to_transform(question, may_be_an_edit=bool(question.earlier) and not case.is_small)
