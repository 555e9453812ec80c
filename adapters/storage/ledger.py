"""What each person has asked and the models have used, which the limits are held against."""

import sqlalchemy as sa

from adapters.storage.database import Database, insert_if_new, take_turn
from adapters.storage.run_tables import ledger, runs
from core.assistant import Refused
from core.desk.limits import HOUR, Limits, Load, start_of_day
from core.desk.record import UNANSWERED


def load(connection: sa.Connection, limits: Limits, asker: str, now: float) -> Load:
    """The operator, whose `asker` is empty, has no limits of their own."""
    waiting = sa.select(runs.c.asker, sa.func.count()).where(runs.c.phase.in_(UNANSWERED))
    unfinished = {row[0]: row[1] for row in connection.execute(waiting.group_by(runs.c.asker))}
    asked = sa.select(ledger.c.at).where(ledger.c.asker == asker, ledger.c.at > now - HOUR)
    tokens = sa.select(sa.func.sum(ledger.c.tokens)).where(ledger.c.at >= start_of_day(now))
    counts_questions = bool(asker and limits.user_hourly)
    return Load(
        asked_in_last_hour=tuple(sorted(connection.scalars(asked))) if counts_questions else (),
        tokens_today=(connection.scalar(tokens) or 0) if limits.daily_tokens else 0,
        unfinished=sum(unfinished.values()),
        unfinished_of_asker=unfinished.get(asker, 0) if asker else 0,
    )


def enter(connection: sa.Connection, entry_id: str, *, kind: str, asker: str, now: float) -> None:
    insert_if_new(connection, ledger, id=entry_id, kind=kind, asker=asker, at=now, tokens=0)


def charge(connection: sa.Connection, entry_id: str, tokens: int) -> None:
    """`tokens` is the entry's total so far, so charging twice does no harm."""
    entry = ledger.update().where(ledger.c.id == entry_id, ledger.c.tokens < tokens)
    connection.execute(entry.values(tokens=tokens))


async def admit_check(
    database: Database, limits: Limits, entry_id: str, *, asker: str, now: float
) -> Refused | None:
    def change(connection: sa.Connection) -> Refused | None:
        take_turn(connection, "admission")
        refusal = limits.refusal(load(connection, limits, asker, now), now)
        if not refusal:
            enter(connection, entry_id, kind="check", asker=asker, now=now)
        return refusal

    return await database.write(change)
