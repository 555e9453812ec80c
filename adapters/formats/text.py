"""Plain text."""

import re
from collections.abc import Iterator

from adapters.formats.content import Content
from adapters.formats.decoding import decode
from core.knowledge.passages import Block, Heading, Prose

_UNDERLINED = re.compile(r"\s*(\S.{0,100})\n(={3,}|-{3,})[ \t]*(?:\n|\Z)")


def read(data: bytes) -> Iterator[Content]:
    decoded = decode(data)
    yield Content(list(_blocks(decoded.text)), warnings=decoded.warnings)


def _blocks(text: str) -> Iterator[Block]:
    for paragraph in re.split(r"\n\s*\n|\f", text):
        heading = _UNDERLINED.match(paragraph)
        if heading:
            yield Heading(1 if "=" in heading[2] else 2, heading[1].strip())
        yield Prose(paragraph[heading.end() if heading else 0 :])
