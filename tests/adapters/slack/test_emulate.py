"""A second opinion: the main flow against Vercel's `emulate`, a Slack that we didn't write.

`EMULATE_DIR` names a folder where `npm install emulate@0.12.2` has run. It has no Socket Mode and
sends no mentions, so the events are ours, and the Web API is its own.
"""

import asyncio
import json
import os
import socket
from subprocess import PIPE

import pytest
from slack_sdk.web.async_client import AsyncWebClient

from tests.adapters.slack.flows import REFUNDS, objection, sent_to
from tests.fakes.model import PASS, ScriptedModel

pytestmark = pytest.mark.slow

_SERVE = """
import { createEmulator } from "emulate";
await createEmulator(JSON.parse(process.argv[1]));
console.log("ready");
"""
_SEED = {
    "users": [{"name": "redraft"}, {"name": "asker"}],
    "channels": [{"name": "support"}],
    "tokens": [{"token": f"token-{name}", "user": name} for name in ("redraft", "asker")],
}


@pytest.fixture
async def emulate():
    """The URL of its Web API."""
    if not (folder := os.environ.get("EMULATE_DIR")):
        pytest.skip("EMULATE_DIR is not set.")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        host, port = probe.getsockname()
    options = {"service": "slack", "hostname": host, "port": port, "seed": {"slack": _SEED}}
    command = ("node", "--input-type=module", "-e", _SERVE, json.dumps(options))
    node = await asyncio.create_subprocess_exec(*command, cwd=folder, stdout=PIPE)
    try:
        assert await node.stdout.readline() == b"ready\n"
        yield f"http://{host}:{port}/api/"
    finally:
        if node.returncode is None:
            node.terminate()
        await node.wait()


async def test_a_question_is_corrected_and_followed_up(slack, emulate, start):
    right = REFUNDS.replace(".", " [1].")
    model = ScriptedModel(
        writer=[right.replace("purchase", "delivery"), right],
        reviewer=[objection("of delivery", "The window opens earlier."), PASS],
        reviser=[right],
    )
    assistant = await start(
        model, transport="http", documents=True, api_url=emulate, bot_token="token-redraft"
    )
    bot = await AsyncWebClient("token-redraft", emulate).auth_test()
    asker = AsyncWebClient("token-asker", emulate)

    async def call(method, **form):
        return await asker.api_call(method, data=form)

    listed = (await call("conversations.list"))["channels"]
    [channel] = [channel["id"] for channel in listed if channel["name"] == "support"]

    async def say(kind, text, **thread):
        said = (await call("chat.postMessage", channel=channel, text=text, **thread))["message"]
        event = said | {"type": kind, "channel": channel}
        payload = {"type": "event_callback", "team_id": bot["team_id"], "event": event}
        assert await slack.delivery.send("events_api", payload)
        await assistant.settled()
        return said["ts"]

    ts = await say("app_mention", f"<@{bot['user_id']}> Can annual plans be refunded?")
    model.requests.clear()
    await say("message", "Are annual plans refunded in full?", thread_ts=ts)

    thread = (await call("conversations.replies", channel=channel, ts=ts))["messages"]
    _, answer, review, _, second_answer, second_review = thread
    assert answer["text"].startswith(right)
    assert answer["text"].endswith("Corrected once · the reviewer gave no evidence")
    assert [block["type"] for block in answer["blocks"]] == ["section", "context", "actions"]
    assert "of ~delivery~ purchase" in review["text"]
    assert second_answer["text"].endswith("Passed review · the reviewer gave no evidence")
    assert second_review["text"].startswith("Passed review")
    assert "Can annual plans be refunded?" in sent_to(model)
    assert not slack.calls
