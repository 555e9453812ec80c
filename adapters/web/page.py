"""The page's routes. Those under /page/ serve its script alone, and may change with it."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol

from aiohttp import web

from adapters.web.bodies import CheckBody, Name, RunBody
from adapters.web.runs import Runs
from adapters.web.sign_in import COOKIE
from adapters.web.views.forms import ask_page, check_page
from adapters.web.views.layout import notice_page
from adapters.web.views.prefill import Prefill, scope_line
from adapters.web.views.review import verdict_view
from adapters.web.views.run import run_page, run_parts
from adapters.web.views.sample import sample_offer, sample_suggestions
from adapters.web.wire import RequestError, html_reply, read_body, read_query, unless_refused
from core.assistant import Assistant, Refused
from core.desk.overview import Desk
from core.knowledge.access import SAMPLE_COLLECTION
from core.model import ModelInfo
from core.run import Run
from core.status import status_line

_SCRIPTS = ("page", "desk", "controls", "clipboard", "live", "receipts", "state")
# Named here because a host's own table of types can be wrong, and `nosniff` holds us to it.
_STATIC = {
    "page.css": "text/css",
    "desk.css": "text/css",
    **{f"{name}.js": "text/javascript" for name in _SCRIPTS},
    "icon.svg": "image/svg+xml",
}


class Sample(Protocol):
    """The made-up handbook."""

    async def is_loaded(self) -> bool: ...

    async def is_needed(self) -> bool:
        """Whether the team has no documents of its own."""
        ...

    async def load(self) -> Refused | None: ...

    async def remove(self) -> None: ...


class _AskBody(RunBody):
    key: Name | None = None
    """Made up by the browser, which repeats it if it has to send the question again."""


@dataclass(frozen=True)
class PageRoutes:
    assistant: Assistant
    desk: Desk
    runs: Runs
    sample: Sample
    model: ModelInfo
    model_status: Callable[[], str]
    """What keeps the model from answering, or nothing once it is ready."""

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/", self._ask_form),
            web.get("/check", self._check_form),
            web.get("/runs/{id}", self._run),
            web.get("/page/state", self._state),
            web.post("/page/sample/load", self._load_sample),
            web.post("/page/sample/remove", self._remove_sample),
            web.post("/page/ask", self._ask),
            web.post("/page/check", self._check),
            web.get("/page/runs/{id}", self._follow, allow_head=False),
            web.post("/page/runs/{id}/retry", self._retry),
            *(web.get(f"/static/{name}", partial(_static, name)) for name in _STATIC),
        ]

    async def _ask_form(self, request: web.Request) -> web.Response:
        given = read_query(request, Prefill)
        if "again" in request.query:
            with suppress(RequestError):  # The run is gone, and an empty form will do.
                run = await self.runs.find(request.query["again"])
                given = Prefill.like(run).model_copy(update={"text": run.topic})
        collections, given = await self._choices(given)
        sample = None
        if SAMPLE_COLLECTION in collections:
            sample = sample_suggestions()
        elif await self.sample.is_needed():
            sample = sample_offer()
        page = ask_page(self.assistant.modes, collections, self.model, given, sample=sample)
        return html_reply(page)

    async def _check_form(self, request: web.Request) -> web.Response:
        collections, given = await self._choices(read_query(request, Prefill))
        return html_reply(check_page(collections, self.model, given))

    async def _choices(self, given: Prefill) -> tuple[list[str], Prefill]:
        """The collections to choose from. The sample is chosen while there is nothing else."""
        names = [scope.collection for scope in await self.desk.scopes()]
        if not await self.sample.is_loaded():
            return names, given
        if not given.collection and await self.sample.is_needed():
            given = given.model_copy(update={"collection": SAMPLE_COLLECTION})
        return [*names, SAMPLE_COLLECTION], given

    async def _load_sample(self, _request: web.Request) -> web.Response:
        unless_refused(await self.sample.load())
        return web.json_response({"location": "/"})

    async def _remove_sample(self, _request: web.Request) -> web.Response:
        await self.sample.remove()
        return web.json_response({"location": "/"})

    async def _state(self, request: web.Request) -> web.Response:
        # A browser sends the cookie to every port of a host, also to a server without a token.
        signed_in = COOKIE in request.cookies and "sign-out" in request.app.router
        return web.json_response({"signed_in": signed_in, "model": self.model_status()})

    async def _run(self, request: web.Request) -> web.Response:
        try:
            run = await self.runs.find(request.match_info["id"])
        except RequestError as error:
            return html_reply(notice_page("No such run", str(error)), status=error.status)
        return html_reply(run_page(run, self.model, earlier=await self.runs.earlier(run)))

    async def _ask(self, request: web.Request) -> web.Response:
        body = await read_body(request, _AskBody)
        run_id = await self.runs.start(body, watched=True, key=body.key or "")
        return web.json_response({"location": f"/runs/{run_id}"})

    async def _retry(self, request: web.Request) -> web.Response:
        run_id = await self.runs.retry(request.match_info["id"])
        return web.json_response({"location": f"/runs/{run_id}"})

    async def _check(self, request: web.Request) -> web.Response:
        body = await read_body(request, CheckBody)
        return web.json_response({"html": verdict_view(body.answer, await self.runs.check(body))})

    async def _follow(self, request: web.Request) -> web.StreamResponse:
        run = await self.runs.find(request.match_info["id"])
        return await self.runs.stream(request, run.id, _snapshot)


def _snapshot(run: Run) -> str:
    texts = {"html": run_parts(run), "scope": scope_line(run), "status": status_line(run)}
    return json.dumps({**texts, "ended": run.outcome is not None})


async def _static(name: str, _request: web.Request) -> web.FileResponse:
    path = Path(__file__).with_name("static") / name
    return web.FileResponse(path, headers={"Content-Type": f"{_STATIC[name]}; charset=utf-8"})
