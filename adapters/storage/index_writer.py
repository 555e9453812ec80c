"""Write documents in short transactions, each document whole or not at all."""

import time
from collections.abc import Iterable, Sequence
from itertools import islice

from adapters.storage import documents, passages, vectors
from adapters.storage.database import Database
from adapters.storage.documents import DocumentRow
from adapters.storage.passages import IndexedPassage

BATCH = 500
"""Passages to a transaction. SQLite has one writer at a time, and a question must not wait long."""
_MAX_WAIT_SECONDS = 1.0
# SQLite keeps no queue: a waiting writer looks again every tenth of a second.
_PAUSE_SECONDS = 0.11


class IndexWriter:
    """Blocking. Small documents share a transaction; a large one stays hidden until it is whole."""

    def __init__(self, database: Database, collection: str) -> None:
        self._database = database
        self._collection = collection
        self._waiting: list[tuple[DocumentRow, list[IndexedPassage]]] = []
        self._flushed_at = time.monotonic()

    def put(self, record: DocumentRow, entries: Iterable[IndexedPassage]) -> None:
        rest = iter(entries)
        first = list(islice(rest, BATCH))
        if len(first) == BATCH:
            self._put_large(record, first, rest)
            return
        self._waiting.append((record, first))
        if sum(len(held) + 1 for _, held in self._waiting) >= BATCH:
            self.flush()

    def flush_if_due(self) -> None:
        if time.monotonic() - self._flushed_at > _MAX_WAIT_SECONDS:
            self.flush()

    def flush(self) -> None:
        waiting, self._waiting = self._waiting, []
        if waiting:
            with self._database.transaction(write=True) as connection:
                for record, entries in waiting:
                    document = documents.draft(connection, record)
                    passages.add(connection, document, entries)
                    size = len(entries), _terms(entries)
                    documents.publish(connection, document, self._collection, record.address, *size)
        self._flushed_at = time.monotonic()

    def _put_large(
        self, record: DocumentRow, batch: list[IndexedPassage], rest: Iterable[IndexedPassage]
    ) -> None:
        self.flush()
        with self._database.transaction(write=True) as connection:
            document = documents.draft(connection, record)
        count = terms = 0
        try:
            while batch:
                with self._database.transaction(write=True) as connection:
                    passages.add(connection, document, batch)
                count, terms = count + len(batch), terms + _terms(batch)
                _let_others_write(self._database)
                batch = list(islice(rest, BATCH))
        except Exception:
            with self._database.transaction(write=True) as connection:
                documents.retire(connection, [document])
            raise
        with self._database.transaction(write=True) as connection:
            documents.publish(connection, document, self._collection, record.address, count, terms)


def sweep(database: Database) -> None:
    """Blocking. Delete the retired documents, and the vectors that only they had."""
    with database.transaction() as connection:
        if not documents.retired(connection, limit=1):
            return
    while True:
        with database.transaction(write=True) as connection:
            if not passages.sweep(connection, limit=2 * BATCH):
                break
        _let_others_write(database)
    drop_vectors(database)


def drop_vectors(database: Database, *, keep_model: str | None = None) -> None:
    """Blocking. Delete the vectors that no passage has; given `keep_model`, other models' too."""
    with database.transaction() as connection:
        unused = vectors.unused(connection, keep_model=keep_model)
    for start in range(0, len(unused), 4 * BATCH):
        if start:
            _let_others_write(database)
        with database.transaction(write=True) as connection:
            vectors.delete(connection, unused[start : start + 4 * BATCH])


def _let_others_write(database: Database) -> None:
    if database.is_sqlite:
        time.sleep(_PAUSE_SECONDS)


def _terms(entries: Sequence[IndexedPassage]) -> int:
    return sum(len(entry.heading_terms) + len(entry.body_terms) for entry in entries)
