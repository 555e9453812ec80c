"""What each person has asked and the models have used, for enforcing the limits."""

from collections.abc import Mapping

import sqlalchemy as sa

from adapters.storage.database import insert_if_new
from adapters.storage.run_tables import ledger, runs
from core.desk.limits import HOUR, Limits, Load, start_of_day
from core.desk.record import UNANSWERED

_UNFINISHED = (
    sa.select(runs.c.asker, sa.func.count())
    .where(runs.c.phase.in_(UNANSWERED))
    .group_by(runs.c.asker)
)
_ASKED = sa.select(ledger.c.at).where(
    ledger.c.asker == sa.bindparam("asker"), ledger.c.at > sa.bindparam("since")
)
_TOKENS = sa.select(sa.func.sum(ledger.c.tokens)).where(ledger.c.at >= sa.bindparam("since"))
_CHARGE = (
    ledger.update()
    .where(ledger.c.id == sa.bindparam("entry"), ledger.c.tokens < sa.bindparam("total"))
    .values(tokens=sa.bindparam("total"))
)


def load(connection: sa.Connection, limits: Limits, asker: str, now: float) -> Load:
    """The operator, whose `asker` is empty, has no limits of their own."""
    unfinished = {row[0]: row[1] for row in connection.execute(_UNFINISHED)}
    asked, tokens = [], 0
    if asker and limits.user_hourly:
        asked = sorted(connection.scalars(_ASKED, {"asker": asker, "since": now - HOUR}))
    if limits.daily_tokens:
        tokens = connection.scalar(_TOKENS, {"since": start_of_day(now)}) or 0
    return Load(
        asked_in_last_hour=tuple(asked),
        tokens_today=tokens,
        unfinished=sum(unfinished.values()),
        unfinished_of_asker=unfinished.get(asker, 0) if asker else 0,
    )


def enter(connection: sa.Connection, entry_id: str, *, kind: str, asker: str, now: float) -> None:
    insert_if_new(connection, ledger, id=entry_id, kind=kind, asker=asker, at=now, tokens=0)


def charge(connection: sa.Connection, tokens: Mapping[str, int]) -> None:
    """`tokens` has each entry's total so far, so charging twice does no harm."""
    connection.execute(_CHARGE, [{"entry": entry, "total": n} for entry, n in tokens.items()])
