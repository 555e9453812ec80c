"""How each source's last sync went, and the lock that gives a source to one process at a time."""

import time
import zlib
from collections.abc import Callable, Sequence
from contextlib import closing

import sqlalchemy as sa
from filelock import FileLock, Timeout

from adapters.storage.database import Store, insert_if_new, reads, writes
from core.knowledge.catalogue import Report, SourceStatus

_COUNTS = ("added", "changed", "unchanged", "removed", "restricted")
_SYNCS = sa.table(
    "syncs",
    *map(sa.column, ("collection", "address", "synced_at", "failing_since", "error", "skipped")),
    *map(sa.column, _COUNTS),
    *(sa.column(name, sa.Boolean) for name in ("requested", "running")),
)


class SyncStore(Store):
    @reads
    def statuses(
        self, connection: sa.Connection, sources: Sequence[SourceStatus]
    ) -> list[SourceStatus]:
        """Each of these sources, with what is stored about it."""
        rows = connection.execute(sa.select(_SYNCS)).mappings()
        stored = {(row["collection"], row["address"]): dict(row) for row in rows}
        return [each.but(**stored.get((each.collection, each.address), {})) for each in sources]

    @writes
    def request(self, connection: sa.Connection, source: SourceStatus) -> None:
        """Ask for a sync, from whichever worker does the indexing."""
        _set(connection, source, requested=True)

    @writes
    def begin(self, connection: sa.Connection, source: SourceStatus) -> None:
        _set(connection, source, requested=False, running=True)

    @writes
    def end(self, connection: sa.Connection, source: SourceStatus, report: Report) -> float | None:
        """Returns since when the source has failed at every sync, if it failed at this one."""
        now = time.time()
        return _set(
            connection,
            source,
            running=False,
            synced_at=now,
            error=report.error,
            failing_since=sa.func.coalesce(_SYNCS.c.failing_since, now) if report.error else None,
            skipped=len(report.skipped),
            **report.model_dump(include=set(_COUNTS)),
        )

    def try_lock(self, source: SourceStatus) -> Callable[[], None] | None:
        """Blocking. Returns what releases the lock, or None if another has it.

        The lock goes with its process, so a sync that was killed can be resumed at once.
        """
        key = zlib.crc32(f"redraft sync {source.collection} {source.address}".encode())
        if self.database.is_sqlite:
            lock = FileLock(f"{self.database.name}.sync-{key:08x}.lock", thread_local=False)
            try:
                lock.acquire(timeout=0)
            except Timeout:
                return None
            return lock.release
        connection = self.database.connect_apart()
        taking = sa.func.pg_try_advisory_xact_lock(sa.literal(key, sa.BigInteger))
        if connection.scalar(sa.select(taking)):
            return connection.invalidate
        with closing(connection):
            return None


def _set(connection: sa.Connection, source: SourceStatus, **values: object) -> float | None:
    insert_if_new(connection, _SYNCS, collection=source.collection, address=source.address)
    its = (_SYNCS.c.collection == source.collection, _SYNCS.c.address == source.address)
    change = sa.update(_SYNCS).where(*its).values(values).returning(_SYNCS.c.failing_since)
    since: float | None = connection.scalar(change)
    return since
