"""Look up the run, gap or answer that a desk address names, or raise a 404 that says why not."""

from aiohttp import web

from adapters.web.wire import RequestError
from core.desk.approved import Approved
from core.desk.overview import Desk, Gap, Trace

ID = "{id:[A-Za-z0-9_-]{1,100}}"


async def find_trace(desk: Desk, request: web.Request) -> Trace:
    if trace := await desk.trace(request.match_info["id"]):
        return trace
    raise RequestError(
        404, "The desk has no such run. Old runs are deleted, and private ones are kept off it."
    )


async def find_gap(desk: Desk, request: web.Request) -> Gap:
    if gap := await desk.gap(request.match_info["id"]):
        return gap
    raise RequestError(404, "There is no such gap. Someone may have answered or closed it.")


async def find_approved(desk: Desk, request: web.Request) -> Approved:
    for approved in await desk.approved():
        if approved.id == request.match_info["id"]:
            return approved
    raise RequestError(404, "There is no such approved answer.")
