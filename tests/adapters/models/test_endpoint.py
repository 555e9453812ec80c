import asyncio
import json
import time
from email.utils import formatdate

import pytest

from adapters.models.config import default_context_window
from adapters.models.faults import read_fault
from core.errors import SetupError
from core.model import Image, Usage
from tests.adapters.models.asking import KEY, model_at, request, serving
from tests.fakes.model_server import Drop, Error, Hold, ModelServer, Raw, Say

SCREENSHOT = Image(name="a.png", media_type="image/png", base64="AAAA")
EVENTS = "text/event-stream"


def models_asked(server):
    return [each.body["model"] for each in server.requests]


async def test_each_role_is_sent_to_its_model_and_named_in_a_header():
    async with serving("Light scatters.", key=KEY) as (model, server):
        reply = await model.complete(request())
        await model.complete(request(role="reviewer"))
    assert reply.text == "Light scatters."
    assert reply.usage == Usage(input_tokens=7, output_tokens=2, calls=1)
    assert models_asked(server) == ["big", "small"]
    assert [each.role for each in server.requests] == ["writer", "reviewer"]
    assert server.requests[0].body.keys() == {"model", "messages", "max_tokens", "temperature"}


async def test_a_router_is_sent_as_given_and_its_choice_is_reported():
    config = {"router_name": "router:Team A", "models": {}}
    async with serving(Say("Hi", model="chosen"), config=config) as (model, server):
        reply = await model.complete(request())
        await model.complete(request(role="reviser"))
    assert models_asked(server) == ["router:Team A"] * 2
    assert reply.model == "chosen"


@pytest.mark.parametrize(
    "fault",
    [
        Error(429, code="rate_limit_exceeded"),
        Error(429, "You exceeded your current quota, check your billing", retry_after="soon"),
        Error(429, code="slow_down"),
        Error(500),
        Error(409),
        Error(408),
        Raw("<html>Bad gateway</html>", 502, "text/html"),
        Raw('{"choices": [{"mess'),
        Raw(""),
        Raw('data: {"error": {"message": "Overloaded"}}\n\n', content_type=EVENTS),
        Raw("data: {oops\n\n", content_type=EVENTS),
        Drop(),
        Drop(after="Half a"),
        Say("Closed early", finish=None),
        Say(None),
    ],
)
async def test_a_passing_fault_is_tried_again(fault):
    shown = []
    async with serving(fault, "Blue.") as (model, server):
        reply = await model.complete(request(), shown.append)
    assert reply.text == shown[-1] == "Blue."
    assert len(server.requests) == 2


async def test_five_attempts_are_made_with_growing_waits_or_as_the_server_asks(monkeypatch):
    waits, sleep = [], asyncio.sleep

    async def note(seconds):
        waits.extend([seconds] if seconds else [])
        await sleep(0)

    monkeypatch.setattr(asyncio, "sleep", note)
    script = [Error(503), Error(503), Error(429, retry_after=17), Error(503)]
    async with serving(*script, config={"backoff": 1}) as (model, server):
        failure = await model.complete(request())
    assert failure.kind == "unavailable"
    assert len(server.requests) == 5
    assert waits == pytest.approx([1, 2, 17, 8], rel=0.25)
    assert waits[2] == 17


def test_retry_after_may_be_a_date():
    headers = {"retry-after": formatdate(time.time() + 1000, usegmt=True)}
    assert 800 < read_fault({}, status=429, headers=headers).retry_after <= 1000


async def test_a_wait_beyond_the_deadline_is_not_begun():
    async with serving(Error(429, retry_after=3600)) as (model, server):
        failure = await model.complete(request())
    assert "rate limited" in failure.reason
    assert len(server.requests) == 1


async def test_the_deadline_holds_against_a_stream_that_trickles():
    options = {"tokens_per_second": 50, "config": {"timeout": 0.1}}
    async with serving("word " * 5000, **options) as (model, _):
        failure = await model.complete(request(), lambda _: None)
    assert failure.kind == "unavailable"
    assert "MODEL_TIMEOUT" in failure.reason


@pytest.mark.parametrize(
    ("fault", "kind", "words"),
    [
        (Error(401), "setup", "MODEL_ACCESS_KEY"),
        (Error(403), "setup", "MODEL_ACCESS_KEY"),
        (Raw('[{"error": {"message": "API key not valid."}}]', 400), "setup", "MODEL_ACCESS_KEY"),
        (Error(402), "setup", "credit"),
        (Error(429, code="credit_balance_exhausted"), "setup", "credit"),
        (Error(429, code="project_spend_limit_exceeded"), "setup", "credit"),
        (Error(429, type="insufficient_quota", code="anything_new"), "setup", "credit"),
        (Raw('{"error": "model \'big\' not found"}', 404), "setup", "offer"),
        (Error(400, "big is not a valid model ID"), "setup", "DEFAULT_MODEL"),
        (Raw("404 page not found", 404, "text/plain"), "setup", "INFERENCE_BASE_URL"),
        (Raw("<!doctype html><p>Sign in", 200, "text/html"), "setup", "INFERENCE_BASE_URL"),
        (Raw('{"status": "ok"}'), "setup", "INFERENCE_BASE_URL"),
        (Error(400, code="context_length_exceeded"), "too_long", "MODEL_CONTEXT_WINDOW"),
        (Error(400, "'max_tokens' is too large: maximum context length is 8"), "too_long", "long"),
        (Error(400, type="exceed_context_size_error"), "too_long", "long"),
        (Error(413), "too_long", "long"),
        (Error(400, code="content_filter"), "refused", "declined"),
        (Say(None, extra={"refusal": "I can't help."}), "refused", "I can't help"),
        (Say("Well", finish="content_filter"), "refused", "declined"),
    ],
)
async def test_a_lasting_fault_is_explained_without_retry_or_fallback(fault, kind, words):
    async with serving(fault, config={"fallback_model": "spare"}) as (model, server):
        failure = await model.complete(request(), lambda _: None)
    assert failure.kind == kind
    assert words in failure.reason
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("config", "setting"), [({}, "REVIEWER_MODEL"), ({"router_name": "r"}, "INFERENCE_ROUTER_NAME")]
)
async def test_a_mistyped_name_points_to_its_setting(config, setting):
    async with serving(models=["big"], config=config) as (model, _):
        assert setting in (await model.complete(request(role="reviewer"))).reason


@pytest.mark.parametrize(
    "fault",
    [
        Error(400, "image_url is only supported by certain models"),
        Error(500, "image input is not supported"),
        Error(400, "big is not a multimodal model"),
        Error(400, "Bad request"),
    ],
)
async def test_a_model_that_refuses_images_says_so(fault):
    async with serving(fault) as (model, server):
        failure = await model.complete(request(images=(SCREENSHOT,)))
    assert failure.kind == "no_images"
    [sent] = server.requests
    assert "data:image/png;base64,AAAA" in json.dumps(sent.body)


async def test_the_fallback_answers_and_is_asked_first_for_a_while():
    async def only_the_spare(body):
        return "Spare." if body["model"] == "spare" else Error(503)

    config = {"fallback_model": "spare", "attempts": 2}
    async with serving(only_the_spare, config=config) as (model, server):
        replies = [await model.complete(request()) for _ in range(2)]
    assert [reply.text for reply in replies] == ["Spare."] * 2
    assert models_asked(server) == ["big", "big", "spare", "spare"]


async def test_a_mistyped_fallback_is_named_but_the_outage_may_still_pass():
    config = {"fallback_model": "typo", "attempts": 1}
    async with serving(Error(503), "Back.", models=["big"], config=config) as (model, _):
        failure = await model.complete(request())
        reply = await model.complete(request())
    assert failure.kind == "unavailable"
    assert "FALLBACK_MODEL" in failure.reason
    assert reply.text == "Back."


async def test_a_server_that_is_gone_is_unavailable():
    async with ModelServer() as server:
        model = model_at(server.url)
    failure = await model.complete(request())
    await model.close()
    assert failure.reason == 'The model "big" didn\'t answer (no connection could be made).'


async def test_cancelling_hangs_up():
    hold = Hold()
    async with serving(hold) as (model, _):
        call = asyncio.create_task(model.complete(request()))
        await hold.reached.wait()
        call.cancel()
        await hold.abandoned.wait()
        with pytest.raises(asyncio.CancelledError):
            await call


async def test_two_hundred_calls_are_in_flight_at_once():
    everyone = asyncio.Barrier(200)

    async def echo(body):
        await everyone.wait()
        return body["messages"][-1]["content"]

    async with serving(echo) as (model, _):
        replies = await asyncio.gather(*(model.complete(request(str(n))) for n in range(200)))
    assert [reply.text for reply in replies] == [str(n) for n in range(200)]


@pytest.mark.parametrize("key", [KEY, None])
async def test_nothing_meant_for_openai_reaches_another_endpoint(monkeypatch, key):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: ambient\nX-Team: ambient")
    async with serving(config={"api_key": key}) as (model, server):
        assert (await model.complete(request())).text == "Blue."
    headers = server.requests[0].headers
    assert "ambient" not in str(headers)
    assert headers.get("Authorization") == (key and f"Bearer {key}")


async def test_a_redirect_is_not_followed():
    async with ModelServer() as elsewhere:
        moved = Raw("", 307, headers={"Location": f"{elsewhere.url}/chat/completions"})
        async with serving(moved) as (model, _):
            failure = await model.complete(request())
    assert "INFERENCE_BASE_URL" in failure.reason
    assert elsewhere.requests == []


async def test_secrets_reach_the_server_and_nowhere_else(caplog):
    async with ModelServer(writer=[Error(400, f"Odd: {KEY},\nquery-secret")]) as server:
        model = model_at(f"{server.url}?code=query-secret")
        failure = await model.complete(request())
        await model.close()
    assert server.requests[0].query["code"] == "query-secret"
    assert "Odd: [hidden], [hidden]" in failure.reason
    public = f"{model.info} {model.config} {caplog.text}"
    assert KEY not in public
    assert "query-secret" not in public


async def test_the_endpoint_is_described_without_its_password():
    model = model_at("http://me:pass@127.0.0.1:11434/v1")
    await model.close()
    assert (model.info.provider, model.info.endpoint) == ("Ollama", "http://127.0.0.1:11434/v1")


def test_a_key_that_cannot_be_a_header_is_named():
    with pytest.raises(SetupError, match="MODEL_ACCESS_KEY"):
        model_at("http://127.0.0.1/v1", api_key="abc…\n")


def test_ollama_gets_its_small_window():
    assert default_context_window("http://localhost:11434/v1") == 4096
    assert default_context_window("http://localhost:8000/v1") == 16384
