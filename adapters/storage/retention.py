"""Deleting runs: the old ones, and those that hold one person's words."""

import time

import sqlalchemy as sa

from adapters.storage import approved, calls
from adapters.storage.database import Database, scrub
from adapters.storage.run_tables import (
    joined_conversations,
    ledger,
    notices,
    run_authors,
    runs,
    votes,
)
from adapters.storage.runs import ending_the_erased
from adapters.storage.votes import recount
from core.desk.limits import DAY
from core.desk.notices import WEEK

_AT_A_TIME = 500
"""So that a new question never waits long for SQLite's one writer."""


async def expire(database: Database, *, before: float) -> int:
    old = sa.select(runs.c.id).where(runs.c.asked_at < before, runs.c.phase == "closed")
    batch = runs.delete().where(runs.c.id.in_(old.limit(_AT_A_TIME)))
    total = 0
    while count := await database.write(lambda connection: connection.execute(batch).rowcount):
        total += count

    def tidy(connection: sa.Connection) -> None:
        # The limits look back a day, however briefly runs are kept.
        connection.execute(ledger.delete().where(ledger.c.at < before - DAY))
        sent = notices.c.done & (notices.c.due_at < min(before, time.time() - 2 * WEEK))
        connection.execute(notices.delete().where(sent))
        has_runs = sa.exists().where(
            runs.c.platform == joined_conversations.c.platform,
            runs.c.conversation == joined_conversations.c.conversation,
        )
        connection.execute(joined_conversations.delete().where(~has_runs))

    await database.write(tidy)
    return total


def runs_with_words_of(database: Database, person: str) -> list[str]:
    """Blocking. Their own, and every run that read a thread in which they wrote."""
    with database.transaction() as connection:
        return list(connection.scalars(_runs_that_read(person)))


def erase(database: Database, person: str) -> list[str]:
    """Blocking. Returns the ids of the runs that are gone."""
    with database.transaction(write=True) as connection, ending_the_erased(connection):
        voted_on = votes.delete().where(votes.c.person == person).returning(votes.c.run_id)
        for run_id in connection.scalars(voted_on).all():
            recount(connection, run_id)
        theirs = runs.delete().where(runs.c.id.in_(_runs_that_read(person)))
        erased = list(connection.scalars(theirs.returning(runs.c.id)))
        for approved_id in approved.erase(connection, person):
            # A run keeps a copy of each source that it was given.
            citing = runs.delete().where(runs.c.snapshot.contains(f"approved:{approved_id}"))
            erased += connection.scalars(citing.returning(runs.c.id))
        calls.erase(connection, person)
        connection.execute(ledger.update().where(ledger.c.asker == person).values(asker=""))
    scrub(database.engine)
    return erased


def _runs_that_read(person: str) -> sa.Select[str]:
    return sa.select(run_authors.c.run_id).where(run_authors.c.person == person)
