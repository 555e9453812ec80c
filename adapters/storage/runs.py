"""Stored runs. Every change is safe to repeat, since a step that was interrupted runs again."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import sqlalchemy as sa

from adapters.storage import ledger, notices, outbox, summaries, watching
from adapters.storage.database import Store, reads, take_turn, writes
from adapters.storage.run_tables import run_authors, runs
from core.assistant import Ignored, Posted, Refused
from core.desk.limits import Limits, Load
from core.desk.notices import StaffNotice
from core.desk.plans import marked_as_wrong, plan_ending
from core.desk.record import UNANSWERED, UNCLOSED, Phase, Record
from core.errors import StorageError
from core.question import Origin, Question
from core.run import Run

_ADMISSION_SECONDS = 0.3

# Every run needs these, and building a statement costs several times as much as executing it.
_THIS = runs.c.id == sa.bindparam("run_id")
_GET = sa.select(runs).where(_THIS)
_BY_DELIVERY = sa.select(runs.c.id).where(runs.c.delivery == sa.bindparam("delivery"))
_INSERT = runs.insert()
_ADD_AUTHOR = run_authors.insert()
_UPDATE = runs.update().where(_THIS)
_ADVANCE = _UPDATE.where(runs.c.phase.in_(sa.bindparam("phases", expanding=True)))
_ADVANCE_AND_GET = _ADVANCE.returning(*runs.c)
_ADVANCE_UNLESS_CANCELLED = _ADVANCE_AND_GET.where(sa.not_(runs.c.cancelled))
_PROGRESS = _UPDATE.where(runs.c.phase == "answering")


class Unclosed(NamedTuple):
    id: str
    phase: Phase
    priority: int
    cancelled: bool
    asked_at: float


class RunStore(Store):
    async def admit(
        self,
        record: Record,
        limits: Limits,
        *,
        place: Callable[[Record, Load], Record],
        deadline: float,
    ) -> Record | Refused | Ignored:
        """Store a run once, within the limits. `place` sets its place in the queue.

        Past `deadline`, on the monotonic clock, the asker has been told to ask again.
        """
        delivery = _delivery(record)

        def change(connection: sa.Connection) -> Record | Refused | Ignored:
            # Work that is begun too late to finish would make every later question late too.
            _check_deadline(deadline - _ADMISSION_SECONDS)
            take_turn(connection, "admission")
            if delivery and connection.scalar(_BY_DELIVERY, {"delivery": delivery}):
                return Ignored()
            load = ledger.load(connection, limits, record.question.origin.person, record.asked_at)
            if refusal := limits.refusal(load, record.asked_at):
                return refusal
            placed = place(record, load)
            _insert(connection, placed)
            _check_deadline(deadline)
            return placed

        return await self.database.write(change, serial=True)

    @writes
    def admit_check(
        self, connection: sa.Connection, limits: Limits, entry_id: str, *, asker: str, now: float
    ) -> Refused | None:
        """Count a check of a person's text, within the limits."""
        take_turn(connection, "admission")
        refusal = limits.refusal(ledger.load(connection, limits, asker, now), now)
        if not refusal:
            ledger.enter(connection, entry_id, kind="check", asker=asker, now=now)
        return refusal

    @writes
    def charge(self, connection: sa.Connection, entry_id: str, tokens: int) -> None:
        ledger.charge(connection, {entry_id: tokens})

    @writes
    def charge_background(self, connection: sa.Connection, entry_id: str, tokens: int) -> None:
        ledger.enter(connection, entry_id, kind="background", asker="", now=time.time())
        ledger.charge(connection, {entry_id: tokens})

    @reads
    def operator_load(self, connection: sa.Connection, limits: Limits, now: float) -> Load:
        return ledger.load(connection, limits, "", now)

    @writes
    def keep(self, connection: sa.Connection, record: Record) -> None:
        """Store a run that has ended outside the engine."""
        _insert(connection, record)
        summaries.add(connection, record, missed=plan_ending(record).opens_gap)
        ledger.charge(connection, {record.run.id: record.run.usage.tokens})

    async def get(self, run_id: str) -> Record | None:
        row = await self.database.read(lambda c: c.execute(_GET, {"run_id": run_id}).first())
        return record_of(row) if row else None

    @reads
    def id_for(self, connection: sa.Connection, origin: Origin) -> str | None:
        """The newest run for a message, which may be a retry."""
        return _newest(connection, _message_key(origin))

    @reads
    def retried_as(self, connection: sa.Connection, run_id: str) -> str | None:
        return _newest(connection, _retry_key(run_id))

    async def opened(self, run_id: str, posted: Posted) -> None:
        await self._advance(run_id, ("opening",), phase="waiting", **_columns_of(posted))

    async def begin(self, run_id: str) -> Record | None:
        """None if it has ended while it waited."""
        values = {"run_id": run_id, "phases": ("waiting", "answering"), "phase": "answering"}
        row = await self.database.write(lambda c: c.execute(_ADVANCE_AND_GET, values).first())
        return record_of(row) if row else None

    @writes
    def progress(self, connection: sa.Connection, snapshots: Sequence[Run]) -> None:
        """Store the snapshots of runs that are still under way, and what they have used."""
        ledger.charge(connection, {run.id: run.usage.tokens for run in snapshots})
        rows = [{"run_id": run.id, "snapshot": run.model_dump_json()} for run in snapshots]
        connection.execute(_PROGRESS, rows)

    @writes
    def conclude(
        self, connection: sa.Connection, run: Run, *, only_from: Sequence[Phase] = UNANSWERED
    ) -> Phase | None:
        """Store the final snapshot, and return the next phase.

        None if it was in no such phase, or was cancelled and has another outcome.
        """
        update = _ADVANCE_AND_GET if run.outcome == "cancelled" else _ADVANCE_UNLESS_CANCELLED
        ledger.charge(connection, {run.id: run.usage.tokens})
        which = {"run_id": run.id, "phases": only_from}
        values = {"snapshot": run.model_dump_json(), "outcome": run.outcome, "phase": "closed"}
        if not (row := connection.execute(update, which | values).first()):
            return None
        plan = plan_ending(record := record_of(row))
        summaries.add(connection, record, missed=plan.opens_gap)
        watching.watch(connection, record, is_shown=plan.delivers or not record.question.uninvited)
        if plan.awaits_staff:
            about = {"key": f"unanswered {run.id}", "at": record.asked_at, "run_id": run.id}
            notices.add(connection, StaffNotice.model_validate(about | {"topic": "unanswered"}))
        for wrong in run.corrects:
            _mark_as_wrong(connection, wrong, by=run.id)
        if not plan.delivers:
            return "closed"
        connection.execute(_UPDATE, {"run_id": run.id, "phase": "delivering"})
        return "delivering"

    async def post(self, run_id: str, posted: Posted) -> None:
        await self.database.write(lambda connection: set_posted(connection, run_id, posted))

    async def close(self, run_id: str) -> None:
        await self._advance(run_id, ("delivering",), phase="closed")

    async def cancel(self, run_id: str) -> None:
        await self._advance(run_id, UNANSWERED, cancelled=True)

    async def still_wanted(self, run_ids: Sequence[str]) -> set[str]:
        query = sa.select(runs.c.id).where(runs.c.id.in_(run_ids), sa.not_(runs.c.cancelled))
        return await self.database.read(lambda connection: set(connection.scalars(query)))

    async def unclosed(self) -> list[Unclosed]:
        query = sa.select(*(runs.c[name] for name in Unclosed._fields))
        query = query.where(runs.c.phase.in_(UNCLOSED))
        return await self.database.read(lambda c: [Unclosed(*row) for row in c.execute(query)])

    async def _advance(self, run_id: str, phases: Sequence[Phase], **values: object) -> None:
        values |= {"run_id": run_id, "phases": phases}
        await self.database.write(lambda connection: connection.execute(_ADVANCE, values).rowcount)


def _newest(connection: sa.Connection, delivery: str) -> str | None:
    """The run that a delivery started or, if that was retried, its last retry."""
    run_id = None
    while found := connection.scalar(_BY_DELIVERY, {"delivery": delivery}):
        run_id, delivery = found, _retry_key(found)
    return run_id


def _mark_as_wrong(connection: sa.Connection, run_id: str, *, by: str) -> None:
    record = records_by_id(connection, [run_id]).get(run_id)
    if record and (marked := marked_as_wrong(record.run, by=by)):
        connection.execute(_UPDATE, {"run_id": run_id, "snapshot": marked.model_dump_json()})
        watching.forget(connection, run_id)
        if record.posted:
            outbox.add(connection, run_id, "amend")


def _check_deadline(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise StorageError("The database was too slow.")


@contextmanager
def ending_the_erased(connection: sa.Connection) -> Iterator[None]:
    """Put a run without words in place of each unfinished one that the block deletes.

    Otherwise nothing would be left to give its message a final state.
    """
    unclosed = connection.execute(sa.select(runs).where(runs.c.phase.in_(UNCLOSED))).all()
    yield
    left = set(connection.scalars(sa.select(runs.c.id).where(runs.c.phase.in_(UNCLOSED))))
    for record in (record_of(row) for row in unclosed if row.id not in left):
        if blank := record.erased():
            _insert(connection, blank)


def set_posted(connection: sa.Connection, run_id: str, posted: Posted) -> None:
    connection.execute(_UPDATE, {"run_id": run_id} | _columns_of(posted))


def _columns_of(posted: Posted) -> dict[str, str]:
    return {"posted": posted.model_dump_json(), "conversation": posted.conversation}


def records_by_id(connection: sa.Connection, ids: Sequence[str]) -> dict[str, Record]:
    rows = connection.execute(sa.select(runs).where(runs.c.id.in_(ids)))
    return {row.id: record_of(row) for row in rows}


def record_of(row: sa.Row[Any]) -> Record:
    return Record(
        question=Question.model_validate_json(row.question),
        run=Run.model_validate_json(row.snapshot),
        asked_at=row.asked_at,
        phase=row.phase,
        priority=row.priority,
        cancelled=row.cancelled,
        posted=Posted.model_validate_json(row.posted) if row.posted else None,
        retry_of=row.retry_of,
    )


def _insert(connection: sa.Connection, record: Record) -> None:
    origin, run, posted = record.question.origin, record.run, record.posted
    row = {
        "id": run.id,
        "delivery": _delivery(record),
        "platform": origin.platform,
        "conversation": origin.conversation,
        "asker": origin.person,
        "asked_at": record.asked_at,
        "phase": record.phase,
        "priority": record.priority,
        "cancelled": record.cancelled,
        "retry_of": record.retry_of,
        "outcome": run.outcome,
        "question": record.question.model_dump_json(),
        "snapshot": run.model_dump_json(),
    }
    connection.execute(_INSERT, row | (_columns_of(posted) if posted else {}))
    ledger.enter(connection, run.id, kind="run", asker=origin.person, now=record.asked_at)
    author = record.question.author and f"{origin.platform}:{record.question.author}"
    for person in {origin.person, author} - {""}:
        connection.execute(_ADD_AUTHOR, {"run_id": run.id, "person": person})


def _delivery(record: Record) -> str | None:
    if record.retry_of:
        return _retry_key(record.retry_of)
    origin = record.question.origin
    return _message_key(origin) if origin.message else None


def _message_key(origin: Origin) -> str:
    return f"{origin.platform}:{origin.channel}:{origin.message}"


def _retry_key(run_id: str) -> str:
    return f"retry:{run_id}"
