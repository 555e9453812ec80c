"""Translates a failed call to Discord into a `DeliveryError`, and retries temporary failures."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Iterator
from enum import IntEnum
from typing import TypeVar

import aiohttp
import discord

from core.errors import DeliveryError

T = TypeVar("T")

FAILURES = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)
_PAUSES = (0.05, 0.2, 0.6)
"""Between attempts. Together they stay well inside the 3 s that an interaction allows."""


class ErrorCode(IntEnum):
    ALREADY_ACKNOWLEDGED = 40060
    TOO_MANY_EDITS = 30046
    MISSING_ACCESS = 50001
    MISSING_PERMISSIONS = 50013
    THREAD_ARCHIVED = 50083
    REPLY_NEEDS_HISTORY = 160002
    THREAD_EXISTS = 160004
    THREAD_LOCKED = 160005
    AUTOMOD = 200000


LACKS_PERMISSION = (ErrorCode.MISSING_ACCESS, ErrorCode.MISSING_PERMISSIONS)


def refuses_a_thread(error: discord.HTTPException) -> bool:
    """Whatever the reason: a voice channel's chat, a lock, a blocked name, too many threads."""
    return error.status in (400, 403)


def delivery_error(error: Exception) -> DeliveryError:
    """Describe the error without its own text, which may hold an interaction's token."""
    if isinstance(error, discord.RateLimited):
        return DeliveryError("Discord's rate limit was reached.", retry_after=error.retry_after)
    if not isinstance(error, discord.HTTPException):
        return DeliveryError(f"Discord could not be reached ({type(error).__name__}).")
    temporary = error.status >= 500 or error.status == 429 or error.code == ErrorCode.TOO_MANY_EDITS
    verdict = {
        403: "Discord denied the bot access",
        404: "Discord says that the message or channel is gone",
    }.get(error.status, "Discord did not take the request")
    wait = error.response.headers.get("Retry-After", "") if error.status == 429 else ""
    return DeliveryError(
        f"{verdict} (HTTP {error.status}, code {error.code}).",
        permanent=not temporary,
        retry_after=float(wait) if wait.isdigit() else 0.0,
    )


@contextlib.contextmanager
def ignoring(code: ErrorCode) -> Iterator[None]:
    """Like `contextlib.suppress`, for one of Discord's error codes."""
    try:
        yield
    except discord.HTTPException as error:
        if error.code != code:
            raise


async def persistently(call: Callable[[], Awaitable[T]]) -> T:
    """Retry a call that no workflow repeats, since the library gives up on a lost connection."""
    for pause in _PAUSES:
        try:
            return await call()
        except FAILURES as error:
            if delivery_error(error).permanent:
                raise
        await asyncio.sleep(pause)
    return await call()
