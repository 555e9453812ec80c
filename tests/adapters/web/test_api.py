import asyncio
import io
import json

import pytest

from adapters.web import runs
from adapters.web.wire import MAX_BODY_BYTES
from core.assistant import Refused
from core.errors import StorageError
from tests.adapters.web.conftest import MODEL
from tests.adapters.web.example_run import CORRECTED, FAILED, RIGHT, STARTED, WRITING

EVENTS = {"Accept": "text/event-stream"}


async def next_event(response):
    return (await response.content.readuntil(b"\n\n")).decode().strip()


async def next_snapshot(response):
    return json.loads((await next_event(response)).removeprefix("data: "))


async def test_a_question_waits_for_the_end_of_its_run(client, assistant):
    assistant.show(STARTED)
    body = {"topic": "Refunds?", "mode": "explain", "collection": "hr", "documents_only": True}
    asking = asyncio.ensure_future(client.post("/api/run", json=body))
    await assistant.watched.wait()
    assistant.show(CORRECTED)

    run = await (await asking).json()
    assert (run["outcome"], run["answer"], run["revisions"]) == ("corrected", RIGHT, 1)
    assert run["events"][1]["findings"][0]["quote"] == "within 60 days"
    assert await (await client.get(f"/api/runs/{run['id']}")).json() == run
    (question,) = assistant.received
    assert (question.text, question.mode, question.collections) == ("Refunds?", "explain", ("hr",))
    assert question.documents_only
    assert question.origin.platform == "web"


@pytest.mark.parametrize("path", ["/api/run", "/page/ask"])
async def test_a_follow_up_names_its_run_and_leaves_the_rest_to_inherit(client, assistant, path):
    assert (await client.post(path, json={"topic": "Shorter", "follows": "r1"})).status == 200
    (question,) = assistant.received
    assert (question.follows, question.mode, question.collections) == ("r1", None, None)


@pytest.mark.parametrize(
    ("follows", "status", "cause"),
    [
        ("gone", 404, "There is no run"),
        ("r1", 409, "This run has not ended"),
        ("/runs/r1", 400, "Text must be the id of a run"),
        ("", 400, "Text must be the id of a run"),
        (1, 400, "Input should be a valid string"),
    ],
)
async def test_only_a_run_that_has_ended_can_be_followed(client, assistant, follows, status, cause):
    assistant.show(WRITING)
    response = await client.post("/api/run", json={"topic": "Shorter", "follows": follows})
    assert response.status == status
    assert (await response.json())["error"].startswith(f"follows: {cause}")
    assert not assistant.received


async def test_a_failed_run_is_still_a_200(client, assistant):
    assistant.show(FAILED)
    response = await client.post("/api/run", json={"topic": "Refunds?"})
    assert (response.status, (await response.json())["outcome"]) == (200, "failed")


async def test_snapshots_stream_as_they_come(client, assistant):
    assistant.show(WRITING.but(answer="one\n\ndata: two\u2028"))
    response = await client.post("/api/run", json={"topic": "Refunds?"}, headers=EVENTS)
    assert response.content_type == "text/event-stream"
    assert (await next_snapshot(response))["answer"] == "one\n\ndata: two\u2028"
    assistant.show(CORRECTED)
    assert (await next_snapshot(response))["outcome"] == "corrected"
    assert await response.content.read() == b""


async def test_a_silent_stream_is_kept_alive(client, assistant, monkeypatch):
    monkeypatch.setattr(runs, "KEEP_ALIVE_SECONDS", 0.01)
    assistant.show(STARTED)
    response = await client.get("/api/runs/r1", headers=EVENTS)
    assert ": waiting" in [await next_event(response), await next_event(response)]


async def test_a_stream_that_breaks_says_why(client, assistant):
    async def watch(run_id, *, words):
        yield STARTED
        raise StorageError("The database is out of reach.")

    assistant.watch = watch
    response = await client.get("/api/runs/r1", headers=EVENTS)
    ending = 'event: error\ndata: {"error": "The database is out of reach."}\n\n'
    assert (await response.text()).endswith(ending)


@pytest.mark.parametrize(("run", "outcome"), [(WRITING, "cancelled"), (CORRECTED, "corrected")])
async def test_cancel_stops_a_run_unless_it_has_ended(client, assistant, run, outcome):
    assistant.show(run)
    assert (await (await client.post("/api/runs/r1/cancel")).json())["outcome"] == outcome


async def test_config_names_the_models(connect):
    client = await connect(model=MODEL.but(router_name="router:team"))
    assert await (await client.get("/api/config")).json() == {
        "provider": "openai",
        "endpoint": "https://models.example.com/v1",
        "router_enabled": True,
        "router_name": "router:team",
        "models": {"writer": "writer-1", "reviewer": "reviewer-1", "reviser": "writer-1"},
        "max_revisions": 2,
    }


async def test_search_gives_passages(client, assistant):
    response = await client.post("/api/search", json={"query": "refund", "limit": 3})
    (result,) = (await response.json())["results"]
    assert (result["document"], result["location"]) == ("billing/handbook.md", "Refunds")
    assert (assistant.received[0].collections, assistant.received[0].limit) == (None, 3)


@pytest.mark.parametrize(("given", "sources"), [(None, None), ([], ()), (["a"], ("a",))])
async def test_check_tells_no_sources_from_empty_sources(client, assistant, given, sources):
    response = await client.post("/api/check", json={"answer": "In 60 days.", "sources": given})
    verdict = await response.json()
    assert (verdict["decision"], verdict["risk"]) == ("revise", 0.9)
    assert {"check", "quote", "problem", "evidence"} <= verdict["findings"][0].keys()
    assert assistant.received[0].sources == sources


async def test_health_follows_readiness(connect):
    states = iter([False, True])

    async def ready():
        return next(states)

    client = await connect(ready=ready)
    assert [(await client.get("/healthz")).status for _ in range(2)] == [503, 200]


async def test_metrics_are_prometheus_text(client):
    response = await client.get("/metrics")
    assert response.content_type == "text/plain"
    assert await response.text() == "redraft_runs_total 3\n"


BAD_BODIES = [
    ("/api/run", b"", "not JSON"),
    ("/api/run", b"topic=hello", "not JSON"),
    ("/api/run", b'{"topic": "\xff"}', "not JSON"),
    ("/api/run", b"[" * 100_000, "nested too deeply"),
    ("/api/run", b'["hello"]', "JSON object"),
    ("/api/run", b"{}", "topic: Field required"),
    ("/api/run", b'{"topic": 7}', "topic: Input should be a valid string"),
    ("/api/run", b'{"topic": " \\n"}', "topic: Text must not be empty"),
    ("/api/run", b'{"topic": "%s"}' % (b"a" * 16_001), "the limit is 16,000 characters"),
    ("/api/run", b'{"topic": "a\\u0000"}', "NUL"),
    ("/api/run", b'{"topic": "a\\ud800"}', "lone surrogate"),
    ("/api/run", b'{"topic": "a", "\\ud800": 1}', "unicode"),
    ("/api/run", b'{"topic": "a", "documents_only": "yes"}', "documents_only"),
    ("/api/run", b'{"topic": "a", "collections": ["hr"]}', "collections: Unknown field"),
    ("/api/search", b'{"query": "a", "limit": 0}', "limit"),
    ("/api/search", b'{"query": "a", "limit": true}', "limit"),
    ("/api/check", b'{"answer": "a", "sources": "b"}', "sources: Input should be a valid list"),
    ("/api/check", b'{"answer": "a", "sources": ["\\u0000"]}', "sources.0: Text must not hold"),
]


@pytest.mark.parametrize(("path", "body", "cause"), BAD_BODIES, ids=[c for *_, c in BAD_BODIES])
async def test_a_bad_body_is_a_400_that_names_the_cause(client, assistant, path, body, cause):
    response = await client.post(path, data=body)
    assert response.status == 400
    assert cause in (await response.json())["error"]
    assert not assistant.received


async def test_the_longest_question_is_taken_however_it_is_escaped(client):
    assert (await client.post("/api/run", json={"topic": "😀" * 16_000})).status == 200


async def test_a_body_that_is_too_large_is_told_the_limit(client):
    response = await client.post("/api/check", data=io.BytesIO(b" " * (MAX_BODY_BYTES + 1)))
    assert response.status == 413
    assert "2,097,152 bytes" in (await response.json())["error"]


async def test_a_body_that_is_not_the_gzip_it_claims_is_a_400(client):
    response = await client.post("/api/run", data=b"{}" * 20, headers={"Content-Encoding": "gzip"})
    assert response.status == 400
    assert "encoded" in (await response.json())["error"]


@pytest.mark.parametrize(
    ("method", "path", "status", "cause"),
    [
        ("GET", "/api/nothing", 404, "no such route"),
        ("GET", "/static/page.py", 404, "no such route"),
        ("GET", "/api/run", 405, "takes POST"),
        ("GET", "/api/runs/unknown", 404, "no run"),
        ("GET", "/api/runs/%00", 404, "no run"),
        ("POST", "/api/runs/unknown/cancel", 404, "no run"),
        ("POST", "/slack/events", 404, "SLACK_SIGNING_SECRET"),
    ],
)
async def test_a_wrong_address_gets_an_error(client, method, path, status, cause):
    response = await client.request(method, path)
    assert response.status == status
    assert cause in (await response.json())["error"]


@pytest.mark.parametrize(
    ("kind", "status"), [("invalid", 400), ("forbidden", 403), ("limit", 429), ("unavailable", 503)]
)
async def test_a_refusal_keeps_its_words(client, assistant, kind, status):
    assistant.admission = assistant.verdict = Refused(kind=kind, message="Not now.")
    for path, body in (("/api/run", {"topic": "a"}), ("/api/check", {"answer": "a"})):
        response = await client.post(path, json=body, headers=EVENTS)
        assert (response.status, await response.json()) == (status, {"error": "Not now."})


@pytest.mark.parametrize(
    ("error", "status", "told"),
    [(StorageError("The disk is full."), 503, True), (KeyError("secret"), 500, False)],
)
async def test_only_an_expected_fault_is_spelt_out(client, assistant, error, status, told):
    async def search(query):
        raise error

    assistant.search = search
    response = await client.post("/api/search", json={"query": "a"})
    assert response.status == status
    assert (error.args[0] in (await response.json())["error"]) == told
