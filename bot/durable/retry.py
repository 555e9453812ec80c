"""Retry through an outage of the database, a platform or the model."""

import asyncio
import logging
import random
import time
from collections.abc import Awaitable, Callable
from typing import ParamSpec, TypeVar

from bot.logs import without_quotation
from core.errors import DeliveryError, StorageError
from core.model import Failure, Reply

P = ParamSpec("P")
T = TypeVar("T")
log = logging.getLogger(__name__)

_FIRST_PAUSE = 0.25
_LONGEST_PAUSE = 10.0
_JITTER = 0.1


async def retry_storage(work: Callable[P, Awaitable[T]], *args: P.args, **kwargs: P.kwargs) -> T:
    """There is no deadline: without the database, not even a failure could be recorded."""
    pause = _FIRST_PAUSE
    while True:
        try:
            return await work(*args, **kwargs)
        except StorageError as error:
            pause = await _back_off(error, pause)


async def retry_delivery(
    write: Callable[[bool], Awaitable[T]], uncertain: bool, *, until: float
) -> T:
    """`write` is told whether an earlier attempt may have landed. Raises `DeliveryError`."""
    pause = _FIRST_PAUSE
    while True:
        try:
            return await write(uncertain)
        except DeliveryError as error:
            if error.permanent or time.time() > until:
                raise
            uncertain, pause = True, await _back_off(error, pause, at_least=error.retry_after)


async def retry_model(
    call: Callable[[], Awaitable[Reply | Failure]], *, seconds: float
) -> Reply | Failure:
    """Call again while the model is unavailable. The pause is long, since each call retries too."""
    deadline = time.monotonic() + seconds
    while True:
        reply = await call()
        left = deadline - time.monotonic()
        if isinstance(reply, Reply) or reply.kind != "unavailable" or left <= 0:
            return reply
        log.warning("%s Trying again.", without_quotation(reply.reason))
        await asyncio.sleep(min(left, _LONGEST_PAUSE))


async def _back_off(error: Exception, pause: float, *, at_least: float = 0) -> float:
    """Log the error, wait, and return the next pause."""
    log.warning("%s Trying again.", error)
    await asyncio.sleep(max(pause + random.uniform(0, _JITTER), at_least))
    return min(2 * pause, _LONGEST_PAUSE)
