"""Connect the chat platforms whose tokens are set. Only their SDKs are imported."""

import asyncio
import logging
import time
from collections.abc import Coroutine
from contextlib import AsyncExitStack
from functools import partial

from aiohttp.typedefs import Handler

from adapters.discord.config import DISCORD_PLATFORM
from adapters.slack.config import SLACK_PLATFORM
from adapters.storage.database import Database
from adapters.storage.workers import WorkerStore
from bot.assistant import DurableAssistant
from bot.durable.retry import retry_storage
from bot.platforms import discord_config, slack_config
from bot.serving.cluster import Cluster, Work
from bot.settings import Settings
from core.desk.limits import HOUR
from core.errors import SetupError

log = logging.getLogger(__name__)

_IDENTIFIES_AN_HOUR = 30
"""Discord resets the token of a bot that identifies more than 1,000 times a day."""


class Platforms:
    def __init__(
        self,
        settings: Settings,
        assistant: DurableAssistant,
        cluster: Cluster,
        database: Database,
        closing: AsyncExitStack,
    ) -> None:
        self.slack_events: Handler | None = None
        self._listeners: dict[str, Work] = {}
        if for_slack := slack_config(settings):
            from adapters.slack.platform import SlackPlatform

            slack = SlackPlatform(for_slack, assistant, workers=cluster.size)
            closing.push_async_callback(slack.close)
            assistant.attach(SLACK_PLATFORM.name, slack.surface)
            self.slack_events = slack.handle_http
            self._listeners[SLACK_PLATFORM.title] = slack.listen
        if for_discord := discord_config(settings):
            from adapters.discord.platform import DiscordPlatform

            discord = DiscordPlatform(
                for_discord, assistant, before_identify=partial(wait_to_identify, database)
            )
            closing.push_async_callback(discord.close)
            assistant.attach(DISCORD_PLATFORM.name, discord.surface)
            self._listeners[DISCORD_PLATFORM.title] = partial(
                cluster.while_holding, DISCORD_PLATFORM.name, discord.listen
            )

    def listeners(self) -> list[Coroutine[None, None, None]]:
        return [_listen(name, listen) for name, listen in self._listeners.items()]


async def _listen(name: str, listen: Work) -> None:
    try:
        await listen()
    except SetupError as error:
        log.error("%s is off. %s", name, error)
    except Exception:
        log.exception("%s is off.", name)


async def wait_to_identify(database: Database) -> None:
    claim = partial(WorkerStore(database).claim_identify, most=_IDENTIFIES_AN_HOUR, within=HOUR)
    while seconds := await retry_storage(lambda: claim(now=time.time())):
        log.warning("Discord has been joined too often. The next try is in %.0f s.", seconds)
        await asyncio.sleep(seconds)
