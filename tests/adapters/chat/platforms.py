"""Each platform's fake behind the same few verbs, for the contract suite."""

from discord.gateway import DiscordWebSocket
from discord.http import Route

from adapters.discord.place import DiscordPlace
from adapters.discord.platform import DiscordPlatform
from adapters.slack.config import SlackConfig
from adapters.slack.platform import SlackPlatform
from core.question import Question
from tests.adapters.discord.desk import all_from_bot
from tests.adapters.discord.running import config_for
from tests.adapters.slack.test_surface import mention
from tests.fakes.discord import FakeDiscord
from tests.fakes.slack import FakeSlack
from tests.fakes.slack_workspace import APP_TOKEN, BOT_TOKEN


class OnSlack:
    sam, staff_channel = "U0SAM", "C0DESK"

    def __init__(self, fake, stack):
        self.fake, self._stack = fake, stack
        fake.faults.retry_after = 0
        fake.add_user(self.sam, "sam")
        self.set_staff_channel(closed=False)

    @classmethod
    async def start(cls, stack, monkeypatch):
        return cls(await stack.enter_async_context(FakeSlack()), stack)

    def worker(self):
        platform = SlackPlatform(SlackConfig(BOT_TOKEN, APP_TOKEN, None, self.fake.api_url), None)
        self._stack.push_async_callback(platform.close)
        return platform.surface

    def ask(self):
        return mention(self.fake)

    def messages(self):
        """The bot's, oldest first."""
        return self.fake.posts()

    def requests(self):
        return self.fake.calls.total()

    def texts(self):
        return [message.shown for message in self.messages()]

    def pings(self):
        """For each message that pinged: whether it is in the staff's channel, and whom."""
        pinged = ((m.channel, set(m.versions[0].pings)) for m in self.messages())
        return [(channel == self.staff_channel, whom) for channel, whom in pinged if whom]

    def fail_posts(self, *faults):
        self.fake.faults.plan("chat.postMessage", *("500" if f == "5xx" else f for f in faults))

    def delete_answer(self):
        self.messages()[0].deleted = True

    def set_staff_channel(self, *, closed):
        self.fake.add_channel(self.staff_channel, joined=not closed, title="staff")

    def let_an_hour_pass(self):
        """Slack remembers nothing that would expire."""


class OnDiscord:
    def __init__(self, fake, stack):
        self.fake, self._stack = fake, stack
        self._theirs = fake.add_channel("staff", fake.guild)
        self.sam, self.staff_channel = (
            str(fake.add_user("sam", fake.guild).id),
            str(self._theirs.id),
        )

    @classmethod
    async def start(cls, stack, monkeypatch):
        # The library keeps its URLs on its classes, so they are put back afterwards.
        monkeypatch.setattr(Route, "BASE", Route.BASE)
        monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", DiscordWebSocket.DEFAULT_GATEWAY)
        return cls(await stack.enter_async_context(FakeDiscord(requests_per_second=10_000)), stack)

    def worker(self):
        platform = DiscordPlatform(config_for(self.fake), None)
        self._stack.push_async_callback(platform.close)
        return platform.surface

    def ask(self):
        place = DiscordPlace("channel", self.fake.general.id, self.fake.general.id)
        origin = place.origin(self.fake.mention("What is it?").id, user=None)
        return Question(text="What is it?", origin=origin.but(user=str(self.fake.alice.id)))

    def messages(self):
        return sorted(all_from_bot(self.fake), key=lambda message: message.id)

    def requests(self):
        return self.fake.server.calls.total()

    def texts(self):
        return [message.content for message in self.messages()]

    def pings(self):
        return [(m.channel is self._theirs, m.pinged) for m in self.messages() if m.pinged]

    def fail_posts(self, *faults):
        self.fake.fail("post_message", *("503" if f == "5xx" else f for f in faults))

    def delete_answer(self):
        self.fake.delete(self.messages()[0])

    def set_staff_channel(self, *, closed):
        self._theirs.denied = {"send_messages"} if closed else set()

    def let_an_hour_pass(self):
        """So that no nonce hides a second post."""
        self.fake.advance(3600)
