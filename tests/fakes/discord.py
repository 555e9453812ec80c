"""A Discord on loopback for the real client library, and the things that people do in it.

async with FakeDiscord() as fake:
    ...  # start the bot with `fake.env`
    await fake.connected()
    fake.mention("Why is the sky blue?")
    await fake.until(lambda: fake.general.from_bot)
"""

import asyncio
import secrets

from tests.fakes import discord_payloads as payloads
from tests.fakes.discord_api import Api
from tests.fakes.discord_gateway import Gateway
from tests.fakes.discord_rules import Rules
from tests.fakes.discord_server import Server
from tests.fakes.discord_world import FORUM, Interaction, Message, World


class FakeDiscord(World):
    """It starts with one server, where Alice and Bob share a text channel and a forum.

    Set `server.fault_rate` for random faults. `server` and `gateway` hold the counters.
    """

    def __init__(self, *, seed=0, requests_per_second=50):
        super().__init__()
        self.gateway = Gateway(self)
        self._rules = Rules(self, self.gateway)
        api = Api(self, self._rules)
        self.server = Server(
            self, api, self.gateway, seed=seed, requests_per_second=requests_per_second
        )
        self.guild = self.add_guild("Acme")
        self.general = self.add_channel("general", self.guild)
        self.forum = self.add_channel("help", self.guild, type=FORUM)
        self.alice = self.add_user("alice", self.guild)
        self.bob = self.add_user("bob", self.guild)

    async def __aenter__(self):
        port = await self.server.start()
        self.url = f"http://127.0.0.1:{port}"
        self.api_url = f"{self.url}/api/v10"
        self.gateway_url = f"ws://127.0.0.1:{port}/gateway"
        return self

    async def __aexit__(self, *exception):
        await self.gateway.drop()
        await self.server.stop()

    @property
    def env(self):
        return {
            "DISCORD_TOKEN": self.token,
            "DISCORD_GUILD_IDS": str(self.guild.id),
            "DISCORD_API_URL": self.api_url,
            "DISCORD_GATEWAY_URL": self.gateway_url,
        }

    def fail(self, route, *faults):
        """Strike the next calls of a route of `Api` with faults of `FAULTS`; None spares one."""
        self.server.planned[route].extend(faults)

    async def until(self, condition, *, timeout=20):
        async with asyncio.timeout(timeout):
            while not (result := condition()):
                await asyncio.sleep(0.005)
        return result

    async def connected(self, *, timeout=20):
        await self.until(lambda: self.gateway.open_sessions, timeout=timeout)

    def say(self, text, channel=None, *, by=None, files=None, **details):
        """`files` maps names to bytes."""
        attached = {self.new_id(): file for file in (files or {}).items()}
        message_id = details.pop("id", None) or self.new_id()
        channel, by = channel or self.general, by or self.alice
        return self._rules.publish(
            Message(message_id, channel, by, text, files=attached, **details)
        )

    def mention(self, text, channel=None, **details):
        return self.say(f"{self.bot.mention} {text}".strip(), channel, **details)

    def mention_role(self, text, **details):
        return self.say(f"<@&{self.guild.bot_role}> {text}", **details)

    def dm(self, text, *, by=None, **details):
        return self.say(text, self.dm_channel(by or self.alice), by=by, **details)

    def reply(self, to, text, *, ping=True, **details):
        return self.say(text, to.channel, reply_to=to, pings_reply=ping, **details)

    def thread(self, name, *, on=None):
        return self._rules.open_thread(on.channel if on else self.general, name, self.alice, on=on)

    def forum_post(self, title, text, *, by=None):
        post = self._rules.open_thread(self.forum, title, by or self.alice)
        return self.say(text, post, by=by, id=post.id)

    def edit(self, message, text):
        message.content = text
        message.versions.append(text)
        self.gateway.dispatch_message("MESSAGE_UPDATE", message)

    def delete(self, message):
        self._rules.remove(message)

    def purge(self, *messages):
        """A moderator deletes several messages of one channel at once."""
        channel = messages[0].channel
        for message in messages:
            channel.messages.pop(message.id).deleted = True
        where = {"channel_id": str(channel.id), "guild_id": str(channel.guild.id)}
        self.gateway.dispatch("MESSAGE_DELETE_BULK", where | {"ids": [str(m.id) for m in messages]})

    def delete_thread(self, thread):
        del self.channels[thread.id]
        self.gateway.dispatch("THREAD_DELETE", payloads.channel(thread))

    def archive(self, thread, *, lock=False):
        thread.archived, thread.locked = True, lock
        self.gateway.dispatch("THREAD_UPDATE", payloads.channel(thread))

    def slash(self, name, channel=None, *, by=None, **options):
        command = self._command(name)
        known = {option["name"] for option in command.get("options", ())}
        if unknown := options.keys() - known:
            raise LookupError(f"/{name} has no option {unknown}")
        given = [{"name": key, "type": 3, "value": value} for key, value in options.items()]
        data = {"id": command["id"], "name": name, "type": 1, "options": given}
        return self._interact(2, data, channel or self.general, by)

    def context_menu(self, name, message, *, by=None):
        target = payloads.message(self, message, privileged=True)
        data = {"id": self._command(name)["id"], "name": name, "type": 3}
        data |= {"target_id": target["id"], "resolved": {"messages": {target["id"]: target}}}
        return self._interact(2, data, message.channel, by)

    def click(self, message, label, *, by=None):
        data = {"component_type": 2, "custom_id": message.buttons[label]}
        return self._interact(3, data, message.channel, by, clicked=message)

    def submit(self, opened, changes=None):
        """Send back the modal that an interaction opened. `changes` maps labels to values."""
        data = opened.modal.filled_in(changes or {})
        return self._interact(5, data, opened.channel, opened.user, clicked=opened.clicked)

    def deliver(self, event):
        """Send a message or an interaction down the gateway, as often as you like."""
        if isinstance(event, Message):
            self.gateway.dispatch_message("MESSAGE_CREATE", event)
        else:
            self.gateway.dispatch("INTERACTION_CREATE", payloads.interaction(self, event))

    def _command(self, name):
        return {command["name"]: command for command in self.commands}[name]

    def _interact(self, kind, data, channel, by, *, clicked=None):
        token, user = secrets.token_urlsafe(), by or self.alice
        action = Interaction(self.new_id(), token, kind, data, user, channel, self.now(), clicked)
        self.interactions[token] = action
        self.deliver(action)
        return action
