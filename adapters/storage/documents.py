"""The table of documents.

A document whose collection is NULL is hidden: it is still being written, or waits to be swept away.
Replacing or removing one is thus a change of one row, however many passages it has.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import sqlalchemy as sa

from adapters.storage import database
from core.errors import InputError
from core.knowledge.access import SAMPLE_COLLECTION

_ABANDONED_SECONDS = 3600

DOCUMENTS = sa.table(
    "documents",
    sa.column("id", sa.BigInteger),
    *map(sa.column, ("collection", "address", "shelf", "path", "title", "url", "updated")),
    *map(sa.column, ("fingerprint", "error", "passages", "terms", "indexed_at")),
)
_RETIRE = sa.update(DOCUMENTS).values(collection=None, indexed_at=0)


@dataclass(frozen=True, slots=True, kw_only=True)
class DocumentRow:
    address: str
    """The absolute path or the URL. A collection holds each once."""
    shelf: str
    path: str
    title: str = ""
    url: str | None = None
    updated: str | None = None
    fingerprint: str | None = None
    """None for a file that has never been read."""
    error: str | None = None
    id: int = 0


def lying_in(place: str, records: Sequence[DocumentRow]) -> list[DocumentRow]:
    """The documents that `place` names or holds, by an absolute path or a listed one."""
    if not place:
        return []
    found = [r for r in records if any(within(n, place) for n in (r.path, r.address, r.shelf))]
    listed = {r.shelf: r for r in found if not within(r.address, place) and within(r.path, place)}
    if len(listed) > 1:
        choices = sorted(r.address.removesuffix(r.path) + place for r in listed.values())
        raise InputError(f"“{place}” is in several places. Name one: {' or '.join(choices)}")
    return found


def within(address: str, container: str) -> bool:
    """Whether it is the container, or lies in that folder, archive or export."""
    address, container = (a.replace("\\", "/").rstrip("/") for a in (address, container))
    return address == container or address.startswith((f"{container}/", f"{container}#"))


def readable(collections: Sequence[str] | None) -> sa.ColumnElement[bool]:
    """The condition that every search puts inside its query.

    None stands for all of the team's own collections. A hidden document's NULL fails both tests.
    """
    column = DOCUMENTS.c.collection
    return column != SAMPLE_COLLECTION if collections is None else column.in_(collections)


def readable_ids(collections: Sequence[str] | None) -> sa.Select[int]:
    return sa.select(DOCUMENTS.c.id).where(readable(collections))


def any_passages(connection: sa.Connection, collections: Sequence[str] | None) -> bool:
    query = _any_passages(None if collections is None else tuple(collections))
    return bool(connection.scalar(query))


@lru_cache  # every question asks this, and building it costs more than executing it
def _any_passages(collections: tuple[str, ...] | None) -> sa.Select[bool]:
    return sa.select(sa.exists().where(readable(collections), DOCUMENTS.c.passages > 0))


def records(connection: sa.Connection, collection: str) -> list[DocumentRow]:
    columns = (DOCUMENTS.c[name] for name in DocumentRow.__slots__)
    rows = connection.execute(sa.select(*columns).where(readable([collection])))
    return [DocumentRow(**row) for row in rows.mappings()]


def draft(connection: sa.Connection, record: DocumentRow) -> int:
    """Add a hidden document, and return its id."""
    values = {name: getattr(record, name) for name in DocumentRow.__slots__ if name != "id"}
    values |= {"passages": 0, "terms": 0, "indexed_at": time.time()}
    return int(connection.scalar(sa.insert(DOCUMENTS).returning(DOCUMENTS.c.id), values))


def publish(
    connection: sa.Connection,
    document: int,
    collection: str,
    address: str,
    passages: int = 0,
    terms: int = 0,
) -> None:
    """Show a hidden document in place of the one that has its address."""
    take_turn(connection)
    connection.execute(
        _RETIRE.where(DOCUMENTS.c.collection == collection, DOCUMENTS.c.address == address)
    )
    connection.execute(
        sa.update(DOCUMENTS).where(DOCUMENTS.c.id == document),
        {"collection": collection, "passages": passages, "terms": terms},
    )


def set_error(connection: sa.Connection, record: DocumentRow, *, collection: str) -> None:
    """Set or clear the reason why a document couldn't be read. Its passages stay."""
    take_turn(connection)
    same = (DOCUMENTS.c.collection == collection, DOCUMENTS.c.address == record.address)
    noted = connection.execute(sa.update(DOCUMENTS).where(*same).values(error=record.error))
    if not noted.rowcount and record.error is not None:
        unread = DocumentRow(
            address=record.address, shelf=record.shelf, path=record.path, error=record.error
        )
        publish(connection, draft(connection, unread), collection, record.address)


def retire(connection: sa.Connection, ids: Sequence[int]) -> None:
    take_turn(connection)
    if ids:
        retiring = _RETIRE.where(DOCUMENTS.c.id == sa.bindparam("document"))
        connection.execute(retiring, [{"document": document} for document in ids])


def retired(connection: sa.Connection, *, limit: int) -> list[int]:
    """Hidden documents that nobody is writing any more."""
    old = DOCUMENTS.c.indexed_at < time.time() - _ABANDONED_SECONDS
    hidden = sa.select(DOCUMENTS.c.id).where(DOCUMENTS.c.collection.is_(None), old)
    return list(connection.scalars(hidden.limit(limit)))


def take_turn(connection: sa.Connection) -> None:
    """Make the index's other writers wait for this transaction."""
    database.take_turn(connection, "index")
