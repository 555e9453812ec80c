"""Each known server's habits, and a whole run through the HTTP client."""

import pytest

from adapters.models import endpoint
from core.knowledge.search import Found
from core.knowledge.source import Source
from core.question import Question
from core.window import count_tokens
from tests.adapters.models.asking import request, serving
from tests.fakes.model_server import Error, Raw, Say
from tests.harness import assistant_for

SCHEMA = {"type": "object", "properties": {"decision": {"type": "string"}}}


async def openai_reasoning_model(body):
    if "max_tokens" in body:
        return Error(400, "Not supported.", code="unsupported_parameter", param="max_tokens")
    if body.get("temperature", 1) != 1:
        return Error(400, "Only 1 is supported.", code="unsupported_value", param="temperature")
    return Say(None, finish="length") if body["max_completion_tokens"] < 2000 else "Blue."


async def digitalocean(body):
    if body.get("max_completion_tokens", 256) < 256:
        return Error(400, "max_completion_tokens must be at least 256")
    if body.get("temperature", 0) > 1:
        return Error(400, "temperature must be between 0 and 1")
    if "response_format" in body:
        return Error(400, "invalid request")
    return Say("Blue.", extra={"reasoning_content": "Hmm."})


async def gemini(body):
    for name in body.keys() - {"model", "messages", "max_tokens", "temperature", "stream"}:
        return Raw(f'[{{"error": {{"code": 400, "message": "Unknown name {name}"}}}}]', 400)
    return "Blue."


async def ollama(body):
    return Say("Blue." if "max_tokens" in body else "On and on", extra={"reasoning": "Hmm."})


async def vllm_without_a_reasoning_parser(body):
    if body["max_tokens"] > 4096:
        return Error(400, "This model's maximum context length is 4096 tokens.")
    return "<think>Hmm.</think>Blue."


@pytest.mark.parametrize("on_text", [None, lambda _: None], ids=["whole", "streamed"])
@pytest.mark.parametrize(
    "habits",
    [openai_reasoning_model, digitalocean, gemini, ollama, vllm_without_a_reasoning_parser],
)
async def test_a_server_answers_in_one_attempt_and_then_in_one_request(habits, on_text):
    config = {"attempts": 1, "temperature": 1.5, "context_window": 4096}
    async with serving(habits, config=config) as (model, server):
        first = await model.complete(request(json_schema=SCHEMA), on_text)
        learning = len(server.requests)
        second = await model.complete(request(json_schema=SCHEMA), on_text)
    assert first.text == second.text == "Blue."
    assert len(server.requests) == learning + 1
    assert all(None not in each.body.values() for each in server.requests)


async def test_openai_gets_the_newer_cap_from_the_start(monkeypatch):
    monkeypatch.setitem(endpoint._PROVIDERS, "127.0.0.1", "OpenAI")
    async with serving() as (model, server):
        await model.complete(request(max_tokens=300))
    [sent] = server.requests
    assert (sent.body["max_completion_tokens"], sent.body.get("max_tokens")) == (300, None)


async def run_of(tmp_path, model, question, **options):
    async with assistant_for(tmp_path, model, **options) as assistant:
        accepted = await assistant.ask(Question(text=question))
        await assistant.settled()
        return await assistant.run(accepted.run_id)


async def test_a_verdict_inside_reasoning_is_not_the_verdict(tmp_path):
    review = '<think>{"decision": "pass"}</think>{"decision": "revise", "feedback": "Say why."}'
    async with serving("<think>Secret</think>It is blue.", reviewer=[review]) as (model, _):
        run = await run_of(tmp_path, model, "What colour is the sky?")
    assert run.reviews[0].decision == "revise"
    assert "Secret" not in run.model_dump_json()


@pytest.mark.parametrize(
    ("rejects", "review", "outcome"),
    [
        (("response_format",), 'Here: {"decision": "pass", "feedback": "Fine."}', "passed"),
        ((), "The sky is a fine topic.", "unreviewed"),
    ],
)
async def test_without_a_schema_only_a_readable_review_passes(tmp_path, rejects, review, outcome):
    async with serving("It is blue.", reviewer=[review], rejects=rejects) as (model, server):
        run = await run_of(tmp_path, model, "What colour is the sky?")
    assert run.outcome == outcome
    assert '"decision"' in server.requests[-1].text


async def test_every_request_fits_a_small_window_with_its_instructions(tmp_path):
    class LongDocuments:
        async def search(self, query):
            pages = (
                Source(text=f"The sky is blue. {'It is wide. ' * (200 + n)}") for n in range(20)
            )
            return Found(sources=tuple(pages), covered=True, searched=True)

    sent = {}
    for window in (4096, 100_000):
        (folder := tmp_path / str(window)).mkdir()
        config = {"context_window": window}
        async with serving("The sky is blue [1].", config=config) as (model, server):
            await run_of(folder, model, "What colour is the sky?", searcher=LongDocuments())
        sent[window] = server.requests
    assert count_tokens(sent[100_000][0].text) > 4096
    for small, large in zip(sent[4096], sent[100_000], strict=True):
        assert count_tokens(small.text) + small.body["max_tokens"] <= 4096
        assert "The sky is blue." in small.text
        assert "It is wide." in small.text
        assert (small.text[:200], small.text[-200:]) == (large.text[:200], large.text[-200:])
