"""The workers that share a database, their leases, and when Discord was last joined."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

import sqlalchemy as sa
from filelock import FileLock, Timeout

from adapters.storage.database import Store, insert_if_new, take_turn, writes
from adapters.storage.run_tables import identifies, leases, workers
from core.errors import SetupError


@dataclass(frozen=True)
class Heartbeats:
    counts: Mapping[str, int]
    """Each worker counts its own heartbeats, so no two clocks are ever compared."""
    own_leases: frozenset[str]


class WorkerStore(Store):
    @writes
    def beat(self, connection: sa.Connection, worker: str, wanted: Collection[str]) -> Heartbeats:
        """Show that the worker is alive, take the wanted leases that are free, drop its others."""
        insert_if_new(connection, workers, id=worker, beat=0)
        beaten = workers.update().where(workers.c.id == worker).values(beat=workers.c.beat + 1)
        connection.execute(beaten)
        own = leases.c.worker == worker
        connection.execute(leases.delete().where(own, leases.c.name.not_in(wanted)))
        for name in sorted(wanted):
            insert_if_new(connection, leases, name=name, worker=worker)
        return Heartbeats(
            counts={row.id: row.beat for row in connection.execute(sa.select(workers))},
            own_leases=frozenset(connection.scalars(sa.select(leases.c.name).where(own))),
        )

    async def ids(self) -> set[str]:
        return await self.database.read(lambda c: set(c.scalars(sa.select(workers.c.id))))

    async def remove(self, worker: str, *, unless_past: int | None = None) -> None:
        """Remove the worker and its leases, unless its count has passed that heartbeat."""
        is_silent = sa.true() if unless_past is None else workers.c.beat <= unless_past
        change = workers.delete().where(workers.c.id == worker, is_silent)
        await self.database.write(lambda connection: connection.execute(change).rowcount)

    @writes
    def claim_identify(
        self, connection: sa.Connection, *, most: int, within: float, now: float
    ) -> float:
        """Count one more login to Discord and return zero, or return the seconds to wait."""
        take_turn(connection, "identify")
        connection.execute(identifies.delete().where(identifies.c.at <= now - within))
        times: list[float] = sorted(connection.scalars(sa.select(identifies.c.at)))
        if len(times) >= most:
            return times[-most] + within - now
        insert_if_new(connection, identifies, at=now)
        return 0


@contextmanager
def lock_sqlite(url: str) -> Iterator[None]:
    """Keep a second worker off a SQLite file, where it would repeat the first one's runs."""
    parsed = sa.make_url(url)
    if parsed.get_backend_name() != "sqlite":
        yield
        return
    try:
        lock = FileLock(f"{parsed.database}.lock", timeout=0).acquire()
    except Timeout:
        raise SetupError(
            f"Another `redraft serve` is using {parsed.database}. Stop it, or give this one "
            "its own DATA_DIR. Several workers need a Postgres in DATABASE_URL."
        ) from None
    except OSError as error:
        raise SetupError(f"DATA_DIR can't be written: {error.strerror}.") from None
    with lock:
        yield
