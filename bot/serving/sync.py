"""Keep DOCS_DIR and the sources in redraft.toml indexed."""

import logging
from functools import partial

from adapters.storage.library import Library
from bot.config_file import ConfigFile, SourceEntry
from bot.knowledge import Knowledge
from bot.serving.tasks import every, running
from bot.settings import Settings
from core.knowledge.catalogue import Report

log = logging.getLogger(__name__)

_EMBED_SECONDS = 5.0


def sources(settings: Settings, config: ConfigFile) -> list[SourceEntry]:
    own = [SourceEntry(path=str(settings.docs_dir))] if settings.docs_dir else []
    return [*own, *config.sources]


async def keep_fresh(knowledge: Knowledge, entries: list[SourceEntry]) -> None:
    said: dict[SourceEntry, set[str]] = {entry: set() for entry in entries}
    refreshes = (
        every(e.refresh_seconds, partial(_refresh, knowledge.library, e, said[e])) for e in entries
    )
    async with running(*refreshes):
        await every(_EMBED_SECONDS, knowledge.embed_pending)


async def _refresh(library: Library, entry: SourceEntry, said: set[str]) -> None:
    from adapters.sources.shelves import open_shelf

    shelf = open_shelf(entry.address, base_url=entry.base_url)
    report = await library.refresh(shelf, entry.collection)
    if report.added or report.changed or report.removed:
        counts = report.model_dump(include={"added", "changed", "removed"})
        log.info("Refreshed %s.", entry.address, extra={"fields": counts})
    problems = _problems(report)
    for problem in sorted(problems - said):
        log.warning("%s: %s", entry.address, problem)
    said.clear()
    said.update(problems)


def _problems(report: Report) -> set[str]:
    skipped = {f"skipped {item.path}: {item.cause}" for item in report.skipped}
    return skipped | ({report.error} if report.error else set())
