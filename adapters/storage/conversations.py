"""The stored runs of one thread."""

from collections.abc import Sequence

import sqlalchemy as sa

from adapters.storage.database import Database, insert_if_new
from adapters.storage.run_tables import joined_conversations, run_authors, runs
from adapters.storage.runs import record_of
from core.desk.record import Record
from core.question import Origin, Question

_MOST_EARLIER_RUNS = 20


class Conversations:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def before(self, record: Record) -> list[Record]:
        """The runs that came before this one in its thread, oldest first."""
        origin = record.question.origin
        if not origin.conversation:
            return []
        query = sa.select(runs).where(_within(runs, origin), runs.c.asked_at < record.asked_at)
        query = query.order_by(runs.c.asked_at.desc()).limit(_MOST_EARLIER_RUNS)
        rows = await self._database.read(lambda connection: connection.execute(query).all())
        records = [record_of(row) for row in reversed(rows)]
        return [r for r in records if r.question.origin.message != origin.message]

    async def settle(
        self, run_id: str, question: Question, *, read: Sequence[str], earlier: Sequence[Record]
    ) -> None:
        """Store what the run may read, and whose words it has: `read`, and those of `earlier`."""

        def change(connection: sa.Connection) -> None:
            update = runs.update().where(runs.c.id == run_id)
            if not connection.execute(update.values(question=question.model_dump_json())).rowcount:
                return
            theirs = sa.select(run_authors.c.person).where(
                run_authors.c.run_id.in_([record.run.id for record in earlier])
            )
            others = {*read, *connection.scalars(theirs)} - {question.origin.person}
            for person in others:
                insert_if_new(connection, run_authors, run_id=run_id, person=person)
            if others:
                _join(connection, question.origin)

        await self._database.write(change)

    async def is_askers_own(self, origin: Origin) -> bool:
        """Whether only this person has asked or written in the thread. If not, that is kept."""

        def query(connection: sa.Connection) -> tuple[set[str], bool]:
            askers = connection.scalars(sa.select(runs.c.asker).where(_within(runs, origin)))
            joined = sa.select(joined_conversations).where(_within(joined_conversations, origin))
            return set(askers), connection.execute(joined).first() is not None

        askers, joined = await self._database.read(query)
        if not origin.conversation or not askers or joined:
            return False
        if askers != {origin.person}:
            await self._database.write(lambda connection: _join(connection, origin))
        return askers == {origin.person}


def _within(table: sa.TableClause, origin: Origin) -> sa.ColumnElement[bool]:
    return sa.and_(table.c.platform == origin.platform, table.c.conversation == origin.conversation)


def _join(connection: sa.Connection, origin: Origin) -> None:
    insert_if_new(
        connection, joined_conversations, platform=origin.platform, conversation=origin.conversation
    )
