"""The public routes, as docs/http-api.md describes them."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from aiohttp import web

from adapters.web.bodies import (
    ApprovedBody,
    CheckBody,
    ConfigReply,
    GapsReply,
    HealthReply,
    RunBody,
    SearchBody,
    SearchReply,
)
from adapters.web.runs import Runs
from adapters.web.wire import RequestError, as_json, read_body, reply, unless_refused
from core.assistant import Assistant
from core.desk.overview import Desk
from core.knowledge.search import Query

MAX_GAPS = 1_000

_PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8"


@dataclass(frozen=True)
class ApiRoutes:
    assistant: Assistant
    desk: Desk
    runs: Runs
    config: ConfigReply
    ready: Callable[[], Awaitable[bool]]
    metrics: Callable[[], Awaitable[bytes]]

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/healthz", self._health),
            web.get("/metrics", self._metrics),
            web.get("/api/config", self._config),
            web.post("/api/run", self._ask),
            web.get("/api/runs/{id}", self._run),
            web.post("/api/runs/{id}/cancel", self._cancel),
            web.post("/api/search", self._search),
            web.post("/api/check", self._check),
            web.get("/api/gaps", self._gaps),
            web.post("/api/approved", self._approve),
        ]

    async def _health(self, _request: web.Request) -> web.Response:
        if not await self.ready():
            raise RequestError(503, "Redraft is not ready.")
        return reply(HealthReply())

    async def _metrics(self, _request: web.Request) -> web.Response:
        return web.Response(body=await self.metrics(), headers={"Content-Type": _PROMETHEUS_TEXT})

    async def _config(self, _request: web.Request) -> web.Response:
        return reply(self.config)

    async def _ask(self, request: web.Request) -> web.StreamResponse:
        run_id = await self.runs.start(
            await read_body(request, RunBody), watched=_wants_events(request)
        )
        if _wants_events(request):
            return await self.runs.stream(request, run_id, as_json)
        return reply(await self.runs.ended(run_id))

    async def _run(self, request: web.Request) -> web.StreamResponse:
        run = await self.runs.find(request.match_info["id"])
        if _wants_events(request):
            return await self.runs.stream(request, run.id, as_json)
        return reply(run)

    async def _cancel(self, request: web.Request) -> web.Response:
        run_id = request.match_info["id"]
        await self.runs.cancel(run_id)
        return reply(await self.runs.ended(run_id))

    async def _search(self, request: web.Request) -> web.Response:
        body = await read_body(request, SearchBody)
        query = Query(text=body.query, collections=body.collections, limit=body.limit)
        found = await self.assistant.search(query)
        return reply(SearchReply.model_validate({"results": found.sources}, from_attributes=True))

    async def _check(self, request: web.Request) -> web.Response:
        return reply(await self.runs.check(await read_body(request, CheckBody)))

    async def _gaps(self, _request: web.Request) -> web.Response:
        gaps = await self.desk.gaps(limit=MAX_GAPS)
        return reply(GapsReply.model_validate({"gaps": gaps}, from_attributes=True))

    async def _approve(self, request: web.Request) -> web.Response:
        body = await read_body(request, ApprovedBody)
        saved = await self.desk.approve(
            body.question, body.answer, body.collection, author=body.author
        )
        return reply(unless_refused(saved))


def _wants_events(request: web.Request) -> bool:
    return request.method != "HEAD" and "text/event-stream" in request.headers.get("Accept", "")
