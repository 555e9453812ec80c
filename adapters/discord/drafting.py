"""Takes in "Draft a reply". Customers are in the server, so the draft goes to the agent's DM.

An ephemeral response would not do: only the interaction's token can edit one, so no other worker
could finish it, and nobody can reply to it.
"""

import contextlib
from functools import partial

import discord

from adapters.discord import reading, responses, wording, writing
from adapters.discord.attachments import Attachments
from adapters.discord.failures import FAILURES, persistently
from adapters.discord.layout import DiscordPage, reply_texts
from adapters.discord.place import DiscordPlace, draft_origin, origin_of
from adapters.discord.servers import Servers
from core.assistant import Assistant
from core.desk.admission import SWITCHED_OFF
from core.question import Question


class Drafting:
    def __init__(self, assistant: Assistant, servers: Servers, attachments: Attachments) -> None:
        self._assistant = assistant
        self._servers = servers
        self._attachments = attachments

    async def draft(self, interaction: discord.Interaction, message: discord.Message) -> None:
        if not self._servers.serves_place_of(interaction):
            return await responses.refuse_at_once(interaction, wording.NOT_SERVED)
        if not await responses.defer(interaction, private=True):
            return None
        reply = wording.ASK_AGAIN
        try:
            reply = await self._start(interaction, message)
        finally:
            await responses.fill(interaction, reply)
        return None

    async def _start(self, interaction: discord.Interaction, message: discord.Message) -> str:
        """Returns what to tell the agent."""
        client = interaction.client
        assert client.user is not None
        if await self._servers.is_outsider(interaction):
            return wording.MEMBERS_ONLY
        if message.author == client.user:
            return wording.DRAFT_OUR_OWN
        text = reading.displayed(message, client.user)
        if isinstance(post := interaction.channel, discord.Thread) and post.id == message.id:
            text = f"{post.name}\n\n{text}".strip()
        if not (text or message.attachments):
            return wording.NOTHING_TO_REPLY_TO
        if not (rules := self._assistant.rules_of(origin_of(interaction))).enabled:
            return reply_texts(SWITCHED_OFF)[0]
        try:
            dm_id, draft_id = await _post_placeholder(interaction)
        except discord.Forbidden:
            return wording.DMS_CLOSED
        self._attachments.remember(message)
        question = Question(
            text=text,
            origin=draft_origin(interaction, message, DiscordPlace("dm", dm_id, dm_id), draft_id),
            mode="reply",
            files=reading.files_of(message),
            documents_only=rules.documents_only,
            from_customer=True,
            author=str(message.author.id),
        )
        if refused := reply_texts(await self._assistant.ask(question)):
            with contextlib.suppress(*FAILURES):
                await persistently(partial(writing.delete, client, dm_id, draft_id))
            return refused[0]
        return wording.drafting_in_dm(dm_id, draft_id)


async def _post_placeholder(interaction: discord.Interaction) -> tuple[int, int]:
    """The ids of the DM and of the message that will show the draft, as a command's response does.

    Posting it before the run shows closed DMs while the agent can still be told. A repeated
    delivery gets the same message, and so the same run.
    """
    dm = await persistently(partial(interaction.client.create_dm, interaction.user))
    text = DiscordPage("", wording.RECEIVED).text
    return dm.id, await persistently(partial(writing.send, dm, text, key=f"draft {interaction.id}"))
