"""The documents that approved answers rest on: a stamp of each one's text, and its sections."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import sqlalchemy as sa
from pydantic import TypeAdapter

from adapters.storage import passages
from adapters.storage.documents import DOCUMENTS
from adapters.storage.passages import PASSAGES
from adapters.storage.run_tables import approved, approved_documents
from core.knowledge.changes import section_now
from core.knowledge.source import Source

_pages = approved_documents.c
_SECTIONS = TypeAdapter(list[Source])


class ChangedPage(NamedTuple):
    approved_id: str
    path: str
    exists: bool


def follow(
    connection: sa.Connection,
    approved_id: str,
    sources: Sequence[Source],
    inherits: Collection[str],
) -> None:
    """Note the present state of its earlier sections, of these, and of those of other answers."""
    earlier = sections_behind(connection, [approved_id, *inherits])
    sections = []
    for source in (*sources, *earlier):
        page = passages.page_of(connection, source, None)
        unknown = source.but(text="", location="", version=page[0].version if page else "")
        sections.append((source.text and section_now(source, page)) or unknown)
    rest_on(connection, approved_id, sections)


def rest_on(connection: sa.Connection, approved_id: str, sections: Iterable[Source]) -> None:
    """A page that has changed again since its section was read stays due."""
    by_page = defaultdict(list)
    for section in dict.fromkeys(each.but(number=0) for each in sections):
        by_page[section.collection, section.document].append(section)
    connection.execute(approved_documents.delete().where(_pages.approved_id == approved_id))
    for (collection, path), its in by_page.items():
        stamp, versions = _stamp(connection, collection, path)
        connection.execute(
            approved_documents.insert().values(
                approved_id=approved_id,
                collection=collection,
                path=path,
                stamp=stamp if its[0].version in (versions or {""}) else "due",
                sections=_SECTIONS.dump_json(its).decode(),
            )
        )


def sections_behind(connection: sa.Connection, ids: Collection[str]) -> list[Source]:
    """One without text stands for a whole page, of which the section isn't known."""
    rows = connection.execute(sa.select(approved_documents).where(_pages.approved_id.in_(ids)))
    return [
        section
        for row in rows
        for section in _SECTIONS.validate_json(row.sections or "[]")
        or [Source(text="", collection=row.collection, document=row.path)]
    ]


def changed(connection: sa.Connection, which: sa.ColumnElement[bool]) -> list[ChangedPage]:
    """The documents of those answers whose text is no longer as it was stamped.

    A file that a new release has merely read again, in other words or passages, is not among them.
    """
    about = (_pages.approved_id, _pages.collection, _pages.path, _pages.stamp)
    rows = connection.execute(
        sa.select(*about).where(_pages.approved_id == approved.c.id, which)
    ).all()
    now = {place: _stamp(connection, *place) for place in {(r.collection, r.path) for r in rows}}
    found = []
    for approved_id, collection, path, stamped in rows:
        stamp, versions = now[collection, path]
        if stamp == stamped:
            continue
        sections = sections_behind(connection, [approved_id])
        then = {
            s.file_version for s in sections if (s.collection, s.document) == (collection, path)
        }
        if "" in then or then != {Source(text="", version=each).file_version for each in versions}:
            found.append(ChangedPage(approved_id, path, bool(stamp)))
    return found


def _stamp(connection: sa.Connection, collection: str, path: str) -> tuple[str, set[str]]:
    """A hash of the passages' text, and the version of each document that has this path.

    An upload and a folder's file may share one. Both results are empty if all have gone.
    """
    query = sa.select(PASSAGES.c.digest, DOCUMENTS.c.fingerprint).where(
        PASSAGES.c.document == DOCUMENTS.c.id,
        DOCUMENTS.c.collection == collection,
        DOCUMENTS.c.path == path,
    )
    if not (rows := connection.execute(query).all()):
        return "", set()
    digests = sorted(row.digest for row in rows)
    stamp = hashlib.sha256(repr(digests).encode()).hexdigest()[:24]
    return stamp, {row.fingerprint for row in rows}
