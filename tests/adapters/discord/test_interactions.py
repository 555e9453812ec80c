"""Stop, Retry, deleted questions, "Check this", and Discord's deadlines."""

import pytest

from core.errors import StorageError
from core.model import Failure
from tests.adapters.discord.running import ANSWERED, Held

DOWN = Failure(kind="unavailable", reason="The model did not answer.")


async def test_only_the_asker_can_stop_a_run_and_retry_it_into_the_same_message(fake, start):
    writer = Held()
    bot = await start(writer=[writer, "An answer."])
    fake.mention("Why is the sky blue?")
    await writer.reached.wait()
    [answer] = fake.general.from_bot

    by_bob = fake.click(answer, "Stop", by=fake.bob)
    await bot.heard()
    assert by_bob.private == ["Only the person who asked can do that."]
    assert not writer.cancelled

    fake.click(answer, "Stop")
    await bot.settled()
    assert writer.cancelled
    assert answer.content.endswith("-# Cancelled")

    clicks = [fake.click(answer, "Retry") for _ in range(2)]
    await bot.settled()
    assert all(click.acknowledged and not click.private for click in clicks)
    assert (fake.general.from_bot, answer.content) == ([answer], ANSWERED)
    assert "Retry" not in answer.buttons
    assert len(bot.model.prompts("writer")) == 2


async def test_a_failure_gives_its_reason_and_a_retry_that_outlives_the_token(fake, start):
    bot = await start(writer=[DOWN, "An answer."])
    answer = await bot.answer_to(fake.slash("ask", question="Why?"))
    assert answer.content == f"> Why?\n\n{DOWN.reason}\n-# Failed"

    fake.advance(86_400)
    fake.click(answer, "Retry")
    await bot.settled()

    assert answer.content == f"> Why?\n\n{ANSWERED}"


async def test_a_retry_removes_the_rest_of_a_long_answer_that_it_replaces(fake, start):
    long = " ".join(f"Point {word} stands." for word in map(hex, range(200)))
    bot = await start(writer=[long, "An answer."], reviewer=[DOWN, "APPROVED"])
    answer = await bot.answer_to(fake.mention("Why?"))
    assert "Point" in answer.thread.from_bot[0].content

    fake.click(answer, "Retry")
    await bot.settled()

    [review] = answer.thread.from_bot
    assert (answer.content, review.content[:13]) == (ANSWERED, "Passed review")


@pytest.mark.parametrize("where", ["channel", "purge", "dm", "command", "forum"])
async def test_deleting_the_question_cancels_the_model_call(fake, start, where):
    writer = Held()
    bot = await start(writer=[writer])
    asked = {
        "channel": lambda: fake.mention("Why?"),
        "purge": lambda: fake.mention("Why?"),
        "dm": lambda: fake.dm("Why?"),
        "command": lambda: fake.slash("ask", question="Why?"),
        "forum": lambda: fake.forum_post("Why?", fake.bot.mention),
    }[where]()
    await writer.reached.wait()

    if where == "forum":
        fake.delete_thread(asked.channel)
    elif where == "purge":
        fake.purge(fake.say("Spam"), asked)
    else:
        fake.delete(asked.response if where == "command" else asked)
    await bot.settled()

    assert writer.cancelled
    if where in ("channel", "dm"):
        assert [m.content.splitlines()[-1] for m in asked.channel.from_bot] == ["-# Cancelled"]


async def test_a_command_is_deferred_before_the_database_is_touched(fake, start, monkeypatch):
    bot = await start()
    slow, admit = Held(), bot.assistant.services.runs.admit

    async def admit_slowly(record, *args, **options):
        await slow(record)
        return await admit(record, *args, **options)

    monkeypatch.setattr(bot.assistant.services.runs, "admit", admit_slowly)
    command = fake.slash("ask", question="Why?")
    await slow.reached.wait()
    assert command.acknowledged

    slow.released.set()
    assert (await bot.answer_to(command)).content.endswith(ANSWERED)


async def test_an_answer_lands_after_the_token_has_expired(fake, start):
    writer = Held()
    bot = await start(writer=[writer])
    command = fake.slash("ask", question="Why?")
    await writer.reached.wait()

    fake.advance(16 * 60)
    writer.released.set()

    assert (await bot.answer_to(command)).content == f"> Why?\n\n{ANSWERED}"
    assert not fake.server.errors


async def test_without_the_database_everybody_is_told_to_ask_again(fake, start, monkeypatch):
    bot = await start()

    async def down(*args, **options):
        raise StorageError("The database is out of reach.")

    for method in ("read", "write"):
        monkeypatch.setattr(bot.assistant.services.database, method, down)
    command = fake.slash("ask", question="Why?")

    for asked in (fake.mention("Why?"), fake.mention("Why?", fake.thread("Chat")), fake.dm("Why?")):
        assert (await bot.answer_to(asked)).content.endswith("Please ask again.")
    assert command.private[0].endswith("Please ask again.")
    assert command.response.deleted


async def test_check_this_reviews_a_persons_text_privately(fake, start):
    objection = '{"decision": "revise", "feedback": "Refunds take thirty days."}'
    bot = await start(reviewer=[objection])

    check = fake.context_menu("Check this", fake.say("Refunds are instant.", by=fake.bob))
    empty = fake.context_menu("Check this", fake.say("", files={"a.png": b"x"}))
    await bot.settled()

    [verdict] = check.private
    assert verdict.startswith("**Needs revising")
    assert "Refunds take thirty days." in verdict
    assert "Refunds are instant." in bot.model.prompts("reviewer")[0]
    assert empty.private == ["That message has no text to check."]
    assert not fake.general.from_bot


async def test_a_check_that_a_shutdown_cuts_short_does_not_think_for_ever(fake, start, monkeypatch):
    monkeypatch.setattr("adapters.discord.listener._DRAIN_SECONDS", 0.3)
    reviewer = Held()
    bot = await start(reviewer=[reviewer])
    check = fake.context_menu("Check this", fake.say("Refunds are instant."))
    await reviewer.reached.wait()

    await bot.stop_listening()

    assert check.private == ["The check didn't finish. Please try again."]
