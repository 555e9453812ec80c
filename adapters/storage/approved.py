"""Approved answers and their history. adapters/storage/approved_pages.py has their documents."""

import json
import time
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sa

from adapters.storage import approved_pages, notices
from adapters.storage.database import Store, insert_if_new, reads, take_turn, writes
from adapters.storage.run_tables import (
    approved,
    approved_documents,
    approved_people,
    approved_versions,
)
from core.desk.approved import Approved, ApprovedVersion
from core.desk.approving import ApprovalPlan
from core.desk.likeness import Meaning, meaning_of
from core.desk.notices import StaffNotice
from core.knowledge.search import Embedder
from core.knowledge.source import Source
from core.run import Outdated

_COLUMNS = set(Approved.model_fields) - {"documents"}
_STATES = ("suspended", "active", "retired")
_VERSIONED = ("version", "question", "answer", "collection", "state", "reason")
_ALL = sa.select(*(approved.c[name] for name in _COLUMNS))
_IS_ACTIVE = approved.c.state == "active"
_ACTIVE = sa.select(approved).where(_IS_ACTIVE)
_ACTIVE_IN = _ACTIVE.where(approved.c.collection.in_(sa.bindparam("collections", expanding=True)))
_GONE = " has gone."


class SqlApprovedStore(Store):
    @reads
    def active(
        self, connection: sa.Connection, collections: Sequence[str] | None
    ) -> list[tuple[Approved, Meaning]]:
        query = _ACTIVE if collections is None else _ACTIVE_IN
        rows = connection.execute(query, {"collections": collections})
        return [(_approved(row), Meaning(row.model, row.vector)) for row in rows]

    @reads
    def listed(self, connection: sa.Connection) -> list[Approved]:
        paths = defaultdict(list)
        for row in connection.execute(sa.select(approved_documents)):
            paths[row.approved_id].append(row.path)
        found = [a.but(documents=tuple(sorted(paths[a.id]))) for a in where(connection)]
        return sorted(found, key=lambda answer: (_STATES.index(answer.state), -answer.approved_at))

    @reads
    def get(self, connection: sa.Connection, approved_id: str) -> Approved | None:
        return next(iter(where(connection, approved.c.id == approved_id)), None)

    @reads
    def history(self, connection: sa.Connection, approved_id: str) -> list[ApprovedVersion]:
        its = sa.select(approved_versions).where(approved_versions.c.approved_id == approved_id)
        rows = connection.execute(its.order_by(approved_versions.c.version.desc()))
        return [ApprovedVersion(by=row.editor, **row._asdict()) for row in rows]

    @reads
    def in_doubt(self, connection: sa.Connection, ids: Sequence[str]) -> set[str]:
        return set(_outdated(connection, approved.c.id.in_(ids)))

    @reads
    def outdated(self, connection: sa.Connection) -> list[tuple[Approved, str]]:
        """The active answers whose documents have changed or gone, each with that as a sentence."""
        reasons = _outdated(connection, _IS_ACTIVE)
        return [(each, reasons[each.id]) for each in where(connection, approved.c.id.in_(reasons))]

    @reads
    def sections(self, connection: sa.Connection, approved_id: str) -> list[Source]:
        return approved_pages.sections_behind(connection, [approved_id])

    @writes
    def keep(self, connection: sa.Connection, answer: Approved, sections: Sequence[Source]) -> None:
        """It still holds, and rests on these from now on."""
        take_turn(connection, "approval")
        if where(connection, _unchanged(answer)):
            approved_pages.rest_on(connection, answer.id, sections)

    @writes
    def suspend_unchanged(
        self, connection: sa.Connection, answer: Approved, reason: str, outdated: Outdated | None
    ) -> None:
        """Suspend it, unless staff have saved it again since it was read."""
        take_turn(connection, "approval")
        change = approved.update().where(_unchanged(answer))
        if connection.execute(
            change.values(outdated=outdated and outdated.model_dump_json())
        ).rowcount:
            suspend(connection, [answer.id], reason)

    async def notice_returns(self) -> None:
        """Reinstate those whose document is back unchanged. For the others, correct the reason."""

        def returned(connection: sa.Connection) -> dict[str, str]:
            gone = (approved.c.state == "suspended") & approved.c.reason.endswith(_GONE)
            now = _outdated(connection, gone)
            reasons = {each.id: now.get(each.id, "") for each in where(connection, gone)}
            return {key: reason for key, reason in reasons.items() if not reason.endswith(_GONE)}

        for approved_id, reason in (await self.database.read(returned)).items():
            await self._after_return(approved_id, reason)

    async def embed_pending(self, embedder: Embedder) -> None:
        """Embed the questions that were saved without this model."""
        pending = _IS_ACTIVE & approved.c.model.is_distinct_from(embedder.name)
        for answer in await self.database.read(lambda connection: where(connection, pending)):
            if (meaning := await meaning_of(answer.question, embedder)).vector:
                await self._set_meaning(answer, meaning)

    @writes
    def _after_return(self, connection: sa.Connection, approved_id: str, reason: str) -> None:
        its = (approved.c.id == approved_id) & approved.c.reason.endswith(_GONE)
        connection.execute(approved.update().where(its).values(outdated=None))
        _set_state(connection, its, "suspended" if reason else "active", reason, by="")

    @writes
    def _set_meaning(self, connection: sa.Connection, answer: Approved, meaning: Meaning) -> None:
        connection.execute(approved.update().where(_unchanged(answer)).values(vars(meaning)))


def where(connection: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[Approved]:
    return [_approved(row) for row in connection.execute(_ALL.where(*conditions))]


def saved_from(connection: sa.Connection, run_id: str) -> list[Approved]:
    return where(connection, approved.c.run_id == run_id, approved.c.state != "retired")


def unmatched(connection: sa.Connection) -> list[Approved]:
    return where(connection, _IS_ACTIVE, ~approved.c.matched)


def mark_matched(connection: sa.Connection, answer: Approved) -> bool:
    """False if it has changed since it was read."""
    change = approved.update().where(_unchanged(answer)).values(matched=True)
    return bool(connection.execute(change).rowcount)


def save(connection: sa.Connection, plan: ApprovalPlan, meaning: Meaning) -> None:
    """Add the answer, or replace the one with its id."""
    answer = plan.answer
    values = answer.model_dump(include=_COLUMNS) | vars(meaning) | {"matched": False}
    insert_if_new(connection, approved, **values)
    connection.execute(approved.update().where(approved.c.id == answer.id).values(values))
    _keep_version(connection, answer, by=plan.by)
    for person, wrote in plan.people:
        insert_if_new(
            connection, approved_people, approved_id=answer.id, person=person, wrote=wrote
        )
    approved_pages.follow(connection, answer.id, plan.sources, plan.inherits)


def suspend(connection: sa.Connection, ids: Collection[str], reason: str, *, by: str = "") -> int:
    """Suspend those that are active, tell the staff, and return how many they were."""
    changed = _set_state(
        connection, approved.c.id.in_(ids) & _IS_ACTIVE, "suspended", reason, by=by
    )
    for answer in changed:
        # A notice that still waits would tell of this suspension, under the readers of an old one.
        notices.forget_answer(connection, answer.id)
        notice = StaffNotice(
            key=f"suspended {answer.id} {answer.version}",
            topic="suspended",
            at=time.time(),
            approved_id=answer.id,
            collections=(
                answer.collection,
                *(s.collection for s in approved_pages.sections_behind(connection, [answer.id])),
            ),
        )
        notices.add(connection, notice)
    return len(changed)


def retire(connection: sa.Connection, ids: Collection[str], *, by: str) -> int:
    in_use = approved.c.id.in_(ids) & (approved.c.state != "retired")
    return len(_set_state(connection, in_use, "retired", "", by=by))


def erase(connection: sa.Connection, person: str) -> list[str]:
    """Delete the answers that they wrote, and suspend and blank the questions that they asked.

    Returns the ids of both.
    """

    def written(part: str) -> list[str]:
        theirs = (approved_people.c.person == person) & (approved_people.c.wrote == part)
        return list(connection.scalars(sa.select(approved_people.c.approved_id).where(theirs)))

    answers, questions = written("answer"), written("question")
    connection.execute(approved.delete().where(approved.c.id.in_(answers)))
    for approved_id in (*answers, *questions):  # another's proposed text may have drawn on it
        quoting = approved.update().where(approved.c.outdated.contains(f"approved:{approved_id}"))
        connection.execute(quoting.values(outdated=None))
    asked = approved.c.id.in_(questions)
    connection.execute(
        approved.update().where(asked).values(question="", vector=None, outdated=None)
    )
    earlier = approved_versions.update().where(approved_versions.c.approved_id.in_(questions))
    connection.execute(earlier.values(question=""))
    in_use = asked & (approved.c.state != "retired")
    _set_state(connection, in_use, "suspended", "Its question was erased.", by="")
    connection.execute(approved_people.delete().where(approved_people.c.person == person))
    return [*answers, *questions]


def _set_state(
    connection: sa.Connection, which: sa.ColumnElement[bool], state: str, reason: str, *, by: str
) -> list[Approved]:
    take_turn(connection, "approval")
    change = approved.update().where(which)
    change = change.values(state=state, reason=reason, version=approved.c.version + 1)
    changed = [
        _approved(row) for row in connection.execute(change.returning(*_ALL.selected_columns))
    ]
    for answer in changed:
        _keep_version(connection, answer, by=by)
    return changed


def _keep_version(connection: sa.Connection, answer: Approved, *, by: str) -> None:
    row = {"approved_id": answer.id, "at": time.time(), "editor": by}
    connection.execute(approved_versions.insert(), row | answer.model_dump(include={*_VERSIONED}))


def _outdated(connection: sa.Connection, which: sa.ColumnElement[bool]) -> dict[str, str]:
    return {
        approved_id: f"{path} has changed." if exists else f"{path}{_GONE}"
        for approved_id, path, exists in approved_pages.changed(connection, which)
    }


def _unchanged(answer: Approved) -> sa.ColumnElement[bool]:
    return (approved.c.id == answer.id) & (approved.c.version == answer.version)


def _approved(row: sa.Row[*tuple[Any, ...]]) -> Approved:
    outdated = json.loads(row.outdated) if row.outdated and row.state == "suspended" else None
    return Approved.model_validate({n: getattr(row, n) for n in _COLUMNS} | {"outdated": outdated})
