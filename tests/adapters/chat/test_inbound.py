"""Messages, buttons and menu entries have the same effect through each real adapter."""

import asyncio

import pytest

from core.desk.overview import RunFilter
from tests.adapters.discord import conftest as discord_fixtures
from tests.adapters.slack import conftest as slack_fixtures
from tests.fakes.model import ScriptedModel
from tests.fakes.slack import ASKER, GENERAL

fake, start_discord = discord_fixtures.fake, discord_fixtures.start
slack, start_slack = slack_fixtures.slack, slack_fixtures.start
config, platform_for = slack_fixtures.config, slack_fixtures.platform_for
migrated = slack_fixtures.migrated


class SlackRoom:
    staff = 'staff = "U0OTHER"'
    asker, other, group = f"<@{ASKER}>", "<@U0OTHER>", "<!subteam^S0TEAM|@team>"

    def __init__(self, slack, start):
        self._slack, self._start = slack, start

    async def open(self, entry=""):
        self.model = ScriptedModel()
        toml = f'[channels."slack:{GENERAL}"]\n{entry}'
        self.assistant = await self._start(self.model, transport="http", toml=toml)

    async def say(self, text, *, under=None):
        message = await (self._slack.reply(under, text) if under else self._slack.say(text))
        await self._settled()
        return message

    async def answer(self, question):
        await self._slack.mention(question)
        await self._settled()
        return self._slack.posts()[0]

    async def click(self, message, label):
        """Returns what the person is told in private, as `choose` does."""
        await self._slack.click(message, label, confirm=True)
        await self._settled()
        return self._slack.told()

    async def choose(self, entry, message):
        await self._slack.shortcut(message, entry)
        await self._settled()
        return self._slack.told()

    async def _settled(self):
        await asyncio.gather(*self.assistant.platform._background._tasks)
        await self.assistant.settled()


class DiscordRoom:
    def __init__(self, fake, start):
        self._fake, self._start = fake, start
        fake.content_intent = True
        self.asker, self.other = fake.alice.mention, fake.bob.mention
        self.staff = f'staff = "{fake.bob.id}"'
        self.group = f"<@&{fake.add_role('Team', fake.guild, fake.bob)}>"

    async def open(self, entry=""):
        self._bot = await self._start(toml=f'[channels."discord:{self._fake.general.id}"]\n{entry}')
        self.model, self.assistant = self._bot.model, self._bot.assistant

    async def say(self, text, *, under=None):
        return await self._done(self._fake.say(text, under and under.thread))

    async def answer(self, question):
        return await self._bot.answer_to(self._fake.mention(question))

    async def click(self, message, label):
        return (await self._done(self._fake.click(message, label))).private

    async def choose(self, entry, message):
        return (await self._done(self._fake.context_menu(entry, message))).private

    async def _done(self, event):
        await self._bot.settled()
        return event


@pytest.fixture
def slack_room(slack, start_slack):
    return SlackRoom(slack, start_slack)


@pytest.fixture
def discord_room(fake, start_discord):
    return DiscordRoom(fake, start_discord)


@pytest.fixture(params=["slack_room", "discord_room"])
def room(request):
    return request.getfixturevalue(request.param)


async def runs(room):
    return await room.assistant.desk.runs(RunFilter(), limit=9)


@pytest.mark.parametrize("where", ["thread", "help channel"])
async def test_only_a_message_that_opens_with_anothers_mention_is_left_alone(room, where):
    await room.open("help_channel = true")
    answer = await room.answer("What is RAG?") if where == "thread" else None
    taken_up = {
        f"{room.other} can you confirm?": False,
        f"{room.group} can you confirm?": False,
        f"Is it what {room.other} built?": True,
        f"{room.asker} wonders who built it.": True,
    }

    for text, expected in taken_up.items():
        before = len(await runs(room))
        await room.say(text, under=answer)
        assert len(await runs(room)) - before == expected, text


async def test_a_vote_is_counted_and_confirmed_in_private(room):
    await room.open()
    assert await room.click(await room.answer("Why?"), "👍") == ["Thanks, your vote is counted."]
    assert [line.ups for line in await runs(room)] == [1]


async def test_anybody_can_call_a_person(room):
    await room.open(room.staff)
    [told] = await room.click(await room.answer("Why?"), "Ask a person")
    assert "calling the staff" in told
    assert len(await room.assistant.desk.calls(limit=9)) == 1


async def test_only_staff_can_remove_an_answer(room):
    await room.open(room.staff)
    told = await room.click(await room.answer("Why?"), "Remove")
    assert told == ["Only this channel's staff can do that."]


@pytest.mark.parametrize(
    ("entry", "text", "told"),
    [
        ("Check this", "", "no text to check"),
        ("Check this", "x" * 16_001, "too long"),
        ("Draft a reply", "", "no text or file"),
    ],
    ids=["check nothing", "check too much", "reply to nothing"],
)
async def test_a_menu_entry_says_why_it_cannot(room, entry, text, told):
    await room.open()
    assert told in (await room.choose(entry, await room.say(text)))[-1]
    assert room.model.requests == []


async def test_our_own_message_gets_no_draft(room):
    await room.open()
    [told] = await room.choose("Draft a reply", await room.answer("Why?"))
    assert "That message is mine" in told
    assert len(await runs(room)) == 1
