"""Votes on answers, and their reasons."""

import sqlalchemy as sa

from adapters.storage.run_tables import summaries, votes


def recount(connection: sa.Connection, run_id: str) -> tuple[int, bool]:
    """Update the run's totals. Returns its down-votes, and whether it is a gap without them."""
    cast = list(connection.scalars(sa.select(votes.c.up).where(votes.c.run_id == run_id)))
    ups, downs = sum(cast), len(cast) - sum(cast)
    change = summaries.update().where(summaries.c.run_id == run_id)
    missed = connection.scalar(change.values(ups=ups, downs=downs).returning(summaries.c.missed))
    return downs, bool(missed)


def reasons_against(connection: sa.Connection, run_id: str) -> tuple[str, ...]:
    given = sa.select(votes.c.reason).where(votes.c.run_id == run_id, votes.c.reason != "")
    return tuple(connection.scalars(given))
