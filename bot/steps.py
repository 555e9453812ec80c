"""The loop's steps, done directly."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass

from core.checks.draft import Draft
from core.checks.registry import run_checks
from core.desk.admission import storable
from core.finding import Finding
from core.knowledge.search import Found, Query, Searcher
from core.model import ChatModel, Failure, Reply, Request


@dataclass(frozen=True, kw_only=True)
class DirectSteps:
    model: ChatModel
    searcher: Searcher
    checking: Executor
    """Checks compute, so they keep off the event loop."""
    calls: asyncio.Semaphore
    """Bounds the model calls of this process."""
    on_words: Callable[[str], None] | None = None
    """Gets the writer's draft so far."""

    async def search(self, query: Query) -> Found:
        return await self.searcher.search(query)

    async def complete(self, request: Request) -> Reply | Failure:
        async with self.calls:
            on_text = self.on_words if request.role == "writer" else None
            reply = await self.model.complete(request, on_text)
        return reply.but(text=storable(reply.text)) if isinstance(reply, Reply) else reply

    async def complete_each(self, requests: Sequence[Request]) -> Sequence[Reply | Failure]:
        return await asyncio.gather(*map(self.complete, requests))

    async def check(self, draft: Draft, names: Sequence[str]) -> Sequence[Finding]:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self.checking, run_checks, draft, names)
