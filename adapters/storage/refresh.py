"""Bring a collection up to date with one source."""

import re
import threading
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path, PurePosixPath

from adapters.storage import documents
from adapters.storage.database import Database
from adapters.storage.documents import DocumentRow, within
from adapters.storage.index_writer import IndexWriter, sweep
from adapters.storage.passages import IndexedPassage, as_stored
from core.errors import ScanError
from core.knowledge.catalogue import Caveat, Report
from core.knowledge.document import Document, Restricted, Scanned, Skipped
from core.knowledge.terms import VERSION, terms

_STAMP = f"{VERSION}:"


class Refresh:
    """One pass over a source: `begin`, `take` what it names, and `end`. All three block.

    A document is known by its absolute path or URL, so sources that overlap share it. It belongs to
    the widest of them, and shows its path under that one.
    """

    def __init__(self, database: Database, address: str, collection: str) -> None:
        self._database = database
        self._collection = collection
        self._address = as_stored(address)
        self._writer = IndexWriter(database, collection)
        self._stop = threading.Event()
        self._root = ""
        self._held: dict[str, DocumentRow] = {}
        self._named: set[str] = set()
        self._restricted: set[str] = set()
        self._restricted_folders: set[str] = set()
        self._count = 0
        self._counts: Counter[str] = Counter()
        self._skipped: list[Skipped] = []
        self._warnings: list[Caveat] = []

    def stop(self) -> None:
        """From any thread. What has been read is kept, and nothing is removed."""
        self._stop.set()

    def begin(self) -> dict[str, str]:
        """The fingerprint of each path that the source may be expected to name."""
        self._root = _root(self._address)
        with self._database.transaction() as connection:
            self._held = {r.address: r for r in documents.records(connection, self._collection)}
        known = {}
        for record in self._held.values():
            if record.fingerprint is not None and self._reaches(record):
                current = record.fingerprint.startswith(_STAMP) and self._settled(record)
                fingerprint = record.fingerprint.removeprefix(_STAMP) if current else ""
                known[record.address.removeprefix(self._root)] = fingerprint
        return known

    def take(self, items: Iterable[Scanned], on_progress: Callable[[int, str], None]) -> None:
        """Store them, so that after a crash the next refresh needn't read them again."""
        try:
            for item in items:
                self._check_stop()
                self._take(item)
                self._writer.flush_if_due()
                self._count += 1
                on_progress(self._count, item.path)
            self._check_stop()
        finally:
            if isinstance(items, Generator):
                items.close()  # On this thread, since a site's scan has an event loop of its own.
            self._writer.flush()

    def end(self, error: str | None) -> Report:
        """`error` says why the source wasn't read to its end, so that nothing is taken for gone."""
        removed = {record for record in self._held.values() if self._is_restricted(record.address)}
        self._remove(list(removed if error else removed.union(self._gone())))
        if not self._stop.is_set():
            sweep(self._database)
        return Report(
            **self._counts,
            restricted=len(self._restricted),
            skipped=tuple(self._skipped),
            warnings=tuple(self._warnings),
            error=error,
        )

    def _check_stop(self) -> None:
        if self._stop.is_set():
            raise ScanError("The refresh was stopped.")

    def _reaches(self, record: DocumentRow) -> bool:
        """Whether this source's scan may be expected to name the document."""
        if record.shelf == self._address:
            return True
        return bool(self._root) and within(record.address, self._address)

    def _settled(self, record: DocumentRow) -> bool:
        """Whether the document belongs to this source or a wider one."""
        return within(self._address, record.shelf)

    def _take(self, item: Scanned) -> None:
        path = as_stored(item.path)
        address = self._root + path
        self._named.add(address)
        if isinstance(item, Restricted):
            self._restricted.add(address)
            if item.attachments:
                self._restricted_folders.add(self._root + item.attachments)
            return
        held = self._held.get(address)
        record = DocumentRow(address=address, shelf=self._address, path=path)
        if held and self._settled(held) and held.shelf != self._address:
            record = replace(record, shelf=held.shelf, path=held.path, url=held.url)
        if isinstance(item, Document):
            self._put(item, record)
            self._counts["changed" if held and held.fingerprint is not None else "added"] += 1
            return
        if isinstance(item, Skipped):
            self._skipped.append(item)
            record = replace(record, error=as_stored(item.cause))
        else:
            self._counts["unchanged"] += 1
        if record.error != (held.error if held else None):
            with self._database.transaction(write=True) as connection:
                documents.set_error(connection, record, collection=self._collection)

    def _put(self, document: Document, record: DocumentRow) -> None:
        record = replace(
            record,
            title=as_stored(document.title),
            url=as_stored(document.url) if document.url else record.url,
            updated=as_stored(document.updated) or None,
            fingerprint=_STAMP + as_stored(document.fingerprint),
        )
        self._writer.put(record, self._entries(document, record))
        self._warnings += [Caveat(path=document.path, message=m) for m in document.warnings]

    def _entries(self, document: Document, record: DocumentRow) -> Iterator[IndexedPassage]:
        title = terms(record.title)
        name = [term for term in terms(_names(record.path)) if term not in title] + title
        for position, passage in enumerate(document.passages):
            self._check_stop()
            heading = name + terms(" ".join(passage.headings))
            yield IndexedPassage(position, passage, record.title, heading, terms(passage.text))

    def _is_restricted(self, address: str) -> bool:
        """A part of a restricted file is, and so is all that is attached to a restricted page."""
        if not self._restricted:
            return False
        folders = accumulate(address.split("/"), "{}/{}".format)
        is_attached = not self._restricted_folders.isdisjoint(folders)
        return is_attached or address.partition("#")[0] in self._restricted

    def _gone(self) -> list[DocumentRow]:
        unread = [self._root + as_stored(skipped.path) for skipped in self._skipped]
        return [
            record
            for address, record in self._held.items()
            if address not in self._named
            and self._reaches(record)
            and not any(within(address, container) for container in unread)
            # A scan leaves out hidden files, which somebody may have indexed by name.
            and (self._settled(record) or not Path(record.shelf).exists())
        ]

    def _remove(self, gone: list[DocumentRow]) -> None:
        if gone:
            with self._database.transaction(write=True) as connection:
                documents.retire(connection, [record.id for record in gone])
        self._counts["removed"] = sum(record.fingerprint is not None for record in gone)


def _root(address: str) -> str:
    """What makes a source's paths absolute. A site's are already."""
    if "://" in address:
        return ""
    place = Path(address)
    return (place.parent if place.is_file() else place).as_posix().rstrip("/") + "/"


def _names(path: str) -> str:
    """The names of a file and its folders often say which product and subject it is about."""
    place = PurePosixPath(path)
    parts = (*place.parent.parts, place.stem)
    return re.sub(r"[-_]", " ", " ".join(parts[2:] if "://" in path else parts))
