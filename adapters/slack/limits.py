"""Waits out Slack's rate limits, first come first served."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from adapters.slack.errors import SlackError

T = TypeVar("T")

_MOST_WAITS = 8
"""For one call. It only meets several if other workers use up the same allowance."""
_LONGEST_WAIT = 120.0


class RateLimit:
    """One allowance. Calls go at once until Slack refuses one, and then they stand in line."""

    def __init__(self) -> None:
        self._line = asyncio.Lock()
        self._open_at = 0.0

    async def call(self, request: Callable[[], Awaitable[T]]) -> T:
        """Repeating is safe for a write too, since a call that was rate limited did nothing."""
        if not self._line.locked() and (reply := await self._attempt(request)) is not None:
            return reply
        async with self._line:
            for _ in range(_MOST_WAITS):
                await asyncio.sleep(self._open_at - asyncio.get_running_loop().time())
                if (reply := await self._attempt(request)) is not None:
                    return reply
        raise SlackError("ratelimited")

    async def _attempt(self, request: Callable[[], Awaitable[T]]) -> T | None:
        try:
            return await request()
        except SlackError as error:
            if error.code != "ratelimited" or error.retry_after > _LONGEST_WAIT:
                raise
            self._open_at = asyncio.get_running_loop().time() + error.retry_after
            return None
