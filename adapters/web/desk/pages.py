"""The desk's pages."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from aiohttp import web

from adapters.web.desk.finding import ID, find_approved, find_gap, find_trace
from adapters.web.desk.queries import (
    PAGE_SIZE,
    QUEUE_LIMIT,
    ApprovedQuery,
    CallsQuery,
    DocumentsQuery,
    EditQuery,
    ListQuery,
    OverviewQuery,
    Paged,
    RunsQuery,
)
from adapters.web.views.desk import editor
from adapters.web.views.desk.approved import approved_view
from adapters.web.views.desk.calls import calls_view, reply_view
from adapters.web.views.desk.changes import changes_view
from adapters.web.views.desk.documents import documents_view
from adapters.web.views.desk.frame import View, desk_page, fault_view
from adapters.web.views.desk.gaps import gaps_view
from adapters.web.views.desk.overview import MOST_COUNTED, overview_view
from adapters.web.views.desk.runs import runs_view, trace_view
from adapters.web.wire import RequestError, explain, html_reply, read_query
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
            f"/desk/calls/{ID}": self._reply,
            "/desk/approved": self._approved,
            "/desk/approved/new": self._answer_anything,
            f"/desk/approved/{ID}": self._edit,
            "/desk/changes": self._changes,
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
        shown, more = lines[:PAGE_SIZE], len(lines) > PAGE_SIZE
        names = await self.desk.names(line.place for line in shown if not line.private)
        return runs_view(shown, query, names, more=more, now=time.time())

    async def _trace(self, request: web.Request) -> View:
        trace = await find_trace(self.desk, request)
        return trace_view(trace, await self.desk.names([trace.line.place]))

    async def _gaps(self, request: web.Request) -> View:
        query = read_query(request, ListQuery)
        gaps = Paged(await self.desk.gaps(limit=QUEUE_LIMIT), query)
        names = await self.desk.names(key for gap in gaps.items for key in gap.channels)
        return gaps_view(gaps, names, now=time.time())

    async def _calls(self, request: web.Request) -> View:
        query = read_query(request, CallsQuery)
        calls = Paged(await self.desk.calls(limit=QUEUE_LIMIT, waiting=not query.handled), query)
        people = [who.id for each in calls.items for who in (each.asker, *each.call.people)]
        names = await self.desk.names([*people, *(each.line.place for each in calls.items)])
        return calls_view(calls, names, handled=query.handled, now=time.time())

    async def _reply(self, request: web.Request) -> View:
        trace = await find_trace(self.desk, request)
        if not trace.call:
            raise RequestError(404, "There is no such call.")
        names = await self.desk.names([trace.line.place, *(r.by.id for r in trace.call.replies)])
        return reply_view(trace, trace.call, names)

    async def _approved(self, request: web.Request) -> View:
        query, answers = read_query(request, ApprovedQuery), await self.desk.approved()
        names = await self.desk.names(filter(None, (channel_of(a.collection) for a in answers)))
        return approved_view(answers, query, names, now=time.time())

    async def _changes(self, _request: web.Request) -> View:
        runs = await self.desk.outdated(limit=QUEUE_LIMIT)
        names = await self.desk.names(each.line.place for each in runs if not each.line.private)
        pairs = await self.desk.disagreements(limit=2 * PAGE_SIZE)
        return changes_view(runs, await self.desk.approved(), pairs, names, now=time.time())

    async def _documents(self, request: web.Request) -> View:
        query = read_query(request, DocumentsQuery)
        listings, scopes = await self.desk.documents(), await self.desk.scopes()
        return documents_view(listings, await self.desk.sources(), scopes, query, now=time.time())

    async def _answer_anything(self, _request: web.Request) -> View:
        return editor.blank_view(await self.desk.scopes())

    async def _answer_gap(self, request: web.Request) -> View:
        gap = await find_gap(self.desk, request)
        others, scopes = (
            await self.desk.gaps(limit=QUEUE_LIMIT),
            await self.desk.scopes(*gap.channels),
        )
        return editor.gap_view(gap, others, scopes, await self.desk.names(gap.channels))

    async def _answer_run(self, request: web.Request) -> View:
        trace = await find_trace(self.desk, request)
        scopes = await self.desk.scopes(*[trace.line.place] * bool(trace.line.channel))
        # The form offers every collection, so this is for the one that it opens with.
        consequences = await self.desk.consequences(
            trace.run.id, [scopes[-1 if trace.line.channel else 0]]
        )
        return editor.run_view(trace.run, scopes, consequences)

    async def _edit(self, request: web.Request) -> View:
        approved = await find_approved(self.desk, request)
        history, wanted = await self.desk.history(approved.id), read_query(request, EditQuery)
        restoring = next((each for each in history if each.version == wanted.version), None)
        trace = await self.desk.trace(approved.run_id) if approved.run_id else None
        # It can move back to any channel that it was kept for, or came from.
        channels = [channel_of(each.collection) for each in history]
        channels += [trace.line.place] if trace and trace.line.channel else []
        scopes = await self.desk.scopes(*filter(None, channels))
        return editor.edit_view(approved, history, scopes, restoring)
