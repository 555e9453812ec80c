"""The keyword index: FTS5 on SQLite, `tsvector` on Postgres. Both take terms as they are given.

A keyword is a term, or a prefix that ends in `*`. Neither holds a quote or a backslash.
Each statement is built once and kept, since building it costs more than most take to run.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Any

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
_LENGTH = sa.func.length(KEYWORDS.c.lexemes)
_QUERY = sa.bindparam("query", type_=sa.Text)
_LIMIT = sa.bindparam("limit", type_=sa.Integer)
_SKIPPED_SHARE = 0.4
"""How much of the keywords' worth Postgres leaves out of its first lookup."""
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


@dataclass(frozen=True)
class Corpus:
    """What a search may read. It differs once a document has been added, replaced or removed."""

    collections: tuple[str, ...] | None
    passages: int
    terms: int
    first_id: int
    last_id: int
    sum_of_ids: int
    has_gaps: bool
    """Whether a document that may not be read lies between the first and the last."""

    @classmethod
    def of(cls, connection: sa.Connection, collections: Sequence[str] | None) -> "Corpus":
        names = None if collections is None else tuple(collections)
        *totals, has_gaps = connection.execute(_totals(names)).one()
        passages, terms, first_id, last_id, sum_of_ids = (int(n or 0) for n in totals)
        return cls(names, passages, terms, first_id, last_id, sum_of_ids, bool(has_gaps))


def frequencies(connection: sa.Connection, terms: Sequence[str], corpus: Corpus) -> dict[str, int]:
    """How many readable passages hold each term."""
    if not terms:
        return {}
    dialect = connection.dialect.name
    queries = [_any_of(dialect, [term]) for term in terms]
    given = {"queries": json.dumps(queries) if dialect == "sqlite" else queries}
    return dict(zip(terms, connection.scalars(_counts(dialect, corpus), given), strict=True))


def best(
    connection: sa.Connection, worth: Mapping[str, float], corpus: Corpus, *, limit: int
) -> list[int]:
    """The readable passages that hold the most of what the terms are worth."""
    if connection.dialect.name == "sqlite":
        return holding(connection, [[term] for term in worth], corpus, limit=limit)
    return _best_on_postgres(connection, worth, corpus, limit) if worth else []


def holding(
    connection: sa.Connection, groups: Sequence[Sequence[str]], corpus: Corpus, *, limit: int
) -> list[int]:
    """The readable passages that hold every term of one of the groups.

    They come in the order of BM25 on SQLite, and short ones first on Postgres.
    """
    if not groups:
        return []
    dialect = connection.dialect.name
    values = {"query": _any_group(dialect, groups), "limit": limit}
    return list(connection.scalars(_matches(dialect, corpus), values))


def _best_on_postgres(
    connection: sa.Connection, worth: Mapping[str, float], corpus: Corpus, limit: int
) -> list[int]:
    """Postgres reads every match to score it, and most matches hold only common terms.

    So the terms that are worth least are scored but not looked up, as in MaxScore. If those alone
    are worth more than what one of the results holds, fewer are left out in a second lookup.
    """
    terms = sorted(worth, key=worth.__getitem__)
    sums = list(accumulate(worth[term] for term in terms))
    values: dict[str, object] = {"limit": limit}
    for n, term in enumerate(terms):
        values |= {f"term{n}": _any_of("postgresql", [term]), f"worth{n}": worth[term]}

    def skippable(allowance: float) -> int:
        return sum(total < allowance for total in sums[:-1])

    def look_up(skipped: int) -> Sequence[sa.Row[int, float, float]]:
        query = {"query": _any_of("postgresql", terms[skipped:])}
        return connection.execute(_scores(len(terms), corpus), values | query).all()

    skipped = skippable(_SKIPPED_SHARE * sums[-1])
    rows = look_up(skipped)
    least_held = min(row.score + row.penalty for row in rows) if len(rows) == limit else 0
    if skippable(least_held) < skipped:
        rows = look_up(skippable(least_held))
    return [row.rowid for row in rows]


@lru_cache
def _totals(collections: tuple[str, ...] | None) -> sa.Select[*tuple[Any, ...]]:
    ids, func = DOCUMENTS.c.id, sa.func
    sums = func.sum(DOCUMENTS.c.passages), func.sum(DOCUMENTS.c.terms)
    totals = sa.select(*sums, func.min(ids), func.max(ids), func.sum(ids), func.count())
    passages, terms, first, last, id_sum, count = (
        totals.where(documents.readable(collections)).subquery().c
    )
    inside = sa.select(func.count()).where(ids.between(first, last)).scalar_subquery()
    return sa.select(passages, terms, first, last, id_sum, count < inside)


@lru_cache
def _counts(dialect: str, corpus: Corpus) -> sa.Select[int]:
    queries = sa.bindparam("queries", type_=sa.types.NullType())
    if dialect == "sqlite":
        each = sa.func.json_each(queries).table_valued("value", "key")
    else:
        parsed = sa.func.unnest(sa.cast(queries, sa.ARRAY(TSQUERY)))
        each = parsed.table_valued("value", with_ordinality="key").render_derived()
    count = sa.select(sa.func.count()).where(_holds(dialect, each.c.value), _readable(corpus))
    return sa.select(count.scalar_subquery()).select_from(each).order_by(each.c.key)


@lru_cache
def _matches(dialect: str, corpus: Corpus) -> sa.Select[int]:
    matches = sa.select(KEYWORDS.c.rowid).where(_holds(dialect, _QUERY), _readable(corpus))
    order = _BM25 if dialect == "sqlite" else _LENGTH
    return matches.order_by(order, KEYWORDS.c.rowid).limit(_LIMIT)


@lru_cache
def _scores(terms: int, corpus: Corpus) -> sa.Select[int, float, float]:
    """A score is the worth of the terms that a passage holds, less a penalty for its length."""
    penalty = sa.func.ln(_LENGTH + 1.0, type_=sa.Float)
    score: sa.ColumnElement[float] = -penalty
    for n in range(terms):
        holds = _holds("postgresql", sa.bindparam(f"term{n}", type_=sa.Text))
        worth = sa.bindparam(f"worth{n}", type_=sa.Float)
        score += sa.case((holds, worth), else_=sa.literal_column("0"))
    return (
        sa.select(KEYWORDS.c.rowid, score.label("score"), penalty.label("penalty"))
        .where(_holds("postgresql", _QUERY), _readable(corpus))
        .order_by(sa.desc("score"), KEYWORDS.c.rowid)
        .limit(_LIMIT)
    )


def _readable(corpus: Corpus) -> sa.ColumnElement[bool]:
    """A range of ids is much cheaper than a list, and enough if nothing else lies within it."""
    ids = KEYWORDS.c.rowid
    inside = ids.between(corpus.first_id * POSITIONS, (corpus.last_id + 1) * POSITIONS - 1)
    if not corpus.has_gaps:
        return inside
    return inside & (ids // POSITIONS).in_(documents.readable_ids(corpus.collections))


def _holds(dialect: str, query: sa.ColumnElement[str]) -> sa.ColumnElement[bool]:
    if dialect == "sqlite":
        return _FTS5.match(query)
    return KEYWORDS.c.lexemes.bool_op("@@")(sa.cast(query, TSQUERY))


def _any_of(dialect: str, terms: Iterable[str]) -> str:
    return _any_group(dialect, ([term] for term in terms))


def _any_group(dialect: str, groups: Iterable[Sequence[str]]) -> str:
    """In both query languages, "and" binds more tightly than "or"."""
    if dialect == "sqlite":
        each = (" AND ".join(f'"{t}"'.replace('*"', '"*') for t in group) for group in groups)
        return " OR ".join(each)
    each = (" & ".join(f"'{t}'".replace("*'", "':*") for t in group) for group in groups)
    return " | ".join(each)
