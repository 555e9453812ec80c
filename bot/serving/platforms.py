"""Connect the chat platforms whose tokens are set. Only their SDKs are imported."""

import asyncio
import logging
import time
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
from bot.services import Services
from bot.serving.cluster import Cluster, Work
from core.desk.limits import HOUR
from core.errors import SetupError

log = logging.getLogger(__name__)

_IDENTIFIES_AN_HOUR = 30
"""Discord resets the token of a bot that identifies more than 1,000 times a day."""


def connect_platforms(
    services: Services, assistant: DurableAssistant, cluster: Cluster, closing: AsyncExitStack
) -> tuple[dict[str, Work], Handler | None]:
    """Each platform's listener under its title, and the handler of Slack's events by HTTP."""
    listeners: dict[str, Work] = {}
    slack_events = None
    if for_slack := slack_config(services.settings):
        from adapters.slack.platform import SlackPlatform

        slack = SlackPlatform(for_slack, assistant, workers=cluster.size)
        closing.push_async_callback(slack.close)
        assistant.attach(SLACK_PLATFORM.name, slack.surface)
        listeners[SLACK_PLATFORM.title], slack_events = slack.listen, slack.handle_http
    if for_discord := discord_config(services.settings):
        from adapters.discord.platform import DiscordPlatform

        wait = partial(wait_to_identify, services.database)
        discord = DiscordPlatform(for_discord, assistant, before_identify=wait)
        closing.push_async_callback(discord.close)
        assistant.attach(DISCORD_PLATFORM.name, discord.surface)
        listen = partial(cluster.while_holding, DISCORD_PLATFORM.name, discord.listen)
        listeners[DISCORD_PLATFORM.title] = listen
    return listeners, slack_events


async def keep_listening(name: str, listen: Work) -> None:
    """A refused token is no fault of this worker, and a restart would not mend it."""
    try:
        await listen()
    except SetupError as error:
        log.error("%s is off. %s", name, error)


async def wait_to_identify(database: Database) -> None:
    claim = partial(WorkerStore(database).claim_identify, most=_IDENTIFIES_AN_HOUR, within=HOUR)
    while seconds := await retry_storage(lambda: claim(now=time.time())):
        log.warning("Discord has been joined too often. The next try is in %.0f s.", seconds)
        await asyncio.sleep(seconds)
