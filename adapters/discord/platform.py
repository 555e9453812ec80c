"""Wires Discord up: a surface for every worker, and a gateway connection for one of them."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable

import discord

from adapters.chat.pacing import EditPacer
from adapters.chat.presenter import Presenter
from adapters.discord import wording
from adapters.discord.attachments import Attachments
from adapters.discord.commands import sync
from adapters.discord.config import DiscordConfig
from adapters.discord.failures import FAILURES, delivery_error, persistently
from adapters.discord.listener import Listener
from adapters.discord.permissions import invite_link
from adapters.discord.servers import joined, listed, sees_all_text
from adapters.discord.session import Session, TokenRefusedError, prepare_library
from adapters.discord.transport import DiscordTransport
from core.assistant import Assistant
from core.errors import RedraftError, SetupError

logger = logging.getLogger(__name__)

_EDITS_PER_MINUTE = 1200
"""Of the 3,000 requests that Discord allows a bot. The library keeps each channel's own limit."""
_FIRST_PAUSE = 1.0
_LONGEST_PAUSE = 60.0
_SETUP_CLOSE_CODES = {4004: wording.BAD_TOKEN, 4011: wording.NEEDS_SHARDS}


class DiscordPlatform:
    def __init__(
        self,
        config: DiscordConfig,
        assistant: Assistant,
        *,
        before_identify: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        prepare_library(config)
        self._config = config
        self._assistant = assistant
        self._before_identify = before_identify
        self._may_identify = False
        self._announced = False
        self._session = Session(config.token)
        self._attachments = Attachments()
        self._transport = DiscordTransport(self._session, self._attachments)
        pacer = EditPacer(lambda: _EDITS_PER_MINUTE)
        self.surface = Presenter(self._transport, pacer, show_drafts=config.show_drafts)

    async def listen(self) -> None:
        """Hold the gateway until cancelled, through any outage. Raises only `SetupError`."""
        pause = _FIRST_PAUSE
        self._may_identify = False
        while True:
            began = time.monotonic()
            try:
                await self._hold_one_session()
            except (TokenRefusedError, discord.LoginFailure):
                raise SetupError(wording.BAD_TOKEN) from None
            except Exception as error:
                if isinstance(error, discord.ConnectionClosed) and error.code in _SETUP_CLOSE_CODES:
                    raise SetupError(_SETUP_CLOSE_CODES[error.code]) from None
                cause = error if isinstance(error, RedraftError) else type(error).__name__
                logger.warning("Not connected to Discord, and will try again: %s", cause)
            if time.monotonic() - began > _LONGEST_PAUSE:
                pause = _FIRST_PAUSE
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)

    async def close(self) -> None:
        await self.surface.close()
        await self._transport.known_names.close()
        await self._session.close()

    async def _hold_one_session(self) -> None:
        async with self._session.use() as client:
            application = await persistently(client.application_info)
            if not self._announced:
                self._announce(application, await joined(client))
        listener = Listener(
            self._assistant,
            self._config.guild_ids,
            self._attachments,
            message_content=sees_all_text(application),
        )
        try:
            await listener.login(self._config.token)
            try:
                await persistently(lambda: sync(listener.tree))
            except FAILURES as error:
                # Mentions work without the commands, so only a passing failure is tried again.
                if not (failure := delivery_error(error)).permanent:
                    raise failure from None
                logger.warning("Could not update the bot's commands: %s", failure)
            # An attempt that never got as far as IDENTIFY has not used up its permit.
            if self._before_identify and not self._may_identify:
                await self._before_identify()
            self._may_identify = True
            await listener.connect()
        finally:
            self._may_identify &= not listener.identified
            await listener.leave()

    def _announce(self, application: discord.AppInfo, guilds: list[discord.Guild]) -> None:
        self._announced = True
        logger.info("Invite the Discord bot with %s", invite_link(application.id))
        if absent := self._config.guild_ids - {guild.id for guild in guilds}:
            logger.warning("The bot is not in these DISCORD_GUILD_IDS: %s", sorted(absent))
        if not self._config.guild_ids:
            logger.warning(
                "DISCORD_GUILD_IDS is not set, so the bot serves every server that it is in: %s",
                listed(guilds) or "none yet",
            )
