"""Who is served, and what each channel reads."""

import pytest

from adapters.sources.folder import FolderSource
from adapters.storage.library import Library
from core.model import Failure
from tests.adapters.discord.running import ANSWERED
from tests.fakes.discord_world import FORUM

QUESTION = "What is the director salary band?"
SECRET, PUBLIC = "zirconium", "published yearly"


@pytest.fixture
async def with_documents(fake, start, tmp_path):
    """#people reads `hr`. The model repeats the secret whenever it is given it."""
    people, libraries = fake.add_channel("people", fake.guild), []

    def library(database):
        libraries.append(Library(database, None))
        return libraries[0]

    async def repeat(request):
        knows = any(SECRET in message.text for message in request.messages)
        return f"The director salary band is {SECRET} [1]." if knows else "An answer."

    async def begin(*, writer=(), **options):
        toml = f'[channels."discord:{people.id}"]\ncollections = ["hr"]'
        bot = await start(toml=toml, searcher=library, writer=[*writer, repeat], **options)
        for collection, fact in {"hr": SECRET, "default": "internal", "faq": PUBLIC}.items():
            (folder := tmp_path / collection).mkdir()
            (folder / "pay.md").write_text(f"# Pay\n\nThe director salary band is {fact}.")
            await libraries[0].refresh(FolderSource(folder), collection)
        return bot, people

    yield begin
    libraries[0].close()


async def test_a_channel_reads_nothing_until_collections_are_set(fake, with_documents):
    bot, _ = await with_documents()

    assert (await bot.answer_to(fake.mention(QUESTION))).content == ANSWERED
    assert "salary band is" not in bot.prompt()


async def test_a_passage_of_hr_reaches_no_other_channel_by_any_route(fake, with_documents):
    fake.content_intent = True
    bot, people = await with_documents(env={"DISCORD_COLLECTIONS": "faq"})
    in_hr = await bot.answer_to(fake.mention(QUESTION, people))
    in_its_thread = await bot.answer_to(fake.mention(QUESTION, in_hr.thread))
    assert SECRET in in_hr.content
    assert "[1] Pay" in in_its_thread.content
    bot.model.requests.clear()

    first = await bot.answer_to(fake.mention(QUESTION))
    link = f"https://discord.com/channels/{fake.guild.id}/{people.id}/{in_hr.id}"
    routes = [
        lambda: fake.slash("ask", question=QUESTION, mode="reply"),
        lambda: fake.say(QUESTION, first.thread),
        lambda: fake.reply(first, QUESTION),
        lambda: fake.dm(QUESTION),
        lambda: fake.slash("ask", fake.dm_channel(fake.alice), question=QUESTION),
        lambda: fake.forum_post(QUESTION, fake.bot.mention),
        lambda: fake.mention(QUESTION, fake.thread("people")),
        lambda: fake.context_menu("Check this", fake.say("The director salary band is high.")),
        lambda: fake.mention(f"summarise this thread <#{in_hr.thread.id}> {link}"),
    ]
    for ask in routes:
        await bot.answer_to(ask())

    told = " ".join(message.text for request in bot.model.requests for message in request.messages)
    elsewhere = [c for c in fake.channels.values() if people not in (c, c.parent)]
    said = [text for c in elsewhere for message in c.from_bot for text in message.versions]
    said += [text for action in fake.interactions.values() for text in action.private]
    assert PUBLIC in told
    assert "is internal" not in told
    assert SECRET not in told + " ".join(said)


async def test_the_nearest_passages_of_a_failure_and_its_retry_keep_to_it(fake, with_documents):
    down = Failure(kind="unavailable", reason="The model did not answer.")
    bot, _ = await with_documents(env={"DISCORD_COLLECTIONS": "faq"}, writer=[down])

    answer = await bot.answer_to(fake.mention(QUESTION))
    assert PUBLIC in answer.content
    fake.click(answer, "Retry")
    await bot.settled()

    assert PUBLIC in bot.prompt()
    assert SECRET not in bot.prompt() + "".join(answer.versions)


async def test_an_entry_holds_for_the_posts_of_a_forum(fake, start):
    off = fake.add_channel("private", fake.guild, type=FORUM)
    entries = {fake.forum.id: "documents_only = true", off.id: "enabled = false"}
    bot = await start(toml="\n".join(f'[channels."discord:{i}"]\n{e}' for i, e in entries.items()))

    declined = await bot.answer_to(fake.forum_post(QUESTION, fake.bot.mention))
    fake.forum = off
    refused = await bot.answer_to(fake.forum_post(QUESTION, fake.bot.mention))

    assert declined.content.startswith("I don't know")
    assert "switched off" in refused.content
    assert not bot.model.requests


async def test_only_the_listed_servers_and_their_members_are_served(fake, start):
    other = fake.add_guild("Other")
    lobby, mallory = fake.add_channel("lobby", other), fake.add_user("mallory", other)
    bot = await start()

    text = fake.mention("Why?", lobby, by=mallory)
    commands = [
        fake.slash("ask", lobby, by=mallory, question="Why?"),
        fake.context_menu("Check this", text, by=mallory),
    ]
    direct = fake.dm("Why?", by=mallory)
    direct_commands = [
        fake.slash("ask", direct.channel, by=mallory, question="Why?"),
        fake.context_menu("Check this", direct, by=mallory),
    ]
    refusal = await bot.answer_to(direct)

    assert "only from members" in refusal.content
    assert all(command.private == [refusal.content] for command in direct_commands)
    assert all("DISCORD_GUILD_IDS" in command.private[0] for command in commands)
    assert not lobby.from_bot
    assert not bot.model.requests


async def test_leaving_the_server_ends_direct_messages_and_their_buttons(fake, start):
    bot = await start(writer=[Failure(kind="unavailable", reason="The model did not answer.")])
    failed = await bot.answer_to(fake.dm("Why?"))

    fake.guild.members.remove(fake.alice)
    click = fake.click(failed, "Retry")
    refusal = await bot.answer_to(fake.dm("Why not?"))

    assert "only from members" in refusal.content
    assert click.private == [refusal.content]
    assert len(bot.model.requests) == 1
