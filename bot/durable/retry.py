"""Wait out an outage of the database, a platform or the model."""

import asyncio
import logging
import random
import time
from collections.abc import Awaitable, Callable, Iterator
from typing import TypeVar

from bot.logs import without_quotation
from core.errors import DeliveryError, StorageError
from core.model import Failure, Reply

T = TypeVar("T")
log = logging.getLogger(__name__)

_FIRST_PAUSE = 0.25
_LONGEST_PAUSE = 10.0


def _pauses() -> Iterator[float]:
    pause = _FIRST_PAUSE
    while True:
        yield pause * random.uniform(0.75, 1.25)
        pause = min(pause * 2, _LONGEST_PAUSE)


async def despite_database(work: Callable[[], Awaitable[T]]) -> T:
    """There is no deadline: without the database, not even a failure could be recorded."""
    pauses = _pauses()
    while True:
        try:
            return await work()
        except StorageError as error:
            log.warning("%s Trying again.", error)
            await asyncio.sleep(next(pauses))


async def despite_platform(
    write: Callable[[bool], Awaitable[T]], *, uncertain: bool, until: float
) -> T:
    """`write` is told whether an earlier attempt may have landed. Raises `DeliveryError`."""
    pauses = _pauses()
    while True:
        try:
            return await write(uncertain)
        except DeliveryError as error:
            if error.permanent or time.time() > until:
                raise
            log.warning("A message did not land, and will be tried again: %s", error)
            uncertain = True
            await asyncio.sleep(max(next(pauses), error.retry_after))


async def despite_model(
    call: Callable[[], Awaitable[Reply | Failure]], *, seconds: float
) -> Reply | Failure:
    """Each call makes its own attempts, so a round of them follows the last at a distance."""
    deadline = time.monotonic() + seconds
    while True:
        reply = await call()
        left = deadline - time.monotonic()
        if isinstance(reply, Reply) or reply.kind != "unavailable" or left <= 0:
            return reply
        log.warning("%s Trying again.", without_quotation(reply.reason))
        await asyncio.sleep(min(left, _LONGEST_PAUSE))
