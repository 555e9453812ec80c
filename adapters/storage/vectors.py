"""The table of vectors. They are kept by the digest of their text, so they outlive a passage that
is replaced, moved or indexed twice."""

from collections.abc import Sequence

import sqlalchemy as sa

from adapters.storage import documents
from adapters.storage.documents import DOCUMENTS
from adapters.storage.passages import PASSAGES, in_context

VECTORS = sa.table(
    "vectors",
    *(sa.column(name, sa.BigInteger) for name in ("id", "digest")),
    *map(sa.column, ("model", "vector")),
)
_TABLE = sa.text("SELECT to_regclass('vectors')")
_ANY_STORED = sa.select(sa.exists().where(VECTORS.c.model == sa.bindparam("model")))

Vector = Sequence[float]


def table_exists(connection: sa.Connection) -> bool:
    if connection.dialect.name == "sqlite":
        return True
    return connection.scalar(_TABLE) is not None


def any_stored(connection: sa.Connection, model: str) -> bool:
    return table_exists(connection) and bool(connection.scalar(_ANY_STORED, {"model": model}))


def lacking(model: str) -> sa.ColumnElement[bool]:
    """Whether a passage has no vector yet."""
    return ~sa.exists().where(VECTORS.c.model == model, VECTORS.c.digest == PASSAGES.c.digest)


def count_pending(connection: sa.Connection, model: str) -> int:
    shown = PASSAGES.c.document.in_(documents.readable_ids(None))
    count = sa.select(sa.func.count(PASSAGES.c.digest.distinct())).where(shown, lacking(model))
    return connection.scalar(count) or 0


def pending(
    connection: sa.Connection, model: str, *, after: int, limit: int
) -> tuple[dict[int, str], int]:
    """Texts without a vector by their digests, and the passage after which to go on."""
    ahead = (
        sa.select(PASSAGES, DOCUMENTS.c.title)
        .join_from(PASSAGES, DOCUMENTS, DOCUMENTS.c.id == PASSAGES.c.document)
        # The concatenation keeps the planner from starting at the documents and sorting them all.
        .where(PASSAGES.c.id > after, DOCUMENTS.c.collection.concat("").is_not(None))
    )
    rows = connection.execute(
        ahead.where(lacking(model)).order_by(PASSAGES.c.id).limit(limit)
    ).all()
    texts = {row.digest: in_context(row.title, row.headings, row.text) for row in rows}
    return texts, rows[-1].id if rows else after


def unused(connection: sa.Connection, *, keep_model: str | None) -> list[int]:
    """The vectors that no passage has, and given `keep_model`, those of every other model."""
    if not table_exists(connection):
        return []
    useless: sa.ColumnElement[bool] = ~sa.exists().where(PASSAGES.c.digest == VECTORS.c.digest)
    if keep_model is not None:
        useless |= VECTORS.c.model != keep_model
    return list(connection.scalars(sa.select(VECTORS.c.id).where(useless)))


def delete(connection: sa.Connection, ids: Sequence[int]) -> None:
    connection.execute(sa.delete(VECTORS).where(VECTORS.c.id.in_(ids)))
