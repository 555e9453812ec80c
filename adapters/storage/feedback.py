"""What people do with an answer: vote on it, call a person, amend it."""

import time

import sqlalchemy as sa

from adapters.storage import gaps, outbox, summaries
from adapters.storage import run_tables as tables
from adapters.storage.database import insert_if_new, take_turn
from adapters.storage.run_tables import calls, run_authors, runs, votes
from core.desk.overview import WaitingCall
from core.desk.record import Record
from core.question import Origin


def vote(connection: sa.Connection, record: Record, person: str, *, up: bool, reason: str) -> None:
    run_id = record.run.id
    take_turn(connection, f"vote {run_id}")
    own = (votes.c.run_id == run_id) & (votes.c.person == person)
    was_up, earlier = connection.execute(
        sa.select(votes.c.up, votes.c.reason).where(own)
    ).first() or (True, "")
    connection.execute(votes.delete().where(own))
    kept = "" if up else reason or earlier
    connection.execute(votes.insert().values(run_id=run_id, person=person, up=up, reason=kept))
    downs, missed = recount(connection, run_id)
    if not up and was_up and not record.run.amendment:
        gaps.add(connection, record)
    elif not downs and not missed:
        gaps.leave(connection, run_id)


def recount(connection: sa.Connection, run_id: str) -> tuple[int, bool]:
    """The votes down, and whether the run is a gap whatever the votes."""
    cast = list(connection.scalars(sa.select(votes.c.up).where(votes.c.run_id == run_id)))
    ups, downs = sum(cast), len(cast) - sum(cast)
    change = tables.summaries.update().where(tables.summaries.c.run_id == run_id)
    missed = connection.scalar(
        change.values(ups=ups, downs=downs).returning(tables.summaries.c.missed)
    )
    return downs, bool(missed)


def reasons(connection: sa.Connection, run_id: str) -> tuple[str, ...]:
    given = sa.select(votes.c.reason).where(votes.c.run_id == run_id, votes.c.reason != "")
    return tuple(connection.scalars(given))


def call(connection: sa.Connection, run_id: str) -> bool:
    """False if a person has been called for this run before."""
    take_turn(connection, f"call {run_id}")
    if called_at(connection, run_id) is not None:
        return False
    row = {"run_id": run_id, "called_at": time.time(), "waiting": True, "notified": False}
    connection.execute(calls.insert().values(row))
    outbox.add(connection, run_id, "call")
    return True


def called_at(connection: sa.Connection, run_id: str) -> float | None:
    at: float | None = connection.scalar(
        sa.select(calls.c.called_at).where(calls.c.run_id == run_id)
    )
    return at


def mark_call(connection: sa.Connection, run_id: str, **flags: bool) -> None:
    connection.execute(calls.update().where(calls.c.run_id == run_id).values(flags))


def answer_calls_in(connection: sa.Connection, origin: Origin) -> None:
    here = (runs.c.platform == origin.platform) & (runs.c.conversation == origin.conversation)
    theirs = calls.c.run_id.in_(sa.select(runs.c.id).where(here))
    connection.execute(calls.update().where(theirs).values(waiting=False))


def waiting_calls(connection: sa.Connection, *, limit: int, private: bool) -> list[WaitingCall]:
    query = sa.select(*summaries.LINE, calls.c.called_at, calls.c.notified).where(
        calls.c.run_id == tables.summaries.c.run_id, calls.c.waiting, summaries.visible(private)
    )
    return [
        WaitingCall(line=summaries.line_of(row), called_at=row.called_at, notified=row.notified)
        for row in connection.execute(query.order_by(calls.c.called_at).limit(limit))
    ]


def needs_a_person(connection: sa.Connection, run_id: str) -> bool:
    return bool(gaps.gap_of(connection, run_id)) or called_at(connection, run_id) is not None


def amend(connection: sa.Connection, record: Record, people: set[str]) -> None:
    """`record` holds the amended run, and `people` wrote its new words."""
    run = record.run
    change = runs.update().where(runs.c.id == run.id).values(snapshot=run.model_dump_json())
    if not connection.execute(change).rowcount:
        return
    for person in people:
        insert_if_new(connection, run_authors, run_id=run.id, person=person)
    summaries.amend(connection, record)
    outbox.add(connection, run.id, "amend")
    if run.answer:
        mark_call(connection, run.id, waiting=False)
        gaps.leave(connection, run.id)
