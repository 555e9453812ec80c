"""Sources, each with the passage that was read."""

from collections.abc import Sequence

from adapters.web.views.html import Content, Html, optional, tag
from adapters.web.views.passages import passage
from core.knowledge.source import Source
from core.review.claims import Claim, Quote
from core.text.links import is_web_url


def source_list(sources: Sequence[Source], claims: Sequence[Claim] = ()) -> Html:
    """The sentences that `claims` quote are highlighted."""
    quotes = list(dict.fromkeys(quote for claim in claims for quote in claim.evidence))
    return tag("ul", (_source(source, quotes) for source in sources), class_="sources")


def source_name(source: Source) -> str:
    """It says so where a source is not one of the documents but could pass for one."""
    return f"Reference: {source.name}" if source.kind == "reference" else source.name


def source_title(source: Source) -> Content:
    number = tag("span", str(source.number), class_="number") if source.number else None
    return number, tag("bdi", source_name(source))


def source_link(source: Source) -> Html | None:
    if not source.url or not is_web_url(source.url):
        return None
    return tag("a", "Open", href=source.url, rel="noreferrer", aria_label=f"Open {source.name}")


def _source(source: Source, quotes: Sequence[Quote]) -> Html:
    details = tag(
        "details",
        tag("summary", source_title(source)),
        passage(source, quotes),
        optional("p", source.document, class_="meta"),
        id=f"source-{source.number}" if source.number else None,
    )
    return tag("li", details, source_link(source))
