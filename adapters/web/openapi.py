"""The API as an OpenAPI document. Run this module to print it."""

import json
from typing import Any, NamedTuple

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, models_json_schema

from adapters.web.bodies import (
    ApprovedBody,
    CheckBody,
    ConfigReply,
    ErrorReply,
    GapsReply,
    HealthReply,
    RunBody,
    SearchBody,
    SearchReply,
)
from adapters.web.guards import UNGUARDED
from core.desk.approved import Approved
from core.finding import Verdict
from core.run import Run

API_VERSION = "1"
_SCHEMAS = "#/components/schemas/{model}"


class _Operation(NamedTuple):
    method: str
    path: str
    name: str
    summary: str
    reply: type[BaseModel] | None
    """None is plain text."""
    body: type[BaseModel] | None = None
    streams: bool = False


_OPERATIONS = (
    _Operation("post", "/api/run", "ask", "Ask, and wait for the run", Run, RunBody, streams=True),
    _Operation("get", "/api/runs/{id}", "getRun", "The run as it stands", Run, streams=True),
    _Operation("post", "/api/runs/{id}/cancel", "cancelRun", "Stop a run", Run),
    _Operation("post", "/api/search", "search", "Search the documents", SearchReply, SearchBody),
    _Operation("post", "/api/check", "check", "Review a person's text", Verdict, CheckBody),
    _Operation("get", "/api/gaps", "getGaps", "The open gaps, most asked first", GapsReply),
    _Operation("post", "/api/approved", "approve", "Approve an answer", Approved, ApprovedBody),
    _Operation("get", "/api/config", "getConfig", "The models in use", ConfigReply),
    _Operation("get", "/healthz", "getHealth", "200 once ready", HealthReply),
    _Operation("get", "/metrics", "getMetrics", "Prometheus text", None),
)


class _Schemas(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def field_is_required(self, field: Any, total: bool) -> bool:
        """A reply has all its fields, also those that have a default."""
        return self.mode == "serialization" or super().field_is_required(field, total)


def document() -> dict[str, Any]:
    models: list[tuple[type[BaseModel], JsonSchemaMode]] = [(ErrorReply, "serialization")]
    models += [(each.reply, "serialization") for each in _OPERATIONS if each.reply]
    models += [(each.body, "validation") for each in _OPERATIONS if each.body]
    _, schemas = models_json_schema(models, ref_template=_SCHEMAS, schema_generator=_Schemas)
    token = {"type": "http", "scheme": "bearer", "description": "WEB_TOKEN, where it is set."}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Redraft", "version": API_VERSION},
        "security": [{"token": []}, {}],
        "paths": {each.path: {each.method: _describe(each)} for each in _OPERATIONS},
        "components": {"schemas": schemas["$defs"], "securitySchemes": {"token": token}},
    }


def _describe(operation: _Operation) -> dict[str, Any]:
    text = {"schema": {"type": "string"}}
    content = _json(operation.reply) if operation.reply else {"text/plain": text}
    if operation.streams:
        content["text/event-stream"] = text
    described: dict[str, Any] = {"operationId": operation.name, "summary": operation.summary}
    if "{id}" in operation.path:
        described["parameters"] = [{"name": "id", "in": "path", "required": True, **text}]
    if operation.body:
        described["requestBody"] = {"required": True, "content": _json(operation.body)}
    if operation.path in UNGUARDED:
        described["security"] = []
    success = "The run. In a stream, each event's data is a run." if operation.streams else "OK"
    described["responses"] = {
        "200": {"description": success, "content": content},
        "default": {"description": "An error, with its cause.", "content": _json(ErrorReply)},
    }
    return described


def _json(model: type[BaseModel]) -> dict[str, Any]:
    return {"application/json": {"schema": {"$ref": _SCHEMAS.format(model=model.__name__)}}}


if __name__ == "__main__":
    print(json.dumps(document(), indent=2))
