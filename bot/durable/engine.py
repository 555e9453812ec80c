"""What the workflow needs from a durable engine."""

from collections.abc import Awaitable, Callable
from typing import Literal, Protocol

from pydantic import JsonValue

Part = Literal["open", "answer", "deliver", "call", "amend"]
"""A run is three workflows in a row. Only `answer` waits in the queue and takes up a slot, so a
waiting asker sees their message at once, and a slow platform holds up no model. The last two
are errands, which may follow at any time."""


class Engine(Protocol):
    async def start(self, part: Part, run_id: str, *, priority: int = 1) -> None:
        """Start that part of that run, unless it has been started before."""
        ...

    async def step(self, name: str, work: Callable[[], Awaitable[JsonValue]]) -> JsonValue:
        """Do the work and record its result, or give back the result that was recorded."""
        ...
