"""All the passages of one document."""

from collections.abc import Sequence

import sqlalchemy as sa

from adapters.storage import documents, passages
from adapters.storage.documents import DOCUMENTS
from adapters.storage.passages import PASSAGES
from core.knowledge.source import Source

_MOST_PASSAGES = 400
"""A manual or a spreadsheet can have thousands, of which only the nearest are of use."""


def page_of(
    connection: sa.Connection, source: Source, collections: Sequence[str] | None
) -> list[Source]:
    """In order. Empty if the document is gone, or lies outside these collections."""
    its = sa.select(PASSAGES.c.id).where(
        PASSAGES.c.document == DOCUMENTS.c.id,
        DOCUMENTS.c.collection == source.collection,
        DOCUMENTS.c.path == source.document,
        documents.readable(collections),
    )
    order = [PASSAGES.c.id.asc()]
    # A source may be several passages, or the start of one.
    opening = sa.func.substr(PASSAGES.c.text, 1, len(source.text[:80])) == source.text[:80]
    if (anchor := connection.scalar(its.where(opening).limit(1))) is not None:
        order.insert(0, sa.func.abs(PASSAGES.c.id - anchor).asc())
    ids = connection.scalars(its.order_by(*order).limit(_MOST_PASSAGES)).all()
    return [each.source for each in passages.candidates(connection, ids, collections).values()]
