"""`redraft index`."""

import asyncio

import typer

from adapters.sources.registry import open_source
from adapters.terminal.indexing import show_report
from adapters.terminal.progress import progress_bar
from bot.commands.start import start
from bot.settings import Settings
from bot.wiring import open_database, open_knowledge
from core.errors import InputError
from core.knowledge.access import refuse_collection_name
from core.knowledge.catalogue import Report


def run(address: str, collection: str, base_url: str | None) -> None:
    settings = start()
    if refusal := refuse_collection_name(collection):
        raise InputError(refusal)
    if base_url and not base_url.startswith(("http://", "https://")):
        raise InputError("--base-url must start with http:// or https://.")
    if not address.strip():
        raise InputError("Name a file, a folder or a docs site.")
    if not asyncio.run(_index(settings, address, collection, base_url)).read:
        raise typer.Exit(1)


async def _index(settings: Settings, address: str, collection: str, base_url: str | None) -> Report:
    with open_database(settings) as database, open_knowledge(settings, database) as knowledge:
        library = knowledge.library
        source = open_source(address, base_url=base_url)
        with progress_bar("Reading") as advance:
            report = await library.refresh(
                source, collection, on_progress=lambda count, _path: advance(count, None)
            )
        try:
            with progress_bar("Embedding (keywords can be searched already)") as advance:
                await library.embed_pending(on_progress=advance)
        finally:
            show_report(report, collection)
        return report
