"""`redraft documents`, `remove` and `search`."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from adapters.terminal.indexing import show_documents
from adapters.terminal.show import show_found
from bot.commands.start import start, within
from bot.knowledge import Knowledge
from bot.wiring import open_database, open_knowledge
from core.desk.admission import refuse_length, storable
from core.errors import InputError
from core.knowledge.access import DEFAULT_COLLECTION
from core.knowledge.search import Query
from core.text.wording import counted

T = TypeVar("T")


def show(collection: str | None, *, as_json: bool) -> None:
    async def listed(knowledge: Knowledge) -> None:
        await within(knowledge.library, collection)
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
        query = Query(
            text=text, collections=await within(knowledge.library, collection), limit=limit
        )
        show_found(await knowledge.search(query), as_json=as_json)

    _with_knowledge(find)


def _with_knowledge(work: Callable[[Knowledge], Awaitable[T]]) -> T:
    async def run() -> T:
        with open_database(settings) as database, open_knowledge(settings, database) as knowledge:
            return await work(knowledge)

    settings = start()
    return asyncio.run(run())
