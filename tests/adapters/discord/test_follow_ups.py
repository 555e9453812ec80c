"""Conversations, with and without the message-content intent."""

from core.question import Origin
from tests.adapters.discord.running import ANSWERED


async def test_a_follow_up_knows_the_earlier_turns_in_a_thread_a_reply_or_a_dm(fake, start):
    bot = await start(writer=["Thirty days."])
    answer = await bot.answer_to(fake.mention("What is the refund window?"))
    command = await bot.answer_to(fake.slash("ask", question="What is the refund window?"))
    await bot.answer_to(fake.dm("What is the refund window?"))
    follow_ups = [
        lambda: fake.mention("And monthly?", answer.thread),
        lambda: fake.reply(answer.thread.from_bot[0], "And monthly?"),
        lambda: fake.reply(answer, "And monthly?", by=fake.bob),
        lambda: fake.slash("ask", command.thread, question="And monthly?"),
        lambda: fake.dm("And monthly?"),
    ]

    for ask in follow_ups:
        bot.model.requests.clear()
        await bot.answer_to(ask())
        assert "What is the refund window?" in bot.prompt()
        assert "Thirty days." in bot.prompt()

    await bot.answer_to(fake.mention("Why is the sky blue?"))
    assert "Thirty days." not in bot.prompt()


async def test_a_chain_of_replies_knows_its_first_turn(fake, start):
    bot = await start(writer=["Thirty days.", "Seven days.", "None."])
    answer = await bot.answer_to(fake.mention("What is the refund window?"))
    for text in ("And monthly?", "And weekly?"):
        answer = await bot.answer_to(fake.reply(answer, text))

    assert "Thirty days." in bot.prompt()


async def test_the_asker_needs_no_mention_until_someone_else_joins(fake, start):
    fake.content_intent = True
    bot = await start()
    thread = (await bot.answer_to(fake.mention("What is the refund window?"))).thread

    assert (await bot.answer_to(fake.say("And monthly?", thread))).content == ANSWERED
    said = thread.from_bot
    for text, by in [
        ("", None),
        (f"{fake.bob.mention} look", None),
        ("Hm", fake.bob),
        ("So?", None),
    ]:
        fake.say(text, thread, by=by)
        await bot.settled()
    assert thread.from_bot == said

    assert (await bot.answer_to(fake.mention("And weekly?", thread))).content == ANSWERED


async def test_where_the_text_is_hidden_the_asker_is_told_once_what_to_do(fake, start):
    bot = await start()
    thread = (await bot.answer_to(fake.mention("What is the refund window?"))).thread

    hint = await bot.answer_to(fake.say("And monthly?", thread))
    fake.advance(3600)
    fake.say("Hello?", thread)
    await bot.settled()

    assert f"Start yours with {fake.bot.mention}" in hint.content
    assert thread.from_bot[-1] is hint
    assert len(bot.model.prompts("writer")) == 1


async def test_a_hidden_reply_or_a_mention_of_the_role_gets_a_hint(fake, start):
    bot = await start()
    command = await bot.answer_to(fake.slash("ask", question="What is the refund window?"))

    reply, by_role = fake.reply(command, "And monthly?"), fake.mention_role("Why?")

    assert "only if it mentions me" in (await bot.answer_to(reply)).content
    assert "That mentioned my role" in (await bot.answer_to(by_role)).content


async def test_with_the_intent_a_mention_of_the_role_is_a_question(fake, start):
    fake.content_intent = True
    bot = await start()

    answer = await bot.answer_to(fake.mention_role("Why is the sky blue?"))

    assert (answer.content, answer.thread.name) == (ANSWERED, "Why is the sky blue?")


async def test_a_summary_reads_the_thread_and_the_message_that_it_was_opened_on(fake, start):
    fake.content_intent = True
    bot = await start()
    thread = fake.thread("Outage", on=fake.say("The site is down.", by=fake.bob))
    fake.say("It was the certificate.", thread)

    answer = await bot.answer_to(fake.mention("summarise this thread", thread))

    assert answer.content == "An answer.\n-# Passed review · read 2 messages"
    assert bot.prompt().index("The site is down.") < bot.prompt().index("the certificate")


async def test_a_summary_of_a_hidden_thread_says_what_it_could_not_read(fake, start):
    bot = await start()
    post = fake.forum_post("Outage", "The site is down.", by=fake.bob).channel

    answer = await bot.answer_to(fake.mention("summarise this thread", post))

    assert "only the messages here that mention me" in answer.content
    assert "Outage" in bot.prompt()


async def test_each_turn_names_its_author_so_that_their_text_can_be_erased(fake, start):
    fake.content_intent = True
    bot = await start()
    thread = fake.thread("Outage")
    fake.say("The site is down.", thread, by=fake.bob)
    fake.say("Since when?", thread)
    origin = Origin(
        platform="discord",
        channel=str(fake.general.id),
        message=str(fake.new_id()),
        user=str(fake.alice.id),
        address={"kind": "thread", "channel": str(thread.id)},
    )

    turns = await bot.platform.surface.history(origin)

    assert [(turn.speaker, turn.name, int(turn.user)) for turn in turns] == [
        ("other", "bob", fake.bob.id),
        ("asker", "alice", fake.alice.id),
    ]


async def test_a_history_that_cannot_be_read_does_not_cost_the_answer(fake, start):
    bot = await start()
    fake.fail("list_messages", *["503"] * 4)

    answer = await bot.answer_to(fake.dm("Why is the sky blue?"))
    assert answer.content.startswith("An answer.\n\nThe earlier messages were not read.")
    assert fake.server.faults["503"] == 4
