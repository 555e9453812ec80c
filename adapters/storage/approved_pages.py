"""The documents that approved answers rest on, each with a stamp of its text."""

import hashlib
from collections.abc import Collection, Sequence

import sqlalchemy as sa

from adapters.storage.documents import DOCUMENTS
from adapters.storage.passages import PASSAGES
from adapters.storage.run_tables import approved, approved_documents
from core.knowledge.source import Source

_pages = approved_documents.c


def follow(
    connection: sa.Connection,
    approved_id: str,
    sources: Sequence[Source],
    inherits: Collection[str],
) -> None:
    """Note the present state of its earlier documents, of these, and of those of other answers."""
    known = sa.select(_pages.collection, _pages.path)
    earlier = connection.execute(known.where(_pages.approved_id.in_([approved_id, *inherits])))
    places = {*((s.collection, s.document) for s in sources), *(tuple(row) for row in earlier)}
    connection.execute(approved_documents.delete().where(_pages.approved_id == approved_id))
    for collection, path in places:
        row = {"approved_id": approved_id, "collection": collection, "path": path}
        stamp = _stamp(connection, collection, path)
        connection.execute(approved_documents.insert().values(stamp=stamp, **row))


def collections(connection: sa.Connection, approved_id: str) -> list[str]:
    its = sa.select(_pages.collection).where(_pages.approved_id == approved_id)
    return list(connection.scalars(its.distinct()))


def changed(
    connection: sa.Connection, which: sa.ColumnElement[bool]
) -> list[tuple[str, str, bool]]:
    """For each changed document of those answers: the answer, its path, and whether it exists."""
    query = sa.select(approved_documents).where(_pages.approved_id == approved.c.id, which)
    rows = connection.execute(query).all()
    now = {place: _stamp(connection, *place) for place in {(r.collection, r.path) for r in rows}}
    stamps = ((row, now[row.collection, row.path]) for row in rows)
    return [(row.approved_id, row.path, bool(stamp)) for row, stamp in stamps if stamp != row.stamp]


def _stamp(connection: sa.Connection, collection: str, path: str) -> str:
    """A hash of the passages' text, so that saving a file unchanged is no change. Empty if gone."""
    query = sa.select(PASSAGES.c.digest).where(
        PASSAGES.c.document == DOCUMENTS.c.id,
        DOCUMENTS.c.collection == collection,
        DOCUMENTS.c.path == path,
    )
    digests = sorted(connection.scalars(query))
    return hashlib.sha256(repr(digests).encode()).hexdigest()[:24] if digests else ""
