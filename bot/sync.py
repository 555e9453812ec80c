"""Sync DOCS_DIR and the sources in redraft.toml, for `serve` and for `redraft sync`."""

import asyncio
import logging
import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from adapters.sources.registry import KINDS, open_connector, open_source
from adapters.storage.desk import SqlDeskStore
from adapters.storage.library import Library
from adapters.storage.syncs import SyncStore
from bot.config_file import NAME
from bot.config_sources import SourceEntry
from bot.settings import Settings, revealed
from core.errors import SetupError
from core.knowledge.catalogue import Report

if TYPE_CHECKING:
    from adapters.sources.connector import Connector

log = logging.getLogger(__name__)

_LOCK_SECONDS = 1.0


class Syncer:
    """Raises `SetupError` at once for a connector that is set up wrongly."""

    def __init__(
        self, library: Library, entries: Sequence[SourceEntry], settings: Settings
    ) -> None:
        self.entries = entries
        self.store = SyncStore(library.database)
        self._library = library
        self._connectors = open_connectors(entries, settings)

    async def sync(
        self, entry: SourceEntry, *, on_progress: Callable[[int, str], None] | None = None
    ) -> Report:
        """Wait for any other process that is syncing this source, and then sync it."""
        release = await self._lock(entry)
        try:
            await self.store.begin(entry.status)
            report = await self._refresh(entry, on_progress)
            failing_since = await self.store.end(entry.status, report)
        finally:
            release()
        if failing_since:
            await SqlDeskStore(self._library.database).alert(
                f"{entry.collection} {entry.name} {failing_since}",
                f"{entry.name} can't be synced, so its pages may be out of date. {report.error}",
                entry.collection,
            )
        return report

    async def _lock(self, entry: SourceEntry) -> Callable[[], None]:
        has_waited = False
        while not (release := await asyncio.to_thread(self.store.try_lock, entry.status)):
            if not has_waited:
                log.warning("Waiting for another process, which is syncing %s.", entry.name)
            has_waited = True
            await asyncio.sleep(_LOCK_SECONDS)
        return release

    async def _refresh(
        self, entry: SourceEntry, on_progress: Callable[[int, str], None] | None
    ) -> Report:
        try:
            source = self._connectors.get(entry) or open_source(
                entry.address, base_url=entry.base_url
            )
        except SetupError as error:
            return Report(error=str(error))
        return await self._library.refresh(source, entry.collection, on_progress=on_progress)


def open_connectors(
    entries: Sequence[SourceEntry], settings: Settings
) -> dict[SourceEntry, "Connector"]:
    """A connector for each entry that has a kind. None of them has made a request yet."""
    connectors = {}
    hosts: dict[tuple[str, str], str | None] = {}
    for entry in entries:
        if not entry.kind:
            continue
        credentials = _credentials(KINDS[entry.kind].credentials, entry.env_prefix, settings)
        connectors[entry] = connector = open_connector(
            entry.kind,
            entry.address,
            entry.api_url,
            credentials,
            restricted=entry.include_restricted,
        )
        if not credentials:
            continue
        names = " and ".join(entry.env_prefix + name for name in credentials)
        if "collection" not in entry.model_fields_set:
            raise SetupError(
                f"{NAME}: {entry.name} is read with {names}, so it must name its collection. "
                'Write collection = "default" if every member may read it.'
            )
        host = urlsplit(str(connector.api.url(""))).hostname
        if hosts.setdefault((entry.kind, entry.env_prefix), host) != host:
            raise SetupError(
                f"{NAME}: {names} would go to two hosts. Give {entry.name} or the other "
                'source an env_prefix, such as "PARTNER_", and so credentials of its own.'
            )
    return connectors


def _credentials(names: Sequence[str], prefix: str, settings: Settings) -> dict[str, str]:
    if prefix:
        try:
            settings = Settings.read({name: os.environ.get(prefix + name, "") for name in names})
        except SetupError as error:
            raise SetupError(f"{prefix}{error}") from None
    return {name: value for name in names if (value := revealed(getattr(settings, name.lower())))}
