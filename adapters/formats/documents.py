"""From what a reader found in a file to a document: its title, and its cleaned passages."""

import itertools
import re
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import PurePosixPath

from adapters.formats.content import NO_TEXT, Content
from adapters.formats.limits import MAX_TEXT_BYTES, too_large
from adapters.formats.packed_passages import packed
from core.knowledge.document import Document, Passage, Skipped
from core.knowledge.passages import Block, Heading, Place, Prose, cut
from core.text.wording import single_spaced

_OPENING_BLOCKS = 6
_NOTION_ID = re.compile(r" [0-9a-f]{32}(_all)?$")
# Postgres refuses NUL, JSON refuses half a surrogate pair, and a soft hyphen splits a search word.
# A log may hold a terminal's colour codes.
_UNPRINTABLE = re.compile(
    r"\x1b\[[\d;]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\ud800-\udfff\ufeff]"
)


def document_from(
    name: str, content: Content, *, most_passages: int = sys.maxsize
) -> Document | Skipped:
    path = f"{name}#{content.part}" if content.part else name
    title, blocks = _titled(content)
    size = 0

    def within_the_limit(passage: Passage) -> bool:
        # One long cell or heading, repeated down a table, can dwarf the file that holds it.
        nonlocal size
        size += len(passage.text)
        return size <= MAX_TEXT_BYTES

    wanted = itertools.takewhile(within_the_limit, itertools.islice(cut(blocks), most_passages))
    passages = packed(map(_cleaned, wanted))
    if size > MAX_TEXT_BYTES:
        return Skipped(path=path, cause=f"its text is {too_large(MAX_TEXT_BYTES)}")
    if not passages:
        return Skipped(path=path, cause=content.left_out or NO_TEXT)
    return Document(
        path=path,
        title=single_spaced(_clean(title))[:300] or _NOTION_ID.sub("", PurePosixPath(name).stem),
        passages=(),
        url=content.url and _clean(content.url),
        warnings=tuple(content.warnings),
    ).but(passages=passages)  # Validating them would unpack them.


def _titled(content: Content) -> tuple[str, Iterator[Block]]:
    """An opening heading of the top level is the title, and no part of the heading paths."""
    rest = iter(content.blocks)
    head = list(itertools.islice(rest, _OPENING_BLOCKS + 10))
    first = next((block for block in head[:_OPENING_BLOCKS] if isinstance(block, Heading)), None)
    if not first or first.level > 1 or content.title not in ("", first.text) or first.text[300:]:
        return content.title, itertools.chain(head, rest)
    index = head.index(first)
    alone = all(isinstance(block, Place) or block is first for block in head)
    head[index : index + 1] = [Prose(first.text)] if alone else []
    return first.text, itertools.chain(head, rest)


def _cleaned(passage: Passage) -> Passage:
    whole = " ".join((passage.text, passage.fragment, *passage.headings))
    if _clean(whole) == whole:
        return passage
    return passage.but(
        text=_clean(passage.text),
        fragment=_clean(passage.fragment),
        headings=tuple(map(_clean, passage.headings)),
    )


def _clean(text: str) -> str:
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("", text))
