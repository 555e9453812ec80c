"""The keyword index: FTS5 on SQLite, `tsvector` on Postgres. Both take terms as they are given.

A keyword is a term, or a prefix that ends in `*`. Neither holds a quote or a backslash.
"""

from collections.abc import Iterable, Mapping, Sequence

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import TSQUERY

from adapters.storage import documents
from adapters.storage.documents import DOCUMENTS

POSITIONS = 2**24
"""A passage's id is its document's times this, plus its position. So the keyword index can tell
who may read a match without looking the passage up."""

KEYWORDS = sa.table(
    "keywords", sa.column("rowid", sa.BigInteger), *map(sa.column, ("heading", "body", "lexemes"))
)
_FTS5 = sa.literal_column("keywords", sa.Text)
_BM25 = sa.func.bm25(_FTS5, 2.0, 1.0)
_ADD_TO_POSTGRES = sa.text(
    """INSERT INTO keywords VALUES (:rowid, :heading, :body,
    array_to_tsvector(array_remove(string_to_array(:heading || ' ' || :body, ' '), '')))"""
)


def add(
    connection: sa.Connection, passages: Iterable[tuple[int, Sequence[str], Sequence[str]]]
) -> None:
    """Each passage is its id, its headings' terms and its text's."""
    connection.execute(
        sa.insert(KEYWORDS) if connection.dialect.name == "sqlite" else _ADD_TO_POSTGRES,
        [
            {"rowid": passage, "heading": " ".join(heading), "body": " ".join(body)}
            for passage, heading, body in passages
        ],
    )


def frequencies(
    connection: sa.Connection, terms: Iterable[str], collections: Sequence[str] | None
) -> dict[str, int]:
    """How many readable passages hold each term."""
    count = sa.select(sa.func.count()).where(_readable(connection, collections))
    return {t: connection.scalar(count.where(_holds(connection, [t]))) or 0 for t in terms}


def best(
    connection: sa.Connection,
    worth: Mapping[str, float],
    collections: Sequence[str] | None,
    *,
    limit: int,
) -> list[int]:
    """The readable passages that hold the most of what the terms are worth."""
    if not worth:
        return []
    readable = _readable(connection, collections)
    query = sa.select(KEYWORDS.c.rowid).where(_holds(connection, worth), readable)
    if connection.dialect.name == "sqlite":
        return list(connection.scalars(query.order_by(_BM25).limit(limit)))
    held = (sa.case((_holds(connection, [k]), w), else_=0.0) for k, w in worth.items())
    score = sum(held, start=-sa.func.ln(sa.func.length(KEYWORDS.c.lexemes) + 1.0))
    return list(connection.scalars(query.order_by(sa.desc(score)).limit(limit)))


def holding(
    connection: sa.Connection,
    groups: Sequence[Sequence[str]],
    collections: Sequence[str] | None,
    *,
    limit: int,
) -> list[int]:
    """The readable passages that hold every term of one of the groups, short ones first."""
    if not groups:
        return []
    query = sa.select(KEYWORDS.c.rowid).where(
        _holds_a_group(connection, groups), _readable(connection, collections)
    )
    order = _BM25 if connection.dialect.name == "sqlite" else sa.func.length(KEYWORDS.c.lexemes)
    return list(connection.scalars(query.order_by(order, KEYWORDS.c.rowid).limit(limit)))


def _readable(
    connection: sa.Connection, collections: Sequence[str] | None
) -> sa.ColumnElement[bool]:
    """A range of ids is much cheaper than a list, and enough if nothing else lies within it."""
    ids = DOCUMENTS.c.id
    span = sa.select(sa.func.min(ids), sa.func.max(ids), sa.func.count())
    first, last, count = connection.execute(span.where(documents.readable(collections))).one()
    if not count:
        return sa.false()
    inside = KEYWORDS.c.rowid.between(first * POSITIONS, (last + 1) * POSITIONS - 1)
    if count == connection.scalar(sa.select(sa.func.count()).where(ids.between(first, last))):
        return inside
    return inside & (KEYWORDS.c.rowid // POSITIONS).in_(documents.readable_ids(collections))


def _holds(connection: sa.Connection, terms: Iterable[str]) -> sa.ColumnElement[bool]:
    return _holds_a_group(connection, ([term] for term in terms))


def _holds_a_group(
    connection: sa.Connection, groups: Iterable[Sequence[str]]
) -> sa.ColumnElement[bool]:
    """In both query languages, "and" binds more tightly than "or"."""
    if connection.dialect.name == "sqlite":
        each = (" AND ".join(f'"{t}"'.replace('*"', '"*') for t in group) for group in groups)
        return _FTS5.match(" OR ".join(each))
    each = (" & ".join(f"'{t}'".replace("*'", "':*") for t in group) for group in groups)
    return KEYWORDS.c.lexemes.bool_op("@@")(sa.cast(" | ".join(each), TSQUERY))
