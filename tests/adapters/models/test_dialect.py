import asyncio
import json

import pytest

from adapters.models.config import OPENAI_MODEL
from core.model import Usage
from tests.adapters.models.asking import request, serving
from tests.fakes.model_server import INLINE_REASONING, Error, Raw, Say

SCHEMA = {"type": "object", "properties": {"decision": {"type": "string"}}}


@pytest.mark.parametrize(
    "field", ["max_tokens", "temperature", "response_format", "stream_options", "stream"]
)
async def test_a_refused_field_is_dropped_once_and_remembered_for_that_model(field):
    async with serving(rejects=(field,), config={"attempts": 1}) as (model, server):
        for role in ("writer", "writer", "reviewer"):
            reply = await model.complete(request(role=role, json_schema=SCHEMA), lambda _: None)
            assert reply.text
    sent = [each.body for each in server.requests]
    assert [field in body for body in sent] == [True, False, False, True, False]
    assert sent[0].keys() - sent[1].keys() - {"stream_options"} <= {field}


async def test_the_newer_cap_is_never_below_digitaloceans_minimum():
    async with serving(rejects=("max_tokens",)) as (model, server):
        await model.complete(request(max_tokens=20))
    assert server.requests[-1].body["max_completion_tokens"] == 256


async def test_calls_that_are_refused_together_all_adapt():
    rejects = ("max_tokens", "max_completion_tokens", "temperature")
    async with serving(rejects=rejects) as (model, _):
        replies = await asyncio.gather(*(model.complete(request()) for _ in range(5)))
    assert {reply.text for reply in replies} == {"Blue."}


@pytest.mark.parametrize(
    "refusal",
    [
        Error(400, "Bad request"),
        Raw('[{"error": {"message": "Unknown name \\"response_format\\""}}]', 400),
        Raw('{"detail": [{"loc": ["body", "response_format"], "msg": "Extra input"}]}', 422),
    ],
)
async def test_a_schema_is_given_up_however_it_is_refused(refusal):
    async with serving(refusal, "{}") as (model, server):
        assert (await model.complete(request(json_schema=SCHEMA))).text == "{}"
    assert "response_format" not in server.requests[1].body


async def test_a_change_that_did_not_help_is_not_remembered():
    async with serving(Error(400), Error(400), "{}") as (model, server):
        assert (await model.complete(request(json_schema=SCHEMA))).kind == "setup"
        await model.complete(request(json_schema=SCHEMA))
    assert "response_format" in server.requests[-1].body


async def test_only_a_closed_schema_is_marked_strict():
    closed = SCHEMA | {"required": ["decision"], "additionalProperties": False}
    async with serving() as (model, server):
        for schema in (SCHEMA, closed):
            await model.complete(request(json_schema=schema))
    formats = [each.body["response_format"]["json_schema"] for each in server.requests]
    assert [each.get("strict") for each in formats] == [None, True]


async def test_instructions_move_into_the_question_where_there_is_no_system_role():
    async with serving(Error(400, "System role not supported"), "Blue.") as (model, server):
        await model.complete(request("Why?"))
    assert server.requests[1].body["messages"] == [{"role": "user", "content": "Be brief.\n\nWhy?"}]


@pytest.mark.parametrize(
    "starved",
    [
        Say(None, finish="length"),
        Say("<think>Let me see", finish="length"),
        Say("It is", finish="length", extra={"reasoning": "Hmm"}),
    ],
)
async def test_a_model_whose_reasoning_eats_the_cap_is_given_room(starved):
    async with serving(starved, "Blue.") as (model, server):
        reply = await model.complete(request())
        await model.complete(request())
    assert (reply.text, reply.usage.calls) == ("Blue.", 2)
    assert [each.body["max_tokens"] for each in server.requests] == [100, 8292, 8292]


async def test_room_for_reasoning_stays_inside_the_window():
    async with serving(Say("", finish="length"), config={"context_window": 2000}) as (
        model,
        server,
    ):
        failure = await model.complete(request("word " * 400))
    assert 100 < server.requests[1].body["max_tokens"] < 1500
    assert "reasoning" in failure.reason


async def test_a_long_reply_is_marked_cut_off():
    async with serving(Say("It is", finish="length")) as (model, server):
        assert (await model.complete(request())).cut_off
    assert len(server.requests) == 1


@pytest.mark.parametrize("streams", [True, False])
@pytest.mark.parametrize(
    "reply",
    [
        "<think>Secret APPROVED</think>\n\nIt is blue.",
        Say("It is blue.", extra={"reasoning_content": "Secret"}),
        Say("It is blue.", extra={"reasoning": "Secret"}),
        Say([{"type": "thinking", "text": "Secret"}, "It is ", {"type": "text", "text": "blue."}]),
    ],
)
async def test_reasoning_is_never_shown(reply, streams):
    shown = []
    async with serving(reply, streams=streams) as (model, _):
        assert (await model.complete(request(), shown.append)).text == "It is blue."
    assert shown[-1] == "It is blue."
    assert all("It is blue.".startswith(text) for text in shown)


async def test_a_model_known_to_reason_with_no_opening_tag_is_held_back_until_it_ends():
    shown = []
    async with serving("Secret plan.\n</think>\n\nIt is blue.") as (model, _):
        first = await model.complete(request())
        await model.complete(request(), shown.append)
    assert first.text == "It is blue."
    assert shown == ["It", "It is", "It is blue."]


@pytest.mark.parametrize(
    ("usage", "read", "written"), [("last", 7, 3), ("cumulative", 7, 3), ("none", 16, 3)]
)
async def test_streamed_tokens_are_counted_once_or_estimated(usage, read, written):
    async with serving("It is blue.", usage=usage) as (model, _):
        reply = await model.complete(request(), lambda _: None)
    assert reply.usage == Usage(input_tokens=read, output_tokens=written, calls=1)


async def test_a_mislabelled_stream_with_a_split_emoji_is_read():
    choices = [{"delta": {"content": "\ud83d"}}, {"delta": {"content": "\ude00"}}]
    choices.append({"finish_reason": "stop"})
    events = "".join(f"data: {json.dumps({'choices': [each]})}\n\n" for each in choices)
    async with serving(Raw(events, content_type="text/plain")) as (model, _):
        assert (await model.complete(request(), lambda _: None)).text == "😀"


OPENAIS = {"models": dict.fromkeys(("writer", "reviewer", "reviser"), OPENAI_MODEL)}


async def test_openais_default_model_gets_room_and_a_low_effort_even_with_a_full_window():
    async with serving(config=OPENAIS) as (model, server):
        await model.complete(request("Long words. " * 5000, max_tokens=100))
    [sent] = server.requests
    assert (sent.body["max_completion_tokens"], sent.body["reasoning_effort"]) == (8292, "low")


async def test_a_refused_effort_is_left_out_and_other_models_are_sent_none():
    async with serving(rejects=("reasoning_effort",), config=OPENAIS) as (model, server):
        assert (await model.complete(request())).text == "Blue."
    assert ["reasoning_effort" in sent.body for sent in server.requests] == [True, False]
    async with serving() as (model, server):
        await model.complete(request())
    assert "reasoning_effort" not in server.requests[0].body


async def test_a_cap_that_reasoning_used_up_is_raised_and_not_dropped():
    spent = Error(400, "Could not finish because max_tokens or model output limit was reached.")
    async with serving(spent, "Blue.") as (model, server):
        assert (await model.complete(request(max_tokens=100))).text == "Blue."
    assert [sent.body["max_tokens"] for sent in server.requests] == [100, 8292]


@pytest.mark.parametrize("family", INLINE_REASONING)
async def test_each_familys_inline_reasoning_is_left_out(family):
    shown = []
    reply = INLINE_REASONING[family].format(
        thought="Secret: I could say `no`.", answer="It is blue."
    )
    async with serving(reply) as (model, _):
        assert (await model.complete(request())).text == "It is blue."
        assert (await model.complete(request(), shown.append)).text == "It is blue."
    assert not any("Secret" in text for text in shown)


@pytest.mark.parametrize("on_text", [None, lambda _: None], ids=["whole", "streamed"])
@pytest.mark.parametrize("refuses", [False, True], ids=["Gemini", "OpenAI"])
async def test_hidden_thinking_gets_room_even_in_a_full_window_and_is_counted(refuses, on_text):
    full = request("Long words. " * 5000, max_tokens=100)
    thinking = 100 if refuses else 99
    async with serving("It is blue.", thinking=thinking, refuses_a_spent_cap=refuses) as (
        model,
        server,
    ):
        first, second = [await model.complete(full, on_text) for _ in range(2)]
    assert (first.text, first.cut_off) == ("It is blue.", False)
    assert [sent.body["max_tokens"] for sent in server.requests] == [100, 8292, 8292]
    assert second.usage.output_tokens == thinking + 3


@pytest.mark.parametrize("content", [None, "It was the best of"])
@pytest.mark.parametrize(
    "finish",
    ["content_filter: RECITATION", "content_filter: OTHER", "SAFETY", "PROHIBITED_CONTENT"],
)
async def test_a_filtered_reply_is_a_refusal_with_its_reason(finish, content):
    async with serving(Say(content, finish=finish)) as (model, server):
        failure = await model.complete(request())
    assert (failure.kind, len(server.requests)) == ("refused", 1)
    assert finish.lower() in failure.reason


async def test_other_servers_words_for_a_broken_or_cut_off_reply_are_understood():
    script = Say("It", finish="MALFORMED_FUNCTION_CALL"), Say("It is", finish="MAX_TOKENS")
    async with serving(*script) as (model, _):
        reply = await model.complete(request())
    assert (reply.text, reply.cut_off) == ("It is", True)


@pytest.mark.parametrize("on_text", [None, lambda _: None], ids=["whole", "streamed"])
async def test_a_server_that_ignores_the_cap_is_cut_off(on_text):
    async with serving("Supercalifragilistic-words. " * 75_000) as (model, server):
        reply = await model.complete(request(), on_text)
    assert (len(reply.text), reply.cut_off, len(server.requests)) == (32_000, True, 1)


async def test_reasoning_without_end_is_given_up():
    async with serving("<think>" + ("Hm" * 500 + " ") * 2000) as (model, _):
        assert "reasoning" in (await model.complete(request(), lambda _: None)).reason


@pytest.mark.parametrize("content_type", ["application/json", "text/event-stream"])
async def test_a_response_is_not_read_past_its_limit(content_type, monkeypatch):
    monkeypatch.setattr("adapters.models.connection.MAX_RESPONSE_BYTES", 2**20)
    endless = Raw("data: " + "x" * 2**21, content_type=content_type)
    async with serving(endless, config={"attempts": 1}) as (model, _):
        assert "larger than 1 MB" in (await model.complete(request())).reason
