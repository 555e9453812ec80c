"""Look up evidence for an answer from general knowledge."""

import re

from core.case import Case
from core.knowledge.search import Query
from core.knowledge.terms import terms
from core.run import Lookup, Run
from core.steps import Steps
from core.text.sentences import sentences, without_code
from core.window import fit
from core.written import MOST_SEARCHES, Written

_PASSAGES, _PASSAGES_FOR_A_SMALL_MODEL = 10, 3
_MOST_KEYWORDS = 3
_NAME = re.compile(r"\b[^\W\d_a-zà-ÿ][^\W\d_]*(?:(?: of the| of)? [A-Z][^\W\d_]*)*")
_WORD = re.compile(r"(?<![\w@./-])[^\W\d_]{3,30}(?![\w@/-]|\.\w)")


async def consult_reference(case: Case, run: Run, steps: Steps) -> tuple[Case, Run]:
    if not (searches := _searches(case, run.answer)):
        return case.but(reference="off"), run
    limit = _PASSAGES_FOR_A_SMALL_MODEL if case.is_small else _PASSAGES
    query = Query(text=run.answer, collections=(), limit=limit, reference=searches)
    found = await steps.search(query)
    run = run.but(lookups=(*run.lookups, Lookup(searches=searches, in_reference=True)))
    if not found.sources:
        return case.but(reference="nothing" if found.searched else "down"), run
    case = fit(case.but(reference="found", sources=found.sources, is_general=True))
    return case, run.but(sources=case.sources)


def articles_for(question: str, written: Written) -> tuple[str, ...]:
    """What to look up: the writer's searches, or else the names in the question and the draft."""
    if written.search is not None:
        return written.search
    asked = _names(question) or _keywords(question, written.draft)
    return tuple(dict.fromkeys([*asked, *_names(written.draft)]))[:MOST_SEARCHES]


def _searches(case: Case, draft: str) -> tuple[str, ...]:
    """If the writer saw more than the question, send only the question's words: others may leak."""
    if case.articles is not None:
        return case.articles
    question, earlier = case.question.text, case.question.earlier
    before = earlier.articles if earlier else ()
    asked = _names(question) or _keywords(question, draft)
    return tuple(dict.fromkeys([*before[:2], *asked, *before]))[:MOST_SEARCHES]


def _names(text: str) -> list[str]:
    """Runs of capitalised words, the longest first. One that opens a sentence may be any word."""
    prose = without_code(text)
    starts = {start for start, _ in sentences(text)}
    plain = {word.start() for word in _WORD.finditer(prose)}
    names = (
        re.sub(r"^(?:The|An?|In|On) ", "", name[0])
        for name in _NAME.finditer(prose)
        if name[0][0].isupper() and (" " in name[0] or name.start() in plain - starts)
    )
    return sorted(dict.fromkeys(filter(terms, names)), key=lambda name: -name.count(" "))


def _keywords(question: str, draft: str) -> list[str]:
    """The question's longest words that its answer takes up, unlike a greeting or a password."""
    taken_up = set(terms(draft))
    words = [w for w in _WORD.findall(without_code(question)) if taken_up.intersection(terms(w))]
    return [" ".join(sorted(words, key=len, reverse=True)[:_MOST_KEYWORDS])] if words else []
