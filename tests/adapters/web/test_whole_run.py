"""The API in front of the real assistant."""

import asyncio
import json

from core.question import MAX_QUESTION_CHARACTERS
from tests.fakes.model import PASS, ScriptedModel
from tests.harness import assistant_for

EVENTS = {"Accept": "text/event-stream"}


async def test_a_question_is_corrected_stored_and_shown(tmp_path, connect):
    model = ScriptedModel(
        writer=["The sky is green."],
        reviewer=['{"decision": "revise", "feedback": "It is not green."}', PASS],
        reviser=["The sky is blue."],
    )
    async with assistant_for(tmp_path, model) as assistant:
        client = await connect(assistant=assistant)
        run = await (await client.post("/api/run", json={"topic": "The sky's colour?"})).json()
        stored = await (await client.get(f"/api/runs/{run['id']}")).json()
        page = await (await client.get(f"/runs/{run['id']}")).text()
    assert (run["outcome"], run["answer"]) == ("corrected", "The sky is blue.")
    stages = [event["stage"] for event in run["events"]]
    assert stages == ["generate_draft", "review", "revise", "review", "finalize"]
    assert stored == run
    assert "It is not green." in page


async def test_cancelling_ends_the_model_call_and_the_stream(tmp_path, connect):
    writing, stopped = asyncio.Event(), asyncio.Event()

    async def endless(request):
        writing.set()
        try:
            await asyncio.Future()
        finally:
            stopped.set()

    async with assistant_for(tmp_path, ScriptedModel(writer=[endless])) as assistant:
        client = await connect(assistant=assistant)
        stream = await client.post("/api/run", json={"topic": "The sky's colour?"}, headers=EVENTS)
        run_id = json.loads((await stream.content.readline()).removeprefix(b"data: "))["id"]
        await writing.wait()
        run = await (await client.post(f"/api/runs/{run_id}/cancel")).json()
        await stopped.wait()
        last = (await stream.text()).strip().rpartition("data: ")[2]
    assert run["outcome"] == json.loads(last)["outcome"] == "cancelled"


async def test_a_bad_question_is_refused_before_any_model_call(tmp_path, connect):
    model = ScriptedModel()
    bodies = [{"topic": "a" * (MAX_QUESTION_CHARACTERS + 1)}, {"topic": "Why?", "mode": "poem"}]
    async with assistant_for(tmp_path, model) as assistant:
        client = await connect(assistant=assistant)
        statuses = [(await client.post("/api/run", json=body)).status for body in bodies]
    assert (statuses, model.requests) == ([400, 400], [])
