"""The real assistant behind the real discord.py, connected to the fake Discord."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import dataclass

from adapters.discord.config import DiscordConfig
from adapters.discord.platform import DiscordPlatform
from tests.fakes.discord import FakeDiscord
from tests.fakes.model import ScriptedModel
from tests.harness import HarnessedAssistant, assistant_for

ANSWERED = "An answer.\n-# Passed review · general knowledge, no sources"
_HANDLERS = ("discord.py: on_", "CommandTree-invoker")
"""How the library names the tasks in which it hands us an event."""


def config_for(fake, **changes):
    given = {
        "token": fake.token,
        "guild_ids": frozenset({fake.guild.id}),
        "api_url": fake.api_url,
        "gateway_url": fake.gateway_url,
    }
    return DiscordConfig(**given | changes)


class Held:
    """A model's reply that waits until it is released."""

    def __init__(self, reply="An answer."):
        self.reply = reply
        self.reached, self.released = asyncio.Event(), asyncio.Event()
        self.cancelled = False

    async def __call__(self, request):
        self.reached.set()
        try:
            await self.released.wait()
        except asyncio.CancelledError:
            self.cancelled = True
            raise
        return self.reply


@dataclass
class Bot:
    fake: FakeDiscord
    model: ScriptedModel
    assistant: HarnessedAssistant
    platform: DiscordPlatform
    listening: asyncio.Task | None = None

    async def listen(self):
        self.listening = asyncio.create_task(self.platform.listen())
        await self.fake.connected()
        await self.heard()

    async def stop_listening(self):
        if task := self.listening:
            self.listening = None
            task.cancel()
            await asyncio.wait([task])
            assert task.cancelled(), task.exception()

    async def heard(self):
        """Wait until every event so far has been dealt with. Runs may still be under way."""
        async with asyncio.timeout(20):
            await self.fake.gateway.caught_up()
            if handlers := [t for t in asyncio.all_tasks() if t.get_name().startswith(_HANDLERS)]:
                await asyncio.wait(handlers)

    async def settled(self):
        await self.heard()
        await self.assistant.settled()

    async def answer_to(self, asked):
        """The one message that answers a message or a command, in its last state."""
        await self.settled()
        if hasattr(asked, "response"):
            return asked.response
        [answer] = [m for m in asked.channel.from_bot if m.reply_to is asked]
        return answer

    def prompt(self):
        """Everything that the writer was last told."""
        request = [r for r in self.model.requests if r.role == "writer"][-1]
        return "\n".join(message.text for message in request.messages)


async def replace_platform(bot, **options):
    await bot.stop_listening()
    await bot.platform.close()
    bot.platform = DiscordPlatform(config_for(bot.fake), bot.assistant, **options)
    bot.assistant.attach("discord", bot.platform.surface)


@asynccontextmanager
async def running(fake, tmp_path, *, env=None, toml="", searcher=None, config=None, **scripts):
    model = ScriptedModel(**scripts)
    async with assistant_for(tmp_path, model, env=env, toml=toml, searcher=searcher) as assistant:
        platform = DiscordPlatform(config_for(fake, **config or {}), assistant)
        assistant.attach("discord", platform.surface)
        bot = Bot(fake, model, assistant, platform)
        try:
            await bot.listen()
            yield bot
        finally:
            await assistant.engine.stop()
            await bot.stop_listening()
            await bot.platform.close()
