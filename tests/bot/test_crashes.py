"""Real workers, killed for real."""

import asyncio
import json
import re
import shutil
import signal
import sqlite3
from contextlib import AsyncExitStack, closing
from types import SimpleNamespace

import pytest

from bench.faults import FAILURES, measure
from tests.fakes.discord import FakeDiscord
from tests.fakes.model_server import Error, Hold, ModelServer
from tests.fakes.slack import FakeSlack
from tests.processes import ROOT, Worker, redraft, until, workers

pytestmark = [pytest.mark.slow, pytest.mark.timeout(240)]

ANSWER = "The sky scatters blue light."


@pytest.fixture
async def world(tmp_path):
    async with AsyncExitStack() as stack:
        slack = await stack.enter_async_context(FakeSlack(retry_delays=()))
        discord = await stack.enter_async_context(FakeDiscord())
        model = await stack.enter_async_context(ModelServer(writer=[ANSWER]))

        async def serve(count=1, *, url="", **env):
            env |= slack.env | discord.env | {"INFERENCE_BASE_URL": model.url}
            env["DATABASE_URL"] = url.replace("postgresql+psycopg", "postgres")
            fleet = await stack.enter_async_context(workers(tmp_path, env, count))
            await slack.connected(count)
            await discord.connected()
            return fleet

        async def finished(question):
            await until(lambda: len(slack.answers(question)) >= 2)
            return [message.shown for message in slack.answers(question)]

        def calls():
            return [request.role for request in model.requests]

        yield SimpleNamespace(
            slack=slack, discord=discord, model=model, serve=serve, finished=finished, calls=calls
        )


def held_review(world):
    world.model.reviewer = [hold := Hold("APPROVED"), "APPROVED"]
    return hold


def changed_release(folder, changes):
    """A copy of the source in which each (file, old, new) is applied."""
    for package in ("core", "adapters", "bot"):
        shutil.copytree(ROOT / package, folder / package)
    for file, old, new in changes:
        source = (folder / file).read_text()
        assert source.count(old) == 1
        (folder / file).write_text(source.replace(old, new))
    return folder


# DBOS would take a workflow with other source for another version's, and not resume it.
LOGGED_WORKFLOW = (
    "adapters/engine/dbos.py",
    "await run_part(",
    "logging.warning('The next release runs %s.', part); await run_part(",
)
NEXT_LOOP = ("bot/durable/steps.py", "LOOP_VERSION = ", "LOOP_VERSION = 1 + ")
RENAMED_STEPS = ("bot/durable/steps.py", "request.role, _REPLY", "f'ask {request.role}', _REPLY")


@pytest.mark.parametrize(
    ("changes", "calls"),
    [
        ([LOGGED_WORKFLOW, NEXT_LOOP], ["writer", "reviewer", "reviewer"]),
        ([LOGGED_WORKFLOW, NEXT_LOOP, RENAMED_STEPS], ["writer", "reviewer"] * 2),
    ],
    ids=["the draft replays", "the loop begins again"],
)
async def test_after_kill_9_a_changed_release_finishes_the_same_message(
    changes, calls, world, tmp_path
):
    hold = held_review(world)
    [worker] = await world.serve()
    question = await world.slack.mention("Why is the sky blue?")
    await hold.reached.wait()
    await worker.kill()
    [posted] = world.slack.answers(question)

    worker.env["PYTHONPATH"] = str(changed_release(tmp_path / "next", changes))
    await worker.start()

    answer, review = await world.finished(question)
    assert "The next release runs answer." in worker.log
    assert world.slack.answers(question)[0] is posted
    assert "Stop" not in posted.buttons
    assert ANSWER in answer
    assert review.startswith("Passed review")
    assert world.calls() == calls


async def test_a_post_that_landed_unrecorded_is_adopted_after_a_kill(world):
    [worker] = await world.serve()
    world.slack.faults.plan("chat.postMessage", "drop_after")
    world.slack.faults.plan("conversations.replies", *["500"] * 3)
    question = await world.slack.mention("Why is the sky blue?")
    [posted] = await until(lambda: world.slack.answers(question))
    await worker.kill()
    assert world.calls() == []

    await worker.start()

    assert len(await world.finished(question)) == 2
    assert ANSWER in posted.shown


async def test_a_question_that_cannot_be_stored_is_not_acknowledged(world, tmp_path):
    await world.serve()
    with closing(sqlite3.connect(tmp_path / "data/redraft.db")) as jam:
        jam.execute("BEGIN IMMEDIATE")
        question = await world.slack.mention("Why is the sky blue?")
        await until(world.slack.told)

    assert not question.acknowledged
    assert "couldn't store that yet" in world.slack.told()[0]
    await world.slack.announce(question)
    assert len(await world.finished(question)) == 2


async def test_other_commands_leave_a_running_serve_alone(world, tmp_path):
    hold = held_review(world)
    [worker] = await world.serve()
    question = await world.slack.mention("Why is the sky blue?")
    await hold.reached.wait()
    (tmp_path / "page.md").write_text("# Refunds\n\nRefunds take five days.")

    second, asked, indexed = [
        await redraft(tmp_path, *command, env=worker.env)
        for command in (["serve"], ["ask", "Why?", "--mode=answer"], ["index", "page.md"])
    ]
    hold.release.set()

    assert (second.returncode, asked.returncode, indexed.returncode) == (2, 0, 0)
    assert second.stderr.startswith("Another `redraft serve`")
    assert len(await world.finished(question)) == 2
    assert world.calls().count("writer") == 2
    assert (await worker.post("/api/search", query="refunds"))["results"]


async def test_sigterm_finishes_what_it_can_and_hands_over_the_rest(world):
    world.model.reviewer = [quick := Hold("APPROVED"), stuck := Hold(), "APPROVED"]
    [worker] = await world.serve()
    first = await world.slack.mention("Why is the sky blue?")
    await quick.reached.wait()
    second = await world.slack.mention("Why is the sea blue?")
    await stuck.reached.wait()

    worker.send(signal.SIGTERM)
    await until(lambda: "Stopping" in worker.log)
    quick.release.set()

    assert await worker.stop() == 0
    assert [len(world.slack.answers(question)) for question in (first, second)] == [2, 1]
    assert '"error"' not in worker.log
    await worker.start()
    assert ANSWER in (await world.finished(second))[0]
    assert world.calls().count("writer") == 2


async def test_a_run_waits_its_turn_fairly_and_fails_past_the_deadline(world):
    world.model.writer = [first := Hold(ANSWER), second := Hold(ANSWER)]
    await world.serve(MAX_CONCURRENT_RUNS="1", QUEUE_DEADLINE="12")
    await world.slack.mention("Busy one")
    await first.reached.wait()
    starved = await world.slack.mention("Busy two")
    other = await world.slack.mention("Another person", user=world.slack.add_user("U0OTHER"))
    for question in (starved, other):
        await until(lambda q=question: "Queued" in str(world.slack.answers(q)))
    await asyncio.sleep(1)

    first.release.set()
    await second.reached.wait()

    assert "Another person" in world.model.requests[-1].text
    [message] = world.slack.answers(starved)
    await until(lambda: "waited too long" in message.shown)
    assert "Retry" in message.buttons


async def test_an_outage_of_the_model_delays_an_answer(world):
    world.model.writer = [*[Error(503)] * 3, ANSWER]
    await world.serve(MODEL_ATTEMPTS="2")

    assert ANSWER in (await world.finished(await world.slack.mention("Why?")))[0]


async def test_erase_leaves_no_trace_in_any_file_and_logs_hold_no_text(world, tmp_path):
    hold = held_review(world)
    [worker] = await world.serve()
    await world.slack.mention("My passport is Zanzibar99")
    await hold.reached.wait()

    erased = await redraft(tmp_path, "erase", "slack:U0ASKER")
    await hold.abandoned.wait()
    await worker.stop()

    assert erased.stdout.startswith("Erased 1 run")
    assert not [f for f in (tmp_path / "data").iterdir() if b"Zanzibar99" in f.read_bytes()]
    assert "Zanzibar99" not in worker.log
    assert all(json.loads(line)["level"] for line in worker.lines)


async def test_the_engine_forgets_a_run_that_is_closed(world, tmp_path):
    [worker] = await world.serve()
    await world.finished(await world.slack.mention("Why?"))

    with closing(sqlite3.connect(tmp_path / "data/redraft.engine.db")) as engine:
        await until(lambda: not engine.execute("SELECT * FROM operation_outputs").fetchall())
    _, metrics = await worker.get("/metrics")
    assert 'redraft_runs_total{outcome="passed"} 1.0' in metrics
    assert "redraft_queue_depth 0.0" in metrics
    assert "U0ASKER" not in metrics


async def test_a_refused_token_stops_only_its_own_platform(world, tmp_path):
    env = world.slack.env | world.discord.env | {"INFERENCE_BASE_URL": world.model.url}
    async with workers(tmp_path, env | {"DISCORD_TOKEN": "not.the.token"}) as [worker]:
        await until(lambda: "Discord is off" in worker.log)
        await world.slack.connected()

        assert await world.finished(await world.slack.mention("Why?"))
        assert "not.the.token" not in worker.log


async def test_on_postgres_another_worker_takes_over_the_runs_and_the_gateway(
    world, postgres_url, tmp_path
):
    hold = held_review(world)
    [first] = await world.serve(url=postgres_url)
    world.discord.mention("Why is the sky blue?")
    await hold.reached.wait()
    async with workers(tmp_path, first.env):
        await asyncio.sleep(2)
        assert world.discord.gateway.open_sessions == 1

        await first.kill()

        [message] = world.discord.general.from_bot
        await until(lambda: message.thread and message.thread.from_bot)
        await world.discord.connected()
    assert ANSWER in message.content
    assert world.discord.general.from_bot == [message]
    assert world.calls() == ["writer", "reviewer", "reviewer"]


async def test_an_outage_of_postgres_loses_nothing_and_makes_nobody_look_dead(
    world, postgres, postgres_url
):
    hold = held_review(world)
    fleet = await world.serve(2, url=postgres_url)
    question = await world.slack.mention("Why is the sky blue?")
    await hold.reached.wait()

    await asyncio.to_thread(postgres.stop)
    hold.release.set()
    assert (await fleet[0].get("/healthz"))[0] == 503
    await asyncio.sleep(20)
    await asyncio.to_thread(postgres.start)

    assert len(await world.finished(question)) == 2
    assert world.calls() == ["writer", "reviewer"]
    assert not any("gone silent" in worker.log for worker in fleet)


async def test_limits_and_stop_hold_across_workers(world, postgres_url):
    world.model.writer = [hold := Hold()]
    await world.serve(2, url=postgres_url, USER_HOURLY_LIMIT="1")
    world.slack.faults.at_random(0, repeats=1)

    asked = await asyncio.gather(*(world.slack.mention(f"Question {n}") for n in range(6)))
    await hold.reached.wait()

    [message] = [answer for question in asked for answer in world.slack.answers(question)]
    await until(lambda: world.slack.told())
    assert "try again in" in world.slack.told()[0]
    await world.slack.click(message, "Stop")
    await hold.abandoned.wait()
    await until(lambda: "Cancelled" in message.shown)
    assert world.calls() == ["writer"]


async def test_every_worker_shows_a_run_that_is_under_way(world, postgres_url):
    hold = held_review(world)
    fleet = await world.serve(2, url=postgres_url)
    await world.slack.mention("Why is the sky blue?")
    await hold.reached.wait()
    log = "\n".join(worker.log for worker in fleet)
    run_id = re.search(r'"run_id": "(\w+)"', log)[1]

    for worker in fleet:
        async with asyncio.timeout(60):
            while not (run := json.loads((await worker.get(f"/api/runs/{run_id}"))[1]))["answer"]:
                await asyncio.sleep(0.1)
        assert (run["stage"], run["answer"], run["outcome"]) == ("review", ANSWER, None)


async def test_a_damaged_database_stops_start_up_and_is_left_as_it_is(tmp_path):
    (tmp_path / "data").mkdir()
    (file := tmp_path / "data/redraft.db").write_bytes(damaged := b"Not a database. " * 500)

    worker = Worker(tmp_path, {})
    with pytest.raises(AssertionError, match="not a database"):
        await worker.start()

    assert await worker.stop() == 2
    assert len(worker.lines) == 1
    assert file.read_bytes() == damaged


@pytest.mark.timeout(600)
@pytest.mark.parametrize("worker_count", [1, 3])
async def test_the_short_fault_run_loses_nothing(worker_count, request, tmp_path):
    counts = await measure(
        questions=80,
        worker_count=worker_count,
        postgres=request.getfixturevalue("postgres") if worker_count > 1 else None,
        seed=7,
        rate=3,
        kill_seconds=12,
        folder=tmp_path,
    )

    assert counts["asked"] == 80
    assert counts["answered"] >= 40
    assert [failure for failure in FAILURES if counts[failure]] == [], counts


async def test_erase_ends_the_messages_of_a_run_under_way_and_of_one_that_waits(world, tmp_path):
    world.model.writer = [hold := Hold(ANSWER), ANSWER]
    [worker] = await world.serve(MAX_CONCURRENT_RUNS="1")
    chat = world.slack
    asked = [await chat.mention(f"Why is zanzibar {colour}?") for colour in ("blue", "green")]
    await hold.reached.wait()
    await until(lambda: all(chat.answers(question) for question in asked))
    with closing(sqlite3.connect(tmp_path / "data" / "redraft.db")) as database:
        [(person,)] = database.execute("SELECT DISTINCT asker FROM runs")

    assert "Erased 2 runs" in (await redraft(tmp_path, "erase", person)).stdout

    await until(lambda: all("It was erased" in chat.answers(q)[0].shown for q in asked))
    await worker.stop()
    assert "broke down" not in worker.log
    assert not any(b"zanzibar" in file.read_bytes() for file in (tmp_path / "data").glob("*.db*"))
