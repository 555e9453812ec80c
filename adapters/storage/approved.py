"""Approved answers, and the documents behind them."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sa

from adapters.storage.database import Store, insert_if_new, reads, writes
from adapters.storage.documents import DOCUMENTS
from adapters.storage.passages import PASSAGES
from adapters.storage.run_tables import approved, approved_documents, approved_people
from core.desk.approved import Approved
from core.desk.likeness import Meaning, meaning_of
from core.desk.plans import ApprovalPlan, DocumentKey
from core.knowledge.search import Embedder

_COLUMNS = set(Approved.model_fields) - {"documents"}
_STATES = ("suspended", "active", "retired")
_ACTIVE = sa.select(approved).where(approved.c.state == "active")


class SqlApprovedStore(Store):
    async def active(self, collections: Sequence[str] | None) -> list[tuple[Approved, Meaning]]:
        return await self.database.read(lambda connection: active(connection, collections))

    @reads
    def listed(self, connection: sa.Connection) -> list[Approved]:
        paths = defaultdict(list)
        for row in connection.execute(sa.select(approved_documents)):
            paths[row.approved_id].append(row.path)
        rows = connection.execute(sa.select(*(approved.c[name] for name in _COLUMNS)))
        found = [_approved(row).but(documents=tuple(sorted(paths[row.id]))) for row in rows]
        return sorted(found, key=lambda answer: (_STATES.index(answer.state), -answer.approved_at))

    async def suspend_outdated(self, ids: Sequence[str] | None = None) -> set[str]:
        reasons = await self.database.read(lambda connection: _outdated(connection, ids))
        if reasons:
            await self._suspend_each(reasons)
        return set(reasons)

    async def embed_pending(self, embedder: Embedder) -> None:
        """Embed the questions that were saved without this model."""
        pending = _ACTIVE.where(approved.c.model.is_distinct_from(embedder.name))
        for row in await self.database.read(lambda connection: connection.execute(pending).all()):
            if (meaning := await meaning_of(row.question, embedder)).vector:
                await self._set_meaning(_approved(row), meaning)

    @writes
    def _suspend_each(self, connection: sa.Connection, reasons: dict[str, str]) -> None:
        for approved_id, reason in reasons.items():
            suspend(connection, [approved_id], reason)

    @writes
    def _set_meaning(self, connection: sa.Connection, answer: Approved, meaning: Meaning) -> None:
        unchanged = (approved.c.id == answer.id) & (approved.c.question == answer.question)
        connection.execute(approved.update().where(unchanged).values(vars(meaning)))


def save(connection: sa.Connection, plan: ApprovalPlan, meaning: Meaning) -> None:
    """Add the answer, or replace the one with its id, and note its documents' present state."""
    answer, from_run = plan.answer, {"run_id": plan.edit.record.run.id} if plan.edit else {}
    values = answer.model_dump(include=_COLUMNS) | vars(meaning)
    insert_if_new(connection, approved, **values)
    own = approved.update().where(approved.c.id == answer.id)
    connection.execute(own.values(values | from_run))
    for person, wrote in plan.people:
        insert_if_new(
            connection, approved_people, approved_id=answer.id, person=person, wrote=wrote
        )
    its = approved_documents.c.approved_id == answer.id
    earlier = connection.execute(
        approved_documents.delete().where(its).returning(*approved_documents.c)
    )
    for collection, path in {*plan.documents, *((row.collection, row.path) for row in earlier)}:
        if stamp := _stamp(connection, (collection, path)):
            row = {"approved_id": answer.id, "collection": collection, "path": path, "stamp": stamp}
            connection.execute(approved_documents.insert().values(row))


def active(
    connection: sa.Connection, collections: Sequence[str] | None
) -> list[tuple[Approved, Meaning]]:
    query = (
        _ACTIVE if collections is None else _ACTIVE.where(approved.c.collection.in_(collections))
    )
    return [(_approved(row), Meaning(row.model, row.vector)) for row in connection.execute(query)]


def from_run(connection: sa.Connection, run_id: str) -> list[str]:
    return list(connection.scalars(sa.select(approved.c.id).where(approved.c.run_id == run_id)))


def documents_behind(connection: sa.Connection, ids: Collection[str]) -> list[DocumentKey]:
    query = sa.select(approved_documents).where(approved_documents.c.approved_id.in_(ids))
    return [(row.collection, row.path) for row in connection.execute(query)]


def suspend(connection: sa.Connection, ids: Collection[str], reason: str) -> int:
    """Returns how many were active."""
    change = approved.update().where(approved.c.id.in_(ids), approved.c.state == "active")
    return connection.execute(change.values(state="suspended", reason=reason)).rowcount


def _outdated(connection: sa.Connection, ids: Collection[str] | None) -> dict[str, str]:
    """The active answers whose documents have changed or gone, each with that as a sentence."""
    query = sa.select(approved_documents).where(
        approved_documents.c.approved_id == approved.c.id, approved.c.state == "active"
    )
    rows = connection.execute(query if ids is None else query.where(approved.c.id.in_(ids))).all()
    now = {place: _stamp(connection, place) for place in {(r.collection, r.path) for r in rows}}
    return {
        row.approved_id: f"{row.path} has {'changed' if stamp else 'gone'}."
        for row in rows
        if (stamp := now[row.collection, row.path]) != row.stamp
    }


def retire(connection: sa.Connection, ids: Collection[str]) -> None:
    change = approved.update().where(approved.c.id.in_(ids))
    connection.execute(change.values(state="retired", reason=""))


def erase(connection: sa.Connection, person: str) -> list[str]:
    """Delete the answers that they wrote, and suspend and blank the questions that they asked.

    Returns the ids of both.
    """

    def written(part: str) -> sa.ColumnElement[bool]:
        theirs = (approved_people.c.person == person) & (approved_people.c.wrote == part)
        return approved.c.id.in_(sa.select(approved_people.c.approved_id).where(theirs))

    ids = list(
        connection.scalars(sa.select(approved.c.id).where(written("answer") | written("question")))
    )
    connection.execute(approved.delete().where(written("answer")))
    state = sa.case((approved.c.state == "retired", "retired"), else_="suspended")
    emptied = {"question": "", "vector": None, "state": state, "reason": "Its question was erased."}
    connection.execute(approved.update().where(written("question")).values(emptied))
    connection.execute(approved_people.delete().where(approved_people.c.person == person))
    return ids


def _stamp(connection: sa.Connection, place: DocumentKey) -> str | None:
    """A hash of the passages' text, so that saving a file unchanged suspends nothing."""
    query = sa.select(PASSAGES.c.digest).where(
        PASSAGES.c.document == DOCUMENTS.c.id,
        DOCUMENTS.c.collection == place[0],
        DOCUMENTS.c.path == place[1],
    )
    digests = sorted(connection.scalars(query))
    return hashlib.sha256(repr(digests).encode()).hexdigest()[:24] if digests else None


def _approved(row: sa.Row[Any]) -> Approved:
    return Approved.model_validate({name: getattr(row, name) for name in _COLUMNS})
