"""From a file's name and bytes to documents."""

import hashlib
import io
import itertools
import logging
import sys
import threading
from collections.abc import Callable, Container, Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import TypeVar

from cachetools import TTLCache

from adapters.formats import format_for
from adapters.formats.archive import Unpacking
from adapters.formats.content import UnreadableError
from adapters.formats.documents import document_from
from adapters.formats.limits import MAX_FILE_BYTES, MAX_READING_SECONDS, too_large
from adapters.formats.names import is_secret
from adapters.formats.reader_pool import ReaderPool, ReadingJob
from core.knowledge.document import Document, Skipped

T = TypeVar("T")
log = logging.getLogger(__name__)

SAVE_AS = {
    ".doc": "DOCX", ".odt": "DOCX", ".rtf": "DOCX", ".pages": "DOCX",
    ".xls": "XLSX", ".ods": "XLSX", ".numbers": "XLSX", ".ppt": "PPTX", ".odp": "PPTX",
}  # fmt: skip
READERS = ReaderPool()
"""One for the whole process, since its limit on memory is for all readers together."""

_MOST_RESTARTS = 3
_unreadable: TTLCache[object, list[Skipped]] = TTLCache(1024, ttl=3600)
"""A folder is looked at every few seconds, and a hopeless file may take minutes to fail."""
_unreadable_lock = threading.Lock()


def read_file(
    name: str,
    data: bytes | Path,
    *,
    most_passages: int | None = None,
    seconds: float = MAX_READING_SECONDS,
    stop: threading.Event | None = None,
) -> Iterator[Document | Skipped]:
    """Blocking. Reads in a child process; whatever is wrong with the file comes back as `Skipped`.

    A file that holds several documents names them `export.zip/page.md` or `articles.json#id`.
    Given a path, this process never holds the file. Raises `ScanError` once `stop` is set.
    """
    try:
        if cause := refusal(name, data.stat().st_size if isinstance(data, Path) else len(data)):
            raise UnreadableError(cause)
        with data.open("rb") if isinstance(data, Path) else io.BytesIO(data) as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except (OSError, UnreadableError) as error:
        yield Skipped(path=name, cause=(getattr(error, "strerror", "") or "").lower() or str(error))
        return
    key = (name, digest, most_passages, seconds, READERS.memory)
    with _unreadable_lock:
        known = _unreadable.get(key)
    if known:
        yield from known
        return
    reading = ReadingJob(digest=digest, seconds=seconds, stop=stop or threading.Event())
    skipped, has_documents = [], False
    for item in _read_with_restarts(reading, name, data, most_passages):
        if isinstance(item, Skipped):
            skipped.append(item)
        else:
            has_documents = True
        yield item
    if not has_documents:
        with _unreadable_lock:
            _unreadable[key] = skipped


def parse_apart(data: bytes, parse: Callable[..., Iterable[T]], *arguments: object) -> Iterator[T]:
    """For a parser of `data` that gives more than documents.

    Blocking. Raises `UnreadableError` past a limit.
    """
    digest = hashlib.sha256(data).hexdigest()
    reading = ReadingJob(digest=digest, seconds=MAX_READING_SECONDS, stop=threading.Event())
    return READERS.run(reading, parse, *arguments)


def _read_with_restarts(
    reading: ReadingJob, name: str, data: bytes | Path, most_passages: int | None
) -> Iterator[Document | Skipped]:
    """If a member of an archive passes a limit, a new process goes on with the next member."""
    begun: list[str] = []
    for restarts in itertools.count():
        current = name
        try:
            for item in READERS.run(reading, read_here, name, data, most_passages, set(begun)):
                if isinstance(item, str):
                    begun.append(current := item)
                else:
                    yield item
            return
        except UnreadableError as error:
            culprit = current if restarts < _MOST_RESTARTS else name
            yield Skipped(path=culprit, cause=str(error))
            if culprit == name:
                return


def read_here(
    name: str, data: bytes | Path, most_passages: int | None = None, past: Container[str] = ()
) -> Iterator[Document | Skipped | str]:
    """What the child process does. It names each member of an archive before it reads it."""
    left = most_passages or sys.maxsize

    def read(path: str, data: bytes | Path) -> Iterator[Document | Skipped]:
        reader = format_for(path)
        assert reader
        for content in reader.read(data.read_bytes() if isinstance(data, Path) else data, left):
            yield document_from(path, content, most_passages=left)

    def unpack() -> Iterator[Document | Skipped | str]:
        whole = data.read_bytes() if isinstance(data, Path) else data
        for member in Unpacking(len(whole), refusal=refusal).files(name, whole):
            path = member.path if isinstance(member, Skipped) else member[0]
            if path not in past:
                yield path
                yield from [member] if isinstance(member, Skipped) else guarded(path, read(*member))

    for item in guarded(name, read(name, data) if format_for(name) else unpack()):
        yield item
        if isinstance(item, Document) and (left := left - len(item.passages)) <= 0:
            return


def guarded(name: str, reading: Iterator[T]) -> Iterator[T | Skipped]:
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
        advice = f": save it as {SAVE_AS[path.suffix]}" if path.suffix in SAVE_AS else ""
        return f"not a supported format{advice}"
    limit = reader.max_bytes if reader else MAX_FILE_BYTES
    return too_large(limit) if size > limit else ""
