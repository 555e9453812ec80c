"""Spends a platform's allowance of edits: final edits first, and of the rest only the newest."""

import asyncio
import logging
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Hashable
from typing import TypeVar

from core.errors import DeliveryError

logger = logging.getLogger(__name__)

T = TypeVar("T")

_BURST = 0.5
"""The share of a minute's edits that may go at once."""
_MIN_BURST = 10
"""Enough for every stage of one run, however many workers share the allowance."""
_RESERVE = 0.25
"""The share of a burst that only final edits may spend."""


class EditPacer:
    """A token bucket. A key names a message, and the edits of one message never overlap."""

    def __init__(self, per_minute: Callable[[], float]) -> None:
        self._per_minute = per_minute
        self._spent = 0.0
        self._counted_at = 0.0
        self._paused_until = 0.0
        self._stages: dict[Hashable, Callable[[], Awaitable[None]]] = {}
        self._in_flight: dict[Hashable, asyncio.Future[None]] = {}
        self._finishing: Counter[Hashable] = Counter()
        self._finals: deque[asyncio.Future[None]] = deque()
        self._timer: asyncio.TimerHandle | None = None
        self._closed = False

    def offer(self, key: Hashable, edit: Callable[[], Awaitable[None]]) -> None:
        """Make a stage edit when its turn comes, unless a newer one has replaced it by then."""
        if not self._closed and key not in self._finishing:
            self._stages[key] = edit
            self._dispatch()

    async def final(self, key: Hashable, edit: Callable[[], Awaitable[T]]) -> T:
        """Make an edit ahead of all stage edits. None offered before it returns lands after it."""
        self._stages.pop(key, None)
        self._finishing[key] += 1
        try:
            while earlier := self._in_flight.get(key):
                await asyncio.wait([earlier])
            loop = asyncio.get_running_loop()
            done = self._in_flight[key] = loop.create_future()
            self._finals.append(turn := loop.create_future())
            try:
                self._dispatch()
                await turn
                return await self._make(edit)
            finally:
                del self._in_flight[key]
                done.set_result(None)
        finally:
            self._finishing -= Counter([key])

    async def close(self) -> None:
        """Drop the stage edits. Final edits go on, unpaced."""
        self._closed = True
        self._stages.clear()
        self._dispatch()
        tasks = [task for task in self._in_flight.values() if isinstance(task, asyncio.Task)]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _make_stage(self, edit: Callable[[], Awaitable[None]]) -> None:
        try:
            await self._make(edit)
        except Exception as error:
            # Another error's text may hold the message that was sent.
            cause = error if isinstance(error, DeliveryError) else type(error).__name__
            logger.warning("A stage edit was dropped: %s", cause)

    async def _make(self, edit: Callable[[], Awaitable[T]]) -> T:
        try:
            return await edit()
        except DeliveryError as error:
            until = asyncio.get_running_loop().time() + error.retry_after
            self._paused_until = max(self._paused_until, until)
            raise

    def _dispatch(self) -> None:
        """Start whatever may go now, and set a timer for the rest."""
        if self._timer:
            self._timer.cancel()
            self._timer = None
        while self._finals:
            if not (self._finals[0].cancelled() or self._closed or self._spend(reserve=0)):
                return
            if not (turn := self._finals.popleft()).cancelled():
                turn.set_result(None)
        for key in [key for key in self._stages if key not in self._in_flight]:
            if not self._spend(reserve=_RESERVE):
                return
            self._start_stage(key)

    def _start_stage(self, key: Hashable) -> None:
        def landed(_: object) -> None:
            del self._in_flight[key]
            self._dispatch()

        self._in_flight[key] = asyncio.create_task(self._make_stage(self._stages.pop(key)))
        self._in_flight[key].add_done_callback(landed)

    def _spend(self, *, reserve: float) -> bool:
        """Take one edit from the allowance, or else set the timer for when there is one."""
        loop = asyncio.get_running_loop()
        now = loop.time()
        per_minute = max(self._per_minute(), 1.0)
        self._spent = max(0.0, self._spent - (now - self._counted_at) * per_minute / 60)
        self._counted_at = now
        allowed = max(per_minute * _BURST, _MIN_BURST) * (1 - reserve)
        wait = max(self._paused_until - now, (self._spent + 1 - allowed) * 60 / per_minute)
        if wait > 1e-6:
            self._timer = loop.call_later(wait, self._dispatch)
            return False
        self._spent += 1
        return True
