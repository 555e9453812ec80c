"""From a file's name and bytes to documents."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from adapters.documents.content import Content, UnreadableError
from adapters.documents.formats import format_for
from adapters.documents.limits import MAX_FILE_BYTES, too_large
from core.knowledge.document import Document, Skipped
from core.knowledge.passages import Heading, cut

__all__ = ["MAX_FILE_BYTES", "document_from", "read_file", "refusal"]


def read_file(name: str, data: bytes) -> Iterator[Document | Skipped]:
    """Blocking. Whatever is wrong with the file comes back as `Skipped`."""
    cause = refusal(name, len(data))
    reader = format_for(PurePosixPath(name).suffix.lower())
    if cause or not reader:
        yield Skipped(path=name, cause=cause)
        return
    try:
        for content in reader.read(data):
            yield document_from(name, content)
    except UnreadableError as error:
        yield Skipped(path=name, cause=str(error))


def refusal(name: str, size: int) -> str:
    """Why a file isn't worth opening or downloading, or "" if it is."""
    reader = format_for(PurePosixPath(name).suffix.lower())
    if not reader:
        return "not a supported format"
    return too_large(reader.max_bytes) if size > reader.max_bytes else ""


def document_from(name: str, content: Content) -> Document:
    title, blocks = content.title, list(content.blocks)
    first = next((b for b in blocks if isinstance(b, Heading)), None)
    if first and first.level == 1 and title in ("", first.text):
        title = first.text
        blocks.remove(first)
    return Document(path=name, title=title or PurePosixPath(name).stem, passages=tuple(cut(blocks)))
