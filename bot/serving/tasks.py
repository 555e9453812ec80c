"""Work that goes on in the background for as long as a block does."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager

from core.errors import RedraftError

log = logging.getLogger(__name__)


@asynccontextmanager
async def running(*work: Coroutine[None, None, None]) -> AsyncIterator[list[asyncio.Task[None]]]:
    """Run tasks until the block ends. Unlike in a task group, a failure cancels no other."""
    tasks = [asyncio.create_task(coroutine) for coroutine in work]
    try:
        yield tasks
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def every(seconds: float, work: Callable[[], Awaitable[object]]) -> None:
    """Repeat the work for ever, whatever it raises. An error that repeats is logged once."""
    last_error = ""
    while True:
        try:
            await work()
            last_error = ""
        except Exception as error:
            if repr(error) != last_error and isinstance(error, RedraftError):
                log.warning("%s", error)
            elif repr(error) != last_error:
                log.exception("Background work failed, and will be tried again.")
            last_error = repr(error)
        await asyncio.sleep(seconds)
