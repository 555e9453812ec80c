"""Hand each run's newest snapshot to whoever watches it."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field

from cachetools import FIFOCache

from core.errors import StorageError
from core.run import Run

_POLL_SECONDS = 1.0
_POLL_SECONDS_ALONE = 10.0
"""A sole worker needs to poll only to notice that a command has erased a run."""
_MOST_DRAFTS = 1_000


@dataclass(eq=False)
class _Watcher:
    words: bool
    newest: Run | None = None
    changed: asyncio.Event = field(default_factory=asyncio.Event)


class Snapshots:
    """A run on this worker publishes its snapshots. One on another is polled in the database."""

    def __init__(
        self,
        stored: Callable[[str], Awaitable[Run | None]],
        *,
        is_here: Callable[[str], bool],
        alone: bool,
    ) -> None:
        self._poll_seconds = _POLL_SECONDS_ALONE if alone else _POLL_SECONDS
        self._is_here = is_here
        self._stored = stored
        self._watchers: defaultdict[str, set[_Watcher]] = defaultdict(set)
        self._drafts: FIFOCache[str, Run] = FIFOCache(_MOST_DRAFTS)
        """What has been written so far, for a watcher who arrives in the middle of a draft."""

    def publish(self, run: Run, *, words: bool = False) -> None:
        if words:
            self._drafts[run.id] = run
        else:
            self._drafts.pop(run.id, None)
        for watcher in self._watchers.get(run.id, ()):
            if watcher.words or not words:
                watcher.newest = run
                watcher.changed.set()

    def wants_words(self, run_id: str) -> bool:
        return any(watcher.words for watcher in self._watchers.get(run_id, ()))

    async def watch(self, run_id: str, *, words: bool) -> AsyncGenerator[Run]:
        watcher = _Watcher(words)
        self._watchers[run_id].add(watcher)
        if words and run_id in self._drafts:
            watcher.newest = self._drafts[run_id]
            watcher.changed.set()
        try:
            run = await self._stored(run_id)
            while run:
                yield run
                run = None if run.outcome else await self._after(run, watcher)
        finally:
            self._watchers[run_id].discard(watcher)
            if not self._watchers[run_id]:
                del self._watchers[run_id]

    async def _after(self, shown: Run, watcher: _Watcher) -> Run | None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(self._poll_seconds):
                    await watcher.changed.wait()
            watcher.changed.clear()
            heard, watcher.newest = watcher.newest, None
            if heard and heard != shown and _progress(heard) >= _progress(shown):
                return heard
            if not heard and not self._is_here(shown.id):
                with suppress(StorageError):
                    stored = await self._stored(shown.id)
                    if stored is None or _progress(stored) > _progress(shown):
                        return stored


def _progress(run: Run) -> tuple[bool, int, bool]:
    return run.outcome is not None, len(run.events) + len(run.lookups), run.stage != "queued"
