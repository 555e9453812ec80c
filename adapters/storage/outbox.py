"""The outbox: what must still be sent to a platform for a run that has ended.

An entry is written in the transaction that causes it, so a crash before it is sent loses nothing.
"""

from typing import Literal

import sqlalchemy as sa

from adapters.storage.database import Database, insert_if_new
from adapters.storage.run_tables import outbox

OutboxKind = Literal["call", "amend"]
"""Each has a sender in bot/durable/outbox.py. The names are stored, and are in workflow ids."""


def add(connection: sa.Connection, run_id: str, kind: OutboxKind) -> None:
    insert_if_new(connection, outbox, run_id=run_id, part=kind, version=0)
    change = outbox.update().where(_entry(run_id, kind))
    connection.execute(change.values(version=outbox.c.version + 1))


class OutboxStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def pending(self) -> list[tuple[OutboxKind, str]]:
        query = sa.select(outbox)
        return await self._database.read(lambda c: [(r.part, r.run_id) for r in c.execute(query)])

    async def version(self, run_id: str, kind: OutboxKind) -> int | None:
        """How often the entry has been added, or None if there is no such entry."""
        query = sa.select(outbox.c.version).where(_entry(run_id, kind))
        found: int | None = await self._database.read(lambda connection: connection.scalar(query))
        return found

    async def remove(self, run_id: str, kind: OutboxKind, version: int | None = None) -> None:
        """With a `version`, keep an entry that has been added again since."""
        is_unchanged = sa.true() if version is None else outbox.c.version == version
        change = outbox.delete().where(_entry(run_id, kind), is_unchanged)
        await self._database.write(lambda connection: connection.execute(change).rowcount)


def _entry(run_id: str, kind: OutboxKind) -> sa.ColumnElement[bool]:
    return (outbox.c.run_id == run_id) & (outbox.c.part == kind)
