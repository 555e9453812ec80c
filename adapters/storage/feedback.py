"""The tables of votes and of calls for a person."""

import sqlalchemy as sa

from adapters.storage.run_tables import calls, runs, summaries, votes
from core.question import Origin


def recount(connection: sa.Connection, run_id: str) -> tuple[int, bool]:
    """Update the run's totals. Returns its down-votes, and whether it is a gap without them."""
    cast = list(connection.scalars(sa.select(votes.c.up).where(votes.c.run_id == run_id)))
    ups, downs = sum(cast), len(cast) - sum(cast)
    change = summaries.update().where(summaries.c.run_id == run_id)
    missed = connection.scalar(change.values(ups=ups, downs=downs).returning(summaries.c.missed))
    return downs, bool(missed)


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
