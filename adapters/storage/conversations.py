"""The stored runs of one thread."""

from collections.abc import Sequence

import sqlalchemy as sa

from adapters.storage.database import Store, insert_if_new, reads
from adapters.storage.run_tables import joined_conversations, run_authors, runs
from adapters.storage.runs import record_of, records_by_id
from core.desk.conversation import with_few_passages
from core.desk.record import Record
from core.desk.triage import ThreadState
from core.question import Origin, Question

_MOST_EARLIER_RUNS = 20


class Conversations(Store):
    async def before(self, record: Record) -> list[Record]:
        """The runs that came before this one, oldest first, also up a chain of replies."""
        earlier: list[Record] = []
        while len(earlier) < _MOST_EARLIER_RUNS:
            origin = record.question.origin
            held = sum(len(each.question.attachments) for each in earlier)
            found = await self._newest(origin, runs.c.asked_at < record.asked_at, held=held)
            earlier[:0] = found = [r for r in found if r.question.origin.message != origin.message]
            if not found or found[0].question.origin.conversation == origin.conversation:
                break
            record = found[0]
        return earlier

    @reads
    def followed_by(self, connection: sa.Connection, record: Record) -> list[Record]:
        """Outside chat: the run that it follows, and those that that one followed, oldest first."""
        earlier: list[Record] = []
        run_id = record.question.follows
        while run_id and len(earlier) < _MOST_EARLIER_RUNS:
            if not (found := records_by_id(connection, [run_id]).get(run_id)):
                break
            earlier.insert(0, found)
            run_id = found.question.follows or found.run.follows
        return earlier

    async def ended_in(self, origin: Origin) -> list[Record]:
        """Oldest first."""
        return await self._newest(origin, runs.c.outcome.is_not(None))

    async def _newest(
        self, origin: Origin, wanted: sa.ColumnElement[bool], *, held: int = 0
    ) -> list[Record]:
        if not origin.conversation:
            return []
        query = sa.select(runs).where(_within(runs, origin), wanted)
        query = query.order_by(runs.c.asked_at.desc()).limit(_MOST_EARLIER_RUNS)
        found = await self.database.read(
            lambda c: [*with_few_passages(map(record_of, c.execute(query)), held=held)]
        )
        return found[::-1]

    async def settle(
        self, run_id: str, question: Question, *, read: Sequence[str], earlier: Sequence[Record]
    ) -> None:
        """Store what the run may read, and whose words it has: `read`, and those of `earlier`."""

        def change(connection: sa.Connection) -> None:
            update = runs.update().where(runs.c.id == run_id, sa.not_(runs.c.cancelled))
            if not connection.execute(update.values(question=question.model_dump_json())).rowcount:
                return
            theirs = sa.select(run_authors.c.person).where(
                run_authors.c.run_id.in_([record.run.id for record in earlier])
            )
            others = {*read, *connection.scalars(theirs)} - {question.origin.person}
            for person in others:
                insert_if_new(connection, run_authors, run_id=run_id, person=person)
            if others and question.origin.in_chat:
                _join(connection, question.origin)

        await self.database.write(change)

    @reads
    def state(self, connection: sa.Connection, origin: Origin) -> ThreadState:
        is_posted = runs.c.posted.is_not(None) | (runs.c.phase == "opening")
        here = sa.select(runs.c.asker, is_posted).where(_within(runs, origin))
        rows = connection.execute(here).all()
        joined = sa.select(joined_conversations).where(_within(joined_conversations, origin))
        return ThreadState(
            askers=frozenset(row[0] for row in rows),
            has_our_message=any(row[1] for row in rows),
            is_joined=connection.execute(joined).first() is not None,
        )

    async def join(self, origin: Origin, *, by_staff: bool) -> None:
        """Record that somebody other than the asker wrote in the thread."""
        await self.database.write(lambda connection: _join(connection, origin, by_staff=by_staff))

    async def has_staff(self, origin: Origin) -> bool:
        query = sa.select(joined_conversations.c.by_staff).where(
            _within(joined_conversations, origin)
        )
        return bool(await self.database.read(lambda connection: connection.scalar(query)))


def _within(table: sa.TableClause, origin: Origin) -> sa.ColumnElement[bool]:
    return sa.and_(table.c.platform == origin.platform, table.c.conversation == origin.conversation)


def _join(connection: sa.Connection, origin: Origin, *, by_staff: bool = False) -> None:
    thread = {"platform": origin.platform, "conversation": origin.conversation}
    insert_if_new(connection, joined_conversations, **thread, by_staff=by_staff)
    if by_staff:
        joined = joined_conversations.update().where(_within(joined_conversations, origin))
        connection.execute(joined.values(by_staff=True))
