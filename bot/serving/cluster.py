"""The workers that share the work: exactly one on SQLite, any number on Postgres."""

import asyncio
import logging
import secrets
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, closing, suppress

from adapters.storage.database import Database
from adapters.storage.workers import Heartbeats, WorkerStore
from bot.serving.tasks import every, running
from core.errors import StorageError

log = logging.getLogger(__name__)

Work = Callable[[], Coroutine[None, None, None]]

_BEAT_SECONDS = 1.0
_MISSED_BEATS = 15
_LONGEST_GAP_SECONDS = 4.0
_LEAVING_SECONDS = 2.0


class Cluster:
    """This worker alone, which holds every lease."""

    worker_id = "sole"
    """The same at every start, since the engine resumes what was left under its own id."""

    def size(self) -> int:
        return 1

    async def living(self) -> set[str]:
        return {self.worker_id}

    async def while_holding(self, lease: str, work: Work) -> None:
        """Do the work whenever this is the one worker that holds the lease."""
        await work()


class PostgresCluster(Cluster):
    """A worker is dead once another has beaten many times in a row without seeing it beat.

    An outage stops the observer's beats too and starts its count anew, so nobody looks dead.
    """

    def __init__(self, store: WorkerStore) -> None:
        self.worker_id = secrets.token_hex(8)
        self._store = store
        self._wanted: set[str] = set()
        self._seen = Heartbeats({}, frozenset())
        self._missed: dict[str, int] = {}
        self._last_beat = 0.0
        self._beaten = asyncio.Condition()

    def size(self) -> int:
        return max(len(self._seen.counts), 1)

    async def living(self) -> set[str]:
        return await self._store.ids()

    async def while_holding(self, lease: str, work: Work) -> None:
        self._wanted.add(lease)
        try:
            while True:
                await self._until(lease, is_held=True)
                working = asyncio.create_task(work())
                try:
                    async with running(self._until(lease, is_held=False)) as (losing,):
                        await asyncio.wait([working, losing], return_when=asyncio.FIRST_COMPLETED)
                    if working.done():
                        return working.result()
                finally:
                    working.cancel()
                    await asyncio.gather(working, return_exceptions=True)
        finally:
            self._wanted.discard(lease)

    async def beat(self) -> None:
        earlier, missed, self._missed = self._seen.counts, self._missed, {}
        self._seen = await self._store.beat(self.worker_id, tuple(self._wanted))
        is_unbroken = time.monotonic() - self._last_beat < _LONGEST_GAP_SECONDS
        self._last_beat = time.monotonic()
        self._missed = {
            worker: missed.get(worker, 0) + 1 if is_unbroken and earlier.get(worker) == count else 0
            for worker, count in self._seen.counts.items()
        }
        async with self._beaten:
            self._beaten.notify_all()
        for worker in [worker for worker, count in self._missed.items() if count >= _MISSED_BEATS]:
            log.warning("Worker %s has gone silent. Its runs will be taken over.", worker)
            await self._store.remove(worker, unless_past=self._seen.counts[worker])

    async def _until(self, lease: str, *, is_held: bool) -> None:
        async with self._beaten:
            await self._beaten.wait_for(lambda: (lease in self._seen.own_leases) == is_held)


@asynccontextmanager
async def join_cluster(database: Database) -> AsyncIterator[Cluster]:
    if database.is_sqlite:
        yield Cluster()
        return
    # A pool of its own, so that a heartbeat never waits behind the runs' queries.
    with closing(Database(database.url.render_as_string(hide_password=False))) as own:
        store = WorkerStore(own)
        cluster = PostgresCluster(store)
        try:
            await cluster.beat()
            async with running(every(_BEAT_SECONDS, cluster.beat, vital=True)):
                yield cluster
        finally:
            # Leaving lets the others take over at once. If it fails, they notice the silence.
            with suppress(StorageError, TimeoutError):
                await asyncio.wait_for(store.remove(cluster.worker_id), _LEAVING_SECONDS)
