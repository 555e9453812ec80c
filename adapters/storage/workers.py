"""The workers that share a database, what each one holds, and when Discord was last joined."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import sqlalchemy as sa

from adapters.storage.database import insert_if_new, take_turn
from adapters.storage.run_tables import identifies, leases, workers


@dataclass(frozen=True)
class Roll:
    beats: Mapping[str, int]
    """Each worker counts its own heartbeats, so no two clocks are ever compared."""
    held: frozenset[str]


def beat(connection: sa.Connection, worker: str, wanted: Collection[str]) -> Roll:
    """Show that the worker is alive, take the wanted leases that are free, and drop the others."""
    insert_if_new(connection, workers, id=worker, beat=0)
    connection.execute(
        workers.update().where(workers.c.id == worker).values(beat=workers.c.beat + 1)
    )
    own = leases.c.worker == worker
    connection.execute(leases.delete().where(own, leases.c.name.not_in(wanted)))
    for name in sorted(wanted):
        insert_if_new(connection, leases, name=name, worker=worker)
    return Roll(
        beats={row.id: row.beat for row in connection.execute(sa.select(workers))},
        held=frozenset(connection.scalars(sa.select(leases.c.name).where(own))),
    )


def listed(connection: sa.Connection) -> set[str]:
    return set(connection.scalars(sa.select(workers.c.id)))


def strike_off(connection: sa.Connection, worker: str, *, unless_past: int | None = None) -> None:
    """Its leases go with it."""
    silent = sa.true() if unless_past is None else workers.c.beat <= unless_past
    connection.execute(workers.delete().where(workers.c.id == worker, silent))


def claim_identify(connection: sa.Connection, *, most: int, within: float, now: float) -> float:
    """Zero if one more may be spent now, and it is counted. Otherwise the seconds to wait."""
    take_turn(connection, "identify")
    connection.execute(identifies.delete().where(identifies.c.at <= now - within))
    times: list[float] = sorted(connection.scalars(sa.select(identifies.c.at)))
    if len(times) >= most:
        return times[-most] + within - now
    insert_if_new(connection, identifies, at=now)
    return 0
