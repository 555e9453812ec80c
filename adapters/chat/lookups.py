"""Remembers what a platform said about its people and channels, and asks once for many callers."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection, Coroutine, Iterable, Mapping
from typing import Generic, TypeVar

from cachetools import TTLCache

from core.errors import DeliveryError

logger = logging.getLogger(__name__)

T = TypeVar("T")

_MOST_KEPT = 4096
_MOST_NEW = 40
"""For one caller, so that a long list can't use up the allowance that questions depend on."""
_PAGE_SECONDS = 1.5
NAME_SECONDS = 3600.0
"""How long a name is kept."""


class Lookups(Generic[T]):
    def __init__(self, fetch: Callable[[str], Coroutine[None, None, T]], *, seconds: float) -> None:
        """`fetch` raises `DeliveryError`. What it returns is kept for `seconds`."""
        self._fetch = fetch
        self._known: TTLCache[str, T] = TTLCache(_MOST_KEPT, seconds)
        self._pending: dict[str, asyncio.Task[T]] = {}

    async def fresh(self, key: str) -> T:
        """Ask the platform, or join a request that is under way."""
        return await asyncio.shield(self._start(key))

    async def some(self, keys: Iterable[str], *, within: float) -> dict[str, T]:
        """What can be had in `within` seconds. A slower request goes on, for the next caller."""
        wanted = dict.fromkeys(keys)
        if unknown := [key for key in wanted if key not in self._known][:_MOST_NEW]:
            await asyncio.wait(map(self._start, unknown), timeout=within)
        return {key: found for key in wanted if (found := self._known.get(key)) is not None}

    async def close(self) -> None:
        for task in self._pending.values():
            task.cancel()
        await asyncio.gather(*self._pending.values(), return_exceptions=True)

    def _start(self, key: str) -> asyncio.Task[T]:
        def ended(task: asyncio.Task[T]) -> None:
            del self._pending[key]
            if task.cancelled():
                return
            if error := task.exception():
                cause = error if isinstance(error, DeliveryError) else type(error).__name__
                logger.warning("Could not look up %s: %s", key, cause)
            else:
                self._known[key] = task.result()

        if key not in self._pending:
            self._pending[key] = asyncio.create_task(self._fetch(key))
            self._pending[key].add_done_callback(ended)
        return self._pending[key]


async def names_by_key(
    platform: str, keys: Collection[str], find: Callable[..., Awaitable[Mapping[str, str]]]
) -> dict[str, str]:
    """`Surface.names`, given a way to `find` names by the platform's own ids."""
    ids = {key: key.removeprefix(f"{platform}:") for key in keys}
    found = await find([id for id in ids.values() if ":" not in id], within=_PAGE_SECONDS)
    return {key: found[id] for key, id in ids.items() if found.get(id)}
