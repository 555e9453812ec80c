"""Retry through an outage of the database, a platform or the model."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from typing import ParamSpec, TypeVar

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, wait_exponential_jitter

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
    async for attempt in _attempts(lambda error: isinstance(error, StorageError)):
        with attempt:
            result = await work(*args, **kwargs)
    return result


async def retry_delivery(
    write: Callable[[bool], Awaitable[T]], uncertain: bool, *, until: float
) -> T:
    """`write` is told whether an earlier attempt may have landed. Raises `DeliveryError`."""

    def is_temporary(error: BaseException) -> bool:
        return isinstance(error, DeliveryError) and not error.permanent and time.time() <= until

    async for attempt in _attempts(is_temporary):
        with attempt:
            result = await write(uncertain or attempt.retry_state.attempt_number > 1)
    return result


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


def _attempts(is_temporary: Callable[[BaseException], bool]) -> AsyncRetrying:
    return AsyncRetrying(retry=retry_if_exception(is_temporary), wait=_announce_pause)


def _announce_pause(state: RetryCallState) -> float:
    """Log the error, and back off for at least as long as a platform has asked."""
    error = state.outcome and state.outcome.exception()
    log.warning("%s Trying again.", error)
    backoff = wait_exponential_jitter(multiplier=_FIRST_PAUSE, max=_LONGEST_PAUSE, jitter=_JITTER)
    return max(backoff(state), getattr(error, "retry_after", 0))
