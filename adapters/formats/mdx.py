"""MDX: Markdown without its imports, exports and components, whose text is kept."""

from collections.abc import Iterator

from adapters.formats import markdown
from adapters.formats.content import Content


def read(data: bytes) -> Iterator[Content]:
    return markdown.read(data, is_mdx=True)
