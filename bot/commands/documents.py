"""`redraft index`, `documents`, `remove` and `search`."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

import typer

from adapters.terminal.indexing import show_documents, show_report
from adapters.terminal.progress import progress_bar
from adapters.terminal.show import show_found
from bot.commands.start import collections_to_search, start
from bot.knowledge import Knowledge
from bot.wiring import open_database, open_knowledge
from core.desk.admission import refuse_length, storable
from core.errors import InputError
from core.knowledge.access import DEFAULT_COLLECTION, refuse_collection_name
from core.knowledge.catalogue import Report
from core.knowledge.search import Query
from core.text.wording import counted

T = TypeVar("T")


def index(address: str, collection: str, base_url: str | None) -> None:
    from adapters.sources.registry import open_source

    if refusal := refuse_collection_name(collection):
        raise InputError(refusal)
    if base_url and not base_url.startswith(("http://", "https://")):
        raise InputError("--base-url must start with http:// or https://.")
    if not address.strip():
        raise InputError("Name a file, a folder or a docs site.")

    async def refresh(knowledge: Knowledge) -> Report:
        source = open_source(address, base_url=base_url)
        with progress_bar("Reading") as advance:
            report = await knowledge.library.refresh(
                source, collection, on_progress=lambda count, _path: advance(count, None)
            )
        try:
            with progress_bar("Embedding (keywords can be searched already)") as advance:
                await knowledge.library.embed_pending(on_progress=advance)
        finally:
            show_report(report, collection)
        return report

    if not _with_knowledge(refresh).read:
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


def _with_knowledge(work: Callable[[Knowledge], Awaitable[T]]) -> T:
    async def run() -> T:
        with open_database(settings) as database, open_knowledge(settings, database) as knowledge:
            return await work(knowledge)

    settings = start()
    return asyncio.run(run())
