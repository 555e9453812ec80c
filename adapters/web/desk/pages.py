"""The desk's pages."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from aiohttp import web

from adapters.web.desk.finding import ID, find_approved, find_gap, find_trace
from adapters.web.desk.queries import (
    PAGE_SIZE,
    ApprovedQuery,
    DocumentsQuery,
    ListQuery,
    OverviewQuery,
    RunsQuery,
)
from adapters.web.views.desk import editor
from adapters.web.views.desk.approved import approved_view
from adapters.web.views.desk.documents import documents_view
from adapters.web.views.desk.frame import View, desk_page, fault_view
from adapters.web.views.desk.overview import MOST_COUNTED, overview_view
from adapters.web.views.desk.queues import QUEUE_LIMIT, calls_view, gaps_view
from adapters.web.views.desk.runs import runs_view, trace_view
from adapters.web.wire import explain, html_reply, read_query
from core.desk.approved import channel_of
from core.desk.overview import Desk
from core.model import ModelInfo


@dataclass(frozen=True)
class Pages:
    desk: Desk
    model: ModelInfo

    def routes(self) -> list[web.RouteDef]:
        views = {
            "/desk": self._overview,
            "/desk/runs": self._runs,
            f"/desk/runs/{ID}": self._trace,
            f"/desk/runs/{ID}/answer": self._answer_run,
            "/desk/gaps": self._gaps,
            f"/desk/gaps/{ID}": self._answer_gap,
            "/desk/calls": self._calls,
            "/desk/approved": self._approved,
            "/desk/approved/new": self._answer_anything,
            f"/desk/approved/{ID}": self._edit,
            "/desk/documents": self._documents,
        }
        return [web.get(path, partial(self._show, view)) for path, view in views.items()]

    async def _show(
        self, view: Callable[[web.Request], Awaitable[View]], request: web.Request
    ) -> web.Response:
        try:
            shown, status = await view(request), 200
        except Exception as error:
            told = explain(error)
            shown, status = fault_view(str(told)), told.status
        return html_reply(desk_page(shown, request.path, self.model), status=status)

    async def _overview(self, request: web.Request) -> View:
        return overview_view(
            days=await self.desk.days(read_query(request, OverviewQuery).days),
            gaps=await self.desk.gaps(limit=MOST_COUNTED),
            calls=await self.desk.calls(limit=MOST_COUNTED),
            approved=await self.desk.approved(),
            documents=await self.desk.documents(),
        )

    async def _runs(self, request: web.Request) -> View:
        query = read_query(request, RunsQuery)
        lines = await self.desk.runs(query.wanted, limit=PAGE_SIZE + 1)
        return runs_view(lines[:PAGE_SIZE], query, more=len(lines) > PAGE_SIZE, now=time.time())

    async def _trace(self, request: web.Request) -> View:
        return trace_view(await find_trace(self.desk, request))

    async def _gaps(self, request: web.Request) -> View:
        query = read_query(request, ListQuery)
        return gaps_view(await self.desk.gaps(limit=QUEUE_LIMIT), query, now=time.time())

    async def _calls(self, request: web.Request) -> View:
        query = read_query(request, ListQuery)
        return calls_view(await self.desk.calls(limit=QUEUE_LIMIT), query, now=time.time())

    async def _approved(self, request: web.Request) -> View:
        query = read_query(request, ApprovedQuery)
        return approved_view(await self.desk.approved(), query, now=time.time())

    async def _documents(self, request: web.Request) -> View:
        query = read_query(request, DocumentsQuery)
        listings, scopes = await self.desk.documents(), await self.desk.scopes()
        return documents_view(listings, scopes, query, now=time.time())

    async def _answer_anything(self, _request: web.Request) -> View:
        return editor.blank_view(await self.desk.scopes())

    async def _answer_gap(self, request: web.Request) -> View:
        gap = await find_gap(self.desk, request)
        return editor.gap_view(gap, await self.desk.scopes(*gap.channels))

    async def _answer_run(self, request: web.Request) -> View:
        trace = await find_trace(self.desk, request)
        line = trace.line
        channels = [f"{line.platform}:{line.channel}"] if line.channel else []
        return editor.run_view(trace.run, await self.desk.scopes(*channels))

    async def _edit(self, request: web.Request) -> View:
        approved = await find_approved(self.desk, request)
        channel = channel_of(approved.collection)
        return editor.edit_view(approved, await self.desk.scopes(*filter(None, [channel])))
