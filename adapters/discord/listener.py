"""One gateway session: it hands each event to its handler."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

import discord

from adapters.discord import responses, wording
from adapters.discord.attachments import Attachments
from adapters.discord.commands import command_tree
from adapters.discord.failures import FAILURES, delivery_error
from adapters.discord.interactions import DiscordInteractions
from adapters.discord.messages import MessageHandler
from adapters.discord.servers import Servers
from adapters.discord.session import CLIENT_OPTIONS
from core.assistant import Assistant
from core.errors import RedraftError

logger = logging.getLogger(__name__)

_Handler = Callable[..., Awaitable[None]]

_DRAIN_SECONDS = 3.0
_CLICKS = (discord.InteractionType.component, discord.InteractionType.modal_submit)


class SessionLostError(Exception):
    """Discord will not resume this session."""


class Listener(discord.Client):
    """It identifies once. A new session takes a new listener."""

    def __init__(
        self,
        assistant: Assistant,
        guild_ids: frozenset[int],
        attachments: Attachments,
        *,
        message_content: bool = False,
    ) -> None:
        intents = discord.Intents(guilds=True, messages=True, message_content=message_content)
        super().__init__(intents=intents, **CLIENT_OPTIONS)
        self._servers = Servers(self, guild_ids)
        self.identified = False
        self._attending: dict[int, asyncio.Task[None]] = {}
        self._messages = MessageHandler(self, assistant, self._servers)
        self._interactions = DiscordInteractions(assistant, self._servers, attachments)
        self.tree = command_tree(self, self._interactions, self._serve)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        # The library allows this hook a minute, and permission to identify may take longer.
        if self.identified:
            raise SessionLostError
        self.identified = True

    async def on_message(self, message: discord.Message) -> None:
        await self._attend(message.id, self._messages.receive, message)

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await self._attend(event.message_id, self._messages.withdraw, event.message_id, event)

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        for message_id in event.message_ids:
            await self._attend(message_id, self._messages.withdraw, message_id, event)

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self._attend(event.thread_id, self._messages.withdraw_post, event)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type in _CLICKS:
            await self._serve(self._interactions.click, interaction)

    async def leave(self) -> None:
        """Give up the gateway, and let what has arrived be stored or turned away."""
        try:
            if self.ws is not None:
                await self.ws.close(code=1000)
            for _ in ("to finish", "to say that they could not"):
                if self._attending:
                    await asyncio.wait(self._attending.values(), timeout=_DRAIN_SECONDS)
                for task in self._attending.values():
                    task.cancel()
        finally:
            await self.close()

    async def _serve(
        self, handle: _Handler, interaction: discord.Interaction, *given: object
    ) -> None:
        if interaction.guild_id and not self._servers.serves(interaction.guild_id):
            handle, given = responses.refuse_at_once, (wording.NOT_SERVED,)
        await self._attend(interaction.id, handle, interaction, *given)

    async def _attend(self, subject: int, handle: _Handler, *given: object) -> None:
        """Events about one thing take turns, so that a deletion never overtakes its question."""
        while earlier := self._attending.get(subject):
            await asyncio.wait([earlier])
        task = asyncio.current_task()
        assert task is not None
        self._attending[subject] = task
        try:
            await handle(*given)
        except (RedraftError, *FAILURES) as error:
            cause = error if isinstance(error, RedraftError) else delivery_error(error)
            logger.warning("Could not respond to %s: %s", subject, cause)
        finally:
            del self._attending[subject]
