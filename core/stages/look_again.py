"""Run the searches and read the pages that the writer asked for."""

from collections.abc import Iterable, Mapping, Sequence

from core.case import Case
from core.knowledge.nearest import in_turns, nearest_passages
from core.knowledge.pages import around, nearest_first
from core.knowledge.search import Query
from core.knowledge.source import Source
from core.run import Lookup
from core.steps import Steps
from core.window import source_room, source_tokens

_PASSAGES_A_SEARCH = 4
_PASSAGES_A_PAGE = 40
_MOST_TOKENS = 12_000
"""Of sources, however large the model's window is."""
_SHARE_OF_PAGES = 0.7


async def look_again(case: Case, lookup: Lookup, steps: Steps) -> Case:
    question = case.question
    results: list[Sequence[Source]] = []
    for words in lookup.searches:
        query = Query(text=words, collections=question.collections, limit=_PASSAGES_A_SEARCH)
        found = await steps.search(query)
        results.append(found.sources)
        case = case.but(is_far_off=case.is_far_off and not found.covered)
    nearest = in_turns(*results) or case.nearest
    for words in lookup.searches:
        results.append(nearest_passages(question.attachments, words, limit=_PASSAGES_A_SEARCH))
    pages = {source: await _page_of(source, case, steps) for source in case.to_read}
    sources = _gathered(case, pages, results)
    return case.but(sources=sources, nearest=nearest, to_read=())


async def _page_of(source: Source, case: Case, steps: Steps) -> Sequence[Source]:
    if source.kind == "attachment":
        own = [each for each in case.question.attachments if each.document == source.document]
        return around(source, own, _PASSAGES_A_PAGE)
    collections = case.question.collections
    query = Query(text=source.name, collections=collections, limit=_PASSAGES_A_PAGE, page=source)
    return (await steps.search(query)).sources


def _gathered(
    case: Case, pages: Mapping[Source, Sequence[Source]], results: Sequence[Sequence[Source]]
) -> tuple[Source, ...]:
    """The sources so far, each page in its source's place, and then what is new.

    Where not all fit, every search and the sources so far lose their weakest alike.
    """
    room = min(source_room(case), _MOST_TOKENS)
    chosen: dict[tuple[str, str], Source] = {}
    used = 0

    def choose(offered: Iterable[Source], tokens: float) -> None:
        nonlocal used
        for source in offered:
            size = source_tokens(source)
            if (key := (source.name, source.text)) not in chosen and used + size <= tokens:
                chosen[key], used = source, used + size

    of_pages = in_turns(*(nearest_first(source, page) for source, page in pages.items()))
    choose(of_pages, room * _SHARE_OF_PAGES)
    choose([*in_turns(case.sources, *results), *of_pages], room)

    others = [source for source in case.sources if source in pages or source not in of_pages]
    so_far = (each for source in others for each in (*pages.get(source, ()), source))
    ordered = dict.fromkeys([*so_far, *(s for p in pages.values() for s in p), *in_turns(*results)])
    return tuple(source for source in ordered if source in chosen.values()) or case.sources
