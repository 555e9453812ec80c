"""Keep DOCS_DIR and the sources in redraft.toml indexed."""

import logging
from functools import partial

from adapters.storage.library import Library
from bot.config_file import ConfigFile, SourceEntry
from bot.knowledge import Knowledge
from bot.serving.tasks import every, running
from bot.settings import Settings

log = logging.getLogger(__name__)

_EMBED_SECONDS = 5.0


def sources(settings: Settings, config: ConfigFile) -> list[SourceEntry]:
    own = [SourceEntry(path=str(settings.docs_dir))] if settings.docs_dir else []
    return [*own, *config.sources]


async def keep_synced(knowledge: Knowledge, entries: list[SourceEntry]) -> None:
    refreshes = (
        every(e.refresh_seconds, partial(_refresh, knowledge.library, e, set())) for e in entries
    )
    async with running(*refreshes):
        await every(_EMBED_SECONDS, knowledge.embed_pending)


async def _refresh(library: Library, entry: SourceEntry, said: set[str]) -> None:
    from adapters.sources.registry import open_source

    source = open_source(entry.address, base_url=entry.base_url)
    report = await library.refresh(source, entry.collection)
    if report.added or report.changed or report.removed:
        counts = report.model_dump(include={"added", "changed", "removed"})
        log.info("Refreshed %s.", entry.address, extra={"fields": counts})
    problems = {f"skipped {item.path}: {item.cause}" for item in report.skipped}
    if report.error:
        problems.add(report.error)
    for problem in sorted(problems - said):
        log.warning("%s: %s", entry.address, problem)
    said.clear()
    said.update(problems)
