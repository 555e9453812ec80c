"""Takes in slash commands and "Check this"."""

import asyncio
import contextlib
from functools import partial

import discord

from adapters.chat.views import verdict_view
from adapters.discord import reading, responses, wording
from adapters.discord.failures import FAILURES, persistently
from adapters.discord.layout import DiscordPage, reply_texts, texts
from adapters.discord.permissions import missing, to_post
from adapters.discord.place import DiscordPlace, origin_of
from adapters.discord.servers import Servers
from core.assistant import Assistant, CheckRequest, Refused
from core.question import Question

_CHECK_DEADLINE = 14 * 60
"""A private response can be edited only with the interaction's token, which lasts 15 minutes."""


class Interactions:
    def __init__(self, assistant: Assistant, servers: Servers) -> None:
        self._assistant = assistant
        self._servers = servers

    async def ask(self, interaction: discord.Interaction, text: str, mode: str | None) -> None:
        if obstacle := self._unserved(interaction) or _lacking_permission(interaction):
            return await responses.refuse_at_once(interaction, obstacle)
        if not (response_id := await responses.defer(interaction)):
            return None
        # Only the token is sure to end "thinking…", and the run may go to a worker without it.
        # Once the question is stored, this edit could overwrite that worker's.
        with contextlib.suppress(*FAILURES):
            await responses.fill(interaction, DiscordPage("", wording.RECEIVED).text)
        origin = DiscordPlace.used_in(interaction).origin(
            response_id, user=interaction.user, command=True
        )
        reply = [wording.ASK_AGAIN]
        try:
            text = await reading.typed(interaction, text)
            reply = await self._admit(interaction, Question(text=text, origin=origin, mode=mode))
        finally:
            if reply:
                await responses.retract(interaction)
                await responses.whisper(interaction, reply)
        return None

    async def check(self, interaction: discord.Interaction, message: discord.Message) -> None:
        if obstacle := self._unserved(interaction):
            return await responses.refuse_at_once(interaction, obstacle)
        if not await responses.defer(interaction, private=True):
            return None
        reply = [wording.ASK_AGAIN]
        try:
            async with asyncio.timeout(_CHECK_DEADLINE):
                reply = await self._review(interaction, message)
        finally:
            await responses.fill(interaction, reply[0])
            await responses.whisper(interaction, reply[1:])
        return None

    async def _admit(self, interaction: discord.Interaction, question: Question) -> list[str]:
        """What to tell the asker, or nothing if the question has a run."""
        if await self._servers.is_outsider(interaction):
            return [wording.MEMBERS_ONLY]
        if await _is_shut_out(interaction):
            return [wording.PRIVATE_THREAD]
        return reply_texts(await self._assistant.ask(question))

    async def _review(
        self, interaction: discord.Interaction, message: discord.Message
    ) -> list[str]:
        if await self._servers.is_outsider(interaction):
            return [wording.MEMBERS_ONLY]
        assert interaction.client.user is not None
        text = reading.text_of(message, interaction.client.user)
        origin = origin_of(interaction)
        verdict = await self._assistant.check(CheckRequest(answer=text, origin=origin))
        return (
            reply_texts(verdict) if isinstance(verdict, Refused) else texts(verdict_view(verdict))
        )

    def _unserved(self, interaction: discord.Interaction) -> str | None:
        return None if self._servers.serves_place_of(interaction) else wording.NOT_SERVED


def _lacking_permission(interaction: discord.Interaction) -> str | None:
    """Discord delivers a command even where the bot could neither edit nor follow its response."""
    place = DiscordPlace.used_in(interaction)
    wanted = ("view_channel", to_post(in_thread=place.kind == "thread"))
    if place.kind != "dm" and (lacking := missing(interaction.app_permissions, wanted)):
        return wording.missing_permission(lacking[0], place.id)
    return None


async def _is_shut_out(interaction: discord.Interaction) -> bool:
    thread = interaction.channel
    if isinstance(thread, discord.Thread) and thread.is_private():
        try:
            await persistently(partial(interaction.client.fetch_channel, thread.id))
        except discord.Forbidden:
            return True
    return False
