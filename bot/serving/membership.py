"""This worker among the others: alone on SQLite, one of many on Postgres."""

import asyncio
import logging
import secrets
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial
from typing import Protocol

import sqlalchemy as sa
from filelock import FileLock, Timeout

from adapters.storage import workers
from adapters.storage.database import Database
from bot.serving.tasks import running
from core.errors import SetupError, StorageError

log = logging.getLogger(__name__)

Work = Callable[[], Coroutine[None, None, None]]

_BEAT_SECONDS = 1.0
_MISSED_BEATS = 15
_LONGEST_GAP_SECONDS = 4.0
_LEAVING_SECONDS = 2.0


class Membership(Protocol):
    id: str

    def size(self) -> int: ...

    async def living(self) -> set[str]: ...

    async def while_holding(self, lease: str, work: Work) -> None:
        """Do the work whenever this is the one worker that holds the lease."""
        ...


@contextmanager
def alone_on_sqlite(url: str) -> Iterator[None]:
    """A second engine on the same file would repeat the first one's runs."""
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


@asynccontextmanager
async def joined(database: Database) -> AsyncIterator[Membership]:
    if database.is_sqlite:
        yield _Alone()
        return
    # A connection of its own, so that a heartbeat never waits behind the runs' queries.
    fleet = Fleet(Database(database.url.render_as_string(hide_password=False)))
    try:
        await fleet.beat()
        async with running(fleet.keep_beating()):
            yield fleet
    finally:
        await fleet.leave()


class _Alone:
    id = "sole"
    """The engine resumes at launch whatever was left under its own id."""

    def size(self) -> int:
        return 1

    async def living(self) -> set[str]:
        return {self.id}

    async def while_holding(self, lease: str, work: Work) -> None:
        await work()


class Fleet:
    """A worker is dead once another has beaten many times in a row without seeing it beat.

    An outage stops the observer's beats too and starts its count anew, so nobody looks dead.
    """

    def __init__(self, database: Database) -> None:
        self.id = secrets.token_hex(8)
        self._database = database
        self._wanted: set[str] = set()
        self._roll = workers.Roll({}, frozenset())
        self._missed: dict[str, int] = {}
        self._last_beat = 0.0
        self._beaten = asyncio.Condition()

    def size(self) -> int:
        return max(len(self._roll.beats), 1)

    async def living(self) -> set[str]:
        return await self._database.read(workers.listed)

    async def while_holding(self, lease: str, work: Work) -> None:
        self._wanted.add(lease)
        try:
            while True:
                await self._until(lambda: lease in self._roll.held)
                async with running(work(), self._until(lambda: lease not in self._roll.held)) as (
                    working,
                    losing,
                ):
                    await asyncio.wait([working, losing], return_when=asyncio.FIRST_COMPLETED)
                    if working.done():
                        return working.result()
        finally:
            self._wanted.discard(lease)

    async def keep_beating(self) -> None:
        while True:
            await asyncio.sleep(_BEAT_SECONDS)
            try:
                await self.beat()
            except StorageError as error:
                if self._missed:
                    log.warning("%s", error)
                self._missed = {}

    async def beat(self) -> None:
        beating = partial(workers.beat, worker=self.id, wanted=tuple(self._wanted))
        earlier, self._roll = self._roll, await self._database.write(beating)
        is_unbroken = time.monotonic() - self._last_beat < _LONGEST_GAP_SECONDS
        self._last_beat = time.monotonic()
        self._missed = {
            worker: self._missed.get(worker, 0) + 1
            if is_unbroken and earlier.beats.get(worker) == beats
            else 0
            for worker, beats in self._roll.beats.items()
        }
        async with self._beaten:
            self._beaten.notify_all()
        for worker in [worker for worker, count in self._missed.items() if count >= _MISSED_BEATS]:
            log.warning("Worker %s has gone silent. Its runs will be taken over.", worker)
            last = self._roll.beats[worker]
            await self._database.write(partial(workers.strike_off, worker=worker, unless_past=last))

    async def leave(self) -> None:
        """So that the others take over at once. If it fails, they notice the silence."""
        with suppress(StorageError, TimeoutError):
            leaving = self._database.write(partial(workers.strike_off, worker=self.id))
            await asyncio.wait_for(leaving, _LEAVING_SECONDS)
        self._database.close()

    async def _until(self, holds: Callable[[], bool]) -> None:
        async with self._beaten:
            await self._beaten.wait_for(holds)
