"""Keep every source synced: at start-up, at its interval, and when the desk asks."""

import asyncio
import logging
from contextlib import suppress

from bot.config_sources import SourceEntry
from bot.knowledge import Knowledge
from bot.serving.tasks import every, running
from bot.sync import Syncer

log = logging.getLogger(__name__)

_EMBED_SECONDS = 5.0
_REQUEST_SECONDS = 1.0


async def keep_synced(knowledge: Knowledge, syncer: Syncer) -> None:
    schedules = [_Schedule(syncer, entry) for entry in syncer.entries]

    async def notice_requests() -> None:
        statuses = await syncer.store.statuses([entry.status for entry in syncer.entries])
        for schedule, status in zip(schedules, statuses, strict=True):
            if status.requested:
                schedule.requested.set()
            else:
                schedule.requested.clear()

    work = [every(0, schedule.sync_when_due) for schedule in schedules]
    if schedules:
        work.append(every(_REQUEST_SECONDS, notice_requests))
    async with running(*work):
        await every(_EMBED_SECONDS, knowledge.embed_pending)


class _Schedule:
    def __init__(self, syncer: Syncer, entry: SourceEntry) -> None:
        self.requested = asyncio.Event()
        self._syncer = syncer
        self._entry = entry
        self._pause = 0.0
        self._said: set[str] = set()

    async def sync_when_due(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(self._pause):
                await self.requested.wait()
        self.requested.clear()
        self._pause = self._entry.refresh_seconds
        report = await self._syncer.sync(self._entry)
        if report.added or report.changed or report.removed:
            counts = report.model_dump(include={"added", "changed", "removed"})
            log.info("Refreshed %s.", self._entry.name, extra={"fields": counts})
        problems = {f"skipped {item.path}: {item.cause}" for item in report.skipped}
        if report.error:
            problems.add(report.error)
        for problem in sorted(problems - self._said):
            log.warning("%s: %s", self._entry.name, problem)
        self._said = problems
