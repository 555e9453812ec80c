import json
import re
from pathlib import Path

import pytest

from adapters.web.config import WebConfig
from adapters.web.openapi import document
from core.run import Run
from tests.adapters.web.conftest import app_for

DOCS = Path(__file__).parents[3] / "docs"
DOCUMENT = document()
OPERATIONS = [(method, path) for path, item in DOCUMENT["paths"].items() for method in item]


def resolved(part):
    name = part["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
    return DOCUMENT["components"]["schemas"][name]


def test_the_published_file_is_what_the_code_generates():
    published = json.loads((DOCS / "openapi.json").read_text(encoding="utf-8"))
    assert published == DOCUMENT, "Run: python -m adapters.web.openapi > docs/openapi.json"


def test_every_public_route_is_described(assistant):
    routes = app_for(assistant, WebConfig()).router.routes()
    served = {(route.method.lower(), route.resource.canonical) for route in routes}
    public = {
        (method, path)
        for method, path in served
        if method != "head" and re.match("/api/|/healthz|/metrics", path)
    }
    assert public == set(OPERATIONS)


def test_the_manual_names_every_route_and_every_field_of_a_run():
    manual = (DOCS / "http-api.md").read_text(encoding="utf-8")
    names = [*Run.model_fields, *(f"{method.upper()} {path}" for method, path in OPERATIONS)]
    assert [name for name in names if f"`{name}`" not in manual] == []


@pytest.mark.parametrize(("method", "path"), OPERATIONS)
async def test_a_request_made_from_the_document_gets_the_described_reply(client, method, path):
    operation = DOCUMENT["paths"][path][method]
    body = operation.get("requestBody")
    sent = dict.fromkeys(resolved(body)["required"], "Refunds?") if body else None
    response = await client.request(method, path.format(id="r1"), json=sent)
    described = operation["responses"]["200"]
    assert response.status == 200
    assert response.content_type in described["content"]
    if response.content_type == "application/json":
        assert list(await response.json()) == resolved(described)["required"]
