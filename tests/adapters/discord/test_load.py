"""Discord delivers a mention once, so each is stored, or its asker is told."""

import asyncio
import time

import pytest

from core.errors import StorageError
from tests.adapters.discord.running import ANSWERED
from tests.fakes.discord_world import NEWS, TEXT


async def test_a_mention_waits_for_its_turn_to_be_stored(fake, start, monkeypatch):
    monkeypatch.setattr("bot.assistant._HURRIED_SECONDS", 0.05)
    bot = await start()
    queue = bot.assistant.services.database.write(lambda _: time.sleep(0.3), serial=True)
    _, answer = await asyncio.gather(queue, bot.answer_to(fake.mention("Why?")))
    assert answer.content == ANSWERED


async def test_everybody_in_a_flood_hears_their_refusal(fake, start, monkeypatch):
    bot = await start()

    async def down(*args, **options):
        raise StorageError("The database is out of reach.")

    monkeypatch.setattr(bot.assistant.services.database, "write", down)
    questions = [fake.mention("Why?") for _ in range(40)]
    await bot.heard()
    assert {message.reply_to for message in fake.general.from_bot} == set(questions)


async def test_a_mention_that_a_shutdown_cuts_off_is_told(fake, start, monkeypatch):
    monkeypatch.setattr("adapters.discord.listener._DRAIN_SECONDS", 0.5)
    bot, reached = await start(), asyncio.Event()

    async def never(question):
        reached.set()
        await asyncio.Event().wait()

    monkeypatch.setattr(bot.assistant, "ask", never)
    fake.mention("Why?")
    await reached.wait()
    await bot.stop_listening()
    [notice] = fake.general.from_bot
    assert notice.content.endswith("please ask again.")


@pytest.mark.parametrize(("kind", "code"), [(TEXT, 200001), (TEXT, 160006), (NEWS, 160007)])
async def test_the_review_is_a_reply_where_a_thread_is_refused(fake, start, kind, code):
    channel = fake.add_channel("news", fake.guild, type=kind)
    if code == 200001:
        fake.blocked_words.add("sky")
    else:
        fake.most_threads = 0
    bot = await start()
    answer = await bot.answer_to(fake.mention("Why is the sky blue?", channel))

    assert fake.server.errors == {code: 1}
    [review] = [message for message in channel.from_bot if message.reply_to is answer]
    assert review.content.startswith("Passed review")
