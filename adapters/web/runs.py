"""Starting, finding and following runs, for the API and the page alike."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager, suppress

from aiohttp import web

from adapters.web.bodies import RUN_ID, CheckBody, ErrorReply, RunBody
from adapters.web.wire import RequestError, as_json, explain, unless_refused
from core.assistant import Accepted, Assistant, CheckRequest
from core.finding import Verdict
from core.question import Origin, Question
from core.run import Run

KEEP_ALIVE_SECONDS = 15.0
"""Proxies drop a silent connection, and a review can be silent for a minute."""

MAX_EARLIER_RUNS = 8

_SNAPSHOT_SECONDS = 0.05
_WEB = Origin(platform="web")


class Runs:
    """The assistant, with its refusals turned into HTTP errors."""

    def __init__(self, assistant: Assistant) -> None:
        self._assistant = assistant
        self._waits: set[asyncio.Timeout] = set()

    async def start(self, body: RunBody, *, watched: bool, key: str = "") -> str:
        """One `key` starts one run, however often it is sent."""
        if body.follows and (await self.find(body.follows, field="follows")).outcome is None:
            raise RequestError(409, "This run has not ended. Wait for it, or cancel it.", "follows")
        question = Question(
            text=body.topic,
            origin=_WEB.but(message=key),
            mode=body.mode,
            collections=body.collections,
            documents_only=body.documents_only,
            watched=watched,
            follows=body.follows,
        )
        if isinstance(admission := unless_refused(await self._assistant.ask(question)), Accepted):
            return admission.run_id
        if run_id := await self._assistant.run_id_for(question.origin):
            return run_id
        raise RequestError(409, "This question was not accepted. Please ask again.")

    async def find(self, run_id: str, *, field: str = "") -> Run:
        if RUN_ID.fullmatch(run_id) and (run := await self._assistant.run(run_id)):
            return run
        raise RequestError(404, "There is no run with this id. Old runs are deleted.", field)

    async def earlier(self, run: Run) -> list[Run]:
        """The runs that led to this one, oldest first, back to one that is deleted or hidden."""
        found: list[Run] = []
        while run.follows and len(found) < MAX_EARLIER_RUNS:
            if not (before := await self._assistant.run(run.follows)):
                break
            found.insert(0, before)
            run = before
        return found

    async def cancel(self, run_id: str) -> None:
        """A run that has ended stays as it is."""
        if (await self.find(run_id)).outcome is None:
            unless_refused(await self._assistant.cancel(run_id, by=_WEB))

    async def retry(self, run_id: str) -> str:
        """A second try leads to the run that the first one started."""
        await self.find(run_id)
        admission = unless_refused(await self._assistant.retry(run_id, by=_WEB))
        if isinstance(admission, Accepted):
            return admission.run_id
        return await self._assistant.retried_as(run_id) or run_id

    async def check(self, body: CheckBody) -> Verdict:
        request = CheckRequest(
            answer=body.answer,
            question=body.question or "",
            sources=None if body.sources is None else tuple(body.sources),
            collections=body.collections,
            use_model=body.use_model,
            origin=_WEB,
        )
        return unless_refused(await self._assistant.check(request))

    async def ended(self, run_id: str) -> Run:
        async with self._until_shutdown(run_id), aclosing(self._assistant.watch(run_id)) as runs:
            async for run in runs:
                if run.outcome:
                    return run
        return await self.find(run_id)

    async def stream(
        self, request: web.Request, run_id: str, render: Callable[[Run], str]
    ) -> web.StreamResponse:
        """Send each snapshot as a server-sent event. The run goes on if the client leaves."""
        response = web.StreamResponse(
            headers={"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"}
        )
        with suppress(ConnectionError):
            await response.prepare(request)
            pulse = asyncio.create_task(_keep_alive(response))
            try:
                await self._send(response, run_id, render)
            except ConnectionError:
                raise
            except Exception as error:  # Too late for an HTTP status: send an error event.
                told = as_json(ErrorReply(error=str(explain(error))))
                await response.write(f"event: error\ndata: {told}\n\n".encode())
            finally:
                pulse.cancel()
        return response

    async def release(self, _app: web.Application) -> None:
        """At shutdown, end the wait of every client that is following a run."""
        for wait in self._waits:
            wait.reschedule(0)

    async def _send(
        self, response: web.StreamResponse, run_id: str, render: Callable[[Run], str]
    ) -> None:
        snapshots = self._assistant.watch(run_id, words=True)
        async with self._until_shutdown(run_id), aclosing(snapshots):
            async for run in snapshots:
                await response.write(f"data: {render(run)}\n\n".encode())
                if not run.outcome:
                    # Each snapshot is the whole run, too much to send for every word.
                    await asyncio.sleep(_SNAPSHOT_SECONDS)

    @asynccontextmanager
    async def _until_shutdown(self, run_id: str) -> AsyncIterator[None]:
        wait = asyncio.timeout(None)
        try:
            async with wait:
                self._waits.add(wait)
                yield
        except TimeoutError:
            if not wait.expired():
                raise
            message = f"Redraft is stopping. The run is stored: ask later for /api/runs/{run_id}"
            raise RequestError(503, message) from None
        finally:
            self._waits.discard(wait)


async def _keep_alive(response: web.StreamResponse) -> None:
    with suppress(ConnectionError):
        while True:
            await asyncio.sleep(KEEP_ALIVE_SECONDS)
            await response.write(b": waiting\n\n")
