"""The table of passages."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache

import sqlalchemy as sa

from adapters.storage import documents, keywords
from adapters.storage.documents import DOCUMENTS
from adapters.storage.keywords import KEYWORDS, POSITIONS
from core.knowledge.candidates import Candidate
from core.knowledge.document import Passage
from core.knowledge.source import Source

PASSAGES = sa.table(
    "passages",
    *(sa.column(name, sa.BigInteger) for name in ("id", "document", "digest")),
    *map(sa.column, ("headings", "place", "fragment", "text")),
)
_SEPARATOR = " › "
_MOST_OF_A_PAGE = 400
_LOCATED = sa.text(
    f"""SELECT passages.id FROM documents JOIN passages ON passages.document = documents.id
    WHERE collection = :collection AND path = :document
    AND :location IN (headings, place, headings || '{_SEPARATOR}' || place)
    LIMIT {_MOST_OF_A_PAGE}"""
)


@dataclass(frozen=True, slots=True)
class IndexedPassage:
    """A passage, ready to be stored."""

    position: int
    passage: Passage
    title: str
    heading_terms: Sequence[str]
    body_terms: Sequence[str]


def in_context(title: str, headings: str, text: str) -> str:
    """What a passage's vector stands for."""
    return f"{_SEPARATOR.join(part for part in (title, headings) if part)}\n{text}".strip()


def as_stored(text: str) -> str:
    """Postgres refuses NUL, and both databases refuse half a surrogate pair."""
    return text.replace("\0", "").encode(errors="backslashreplace").decode()


def add(connection: sa.Connection, document: int, entries: Sequence[IndexedPassage]) -> None:
    if not entries:
        return
    first = document * POSITIONS
    rows = [{"id": first + e.position, "document": document, **_columns(e)} for e in entries]
    connection.execute(sa.insert(PASSAGES), rows)
    keywords.add(connection, [(first + e.position, e.heading_terms, e.body_terms) for e in entries])


def _columns(entry: IndexedPassage) -> dict[str, str | int]:
    passage = entry.passage
    headings, text = as_stored(_SEPARATOR.join(passage.headings)), as_stored(passage.text)
    digest = hashlib.blake2b(in_context(entry.title, headings, text).encode(), digest_size=8)
    return {
        "digest": int.from_bytes(digest.digest(), signed=True),
        "headings": headings,
        "place": as_stored(passage.place),
        "fragment": as_stored(passage.fragment),
        "text": text,
    }


def sweep(connection: sa.Connection, *, limit: int) -> bool:
    """Delete up to `limit` passages of retired documents. True if more may be left."""
    documents.take_turn(connection)
    retired = documents.retired(connection, limit=limit)
    if not retired:
        return False
    theirs = sa.select(PASSAGES.c.id).where(PASSAGES.c.document.in_(retired))
    ids = connection.scalars(theirs.limit(limit)).all()
    connection.execute(sa.delete(KEYWORDS).where(KEYWORDS.c.rowid.in_(ids)))
    connection.execute(sa.delete(PASSAGES).where(PASSAGES.c.id.in_(ids)))
    empty = ~sa.exists().where(PASSAGES.c.document == DOCUMENTS.c.id)
    connection.execute(sa.delete(DOCUMENTS).where(DOCUMENTS.c.id.in_(retired), empty))
    return limit in (len(ids), len(retired))


def among_ids(dialect: str) -> sa.ColumnElement[bool]:
    """Whether a passage is one of the `given_ids`. With `IN`, each id would be a parameter."""
    ids = sa.bindparam("ids", type_=sa.Text)
    if dialect == "sqlite":
        return PASSAGES.c.id.in_(sa.select(sa.func.json_each(ids).table_valued("value")))
    return PASSAGES.c.id == sa.any_(sa.cast(ids, sa.ARRAY(sa.BigInteger)))


def given_ids(dialect: str, ids: Collection[int]) -> dict[str, str]:
    listed = ",".join(map(str, ids))
    return {"ids": f"[{listed}]" if dialect == "sqlite" else f"{{{listed}}}"}


def candidates(
    connection: sa.Connection, ids: Collection[int], collections: Sequence[str] | None
) -> dict[int, Candidate]:
    dialect = connection.dialect.name
    query = _with_documents(dialect, None if collections is None else tuple(collections))
    rows = connection.execute(query, given_ids(dialect, ids)).mappings().all()
    return {row["id"]: _candidate(row) for row in rows}


@lru_cache
def _with_documents(dialect: str, collections: tuple[str, ...] | None) -> sa.Executable:
    about = DOCUMENTS.c["collection", "path", "title", "url", "updated", "fingerprint"]
    return (
        sa.select(PASSAGES, *about, KEYWORDS.c.heading, KEYWORDS.c.body)
        .join_from(PASSAGES, DOCUMENTS, DOCUMENTS.c.id == PASSAGES.c.document)
        .join(KEYWORDS, KEYWORDS.c.rowid == PASSAGES.c.id)
        .where(among_ids(dialect), documents.readable(collections))
        .order_by(PASSAGES.c.id)
    )


def page_of(
    connection: sa.Connection, source: Source, collections: Sequence[str] | None
) -> list[Source]:
    """Its document's passages, in order. Empty if that is gone or outside these collections."""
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
    ids = connection.scalars(its.order_by(*order).limit(_MOST_OF_A_PAGE)).all()
    return [each.source for each in candidates(connection, ids, collections).values()]


def located_as(connection: sa.Connection, source: Source) -> list[Source]:
    """Passages among which its section lies, at a fraction of the cost of its whole page."""
    place = source.model_dump(include={"collection", "document", "location"})
    ids = connection.scalars(_LOCATED, place).all()
    if not 0 < len(ids) < _MOST_OF_A_PAGE:
        return page_of(connection, source, [source.collection])
    return [each.source for each in candidates(connection, ids, [source.collection]).values()]


def _candidate(row: sa.RowMapping) -> Candidate:
    url = row["url"]
    if url and row["fragment"]:
        url = f"{url.partition('#')[0]}#{row['fragment']}"
    return Candidate(
        source=Source(
            text=row["text"],
            title=row["title"],
            location=_SEPARATOR.join(part for part in (row["headings"], row["place"]) if part),
            url=url,
            document=row["path"],
            collection=row["collection"],
            version=row["fingerprint"] or "",
            updated=row["updated"] or "",
        ),
        document=row["document"],
        heading_terms=row["heading"],
        body_terms=row["body"],
    )
