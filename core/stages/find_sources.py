"""Gather the evidence, or end the run where no model is needed to say that there is none."""

from collections import Counter
from collections.abc import Sequence

from core.case import Case
from core.knowledge.intent import is_vague, text_to_transform
from core.knowledge.search import Query
from core.knowledge.source import Source
from core.knowledge.terms import terms
from core.question import Question
from core.run import Run
from core.steps import Steps

_ATTACHED_PASSAGES = 6
_WHICH_TEXT = "Which text do you mean? Paste it after a colon, or ask me in its thread."
_WHAT_ABOUT = "Which product, feature or error message do you mean?"


async def find_sources(case: Case, run: Run, steps: Steps) -> tuple[Case, Run]:
    question = case.question
    if case.mode.for_customer and question.attachments:
        question = _with_the_customers_files(question)
        case = case.but(question=question)
    attached = _nearest_passages(question.attachments, question.text)
    if not case.mode.searches:
        return case.but(sources=attached), run

    given = None if case.mode.for_customer or question.images else text_to_transform(question)
    if given is not None:
        return case.but(sources=given), run if given else _ask_back(run, _WHICH_TEXT)

    found = await steps.search(
        Query(text=question.text, collections=question.collections, history=question.history)
    )
    if found.searched and is_vague(question):
        return case, _ask_back(run, _WHAT_ABOUT)
    sources = attached + (found.sources if found.covered else ())
    case = case.but(sources=sources, nearest=found.sources, searched=found.searched)
    if case.needs_sources and not sources and not question.images:
        return case, decline(case, run)
    return case, run


def decline(case: Case, run: Run) -> Run:
    if case.searched or case.question.attachments:
        reason = "I don't know: the documents don't cover this."
    else:
        reason = "I don't know: I answer only from documents here, and there are none I may read."
    return run.but(answer="").ended("declined", reason)


def _with_the_customers_files(question: Question) -> Question:
    """What a customer sends is part of their message, and no evidence of policy."""
    passages = _nearest_passages(question.attachments, question.text)
    return question.but(
        text="\n\n".join([question.text, *(p.text for p in passages)]), attachments=()
    )


def _ask_back(run: Run, question: str) -> Run:
    return run.but(answer=question, clarifying=True).ended("declined")


def _nearest_passages(passages: Sequence[Source], text: str) -> tuple[Source, ...]:
    """An attached file isn't indexed, so rank its passages by the rare words that they share."""
    if len(passages) <= _ATTACHED_PASSAGES:
        return tuple(passages)
    wanted = set(terms(text))
    shared = [sorted(wanted.intersection(terms(f"{p.name} {p.text}"))) for p in passages]
    spread = Counter(term for found in shared for term in found)
    order = sorted(range(len(passages)), key=lambda i: -sum(1 / spread[t] for t in shared[i]))
    return tuple(passages[i] for i in order[:_ATTACHED_PASSAGES])
