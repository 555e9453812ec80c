"""The official client, over HTTP, in front of the real assistant."""

import subprocess
import sys
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from adapters.mcp.route import mcp_handler
from adapters.sources.registry import open_source
from core.errors import StorageError
from core.model import Failure
from tests.adapters.web.conftest import assistant, connect, serve
from tests.fakes.model import ScriptedModel, backing, problem, receipts
from tests.harness import assistant_for

__all__ = ["assistant", "connect", "serve"]

TOKEN = "open-sesame"
POLICY = "Annual plans can be refunded within 30 days of purchase."
RECEIPT = {"source": 1, "quote": POLICY}


@pytest.fixture
def connected(tmp_path, serve):
    """As behind a proxy: under a public name, and with the token."""

    @asynccontextmanager
    async def connecting(model, **options):
        (page := tmp_path / "billing.md").write_text(f"# Refunds\n\n{POLICY}")
        headers = {"Authorization": f"Bearer {TOKEN}", "Host": "redraft.example"}
        async with assistant_for(tmp_path, model) as real:
            await real.services.knowledge.library.refresh(open_source(str(page)), "billing")
            url = await serve(assistant=real, host="0.0.0.0", token=TOKEN)
            async with (
                httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False) as http,
                Client(streamable_http_client(f"{url}/mcp", http_client=http), **options) as client,
            ):
                yield client, real

    return connecting


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_official_client_calls_all_three_tools_and_gets_receipts(connected, mode):
    wrong = receipts(problem("It is 30 days.", "1.1"), decision="revise")
    model = ScriptedModel(writer=[f"{POLICY[:-1]} [1]."], reviewer=[backing("30 days"), wrong])
    async with connected(model, mode=mode) as (client, _):
        tools = (await client.list_tools()).tools
        found = await call(client, "search", query="refund an annual plan", collection="billing")
        answer = await call(client, "ask", question="Can annual plans be refunded?")
        checked = await call(client, "check", text=POLICY.replace("30", "60"))

    assert [tool.name for tool in tools] == ["search", "ask", "check"]
    assert [(s["document"], s["text"]) for s in found["sources"]] == [("billing.md", POLICY)]
    assert (answer["outcome"], checked["decision"]) == ("passed", "revise")
    for result, status in ((answer, "backed"), (checked, "faulty")):
        [claim] = result["claims"]
        assert (claim["status"], claim["evidence"]) == (status, [RECEIPT])
        assert [(s["number"], s["document"]) for s in result["sources"]] == [(1, "billing.md")]


async def test_a_text_that_no_reviewer_saw_is_not_called_a_pass(connected):
    model = ScriptedModel(reviewer=[Failure(kind="unavailable", reason="It is down.")])
    async with connected(model) as (client, _):
        assert (await call(client, "check", text=POLICY))["decision"] == "unreviewed"


async def test_a_call_that_cannot_be_served_is_an_error_that_names_the_cause(connected):
    async def down(query):
        raise StorageError("The database is out of reach.")

    calls = [
        ("search", {"query": " "}, "The query is empty."),
        ("search", {"query": "a", "limit": 0}, "limit"),
        ("search", {"query": "a"}, "The database is out of reach."),
        ("ask", {"question": "a" * 16_001}, "the limit is 16,000"),
        ("ask", {"question": "Why?", "collection": "biling"}, "There are: default, billing."),
        ("check", {"text": ""}, "The text is empty."),
    ]
    async with connected(model := ScriptedModel()) as (client, real):
        real.search = down
        for tool, arguments, cause in calls:
            result = await client.call_tool(tool, arguments)
            assert result.is_error
            assert cause in result.content[0].text
    assert model.requests == []


async def test_without_the_extra_the_route_says_how_to_get_it(connect, assistant, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    assert mcp_handler(assistant, assistant.desk) is None
    response = await (await connect()).post("/mcp")
    assert response.status == 404
    assert "[mcp]" in (await response.json())["error"]


def test_the_sdk_is_not_imported_before_the_first_request():
    program = (
        "import sys; from bot.serving.worker import mcp_handler; assert mcp_handler(None, None); "
        "assert not {'mcp', 'starlette'} & sys.modules.keys()"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
