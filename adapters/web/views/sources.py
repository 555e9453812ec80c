"""Sources, each with the passage that was read."""

from collections.abc import Sequence

from adapters.web.views.html import Html, optional, tag
from core.knowledge.source import Source
from core.links import is_web_url


def source_list(sources: Sequence[Source]) -> Html:
    return tag("ul", map(_source, sources), class_="sources")


def _source(source: Source) -> Html:
    number = tag("span", str(source.number), class_="number") if source.number else None
    passage = tag(
        "details",
        tag("summary", number, tag("bdi", source.name)),
        tag("blockquote", source.text, dir="auto"),
        optional("p", source.document, class_="meta"),
        id=f"source-{source.number}" if source.number else None,
    )
    return tag("li", passage, _link(source))


def _link(source: Source) -> Html | None:
    if not source.url or not is_web_url(source.url):
        return None
    return tag("a", "Open", href=source.url, rel="noreferrer", aria_label=f"Open {source.name}")
