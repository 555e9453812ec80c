"""A source among the other passages of its document."""

from collections.abc import Sequence

from core.knowledge.source import Source


def standing_for(source: Source, page: Sequence[Source]) -> list[Source]:
    """The passages that hold its words or, if the page has changed since, its section."""
    section = [passage for passage in page if passage.location == source.location]
    kept = [passage for passage in section if passage.text in source.text]
    return kept if kept and kept[0].version == source.version else section


def nearest_first(source: Source, page: Sequence[Source]) -> list[Source]:
    """What follows a passage belongs to it more often than what comes before."""
    at = page.index(own[0]) if (own := standing_for(source, page)) else 0
    order = sorted(range(len(page)), key=lambda n: n - at if n >= at else 2 * (at - n))
    return [page[n] for n in order]


def around(source: Source, page: Sequence[Source], limit: int) -> tuple[Source, ...]:
    """In the page's order."""
    near = set(nearest_first(source, page)[:limit])
    return tuple(passage for passage in page if passage in near)[:limit]


def one_for_each_page(sources: Sequence[Source]) -> list[Source]:
    firsts: dict[tuple[str, str], Source] = {}
    for source in sources:
        if source.document and source.kind in ("document", "attachment"):
            firsts.setdefault((source.collection, source.document), source)
    return list(firsts.values())
