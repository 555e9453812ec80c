"""The loop's steps, recorded so that a resumed run repeats no model call."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from pydantic import TypeAdapter

from adapters.engine.journal import Journal
from bot.durable.retry import retry_model, retry_storage
from bot.durable.snapshots import Snapshots
from bot.services import Services
from core.checks.draft import Draft
from core.desk.record import Record
from core.finding import Finding
from core.knowledge.search import Found, Query
from core.model import Failure, Reply, Request

T = TypeVar("T")

LOOP_VERSION = 2
"""Raise it when the loop takes other steps than before, or reads their results in another way."""
STABLE_STEPS = frozenset({"begin", "search", "writer"})
"""What every version replays. So a run of an earlier one keeps its draft, and is reviewed again."""

STOPPED = Failure(kind="cancelled", reason="It was stopped before it finished.")

_FOUND = TypeAdapter(Found)
_REPLY: TypeAdapter[Reply | Failure] = TypeAdapter(Reply | Failure)
_REPLIES = TypeAdapter(list[Reply | Failure])
_FINDINGS: TypeAdapter[Sequence[Finding]] = TypeAdapter(tuple[Finding, ...])


class DurableSteps:
    def __init__(
        self, record: Record, services: Services, journal: Journal, snapshots: Snapshots
    ) -> None:
        self._record = record
        self._services = services
        self._journal = journal
        self._snapshots = snapshots
        self.shown = self.saved = record.run
        """The newest snapshots that people have seen, and that the database holds."""
        self.run = record.run
        """The loop's newest snapshot."""
        self.stopped = asyncio.Event()

    async def search(self, query: Query) -> Found:
        search = self._services.steps.search
        return await self._step("search", _FOUND, lambda: retry_storage(search, query))

    async def complete(self, request: Request) -> Reply | Failure:
        # Somebody at the page or the API is waiting, and would rather hear of an outage.
        in_chat = self._record.question.origin.in_chat
        seconds = self._services.settings.model_outage_deadline if in_chat else 0
        call = partial(self._call, request, seconds)
        return await self._step(request.role, _REPLY, call, calls_model=True)

    async def complete_each(self, requests: Sequence[Request]) -> Sequence[Reply | Failure]:
        async def call_each() -> list[Reply | Failure]:
            return await asyncio.gather(*(self._call(request, 0) for request in requests))

        return await self._step("verify", _REPLIES, call_each, calls_model=True)

    async def check(self, draft: Draft, names: Sequence[str]) -> Sequence[Finding]:
        check = self._services.steps.check
        return await self._step("check", _FINDINGS, lambda: check(draft, names))

    async def _step(
        self,
        name: str,
        shape: TypeAdapter[T],
        work: Callable[[], Awaitable[T]],
        *,
        calls_model: bool = False,
    ) -> T:
        async def show_and_work() -> T:
            self._show()
            return await work()

        return await self._journal.step(name, shape, show_and_work, ends_batch=calls_model)

    def _show(self) -> None:
        """Called only by a step that really runs, so a replay shows no stage a second time."""
        run, record = self.run, self._record
        if run == self.shown or self.stopped.is_set():
            return
        self.shown = run
        self._snapshots.publish(run)
        if record.posted:
            surface = self._services.surfaces[record.question.origin.platform]
            surface.show(record.question, record.posted, run)

    async def _call(self, request: Request, outage_seconds: float) -> Reply | Failure:
        if self.stopped.is_set():
            return STOPPED
        direct = self._services.steps
        if self._record.question.watched or self._snapshots.wants_words(self.run.id):
            direct = replace(direct, on_words=self._publish_words)
        complete = partial(direct.complete, request)
        call = asyncio.ensure_future(retry_model(complete, seconds=outage_seconds))
        stop = asyncio.ensure_future(self.stopped.wait())
        try:
            await asyncio.wait([call, stop], return_when=asyncio.FIRST_COMPLETED)
            reply = call.result() if call.done() else STOPPED
        finally:
            call.cancel()
            stop.cancel()
        if isinstance(reply, Reply):
            self._services.metrics.used(request.role, reply.usage)
        return reply

    def _publish_words(self, text: str) -> None:
        self._snapshots.publish(self.run.but(answer=text), words=True)
