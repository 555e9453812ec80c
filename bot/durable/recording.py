"""Record a piece of work as a step of the engine, as plain JSON."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from pydantic import JsonValue, TypeAdapter

from bot.durable.engine import Engine

T = TypeVar("T")

NOTHING: TypeAdapter[Any] = TypeAdapter(None)


async def recorded(
    engine: Engine, name: str, shape: TypeAdapter[T], work: Callable[[], Awaitable[T]]
) -> T:
    async def as_json() -> JsonValue:
        result: JsonValue = shape.dump_python(await work(), mode="json")
        return result

    return shape.validate_python(await engine.step(name, as_json))
