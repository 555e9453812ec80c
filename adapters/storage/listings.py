"""The documents as an operator sees them."""

import sqlalchemy as sa

from adapters.storage import documents, vectors
from adapters.storage.documents import DOCUMENTS
from adapters.storage.passages import PASSAGES
from core.knowledge.catalogue import Listing


def listings(
    connection: sa.Connection, collection: str | None, *, model: str | None
) -> list[Listing]:
    waiting: sa.ColumnElement[bool] = sa.false()
    if model is not None and vectors.table_exists(connection):
        waiting = sa.exists().where(PASSAGES.c.document == DOCUMENTS.c.id, vectors.lacking(model))
    state = sa.case(
        (DOCUMENTS.c.fingerprint.is_(None), "failed"),
        (DOCUMENTS.c.error.is_not(None), "stale"),
        (waiting, "embedding"),
        else_="ready",
    )
    rows = connection.execute(
        sa.select(DOCUMENTS, state.label("state"))
        .where(documents.readable(None if collection is None else [collection]))
        .order_by(DOCUMENTS.c.collection, DOCUMENTS.c.address)
    )
    return [Listing.model_validate(dict(row)) for row in rows.mappings()]
