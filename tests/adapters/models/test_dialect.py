import asyncio
import json

import pytest

from adapters.models.config import OPENAI_MODEL
from core.model import Usage
from tests.adapters.models.asking import request, serving
from tests.fakes.model_server import Error, Raw, Say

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
