"""The ways to ask, and what comes back."""

from core import Found, Source
from tests.adapters.discord.running import ANSWERED, Held
from tests.fakes.discord_world import VOICE
from tests.fakes.model import PASS, receipts

REVISE = '{"decision": "revise", "feedback": "The window is thirty days."}'
WRONG, RIGHT = "Refunds take 60 days.", "Refunds take 30 days."
HAIKU = '[modes.haiku]\ndescription = "Three lines"\nwriter = "Write a haiku."\nreviewer = "Count."'


async def test_one_message_passes_through_the_stages_and_the_review_is_in_its_thread(fake, start):
    writer, reviewer, reviser = Held(WRONG), Held(REVISE), Held(RIGHT)
    bot = await start(writer=[writer], reviewer=[reviewer, PASS], reviser=[reviser])

    question = fake.mention("How long do refunds take?")
    [answer] = await fake.until(lambda: fake.general.from_bot)
    stages = {
        writer: "-# Drafting…",
        reviewer: f"{WRONG}\n-# Reviewing… · draft, not yet reviewed",
        reviser: f"{WRONG}\n-# Revising (1 of 2)",
    }
    for held, shown in stages.items():
        await fake.until(lambda shown=shown: answer.content.startswith(shown))
        assert (list(answer.buttons), answer.thread) == (["Stop"], None)
        held.released.set()

    assert await bot.answer_to(question) is answer
    assert answer.content == f"{RIGHT}\n-# Corrected once · general knowledge, no sources"
    assert (list(answer.buttons), answer.pinged) == (["👍", "👎"], set())
    assert answer.thread.name == "How long do refunds take?"
    [review] = answer.thread.from_bot
    assert review.content.startswith("Corrected once")
    assert "The window is thirty days." in review.content
    assert "~~60~~ 30" in review.content


async def test_the_label_counts_the_receipts_and_the_thread_shows_them(fake, start):
    class Handbook:
        async def search(self, query):
            return Found(sources=(Source(title="Billing", text=RIGHT),), covered=True)

    bot = await start(
        writer=["It takes 30 days [1]."],
        reviewer=[receipts(["1.1"], feedback="As the page says.")],
        searcher=Handbook(),
        toml=f'[channels."discord:{fake.general.id}"]\ncollections = ["default"]',
    )

    answer = await bot.answer_to(fake.mention("How long do refunds take?"))

    assert answer.content.endswith("-# Passed review · 1 of 1 statement backed by 1 page")
    [review] = answer.thread.from_bot
    assert f'> As the page says.\n✓ It takes 30 days: "{RIGHT}" [1]' in review.content


async def test_ask_answers_in_its_response_under_the_quoted_question(fake, start):
    bot = await start()
    asked = f"{fake.bot.mention} What does {fake.bob.mention} do <:hm:123>? And <@42>?"

    answer = await bot.answer_to(fake.slash("ask", question=asked))

    assert answer.content == f"> What does @bob do :hm:? And @someone?\n\n{ANSWERED}"
    assert fake.general.from_bot == [answer]
    assert not answer.thinking
    assert len(answer.thread.from_bot) == 1


async def test_a_mode_is_picked_by_command_option_prefix_or_channel(fake, start):
    poems = fake.add_channel("poems", fake.guild)
    bot = await start(toml=f'{HAIKU}\n[channels."discord:{poems.id}"]\nmode = "haiku"')
    ways = [
        (lambda: fake.slash("explain", topic="RAG"), "to a beginner"),
        (lambda: fake.slash("story", topic="a fox"), "short story"),
        (lambda: fake.slash("ask", question="rain", mode="haiku"), "Write a haiku."),
        (lambda: fake.mention("Explain: RAG"), "to a beginner"),
        (lambda: fake.mention("rain", poems), "Write a haiku."),
    ]
    for ask, brief in ways:
        bot.model.requests.clear()
        await bot.answer_to(ask())
        assert brief in bot.prompt()

    [ask] = [command for command in fake.commands if command["name"] == "ask"]
    assert {"name": "haiku: Three lines", "value": "haiku"} in ask["options"][1]["choices"]


async def test_where_no_thread_can_be_opened_the_review_is_a_reply(fake, start):
    voice = fake.add_channel("lounge", fake.guild, type=VOICE)
    bot = await start()
    thread, post = fake.thread("Chat"), fake.forum_post("Login", "It fails.").channel

    for channel in (fake.dm_channel(fake.alice), thread, post, voice):
        await bot.answer_to(fake.mention("Why is the sky blue?", channel))
        await bot.answer_to(fake.slash("ask", channel, question="And the sea?"))

        first, its_review, second, last_review = channel.from_bot
        assert (first.content, second.content) == (ANSWERED, f"> And the sea?\n\n{ANSWERED}")
        assert (its_review.reply_to, last_review.reply_to) == (first, second)
        assert last_review.content.startswith("Passed review")


async def test_a_forum_posts_title_is_part_of_its_question(fake, start):
    bot = await start()

    await bot.answer_to(fake.forum_post("Why is login slow?", fake.bot.mention))
    assert "Why is login slow?" in bot.prompt()

    await bot.answer_to(fake.forum_post("Tokens", f"{fake.bot.mention} explain: how they expire"))
    assert "to a beginner" in bot.prompt()
    assert "how they expire\n\nTokens" in bot.prompt()


async def test_help_thanks_and_an_overlong_question_start_no_run(fake, start):
    bot = await start(toml=HAIKU)

    empty, thanks = fake.mention(""), fake.mention("thanks! <:heart:123>")
    command, long = fake.slash("ask", question="help"), fake.mention("why " * 4001)
    help_, refusal = await bot.answer_to(empty), await bot.answer_to(long)

    assert "`haiku:` Three lines" in help_.content
    assert command.private == [help_.content]
    assert thanks.reactions == ["👍"]
    assert "the limit is 16,000" in refusal.content
    assert set(fake.general.from_bot) == {help_, refusal}
    assert not bot.model.requests


async def test_a_command_over_the_limit_is_refused_privately(fake, start):
    bot = await start(env={"USER_HOURLY_LIMIT": "1"})
    answer = await bot.answer_to(fake.slash("ask", question="Why is the sky blue?"))

    second = fake.slash("ask", question="And the sea?")
    await bot.settled()

    [refusal] = second.private
    assert "try again in 60 minutes" in refusal
    assert fake.general.from_bot == [answer]


async def test_other_bots_and_talk_among_people_are_ignored(fake, start):
    bot = await start()

    fake.mention("Are you there?", by=fake.add_user("robot", fake.guild, bot=True))
    fake.say("Lunch?")
    fake.forum_post("Login", "It fails.")
    await bot.settled()

    assert not any(channel.from_bot for channel in fake.channels.values())


async def test_a_repeated_delivery_or_an_edit_starts_no_second_run(fake, start):
    bot = await start()
    question, command = fake.mention("Why?"), fake.slash("ask", question="How?")
    events = (question, command, fake.mention("help"))

    for _ in ("during the run", "after it"):
        for event in events:
            fake.deliver(event)
        fake.edit(question, f"{fake.bot.mention} Why not?")
        await bot.settled()

    assert len(fake.general.from_bot) == 3
    assert len(bot.model.prompts("writer")) == 2
    assert command.response.content == f"> How?\n\n{ANSWERED}"


async def test_without_drafts_no_version_of_any_message_holds_the_wrong_words(fake, start):
    reviewer = Held('{"decision": "revise", "feedback": "Not 60 days."}')
    bot = await start(
        config={"show_drafts": False}, writer=[WRONG], reviewer=[reviewer, PASS], reviser=[RIGHT]
    )

    question = fake.mention("How long do refunds take?")
    await fake.until(lambda: any("Reviewing…" in m.content for m in fake.general.from_bot))
    reviewer.released.set()
    answer = await bot.answer_to(question)

    [review] = answer.thread.from_bot
    assert answer.content.startswith(RIGHT)
    assert not [text for text in answer.versions + review.versions if "60 " in text]


async def test_an_attached_file_is_a_source_and_one_that_was_not_read_is_named(fake, start):
    bot = await start()
    files = {"plans.md": b"# Plans\n\nThe Teal plan has nine seats.", "tool.exe": b"\0\1"}
    fake.fail("get_message", "503")

    answer = await bot.answer_to(fake.mention("How many seats has Teal?", files=files))
    assert "nine seats" in bot.prompt()
    assert "`tool.exe` was not read" in answer.content
    assert "plans.md` was not read" not in answer.content

    await bot.answer_to(fake.mention("How many seats has Teal?"))
    assert "nine seats" not in bot.prompt()


async def test_a_screenshot_goes_to_the_model(fake, start):
    bot = await start()

    await bot.answer_to(fake.dm("What is this error?", files={"shot.png": b"\x89PNG"}))

    [image] = bot.model.requests[0].messages[-1].images
    assert (image.media_type, image.base64) == ("image/png", "iVBORw==")
