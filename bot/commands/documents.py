"""`redraft index`, `sync`, `documents`, `remove` and `search`."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import typer

from adapters.sources.registry import likely_kind, open_source
from adapters.terminal.indexing import show_documents, show_report
from adapters.terminal.progress import progress_bar
from adapters.terminal.show import show_found
from adapters.terminal.text import say
from bot.commands.start import collections_to_search, start
from bot.config_file import NAME
from bot.environment import read_config
from bot.knowledge import Knowledge
from bot.settings import Settings
from bot.sync import Syncer
from bot.wiring import open_database, open_knowledge
from core.desk.admission import refuse_length, storable
from core.errors import InputError
from core.knowledge.access import DEFAULT_COLLECTION, refuse_collection_name
from core.knowledge.catalogue import Report
from core.knowledge.search import Query
from core.text.wording import counted

T = TypeVar("T")


def index(address: str, collection: str, base_url: str | None) -> None:
    if refusal := refuse_collection_name(collection):
        raise InputError(refusal)
    if base_url and not base_url.startswith(("http://", "https://")):
        raise InputError("--base-url must start with http:// or https://.")
    if not address.strip():
        raise InputError("Name a file, a folder or a docs site.")

    async def refresh(knowledge: Knowledge) -> Report:
        source = open_source(address, base_url=base_url)
        with _reading() as advance:
            report = await knowledge.library.refresh(source, collection, on_progress=advance)
        try:
            await _embed(knowledge)
        finally:
            show_report(report, collection)
        return report

    report = _with_knowledge(refresh)
    if kind := likely_kind(address):
        say(f'Its API gives more than a crawl: add it to {NAME} as a source with kind = "{kind}".')
    if not report.read:
        raise typer.Exit(1)


def sync() -> None:
    settings = start()
    if not (entries := read_config().all_sources(settings)):
        raise InputError(f"There is nothing to sync. Add [[sources]] to {NAME}, or set DOCS_DIR.")

    async def sync_all(knowledge: Knowledge) -> bool:
        syncer, failed = Syncer(knowledge.library, entries, settings), False
        for entry in entries:
            say(f"Syncing {entry.name}")
            with _reading() as advance:
                report = await syncer.sync(entry, on_progress=advance)
            show_report(report, entry.collection)
            failed |= report.error is not None
        await _embed(knowledge)
        return failed

    if _with_knowledge(sync_all, settings):
        raise typer.Exit(1)


def show(collection: str | None, *, as_json: bool) -> None:
    async def listed(knowledge: Knowledge) -> None:
        await collections_to_search(knowledge.library, collection)
        show_documents(await knowledge.library.documents(collection), as_json=as_json)

    _with_knowledge(listed)


def remove(path: str | None, collection: str | None) -> None:
    if not path and not (collection and path is None):
        raise InputError(
            "Name a document, folder or site, or a whole collection with --collection."
        )
    name = collection or DEFAULT_COLLECTION
    if not (count := _with_knowledge(lambda knowledge: knowledge.library.remove(name, path))):
        what = f"nothing at “{path}”" if path else "no document"
        raise InputError(f"The collection “{name}” has {what}. See `redraft documents`.")
    print(f"Removed {counted(count, 'document')} from {name}.")


def search(text: str, collection: str | None, limit: int, *, as_json: bool) -> None:
    if refusal := refuse_length(text := storable(text), "query"):
        raise InputError(refusal.message)

    async def find(knowledge: Knowledge) -> None:
        collections = await collections_to_search(knowledge.library, collection)
        query = Query(text=text, collections=collections, limit=limit)
        show_found(await knowledge.search(query), as_json=as_json)

    _with_knowledge(find)


@contextmanager
def _reading() -> Iterator[Callable[[int, str], None]]:
    with progress_bar("Reading") as advance:
        yield lambda count, _path: advance(count, None)


async def _embed(knowledge: Knowledge) -> None:
    with progress_bar("Embedding (keywords can be searched already)") as advance:
        await knowledge.library.embed_pending(on_progress=advance)


def _with_knowledge(work: Callable[[Knowledge], Awaitable[T]], read: Settings | None = None) -> T:
    async def run() -> T:
        with open_database(settings) as database, open_knowledge(settings, database) as knowledge:
            return await work(knowledge)

    settings = read or start()
    return asyncio.run(run())
