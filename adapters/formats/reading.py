"""From a file's name and bytes to documents."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from pathlib import PurePosixPath

from adapters.formats import format_for
from adapters.formats.archive import Unpacking
from adapters.formats.content import NO_TEXT, Content, UnreadableError
from adapters.formats.limits import MAX_FILE_BYTES, MAX_TEXT_BYTES, too_large
from adapters.formats.names import is_secret
from core.knowledge.document import Document, Passage, Skipped
from core.knowledge.passages import Block, Heading, Place, Prose, cut

log = logging.getLogger(__name__)

_SAVE_AS = {
    ".doc": "DOCX", ".odt": "DOCX", ".rtf": "DOCX", ".pages": "DOCX",
    ".xls": "XLSX", ".ods": "XLSX", ".numbers": "XLSX", ".ppt": "PPTX", ".odp": "PPTX",
}  # fmt: skip
_NOTION_ID = re.compile(r" [0-9a-f]{32}(_all)?$")
# Postgres refuses NUL, JSON refuses half a surrogate pair, and a soft hyphen splits a search word.
# A log may hold a terminal's colour codes.
_UNPRINTABLE = re.compile(
    r"\x1b\[[\d;]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\ud800-\udfff\ufeff]"
)


def read_file(name: str, data: bytes) -> Iterator[Document | Skipped]:
    """Blocking. Whatever is wrong with the file comes back as `Skipped`.

    A file that holds several documents names them `export.zip/page.md` or `articles.json#id`.
    """
    return guarded(name, _read(name, data))


def _read(name: str, data: bytes) -> Iterator[Document | Skipped]:
    if cause := refusal(name, len(data)):
        yield Skipped(path=name, cause=cause)
    elif reader := format_for(name):
        yield from (document_from(name, content) for content in reader.read(data))
    else:
        for item in Unpacking(len(data), refusal=refusal).files(name, data):
            yield from [item] if isinstance(item, Skipped) else read_file(*item)


def guarded(name: str, reading: Iterator[Document | Skipped]) -> Iterator[Document | Skipped]:
    """Turns a reader's failure into the reason why `name` was skipped."""
    try:
        yield from reading
    except UnreadableError as error:
        yield Skipped(path=name, cause=str(error))
    except RecursionError:
        yield Skipped(path=name, cause="nested too deeply")
    except Exception as error:
        # Parsers raise whatever they trip over, and one file must not stop the rest.
        log.debug("A reader failed with %s", type(error).__name__)
        cause = f"damaged, or not the format that its name says ({type(error).__name__})"
        yield Skipped(path=name, cause=cause)


def refusal(name: str, size: int) -> str:
    """Why a file isn't worth opening or downloading, or "" if it is."""
    path = PurePosixPath(name.lower())
    if is_secret(path.name):
        return "its name suggests that it holds secrets"
    reader = format_for(name)
    if not reader and path.suffix != ".zip":
        advice = f": save it as {_SAVE_AS[path.suffix]}" if path.suffix in _SAVE_AS else ""
        return f"not a supported format{advice}"
    limit = reader.max_bytes if reader else MAX_FILE_BYTES
    return too_large(limit) if size > limit else ""


def document_from(name: str, content: Content) -> Document | Skipped:
    path = f"{name}#{content.part}" if content.part else name
    title, blocks = _titled(content)
    passages: list[Passage] = []
    size = 0
    for passage in cut(blocks):
        # One long cell or heading, repeated down a table, can dwarf the file that holds it.
        size += len(passage.text)
        if size > MAX_TEXT_BYTES:
            return Skipped(path=path, cause=f"its text is {too_large(MAX_TEXT_BYTES)}")
        passages.append(_cleaned(passage))
    if not passages:
        return Skipped(path=path, cause=content.left_out or NO_TEXT)
    return Document(
        path=path,
        title=" ".join(_clean(title).split())[:300] or _NOTION_ID.sub("", PurePosixPath(name).stem),
        passages=tuple(passages),
        url=content.url and _clean(content.url),
        warnings=content.warnings,
    )


def _titled(content: Content) -> tuple[str, list[Block]]:
    """An opening heading of the top level is the title, and no part of the heading paths."""
    blocks = list(content.blocks)
    first = next((block for block in blocks if isinstance(block, Heading)), None)
    if not first or first.level > 1 or content.title not in ("", first.text):
        return content.title, blocks
    index = blocks.index(first)
    if index > 5 or len(first.text) > 300:
        return content.title, blocks
    alone = all(isinstance(block, Place) or block is first for block in blocks)
    blocks[index : index + 1] = [Prose(first.text)] if alone else []
    return first.text, blocks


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
