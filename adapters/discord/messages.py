"""Takes in questions that arrive as messages: mentions, replies, DMs, threads and forum posts."""

import asyncio
import contextlib
from functools import partial

import discord

from adapters.discord import reading, wording, writing
from adapters.discord.failures import FAILURES, persistently
from adapters.discord.layout import is_sequel, notice_texts
from adapters.discord.obstacles import explained
from adapters.discord.place import Place
from adapters.discord.servers import Servers
from core.assistant import Assistant, Help, Refused, Thanks
from core.errors import StorageError
from core.question import Origin, Question

_HINT_MEMORY = 100
"""A hint is not repeated while it is among this many of the newest messages."""
_LOOKUP_SECONDS = 2.0


class Messages:
    def __init__(self, client: discord.Client, assistant: Assistant, servers: Servers) -> None:
        self._client = client
        self._assistant = assistant
        self._servers = servers

    async def receive(self, message: discord.Message) -> None:
        if message.author.bot or message.type not in reading.WRITTEN:
            return
        if message.guild and not self._servers.serves(message.guild.id):
            return
        channel = await self._channel(message.channel)
        place = Place.of(channel)
        origin = place.origin(
            message.id, user=message.author.id, follows=self._goes_on_from(message)
        )
        # The assistant hears of every message in a thread, to know when someone else joins.
        followed = place.kind == "thread" and await self._is_followed(origin)
        for_others = message.role_mentions or set(message.mentions) - {message.author}
        if place.kind == "dm":
            await self._receive_direct(message, origin)
        elif self._is_addressed(message) or (followed and not for_others):
            if not reading.is_blank(message):
                await self._ask(message, origin, self._text(message, channel))
            elif not (self._client.intents.message_content or message.stickers):
                await self._hint(message, origin)

    async def withdraw(self, message_id: int, channel_id: int, guild_id: int | None) -> None:
        if guild_id is None:
            place = Place("dm", channel_id, channel_id)
        elif self._servers.serves(guild_id):
            channel = self._client.get_channel(channel_id)
            place = Place.of(channel or await self._fetch_channel(channel_id))
        else:
            return
        await self._assistant.withdraw(place.origin(message_id, user=None))

    async def withdraw_post(self, thread_id: int, parent_id: int) -> None:
        """Deleting a forum post sends no event for its first message, which has the same id."""
        if isinstance(self._client.get_channel(parent_id), discord.ForumChannel):
            place = Place("thread", thread_id, parent_id)
            await self._assistant.withdraw(place.origin(thread_id, user=None))

    @property
    def _me(self) -> discord.ClientUser:
        assert self._client.user is not None
        return self._client.user

    async def _channel(self, channel: discord.abc.Snowflake) -> discord.abc.Snowflake:
        if isinstance(channel, discord.PartialMessageable):  # not in the library's cache
            return await self._fetch_channel(channel.id)
        return channel

    async def _fetch_channel(self, channel_id: int) -> discord.abc.Snowflake:
        return await persistently(partial(self._client.fetch_channel, channel_id))

    async def _is_followed(self, origin: Origin) -> bool:
        """Not while the database is down. A mention must then still get as far as its refusal."""
        try:
            return await asyncio.wait_for(self._assistant.follows(origin), _LOOKUP_SECONDS)
        except (StorageError, TimeoutError):
            return False

    def _goes_on_from(self, message: discord.Message) -> int | None:
        """The message replied to. A reply to a review goes on from the answer under review."""
        quoted = reading.replied_to(message)
        if quoted and quoted.author == self._me and quoted.reference and is_sequel(quoted.content):
            return quoted.reference.message_id
        return quoted.id if quoted else None

    def _is_addressed(self, message: discord.Message) -> bool:
        quoted = reading.replied_to(message)
        is_reply_to_us = quoted is not None and quoted.author == self._me
        return self._me in message.mentions or _mentions_our_role(message) or is_reply_to_us

    def _text(self, message: discord.Message, channel: discord.abc.Snowflake) -> str:
        text = reading.text_of(message, self._me)
        if not (isinstance(channel, discord.Thread) and channel.id == message.id):
            return text
        # A forum post's title is often the question itself. A `mode:` prefix has to stay in front.
        has_prefix = text.partition(":")[0].lower() in self._assistant.modes
        return "\n\n".join((text, channel.name) if has_prefix else (channel.name, text)).strip()

    async def _receive_direct(self, message: discord.Message, origin: Origin) -> None:
        try:
            is_member = await self._servers.have_member(message.author)
        except FAILURES:
            return await self._say(origin, [wording.ASK_AGAIN])
        if not is_member:
            return await self._say(origin, [wording.MEMBERS_ONLY])
        return await self._ask(message, origin, reading.text_of(message, self._me))

    async def _ask(self, message: discord.Message, origin: Origin, text: str) -> None:
        question = Question(text=text, origin=origin, files=reading.files_of(message))
        match await self._assistant.ask(question):
            case Refused(kind="unavailable"):
                await self._say(origin, [wording.ASK_AGAIN])
            case Refused(message=markdown) | Help(message=markdown):
                await self._say(origin, notice_texts(markdown))
            case Thanks():
                with contextlib.suppress(discord.Forbidden, discord.NotFound):
                    await persistently(partial(message.add_reaction, "👍"))

    async def _hint(self, message: discord.Message, origin: Origin) -> None:
        """Say what to do, once to each person here. The channel remembers, for all workers."""
        template = wording.HIDDEN_BY_ROLE if _mentions_our_role(message) else wording.HIDDEN_TEXT
        hint = f"{message.author.mention} {template.format(mention=self._me.mention)}"

        async def was_said() -> bool:
            earlier = [said async for said in message.channel.history(limit=_HINT_MEMORY)]
            return any(said.author == self._me and said.content == hint for said in earlier)

        if not await persistently(was_said):
            await self._say(origin, [hint], key=f"{message.channel.id} {hint}")

    async def _say(self, origin: Origin, texts: list[str], *, key: str = "") -> None:
        channel = self._client.get_partial_messageable(Place.named_by(origin).id)
        send = partial(writing.send, channel, reply_to=int(origin.message))
        async with explained(self._client, origin):
            for index, text in enumerate(texts):
                await persistently(partial(send, text, key=f"{key or origin.message} {index}"))


def _mentions_our_role(message: discord.Message) -> bool:
    """Discord lists a bot's role beside the bot and under the same name, so people pick it."""
    return message.guild is not None and message.guild.self_role in message.role_mentions
