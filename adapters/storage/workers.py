"""The workers that share a database, their leases, their logins to Discord and their readings."""

import secrets
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import sqlalchemy as sa
from filelock import FileLock, Timeout

from adapters.storage.database import Database, Store, insert_if_new, take_turn, writes
from adapters.storage.run_tables import identifies, leases, readings, workers
from core.desk.limits import DAY
from core.errors import SetupError, StorageError

_MOST_DEATHS = 2
"""One may be chance, such as a deploy that came in the middle of a reading."""
_SET_ASIDE_FOR = 7 * DAY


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


class ReadingAttempts(Store):
    """Blocking. A row that stays is the trace of a worker that died while it read that file.

    It is a safeguard only, so a database that is out of reach keeps no file from being read.
    """

    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self._process = secrets.token_hex(8)

    def begin(self, digest: str) -> bool:
        others = (readings.c.digest == digest) & (readings.c.process != self._process)
        with suppress(StorageError), self.database.transaction(write=True) as connection:
            connection.execute(
                readings.delete().where(readings.c.at < time.time() - _SET_ASIDE_FOR)
            )
            if len(connection.execute(sa.select(readings).where(others)).all()) >= _MOST_DEATHS:
                return False
            insert_if_new(
                connection, readings, digest=digest, process=self._process, at=time.time()
            )
        return True

    def end(self, digest: str) -> None:
        with suppress(StorageError), self.database.transaction(write=True) as connection:
            connection.execute(readings.delete().where(readings.c.digest == digest))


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
