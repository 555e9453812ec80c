"""JSON in and out. Whatever goes wrong leaves as `{error}`, with its cause."""

import json
import logging
from typing import TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, ValidationError

from adapters.web.bodies import ErrorReply, RequestBody
from core.assistant import Refused
from core.errors import RedraftError, StorageError

MAX_BODY_BYTES = 2 * 1024 * 1024

_STATUS = {"invalid": 400, "forbidden": 403, "limit": 429, "unavailable": 503}
_Body = TypeVar("_Body", bound=RequestBody)
_Result = TypeVar("_Result")

log = logging.getLogger(__name__)


class RequestError(RedraftError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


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
    return _validated(data, shape)


def read_query(request: web.Request, shape: type[_Body]) -> _Body:
    """Parses the query, ignoring a form's empty fields and a shared link's unknown ones."""
    given = request.query.items()
    return _validated({k: v for k, v in given if v and k in shape.model_fields}, shape)


def unless_refused(result: _Result | Refused) -> _Result:
    if isinstance(result, Refused):
        raise RequestError(_STATUS[result.kind], result.message)
    return result


def _validated(data: object, shape: type[_Body]) -> _Body:
    try:
        return shape.model_validate(data)
    except ValidationError as error:
        raise RequestError(400, _faults(error, shape)) from None


def _faults(error: ValidationError, shape: type[RequestBody]) -> str:
    sentences = []
    for fault in error.errors()[:3]:
        field = ".".join(map(str, fault["loc"]))[:60] or "body"
        message = fault["msg"]
        if fault["type"] == "extra_forbidden":
            message = f"Unknown field; the fields are {', '.join(sorted(shape.model_fields))}"
        elif fault["type"] == "string_too_long":
            message = f"Text is too long; the limit is {fault['ctx']['max_length']:,} characters"
        sentences.append(f"{field}: {message}.")
    return " ".join(sentences)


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


@web.middleware
async def errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except Exception as error:
        told = explain(error)
        response = reply(ErrorReply(error=str(told)), status=told.status)
        if isinstance(error, web.HTTPMethodNotAllowed):
            response.headers["Allow"] = error.headers["Allow"]
        return response
