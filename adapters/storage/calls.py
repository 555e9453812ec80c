"""Calls for a person. Each is one `CallState`, with columns for what is searched by."""

from collections.abc import Callable
from typing import Any

import sqlalchemy as sa

from adapters.storage import outbox
from adapters.storage.database import insert_if_new, take_turn
from adapters.storage.run_tables import calls
from core.assistant import Refused
from core.desk.calls import CallState


def get(connection: sa.Connection, run_id: str) -> CallState | None:
    row = connection.execute(sa.select(calls).where(calls.c.run_id == run_id)).first()
    return state_of(row) if row else None


def change(
    connection: sa.Connection,
    run_id: str,
    to: Callable[[CallState | None], CallState | Refused | None],
    *,
    show: bool = True,
) -> CallState | Refused | None:
    """Store what `to` makes of the run's call. With `show`, its messages are queued."""
    take_turn(connection, f"call {run_id}")
    if isinstance(call := to(get(connection, run_id)), CallState):
        _save(connection, run_id, call)
        if show:
            outbox.add(connection, run_id, "call")
    return call


def erase(connection: sa.Connection, person: str) -> None:
    theirs = sa.select(calls).where(calls.c.state.contains(person, autoescape=True))
    for row in connection.execute(theirs).all():
        _save(connection, row.run_id, state_of(row).without(person))


def state_of(row: sa.Row[*tuple[Any, ...]]) -> CallState:
    """A call that an earlier release stored has only its columns."""
    if row.state:
        return CallState.model_validate_json(row.state)
    return CallState(called_at=row.called_at, waiting=row.waiting, notified=row.notified)


def _save(connection: sa.Connection, run_id: str, call: CallState) -> None:
    values = call.model_dump(include={"called_at", "waiting", "notified"})
    values["state"] = call.model_dump_json()
    values["conversation"] = call.message.conversation or None if call.message else None
    insert_if_new(connection, calls, run_id=run_id, **values)
    connection.execute(calls.update().where(calls.c.run_id == run_id).values(values))
