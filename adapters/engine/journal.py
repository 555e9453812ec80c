"""Record a workflow's steps in batches, since each record costs more than most steps do.

A batch ends with a model call, so no finished call is ever repeated. After a crash, the searches
and checks of an unfinished batch are done again, and so are those after the last call, which
need no record.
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
    """Records and replays steps. A workflow that has one takes no other step of the engine.

    A batch that another `version` wrote is replayed only if all of its steps are `stable`.
    """

    def __init__(self, engine: Engine, *, version: int, stable: Set[str]) -> None:
        self._engine = engine
        self._version = version
        self._stable = stable | {"version"}
        self._replayed: deque[_Entry] = deque()
        self._has_caught_up = False
        """Once one batch proves to be new, so is every later one."""
        self._open: deque[_Batch] = deque()
        self._entries: list[JsonValue] = []

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        try:
            while self._open and not error:
                await self._end_batch()
        finally:
            for batch in self._open:
                batch.recording.cancel()
            await asyncio.gather(*(batch.recording for batch in self._open), return_exceptions=True)

    async def step(
        self,
        name: str,
        shape: TypeAdapter[T],
        work: Callable[[], Awaitable[T]],
        *,
        ends_batch: bool = False,
    ) -> T:
        """Do the work, or return the result that was recorded."""
        while not self._has_caught_up:
            if self._replayed and name in self._replayed[0]:
                return shape.validate_python(self._replayed.popleft()[name])
            self._open.append(batch := _Batch(self._engine))
            if (entries := await batch.recorded_earlier()) is not None:
                self._open.clear()
                self._replayed = deque(self._replayable(entries))
            else:
                self._has_caught_up = True
                # Most runs make a second call, whose batch can open during the first.
                self._open.append(_Batch(self._engine))
        try:
            result = shape.dump_python(await work(), mode="json")
        except Exception as error:
            await self._end_batch(error)
            raise
        self._entries.append({name: result} | ({} if self._entries else {"version": self._version}))
        if ends_batch:
            await self._end_batch()
        return shape.validate_python(result)

    async def _end_batch(self, error: Exception | None = None) -> None:
        """An error passes through the engine, which knows whether its own shutdown caused it."""
        batch = self._open.popleft() if self._open else _Batch(self._engine)
        if error:
            batch.complete.set_exception(error)
        else:
            batch.complete.set_result(self._entries)
        self._entries = []
        await batch.recording

    def _replayable(self, entries: list[_Entry]) -> list[_Entry]:
        is_current = any(entry.get("version") == self._version for entry in entries)
        is_stable = all(entry.keys() <= self._stable for entry in entries)
        return entries if is_current or is_stable else []
