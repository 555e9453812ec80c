"""The loop's steps, done directly."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

from bot.background import BackgroundModel
from core.checks.draft import Draft
from core.checks.registry import run_checks
from core.desk.admission import storable
from core.finding import Finding
from core.knowledge.nearest import nearest_to_draft
from core.knowledge.search import Found, Query, Reference, Searcher
from core.model import ChatModel, Failure, Reply, Request
from core.written import words_so_far


@dataclass(frozen=True, kw_only=True)
class DirectSteps:
    model: ChatModel | BackgroundModel
    searcher: Searcher
    checking: Executor
    """Checks compute, so they keep off the event loop."""
    calls: asyncio.Semaphore
    """Bounds the model calls of this process."""
    reference: Reference | None = None
    on_words: Callable[[str], None] | None = None
    """Gets the writer's draft so far."""

    async def search(self, query: Query) -> Found:
        if not query.reference:
            return await self.searcher.search(query)
        passages = await self.reference.articles(query.reference) if self.reference else None
        choose = partial(nearest_to_draft, query.text, passages or (), query.limit)
        sources = await asyncio.get_running_loop().run_in_executor(self.checking, choose)
        return Found(sources=sources, covered=bool(sources), searched=passages is not None)

    async def complete(self, request: Request) -> Reply | Failure:
        async with self.calls:
            on_text = self._show if self.on_words and request.role == "writer" else None
            reply = await self.model.complete(request, on_text)
        return reply.but(text=storable(reply.text)) if isinstance(reply, Reply) else reply

    async def complete_each(self, requests: Sequence[Request]) -> Sequence[Reply | Failure]:
        return await asyncio.gather(*map(self.complete, requests))

    async def check(self, draft: Draft, names: Sequence[str]) -> Sequence[Finding]:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self.checking, run_checks, draft, names)

    def _show(self, text: str) -> None:
        if self.on_words:
            self.on_words(words_so_far(text))
