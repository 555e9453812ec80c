"""Runs readers in child processes, within a limit on their time and on their memory together."""

import pickle
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty
from tempfile import SpooledTemporaryFile
from typing import IO, Protocol, TypeVar

from adapters.formats.content import UnreadableError
from adapters.formats.limits import MAX_READER_BYTES, MEGABYTE
from adapters.formats.reader_process import DONE, ReaderProcess
from core.errors import ScanError

T = TypeVar("T")

_AT_ONCE = 3
_POLL_SECONDS = 0.02
_SLOW_SECONDS = 0.2
"""A file that is read sooner than this is not worth a record in `Attempts`."""
_IDLE_SECONDS = 3.0
"""A process waits this long for a folder's next file, since a new one takes a while to start."""
_SET_ASIDE = "set aside, since a worker has twice died while reading it"


class Attempts(Protocol):
    """A record, which outlives this process, of the files that are being read."""

    def begin(self, digest: str) -> bool:
        """False, and nothing is recorded, if other workers have died while reading it."""
        ...

    def end(self, digest: str) -> None: ...


@dataclass(eq=False, kw_only=True)
class ReadingJob:
    """One file's turn in the pool."""

    digest: str
    seconds: float
    stop: threading.Event
    is_recorded: bool = False
    has_given_way: bool = False


class _GiveWayError(Exception):
    """The readers together are over the limit, and this one is to start again once it is alone."""


class ReaderPool:
    def __init__(self, memory: int = MAX_READER_BYTES) -> None:
        self.memory = memory
        self.attempts: Attempts | None = None
        self._changed = threading.Condition()
        self._waiting: set[ReadingJob] = set()
        self._busy: dict[ReadingJob, ReaderProcess] = {}
        self._idle: tuple[ReaderProcess, threading.Timer] | None = None

    def run(
        self, reading: ReadingJob, function: Callable[..., Iterable[T]], *arguments: object
    ) -> Iterator[T]:
        """Blocking. What `function(*arguments)` yields in a child process.

        Past a limit, it raises `UnreadableError` after the items so far; once stopped, `ScanError`.
        The items wait on disk, so a slow caller holds neither a process nor their memory.
        """
        failure = None
        with SpooledTemporaryFile(MEGABYTE) as spool:
            while True:
                process, is_done = self._acquire(reading), False
                try:
                    process.send((function, arguments))
                    self._collect(reading, process, spool)
                    is_done = True
                except _GiveWayError:
                    reading.has_given_way = True
                    spool.seek(0)
                    spool.truncate()
                    continue
                except UnreadableError as error:
                    failure = error
                finally:
                    self._release(reading, is_reusable=is_done)
                break
            end = spool.tell()
            spool.seek(0)
            while spool.tell() < end:
                yield pickle.load(spool)
        if failure:
            raise failure

    def stop_all(self) -> None:
        """From any thread. The pool can be used again afterwards."""
        with self._changed:
            for reading in (*self._waiting, *self._busy):
                reading.stop.set()
            self._end_idle()

    def _acquire(self, reading: ReadingJob) -> ReaderProcess:
        with self._changed:
            self._waiting.add(reading)
            while len(self._busy) >= (1 if reading.has_given_way else _AT_ONCE):
                if reading.stop.is_set():
                    break
                self._changed.wait(10 * _POLL_SECONDS)
            self._waiting.remove(reading)
            _check_stop(reading)
            if self._idle and self._idle[0].memory:
                (process, timer), self._idle = self._idle, None
                timer.cancel()
            else:
                process = ReaderProcess()
            self._busy[reading] = process
            return process

    def _release(self, reading: ReadingJob, *, is_reusable: bool) -> None:
        with self._changed:
            process = self._busy.pop(reading)
            # Python seldom gives memory back, so a grown process would cramp the next file.
            if is_reusable and process.memory < min(self.memory // 2, 80 * MEGABYTE):
                self._end_idle()
                timer = threading.Timer(_IDLE_SECONDS, self._end_idle)
                timer.daemon = True
                timer.start()
                self._idle = process, timer
            else:
                process.kill()
            self._changed.notify_all()
        if self.attempts and reading.is_recorded:
            reading.is_recorded = False
            self.attempts.end(reading.digest)

    def _end_idle(self) -> None:
        with self._changed:
            if self._idle:
                (process, timer), self._idle = self._idle, None
                timer.cancel()
                process.kill()

    def _collect(self, reading: ReadingJob, process: ReaderProcess, spool: IO[bytes]) -> None:
        began = checked = time.monotonic()
        while True:
            with suppress(Empty):
                if (item := process.output.get(timeout=_POLL_SECONDS)) == DONE:
                    return
                if item is None:
                    raise UnreadableError("its reader crashed, or the host ran out of memory")
                spool.write(item)
            if (now := time.monotonic()) - checked < _POLL_SECONDS:
                continue
            checked = now
            _check_stop(reading)
            self._check_memory(reading)
            if now - began > reading.seconds:
                raise UnreadableError(
                    f"takes longer than the limit of {reading.seconds:g} s to read"
                )
            if self.attempts and not reading.is_recorded and now - began > _SLOW_SECONDS:
                reading.is_recorded = self.attempts.begin(reading.digest)
                if not reading.is_recorded:
                    raise UnreadableError(_SET_ASIDE)

    def _check_memory(self, reading: ReadingJob) -> None:
        """Over the limit together, the largest reader gives way. None has to do so twice."""
        with self._changed:
            sizes = {each: process.memory for each, process in self._busy.items()}
            if sum(sizes.values()) + (self._idle[0].memory if self._idle else 0) <= self.memory:
                return
            self._end_idle()
        if sizes[reading] > self.memory:
            limit = f"{self.memory // MEGABYTE:,} MB of memory"
            raise UnreadableError(
                f"needs more than the limit of {limit} to read (READER_MEMORY_MB)"
            )
        may_give_way = (each for each in sizes if not each.has_given_way)
        largest = max(may_give_way, key=sizes.__getitem__, default=None)
        if largest is reading and sum(sizes.values()) > self.memory:
            raise _GiveWayError


def _check_stop(reading: ReadingJob) -> None:
    if reading.stop.is_set():
        raise ScanError("The reading was stopped.")
