"""The whole story on each platform, with real workers: a page changes, and the worker is killed."""

import json
import sqlite3
from contextlib import AsyncExitStack, closing

import pytest

from tests.adapters.discord.desk import all_from_bot
from tests.fakes.discord import FakeDiscord
from tests.fakes.model import problem, receipts
from tests.fakes.model_server import Hold, ModelServer
from tests.fakes.slack import FakeSlack
from tests.processes import redraft, until, workers

pytestmark = [pytest.mark.slow, pytest.mark.timeout(300)]

WINDOW = "Annual plans can be refunded within {} days of purchase."
ANSWER = "Annual plans can be refunded within {} days [1]."
QUESTION = "Can annual plans be refunded?"


class OnSlack:
    fake = FakeSlack

    @staticmethod
    async def ask(fake):
        await fake.mention(QUESTION)

    @staticmethod
    def messages(fake):
        return [(m.shown, any(version.pings for version in m.versions)) for m in fake.posts()]

    @staticmethod
    def lose_the_next_reply(fake):
        fake.faults.plan("chat.postMessage", "drop_after")


class OnDiscord:
    fake = FakeDiscord

    @staticmethod
    async def ask(fake):
        fake.mention(QUESTION)

    @staticmethod
    def messages(fake):
        return [(m.content, bool(m.pinged)) for m in sorted(all_from_bot(fake), key=lambda m: m.id)]

    @staticmethod
    def lose_the_next_reply(fake):
        fake.fail("post_message", "drop_after")


@pytest.mark.parametrize("chat", [OnSlack, OnDiscord])
async def test_a_changed_page_corrects_its_answer_once_despite_two_kills(chat, tmp_path):
    (page := tmp_path / "docs" / "billing.md").parent.mkdir()
    page.write_text(f"# Billing\n\n{WINDOW.format(30)}")
    overturned = receipts(problem("It is 14 days now.", "1.1"), decision="revise")
    reviews = [receipts("1.1"), hold := Hold(overturned), overturned, receipts("1.1")]
    async with AsyncExitStack() as stack:
        fake = await stack.enter_async_context(chat.fake())
        model = ModelServer(writer=[ANSWER.format(30), ANSWER.format(14)], reviewer=reviews)
        await stack.enter_async_context(model)
        env = fake.env | {"INFERENCE_BASE_URL": model.url, "DOCS_DIR": str(page.parent)}
        env["DISCORD_COLLECTIONS"] = "default"
        assert (await redraft(tmp_path, "index", str(page.parent), env=env)).returncode == 0
        [worker] = await stack.enter_async_context(workers(tmp_path, env))
        await fake.connected()
        await chat.ask(fake)
        await until(lambda: len(chat.messages(fake)) == 2)

        page.write_text(f"# Billing\n\n{WINDOW.format(14)}")
        await hold.reached.wait()
        await worker.kill()
        chat.lose_the_next_reply(fake)
        await worker.start()
        await until(lambda: len(chat.messages(fake)) == 3)
        await worker.kill()
        await worker.start()
        await until(lambda: not column(tmp_path, "SELECT part FROM errands"))

        [run_id] = column(tmp_path, "SELECT id FROM runs")
        run = json.loads((await worker.get(f"/api/runs/{run_id}"))[1])
        shown = (await worker.get(f"/runs/{run_id}"))[1]
        (answer, _, notice), pings = zip(*chat.messages(fake), strict=True)

    assert (ANSWER.format(30) in answer, answer.endswith("Out of date")) == (True, True)
    assert all(text in notice for text in (WINDOW.format(30), WINDOW.format(14), ANSWER.format(14)))
    assert not any(pings)
    assert run["outdated"]["correction"]["answer"] == ANSWER.format(14)
    assert ("Out of date" in shown, WINDOW.format(14) in shown) == (True, True)


def column(folder, query):
    with closing(sqlite3.connect(folder / "data/redraft.db")) as database:
        return [value for (value,) in database.execute(query)]
