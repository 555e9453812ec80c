"""Record a run's steps a page at a time, since each record costs more than most steps do.

A page ends with a model call, so no finished call is ever repeated. After a crash, the searches and
checks of an unfinished page are done again.

Each page names the version of the loop that wrote it. Of an earlier version's pages, only those up
to the first draft are replayed, as far as this loop takes the same steps, and the run's review
begins again.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Self, TypeVar, cast

from pydantic import JsonValue, TypeAdapter

from bot.durable.engine import Engine

T = TypeVar("T")

LOOP_VERSION = 2
"""Raise it when the loop takes other steps than before, or reads their results in another way."""
_SAME_IN_EVERY_VERSION = {"begin", "search", "writer", "version"}

_Entry = dict[str, JsonValue]
"""One step's result, under its name. A page's first also has the `version`, unless that is 1."""


class _Page:
    """One step of the engine, which stays open until its entries are complete."""

    def __init__(self, engine: Engine) -> None:
        loop = asyncio.get_running_loop()
        self.entries: list[JsonValue] = []
        self.complete: asyncio.Future[JsonValue] = loop.create_future()
        self._is_blank: asyncio.Future[None] = loop.create_future()
        self.recording = asyncio.ensure_future(engine.step("page", self._wait_for_entries))

    async def recorded_earlier(self) -> list[_Entry] | None:
        either: list[asyncio.Future[None] | asyncio.Future[JsonValue]]
        either = [self._is_blank, self.recording]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        return cast(list[_Entry], self.recording.result()) if self.recording.done() else None

    def _wait_for_entries(self) -> Awaitable[JsonValue]:
        self._is_blank.set_result(None)
        return self.complete


class Journal:
    """Leave it before the workflow takes any other step of the engine."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._page: _Page | None = None
        self._replayed: deque[_Entry] = deque()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        if not self._page:
            return
        if isinstance(error, asyncio.CancelledError) or self._page.recording.done():
            self._page.recording.cancel()
            await asyncio.gather(self._page.recording, return_exceptions=True)
        else:
            await self._end_page(self._page, error)

    async def step(
        self,
        name: str,
        shape: TypeAdapter[T],
        work: Callable[[], Awaitable[T]],
        *,
        ends_page: bool = False,
    ) -> T:
        """Do the work, or give back the result that was recorded."""
        while not self._page and not (self._replayed and name in self._replayed[0]):
            self._page = _Page(self._engine)
            if entries := await self._page.recorded_earlier():
                self._page, self._replayed = None, deque(_replayable(entries))
        if not (page := self._page):
            return shape.validate_python(self._replayed.popleft()[name])
        result = shape.dump_python(await work(), mode="json")
        page.entries.append({name: result} | ({} if page.entries else {"version": LOOP_VERSION}))
        if ends_page:
            await self._end_page(page)
        return shape.validate_python(result)

    async def _end_page(self, page: _Page, error: BaseException | None = None) -> None:
        """An error passes through the engine, which knows whether its own shutdown caused it."""
        self._page = None
        if error:
            page.complete.set_exception(error)
        else:
            page.complete.set_result(page.entries)
        await page.recording


def _replayable(entries: list[_Entry]) -> list[_Entry]:
    is_current = entries[0].get("version") == LOOP_VERSION
    is_same = all(entry.keys() <= _SAME_IN_EVERY_VERSION for entry in entries)
    return entries if is_current or is_same else []
