"""Requests in and replies out. Whatever goes wrong leaves with its cause, as JSON or as a page."""

import json
import logging
from typing import TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from adapters.web.bodies import ErrorReply, RequestBody
from adapters.web.views.layout import notice_page
from core.assistant import Refused
from core.errors import RedraftError, StorageError

MAX_BODY_BYTES = 2 * 1024 * 1024

_STATUS = {"invalid": 400, "forbidden": 403, "conflict": 409, "limit": 429, "unavailable": 503}
_NOUNS = {
    "topic": "question",
    "answer": "text",
    "sources": "source",
    "follows": "earlier run",
    "author": "author's name",
    "q": "search",
    "days": "number of days",
    "before": "time",
}
_Body = TypeVar("_Body", bound=RequestBody)
_Result = TypeVar("_Result")

log = logging.getLogger(__name__)


class RequestError(RedraftError):
    """`field` is the part of the request at fault, which a program is told and a person isn't."""

    def __init__(self, status: int, message: str, field: str = "") -> None:
        super().__init__(message)
        self.status = status
        self.field = field


async def read_body(request: web.Request, shape: type[_Body]) -> _Body:
    """Parses the body as JSON whatever its Content-Type, so that a plain `curl -d` works."""
    raw = await request.read()
    try:
        data = json.loads(raw)
    except RecursionError:
        raise RequestError(400, "The body's JSON is nested too deeply.") from None
    except ValueError as error:
        raise RequestError(400, f"The body is not JSON: {error}.") from None
    if not isinstance(data, dict):
        raise RequestError(400, "The body must be a JSON object.")
    return _validated(request, data, shape)


def read_query(request: web.Request, shape: type[_Body]) -> _Body:
    """Parses the query, ignoring a form's empty fields and a shared link's unknown ones."""
    given = request.query.items()
    return _validated(request, {k: v for k, v in given if v and k in shape.model_fields}, shape)


def unless_refused(result: _Result | Refused) -> _Result:
    if isinstance(result, Refused):
        raise RequestError(_STATUS[result.kind], result.message)
    return result


def is_for_a_program(request: web.Request) -> bool:
    return request.path.split("/")[1] in ("api", "healthz", "metrics", "mcp", "slack")


def _validated(request: web.Request, data: object, shape: type[_Body]) -> _Body:
    try:
        return shape.model_validate(data)
    except ValidationError as error:
        faults = error.errors()[:3]
    if is_for_a_program(request):
        raise RequestError(400, " ".join(_by_field(fault, shape) for fault in faults))
    raise RequestError(400, " ".join(map(_in_words, faults)))


def _by_field(fault: ErrorDetails, shape: type[RequestBody]) -> str:
    field = ".".join(map(str, fault["loc"]))[:60] or "body"
    message = fault["msg"]
    if fault["type"] == "extra_forbidden":
        message = f"Unknown field; the fields are {', '.join(sorted(shape.model_fields))}"
    elif fault["type"] == "string_too_long":
        message = f"Text is too long; the limit is {fault['ctx']['max_length']:,} characters"
    return f"{field}: {message}."


def _in_words(fault: ErrorDetails) -> str:
    """For a person, who sees a form's labels and not the names of its fields."""
    field = str(fault["loc"][0])[:60] if fault["loc"] else "form"
    subject = f"The {_NOUNS.get(field, field.removesuffix('_id'))}"
    match fault["type"]:
        case "blank" | "missing" | "string_too_short":
            return f"{subject} is empty."
        case "string_too_long":
            return f"{subject} is too long: the limit is {fault['ctx']['max_length']:,} characters."
        case "nul" | "surrogate":
            return f"{subject} holds a character that can't be stored."
    rule = fault["msg"].partition(" should ")[2].partition(", unable")[0]
    return f"{subject} should {rule}." if rule else f"{subject} is not valid."


def as_json(value: BaseModel) -> str:
    """One line of ASCII, so that no character of a model's can end an event early."""
    return json.dumps(value.model_dump())


def reply(value: BaseModel, *, status: int = 200) -> web.Response:
    return web.json_response(text=as_json(value), status=status)


def html_reply(page: str, *, status: int = 200) -> web.Response:
    body = page.encode(errors="replace")
    return web.Response(body=body, status=status, content_type="text/html", charset="utf-8")


def explain(error: Exception) -> RequestError:
    """What the client is told about an exception."""
    if isinstance(error, RequestError):
        return error
    if isinstance(error, StorageError):
        return RequestError(503, str(error))
    if isinstance(error, web.HTTPMethodNotAllowed):
        allowed = " or ".join(sorted(error.allowed_methods))
        return RequestError(405, f"This route takes {allowed}, not {error.method}.")
    if isinstance(error, web.HTTPNotFound):
        return RequestError(404, "There is no such route.")
    if isinstance(error, web.HTTPRequestEntityTooLarge):
        return RequestError(413, f"The body is too large; the limit is {MAX_BODY_BYTES:,} bytes.")
    if isinstance(error, web.HTTPError):
        return RequestError(error.status, f"{error.reason}.")
    if isinstance(error, web.RequestPayloadError | ConnectionResetError):
        return RequestError(400, "The body is cut short, or not encoded as its headers say.")
    log.error("A request failed", exc_info=error)
    return RequestError(500, "Redraft failed on this request. Its log has the cause.")


def wants_a_page(request: web.Request) -> bool:
    """Whether a browser is opening the address, rather than a script or a program calling it."""
    return "text/html" in request.headers.get("Accept", "")


@web.middleware
async def explain_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except Exception as error:
        response = _error_reply(request, error)
        if isinstance(error, web.HTTPMethodNotAllowed):
            response.headers["Allow"] = error.headers["Allow"]
        return response


def _error_reply(request: web.Request, error: Exception) -> web.Response:
    told = explain(error)
    if is_for_a_program(request):
        message = f"{told.field}: {told}" if told.field else str(told)
        return reply(ErrorReply(error=message), status=told.status)
    if not wants_a_page(request):
        return reply(ErrorReply(error=str(told)), status=told.status)
    if isinstance(error, web.HTTPNotFound | web.HTTPMethodNotAllowed):
        page = notice_page("No such page", "There is no page at this address.")
    else:
        page = notice_page("This page can't be shown", str(told))
    return html_reply(page, status=told.status)
