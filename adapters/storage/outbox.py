"""What a platform is still owed for a run that has ended.

The row is written with the change that causes it, so a crash before its workflow starts loses
nothing.
"""

from typing import Literal

import sqlalchemy as sa

from adapters.storage.database import insert_if_new
from adapters.storage.run_tables import errands

Errand = Literal["call", "amend"]


def add(connection: sa.Connection, run_id: str, errand: Errand) -> None:
    insert_if_new(connection, errands, run_id=run_id, part=errand, version=0)
    change = errands.update().where(_is(run_id, errand))
    connection.execute(change.values(version=errands.c.version + 1))


def version(connection: sa.Connection, run_id: str, errand: Errand) -> int | None:
    found: int | None = connection.scalar(sa.select(errands.c.version).where(_is(run_id, errand)))
    return found


def done(connection: sa.Connection, run_id: str, errand: Errand, version: int) -> None:
    """One that was asked for again meanwhile stays."""
    connection.execute(errands.delete().where(_is(run_id, errand), errands.c.version == version))


def drop(connection: sa.Connection, run_id: str, errand: Errand) -> None:
    connection.execute(errands.delete().where(_is(run_id, errand)))


def owed(connection: sa.Connection) -> list[tuple[Errand, str]]:
    return [(row.part, row.run_id) for row in connection.execute(sa.select(errands))]


def _is(run_id: str, errand: Errand) -> sa.ColumnElement[bool]:
    return (errands.c.run_id == run_id) & (errands.c.part == errand)
