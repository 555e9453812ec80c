"""Record a workflow's steps in batches, since each record costs more than most steps do.

A batch ends with a model call, so no finished call is ever repeated. After a crash, the searches
and checks of an unfinished batch are done again.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Set
from typing import Self, TypeVar, cast

from pydantic import JsonValue, TypeAdapter

from adapters.engine.interface import Engine

T = TypeVar("T")

_Entry = dict[str, JsonValue]
"""One step's result, under its name. A batch's first also has the `version`, unless that is 1."""


class _Batch:
    """One step of the engine, which stays open until its entries are complete."""

    def __init__(self, engine: Engine) -> None:
        loop = asyncio.get_running_loop()
        self.entries: list[JsonValue] = []
        self.complete: asyncio.Future[JsonValue] = loop.create_future()
        self._is_new: asyncio.Future[None] = loop.create_future()
        self.recording = asyncio.ensure_future(engine.step("page", self._wait_for_entries))

    async def recorded_earlier(self) -> list[_Entry] | None:
        either: list[asyncio.Future[None] | asyncio.Future[JsonValue]]
        either = [self._is_new, self.recording]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        return cast(list[_Entry], self.recording.result()) if self.recording.done() else None

    def _wait_for_entries(self) -> Awaitable[JsonValue]:
        self._is_new.set_result(None)
        return self.complete


class Journal:
    """Records and replays steps. Exit it before the workflow takes any other step of the engine.

    A batch that another `version` wrote is replayed only if all of its steps are `stable`.
    """

    def __init__(self, engine: Engine, *, version: int, stable: Set[str]) -> None:
        self._engine = engine
        self._version = version
        self._stable = stable | {"version"}
        self._batch: _Batch | None = None
        self._replayed: deque[_Entry] = deque()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        if not self._batch:
            return
        if isinstance(error, asyncio.CancelledError) or self._batch.recording.done():
            self._batch.recording.cancel()
            await asyncio.gather(self._batch.recording, return_exceptions=True)
        else:
            await self._end_batch(self._batch, error)

    async def step(
        self,
        name: str,
        shape: TypeAdapter[T],
        work: Callable[[], Awaitable[T]],
        *,
        ends_batch: bool = False,
    ) -> T:
        """Do the work, or return the result that was recorded."""
        while not self._batch and not (self._replayed and name in self._replayed[0]):
            self._batch = _Batch(self._engine)
            if entries := await self._batch.recorded_earlier():
                self._batch, self._replayed = None, deque(self._replayable(entries))
        if not (batch := self._batch):
            return shape.validate_python(self._replayed.popleft()[name])
        result = shape.dump_python(await work(), mode="json")
        batch.entries.append({name: result} | ({} if batch.entries else {"version": self._version}))
        if ends_batch:
            await self._end_batch(batch)
        return shape.validate_python(result)

    async def _end_batch(self, batch: _Batch, error: BaseException | None = None) -> None:
        """An error passes through the engine, which knows whether its own shutdown caused it."""
        self._batch = None
        if error:
            batch.complete.set_exception(error)
        else:
            batch.complete.set_result(batch.entries)
        await batch.recording

    def _replayable(self, entries: list[_Entry]) -> list[_Entry]:
        is_current = entries[0].get("version") == self._version
        is_stable = all(entry.keys() <= self._stable for entry in entries)
        return entries if is_current or is_stable else []
