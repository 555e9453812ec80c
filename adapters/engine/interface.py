"""What the workflow needs from a durable engine."""

from collections.abc import Awaitable, Callable
from typing import Literal, Protocol, TypeVar

from pydantic import JsonValue

from adapters.storage.outbox import OutboxKind

Json = TypeVar("Json", bound=JsonValue)

Part = Literal["open", "answer", "deliver", OutboxKind]
"""A run is three workflows in a row, and later one for each entry of its outbox. Only `answer`
waits in the queue, so an asker sees their message at once, and a slow platform delays no model."""


class Engine(Protocol):
    async def start(self, part: Part, run_id: str, *, priority: int = 1) -> None:
        """Start that part of that run, unless it has been started before."""
        ...

    async def step(self, name: str, work: Callable[[], Awaitable[Json]]) -> Json:
        """Do the work and record its result, or return the result that was recorded."""
        ...
