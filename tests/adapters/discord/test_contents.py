"""All that a person sees in a message reaches the writer, or is named as not read."""

import pytest

PAGE = "The spare key hangs behind the boiler."
FILES = {"keys.txt": PAGE.encode()}
ALERT = {
    "type": "rich",
    "title": "Disk full",
    "description": "Since <t:1767225600:R>",
    "fields": [{"name": "Host", "value": "db-7"}],
    "footer": {"text": "Ticket 48213"},
}
SEEN = "Disk full\nSince 2026-01-01 00:00 UTC\nHost: db-7\nTicket 48213"


@pytest.fixture
def pager(fake):
    fake.content_intent = True
    return fake.add_user("pager", fake.guild, bot=True)


async def test_a_forwarded_embed_is_the_message(fake, start, pager):
    bot = await start()
    await bot.answer_to(fake.dm("", forwards=fake.say("", by=pager, embeds=[ALERT])))
    assert SEEN in bot.prompt()


async def test_a_forwarded_layout_is_read_and_its_pictures_are_named(fake, start, pager):
    bot = await start()
    gallery = {"type": 12, "items": [{"media": {"url": "https://cdn.example/a/graph?x=1"}}]}
    layout = [{"type": 17, "components": [{"type": 10, "content": "Disk full"}, gallery]}]
    answer = await bot.answer_to(fake.dm("", forwards=fake.say("", by=pager, components=layout)))
    assert "Disk full" in bot.prompt()
    assert "graph was not read" in answer.content


async def test_the_preview_of_a_forwarded_link_is_not_read(fake, start):
    bot = await start()
    link = fake.say("See https://a.example/x", embeds=[ALERT | {"url": "https://a.example/x"}])
    await bot.answer_to(fake.dm("", forwards=link))
    assert ("a.example/x" in bot.prompt(), "Disk full" in bot.prompt()) == (True, False)


async def test_a_poll_that_is_replied_to_is_read(fake, start, pager):
    bot = await start()
    answers = [{"answer_id": n, "poll_media": {"text": day}} for n, day in enumerate(["Mo", "Tu"])]
    poll = {"question": {"text": "Which day?"}, "answers": answers, "layout_type": 1}
    poll |= {"expiry": "2099-01-01T00:00:00+00:00", "allow_multiselect": False}
    await bot.answer_to(fake.mention("What is it about?", reply_to=fake.say("", poll=poll)))
    assert "Poll: Which day?\n• Mo\n• Tu" in bot.prompt()


@pytest.mark.parametrize(
    "how",
    ["forwarded", "replied to", "forward replied to", "opens the thread", "far up the thread"],
)
async def test_a_file_on_another_message_is_read(fake, start, pager, how):
    bot = await start()
    thread = fake.thread("Keys") if how == "far up the thread" else None
    original = fake.say("", thread, by=fake.bob, files=FILES)
    for _ in range(101 if thread else 0):
        fake.say("Hm", thread, by=pager)
    match how:
        case "forwarded":
            question = fake.dm("", forwards=original)
        case "forward replied to":
            question = fake.mention("Where is the key?", reply_to=fake.say("", forwards=original))
        case "opens the thread":
            question = fake.mention("Where is the key?", fake.thread("Keys", on=original))
        case _:
            question = fake.mention("Where is the key?", thread, reply_to=original)
    await bot.answer_to(question)
    assert PAGE in bot.prompt()


async def test_a_message_that_discord_hides_is_named_as_not_read(fake, start):
    bot = await start()
    question = fake.mention("Where is the key?", reply_to=fake.say("", by=fake.bob, files=FILES))
    answer = await bot.answer_to(question)
    assert "The message that you replied to was not read" in answer.content
