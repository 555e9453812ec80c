"""The message command "Draft a reply"."""

import pytest

from adapters.sources.folder import FolderSource
from adapters.storage.library import Library
from core.errors import StorageError
from core.model import Failure
from tests.adapters.discord.running import Held, replace_platform

COMPLAINT = "Can annual plans be refunded?"
REFUNDS = "Annual plans can be refunded within 30 days of purchase"
DRAFT = f"{REFUNDS} [1]."
ORDER = {"order.txt": b"The annual plan to be refunded is order 8812."}


@pytest.fixture
async def desk(fake, start, tmp_path, monkeypatch):
    """DMs read `faq`, and #general reads `hr`. The bot's `asked` lists the accepted questions."""
    libraries = []

    def library(database):
        libraries.append(Library(database, None))
        return libraries[0]

    async def begin(*, writer=(DRAFT,), entry='collections = ["hr"]'):
        toml = f'[channels."discord:{fake.general.id}"]\n{entry}'
        env = {"DISCORD_COLLECTIONS": "faq"}
        bot = await start(toml=toml, env=env, searcher=library, writer=list(writer))
        for collection, text in {"faq": REFUNDS, "hr": "Annual plans are refunded in gold"}.items():
            (folder := tmp_path / collection).mkdir()
            (folder / "billing.md").write_text(f"# Billing handbook\n\n{text}.")
            await libraries[0].refresh(FolderSource(folder), collection)
        bot.asked, ask = [], bot.assistant.ask

        async def noting(question):
            if hasattr(admission := await ask(question), "run_id"):
                bot.asked.append(question)
            return admission

        monkeypatch.setattr(bot.assistant, "ask", noting)
        return bot

    yield begin
    libraries[0].close()


async def draft(bot, message, **options):
    click = bot.fake.context_menu("Draft a reply", message, **options)
    await bot.settled()
    return click


def in_dm(fake):
    return fake.dm_channel(fake.alice).from_bot


async def test_the_draft_and_its_review_go_to_the_agents_dm(fake, desk):
    bot = await desk()
    click = await draft(bot, fake.say(COMPLAINT, by=fake.bob))

    answer, review = in_dm(fake)
    assert answer.content.startswith(f"> {COMPLAINT}")
    assert REFUNDS in answer.content
    assert (review.reply_to, "Billing handbook" in review.content) == (answer, True)
    [told] = click.private
    assert told.endswith(f"/@me/{answer.channel.id}/{answer.id}")
    assert fake.general.from_bot == []
    [asked] = bot.asked
    assert (asked.text, asked.mode, asked.from_customer) == (COMPLAINT, "reply", True)
    assert (asked.author, asked.origin.user) == (str(fake.bob.id), str(fake.alice.id))
    assert "in gold" in bot.prompt()


async def test_it_works_where_the_bot_cannot_see_or_post(fake, desk):
    hidden = fake.add_channel("tickets", fake.guild, denied={"view_channel"})
    bot = await desk()
    await draft(bot, fake.say(COMPLAINT, hidden, by=fake.bob, files=ORDER))
    assert REFUNDS in in_dm(fake)[0].content
    assert "order 8812" in bot.prompt()


async def test_the_agent_follows_up_in_the_dm(fake, desk):
    bot = await desk(writer=[f"Happily, yes. {DRAFT}", DRAFT])
    await draft(bot, fake.say(COMPLAINT, by=fake.bob))
    answer = await bot.answer_to(fake.dm("Shorter, on annual plans being refunded"))
    assert REFUNDS in answer.content
    assert "Happily, yes." in bot.prompt()
    assert bot.prompt().count(COMPLAINT) == 1


async def test_a_draft_knows_nothing_of_the_dm_or_of_other_customers(fake, desk):
    bot = await desk()
    await bot.answer_to(fake.dm("Are annual plans refunded to Zoe?"))
    await draft(bot, fake.say(f"I am Yusuf. {COMPLAINT}", by=fake.bob, files=ORDER))
    await draft(bot, fake.say(COMPLAINT, by=fake.bob))
    assert not [words for words in ("Zoe", "Yusuf", "8812") if words in bot.prompt()]


async def test_a_follow_up_knows_nothing_of_the_draft_before(fake, desk):
    bot = await desk()
    await draft(bot, fake.say(f"I am Yusuf. {COMPLAINT}", by=fake.bob, files=ORDER))
    await draft(bot, fake.say(COMPLAINT, by=fake.bob))
    await bot.answer_to(fake.dm("Shorter, on annual plans being refunded"))
    assert COMPLAINT in bot.prompt()
    assert not [words for words in ("Yusuf", "8812") if words in bot.prompt()]


@pytest.mark.parametrize("place", ["thread", "forum", "channel"])
async def test_what_came_before_the_message_is_its_history(fake, desk, place):
    fake.content_intent = True
    bot = await desk()
    if place == "forum":
        first = fake.forum_post("Billing", "We bought it in March.", by=fake.bob)
    else:
        first = fake.say("We bought it in March.", by=fake.bob)
    if place == "channel":
        message = fake.reply(first, COMPLAINT, by=fake.bob)
    else:
        thread = first.channel if place == "forum" else fake.thread("Billing", on=first)
        message = fake.say(COMPLAINT, thread, by=fake.bob)
    fake.say("Lunch, anyone?", message.channel)
    await draft(bot, message)
    assert [bot.prompt().count(words) for words in ("in March", COMPLAINT, "Lunch")] == [1, 1, 0]


async def test_a_forum_posts_title_is_part_of_its_first_message(fake, desk):
    bot = await desk()
    await draft(bot, fake.forum_post(COMPLAINT, "See the title.", by=fake.bob))
    assert bot.asked[0].text == f"{COMPLAINT}\n\nSee the title."


async def test_an_integrations_layout_is_read_but_not_a_links_preview(fake, desk):
    bot, tickets = await desk(), fake.add_user("tickets", fake.guild, bot=True)
    fields = [{"name": "Plan", "value": "Annual"}]
    embed = {"type": "rich", "title": "Ticket 7", "description": COMPLAINT, "fields": fields}
    container = {"type": 17, "id": 1, "components": [{"type": 10, "id": 2, "content": COMPLAINT}]}
    await draft(bot, fake.say("", by=tickets, embeds=[embed]))
    await draft(bot, fake.say("", by=tickets, components=[container]))
    await draft(bot, fake.say("See the link.", by=fake.bob, embeds=[embed]))
    texts = [question.text for question in bot.asked]
    assert texts == [f"Ticket 7\n{COMPLAINT}\nPlan: Annual", COMPLAINT, "See the link."]


@pytest.mark.parametrize("intent", [True, False])
async def test_another_worker_reads_the_file_or_says_why_not(fake, desk, intent):
    fake.content_intent = intent
    bot = await desk(writer=[Failure(kind="unavailable", reason="No model."), DRAFT])
    await draft(bot, fake.say(COMPLAINT, by=fake.bob, files=ORDER))
    assert "order 8812" in bot.prompt()
    await replace_platform(bot)
    await bot.listen()
    fake.click(in_dm(fake)[0], "Retry")
    await bot.settled()

    assert REFUNDS in in_dm(fake)[0].content
    assert ("order 8812" in bot.prompt()) == intent
    assert ("Message Content intent" in in_dm(fake)[-1].content) != intent


async def test_the_draft_is_finished_after_the_interactions_token_has_expired(fake, desk):
    bot = await desk(writer=[writer := Held(DRAFT)])
    fake.context_menu("Draft a reply", fake.say(COMPLAINT, by=fake.bob))
    await writer.reached.wait()
    await bot.heard()
    fake.advance(16 * 60)
    writer.released.set()
    await bot.settled()
    assert REFUNDS in in_dm(fake)[0].content


async def test_each_click_starts_one_run_beside_the_messages_own(fake, desk):
    bot, carol = await desk(), fake.add_user("carol", fake.guild)
    message = fake.mention(COMPLAINT, by=fake.bob)
    await bot.settled()
    fake.fail("post_message", "drop_after")
    click = fake.context_menu("Draft a reply", message)
    fake.deliver(click)
    await bot.settled()
    fake.deliver(click)
    await draft(bot, message)
    await draft(bot, message, by=carol)

    askers = [int(question.origin.user) for question in bot.asked]
    assert askers == [fake.bob.id, fake.alice.id, fake.alice.id, carol.id]
    assert len(in_dm(fake)) == 4


@pytest.mark.parametrize(
    ("cause", "told"),
    [
        ("empty", "no text or file"),
        ("long", "too long"),
        ("off", "switched off"),
        ("closed", "Privacy Settings"),
        ("storage", "ask again"),
        ("server", "not set up for this server"),
    ],
)
async def test_a_refusal_is_told_to_the_agent_alone(fake, desk, monkeypatch, cause, told):
    async def down(*_, **__):
        raise StorageError("The database is down.")

    elsewhere = fake.add_channel("lobby", fake.add_guild("Other"))
    bot = await desk(entry="enabled = false" if cause == "off" else "")
    fake.alice.accepts_dms = cause != "closed"
    if cause == "storage":
        monkeypatch.setattr(bot.assistant.services.runs, "admit", down)
    message = fake.say(
        {"empty": "", "long": "x" * 16_001}.get(cause, COMPLAINT),
        elsewhere if cause == "server" else fake.general,
        by=fake.bob,
    )
    [private] = (await draft(bot, message)).private

    assert told in private
    assert (in_dm(fake), bot.model.requests) == ([], [])
    assert set(message.channel.from_bot) <= {message}


async def test_in_a_server_the_open_questions_go_to_the_agents_dm(fake, desk):
    bot = await desk(writer=[f'{DRAFT}\n{{"unanswered": ["a student discount"]}}'], entry="")

    answer = await bot.answer_to(fake.mention(f"reply: {COMPLAINT}"))

    [told] = in_dm(fake)
    assert "a student discount" in told.content
    assert not [m for m in (answer, *answer.thread.from_bot) if "student" in m.content]
