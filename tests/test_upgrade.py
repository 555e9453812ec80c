"""A run that the last release left unfinished still ends in its own message.

The release that brought format 0003 wrote tests/formats/0003.chat*.sql. Its `serve` was killed
while each of six runs waited for the model.
"""

import json
import sqlite3
import time
from contextlib import AsyncExitStack, closing
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from tests.fakes.discord import FakeDiscord
from tests.fakes.model_server import Hold, ModelServer
from tests.fakes.slack import FakeSlack
from tests.fakes.slack_workspace import BOT, BOT_ID, Version
from tests.processes import until, workers
from tests.test_formats import load

pytestmark = [pytest.mark.slow, pytest.mark.timeout(240)]


@dataclass(frozen=True)
class Unfinished:
    question: str
    answer: str
    outcome: str


IN_WRITING = Unfinished(
    "How are parcels shipped?", "Parcels are shipped by rail [1].", "Passed review"
)
IN_FIRST_REVIEW = Unfinished(
    "Where are passwords reset?", "Passwords are reset on the profile page [1].", "Passed review"
)
IN_REVISION = Unfinished(
    "How are invoices sent?", "Invoices are sent by email and by post [1].", "Corrected once"
)
"""In Discord. Its first draft left out the post."""
IN_SECOND_REVIEW = Unfinished(
    "When is support open?", "Support is open on weekdays and on Saturdays [1].", "Corrected once"
)
"""Its first draft left out Saturdays, and the reviser had added them."""
IN_REVIEW_OF_A_FIX = Unfinished(
    "Can annual plans be refunded?",
    "Annual plans can be refunded within 30 days of purchase [1].",
    "Corrected once",
)
"""Its first draft said 60 days, and code had put that right without the reviser."""
IN_REVIEW_WITHOUT_SOURCES = Unfinished(
    "When was the Eiffel Tower completed?",
    "The Eiffel Tower was completed in 1889.",
    "Passed review",
)
"""Its year had been asked again."""
RUNS = (
    IN_WRITING,
    IN_FIRST_REVIEW,
    IN_REVISION,
    IN_SECOND_REVIEW,
    IN_REVIEW_OF_A_FIX,
    IN_REVIEW_WITHOUT_SOURCES,
)


def prompt_of(body):
    return "\n".join(message["content"] for message in body["messages"])


def run_of(body):
    [run] = [run for run in RUNS if run.question in prompt_of(body)]
    return run


def draft_of(body):
    """Empty if the prompt holds none."""
    return prompt_of(body).rpartition("</draft>")[0].rpartition("<draft>")[2]


async def write(body):
    return run_of(body).answer


async def review(body):
    if not (draft := draft_of(body)):
        return json.dumps({"value": "1889", "measures": "the year of completion"})
    for given, missing in (("email", "post"), ("weekdays", "Saturdays")):
        if given in draft and missing not in draft:
            return json.dumps({"decision": "revise", "feedback": f'It leaves out "{missing}".'})
    return json.dumps({"decision": "pass", "feedback": "Fine."})


def restore_in_slack(slack, run_id, question, posted):
    """Gives the run's message, and a way to list what the bot has said to the question."""
    origin = question["origin"]
    mention = Version(f"<@{BOT}> {question['text']}")
    tag = {"run_id": run_id, "role": "answer", "page": 0, "digest": "0" * 16}
    with patch.object(slack, "next_ts", side_effect=[origin["message"], posted["ts"]]):
        asked = slack.write(origin["channel"], origin["user"], mention)
        message = slack.write(
            posted["channel"],
            BOT,
            Version("Drafting…"),
            thread_ts=posted["thread"],
            metadata={"event_type": "redraft_message", "event_payload": tag},
            extra={"bot_id": BOT_ID},
        )
    return message, lambda: [(each, each.shown) for each in slack.answers(asked)]


def restore_in_discord(discord, run_id, question, posted):
    origin = question["origin"]
    channel = discord.add_channel("support", discord.guild, id=int(origin["channel"]))
    asked = discord.mention(question["text"], channel, id=int(origin["message"]))
    message = discord.reply(
        asked, f"-# Drafting… · run {run_id[:12]}", by=discord.bot, id=int(posted["message"])
    )

    def said():
        in_thread = message.thread.from_bot if message.thread else []
        return [(each, each.content) for each in channel.from_bot + in_thread]

    return message, said


@pytest.fixture
async def world(tmp_path):
    load("0003.chat.sql", file := tmp_path / "data/redraft.db")
    load("0003.chat.engine.sql", tmp_path / "data/redraft.engine.db")

    def execute(statement, *values):
        with closing(sqlite3.connect(file)) as database, database:
            return database.execute(statement, values).fetchall()

    # Retention and the deadline for delivery count from here.
    execute("UPDATE runs SET asked_at = ?", time.time())

    async with AsyncExitStack() as stack:
        slack = await stack.enter_async_context(FakeSlack(retry_delays=()))
        discord = await stack.enter_async_context(FakeDiscord())
        model = await stack.enter_async_context(
            ModelServer(writer=[write], reviewer=[review], reviser=[write])
        )
        restore = {
            "slack": partial(restore_in_slack, slack),
            "discord": partial(restore_in_discord, discord),
        }
        messages = {}
        for run_id, platform, *stored in execute("SELECT id, platform, question, posted FROM runs"):
            question, posted = map(json.loads, stored)
            messages[question["text"]] = restore[platform](run_id, question, posted["address"])

        async def serve():
            env = slack.env | discord.env
            env |= {"INFERENCE_BASE_URL": model.url, "DISCORD_COLLECTIONS": "default"}
            [worker] = await stack.enter_async_context(workers(tmp_path, env))
            return worker

        def unclosed():
            return len(execute("SELECT id FROM runs WHERE phase != 'closed'"))

        yield SimpleNamespace(
            slack=slack, model=model, messages=messages, serve=serve, unclosed=unclosed
        )


def assert_each_ended_in_its_own_message(world, worker):
    for run in RUNS:
        own, said = world.messages[run.question]
        assert len(said()) == 2, f"{run.question}\n{worker.log}"
        (message, answer), (_, account) = said()
        assert message is own
        assert answer.startswith(run.answer)
        assert run.outcome in answer
        assert "Stop" not in message.buttons
        assert account.lstrip("*").startswith(run.outcome)
    assert len(world.slack.posts()) == 2 * (len(RUNS) - 1)
    written = [run_of(call.body) for call in world.model.requests if call.role == "writer"]
    assert written == [IN_WRITING]


async def test_the_runs_of_the_last_release_end_in_their_own_messages(world):
    worker = await world.serve()

    await until(lambda: not world.unclosed())

    assert_each_ended_in_its_own_message(world, worker)


async def test_a_resumed_run_survives_another_kill_and_repeats_no_finished_call(world):
    held = []

    async def review_all_but_one_revision(body):
        if "Saturdays" not in draft_of(body):
            return review
        held.append(body)
        return Hold()

    world.model.reviewer = [review_all_but_one_revision]
    worker = await world.serve()
    await until(lambda: held and world.unclosed() == 1)
    await worker.kill()
    before = len(world.model.requests)
    world.model.reviewer = [review]

    await worker.start()
    await until(lambda: not world.unclosed())

    assert_each_ended_in_its_own_message(world, worker)
    bodies = [call.body for call in world.model.requests]
    finished = [body for body in bodies[:before] if body not in held]
    assert [body for body in bodies[before:] if body in finished] == []
    assert all("Saturdays" in draft_of(body) for body in bodies[before:])
    assert held[0] in bodies[before:]
