"""Missing permissions, closed threads, and a Discord that fails."""

import pytest

from adapters.discord.place import DiscordPlace
from adapters.discord.platform import DiscordPlatform
from core.errors import DeliveryError
from core.question import Question
from core.run import Event, Run
from tests.adapters.discord.running import ANSWERED, Held, config_for

PASSED = Run(
    id="0123456789abcdef",
    topic="Why?",
    mode="answer",
    answer="Because. " * 300,
    events=(Event(stage="review", decision="pass"),),
).ended("passed")


@pytest.fixture
async def surface(fake):
    """As on a worker that has never held the gateway."""
    platform = DiscordPlatform(config_for(fake), assistant=None)
    yield platform.surface
    await platform.close()


def question_in(fake):
    place = DiscordPlace("channel", fake.general.id, fake.general.id)
    return Question(
        text="Why?",
        origin=place.origin(fake.mention("Why?").id, user=None).but(user=str(fake.alice.id)),
    )


async def test_where_posting_is_forbidden_the_asker_learns_the_permission(fake, start):
    closed = fake.add_channel("news", fake.guild, denied={"send_messages"})
    fake.bob.accepts_dms = False
    bot = await start()

    fake.mention("Why?", closed)
    by_bob, command = (
        fake.mention("Why?", closed, by=fake.bob),
        fake.slash("ask", closed, question="?"),
    )
    assert (await bot.answer_to(fake.mention("Why?"))).content == ANSWERED

    [by_dm], [in_thread] = fake.dm_channel(fake.alice).from_bot, by_bob.thread.from_bot
    assert f"<#{closed.id}>: I need the **Send Messages** permission" in by_dm.content
    assert [by_dm.content] == [in_thread.content] == command.private
    assert len(bot.model.prompts("writer")) == 1

    closed.denied.add("create_public_threads")
    last_resort = fake.mention("Why?", closed, by=fake.bob)
    await bot.settled()
    assert last_resort.reactions == ["🔇"]


async def test_where_threads_are_forbidden_the_review_is_a_reply_that_says_so(fake, start):
    bot = await start()
    names = {
        "create_public_threads": "Create Public Threads",
        "send_messages_in_threads": "Send Messages in Threads",
    }
    for permission, name in names.items():
        fake.general.denied = {permission}
        answer = await bot.answer_to(fake.mention("Why?"))

        review = fake.general.from_bot[-1]
        assert (answer.content, review.reply_to) == (ANSWERED, answer)
        assert f"I need the {name} permission" in review.content


async def test_without_history_or_reactions_a_question_is_still_answered(fake, start):
    fake.general.denied = {"read_message_history", "add_reactions"}
    bot = await start()

    fake.mention("thanks")
    fake.mention("Why?", files={"notes.txt": b"Because."})
    await bot.settled()

    [answer] = fake.general.from_bot
    assert answer.content.startswith("An answer.")
    assert "was not read: I need the Read Message History permission here." in answer.content


async def test_a_command_in_a_private_thread_says_how_to_let_the_bot_in(fake, start):
    thread = fake.thread("Secret")
    thread.private = True
    bot = await start()

    command = fake.slash("ask", thread, question="Why?")
    await bot.settled()

    assert "Mention me here" in command.private[0]
    assert not thread.from_bot


@pytest.mark.parametrize("lock", [False, True])
async def test_a_thread_that_is_closed_during_the_run(fake, start, lock):
    writer = Held()
    bot = await start(writer=[writer])
    thread = fake.thread("Chat")
    question = fake.mention("Why?", thread)
    await writer.reached.wait()

    fake.archive(thread, lock=lock)
    writer.released.set()
    answer = await bot.answer_to(question)

    if lock:
        [told] = fake.dm_channel(fake.alice).from_bot
        assert "the thread is locked" in told.content
    else:
        assert answer.content == ANSWERED
    assert sum(fake.server.errors.values()) <= 8


@pytest.mark.parametrize("fault", ["429", "503", "drop_before", "drop_after"])
async def test_a_fault_in_every_write_leaves_one_answer_and_one_review(fake, start, fault):
    bot = await start()
    fake.fail("post_message", fault)
    fake.fail("edit_message", fault, fault)
    fake.fail("start_thread", fault)

    answer = await bot.answer_to(fake.mention("Why?"))

    assert (fake.general.from_bot, answer.content) == ([answer], ANSWERED)
    assert len(answer.thread.from_bot) == 1
    assert fake.server.faults[fault] >= 3


async def test_a_command_survives_lost_replies(fake, start):
    bot = await start()
    fake.fail("acknowledge", "429", "drop_after")
    fake.fail("edit_original", "drop_before")
    fake.fail("post_message", "502_after")

    answer = await bot.answer_to(fake.slash("ask", question="Why?"))

    assert (answer.content, answer.thinking) == (f"> Why?\n\n{ANSWERED}", False)
    assert len(answer.thread.from_bot) == 1


async def test_after_a_crash_each_message_is_adopted_long_after_its_nonce(fake, surface):
    question, other = question_in(fake), question_in(fake)
    await surface.open(other, PASSED.but(id="another"), uncertain=False)
    posted = await surface.open(question, PASSED, uncertain=False)
    for number in range(120):
        fake.say(f"Chatter {number}")

    fake.advance(3600)
    assert await surface.open(question, PASSED, uncertain=True) == posted
    for _ in range(2):
        finished = await surface.finish(question, posted, PASSED, uncertain=True)
        await surface.post_review(question, finished, PASSED, uncertain=True)
        fake.advance(3600)

    _, answer = fake.general.from_bot
    rest, review = answer.thread.from_bot
    assert (rest.content[:8], review.content[:13]) == ("Because.", "Passed review")
    assert fake.gateway.identifies == 0


async def test_only_a_failure_that_may_pass_is_worth_another_attempt(fake, surface):
    question = question_in(fake)
    posted = await surface.open(question, PASSED, uncertain=False)

    async def failure():
        with pytest.raises(DeliveryError) as raised:
            await surface.finish(question, posted, PASSED, uncertain=False)
        return raised.value

    fake.fail("edit_message", "503")
    assert not (await failure()).permanent
    fake.delete(fake.general.from_bot[0])
    assert (await failure()).permanent
    fake.token = "changed"
    refused = await failure()
    assert "DISCORD_TOKEN" in str(refused)
    assert not refused.permanent
