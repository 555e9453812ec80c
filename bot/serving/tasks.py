"""Work that goes on in the background for as long as a block does."""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterator, Set
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar

from core.errors import RedraftError

log = logging.getLogger(__name__)

_FAILURES_IN_A_ROW = 3
_faults: ContextVar[set[object]] = ContextVar("faults")


@contextmanager
def supervising() -> Iterator[Set[object]]:
    """Collect the block's tasks and threads that have died, and vital work that keeps failing."""
    faults: set[object] = set()

    def on_thread_death(death: threading.ExceptHookArgs) -> None:
        log.error("A background thread died.", exc_info=death.exc_value)
        faults.add(death.thread)

    token, earlier, threading.excepthook = (
        _faults.set(faults),
        threading.excepthook,
        on_thread_death,
    )
    try:
        yield faults
    finally:
        threading.excepthook = earlier
        _faults.reset(token)


@asynccontextmanager
async def running(*work: Coroutine[None, None, None]) -> AsyncIterator[list[asyncio.Task[None]]]:
    """Run tasks until the block ends. Unlike in a task group, a failure cancels no other."""
    tasks = [asyncio.create_task(coroutine) for coroutine in work]
    for task in tasks:
        task.add_done_callback(_report_death)
    try:
        yield tasks
    finally:
        for task in tasks:
            if task.cancel():
                task.remove_done_callback(_report_death)
        await asyncio.gather(*tasks, return_exceptions=True)


def _report_death(task: asyncio.Task[None]) -> None:
    try:
        task.result()
    except (Exception, asyncio.CancelledError):
        log.exception("A background task died. This worker needs a restart.")
        _faults.get(set()).add(task)


async def every(
    seconds: float, work: Callable[[], Awaitable[object]], *, vital: bool = False
) -> None:
    """Repeat the work for ever, whatever it raises. An error that repeats is logged once.

    While `vital` work keeps failing, it is among the faults of `supervising`.
    """
    last_error, failures, faults = "", 0, _faults.get(set())
    try:
        while True:
            try:
                await work()
                last_error, failures = "", 0
                faults.discard(work)
            except Exception as error:
                if repr(error) != last_error and isinstance(error, RedraftError):
                    log.warning("%s", error)
                elif repr(error) != last_error:
                    log.exception("Background work failed, and will be tried again.")
                last_error, failures = repr(error), failures + 1
                if vital and failures >= _FAILURES_IN_A_ROW:
                    faults.add(work)
            await asyncio.sleep(seconds)
    finally:
        faults.discard(work)
