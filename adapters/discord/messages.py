"""Takes in questions that arrive as messages: mentions, replies, DMs, threads and forum posts."""

import asyncio
import contextlib
from functools import partial

import discord

from adapters.discord import conversations, reading, wording, writing
from adapters.discord.failures import FAILURES, persistently
from adapters.discord.layout import reply_texts
from adapters.discord.permissions import explained
from adapters.discord.place import DiscordPlace
from adapters.discord.servers import Servers
from core.assistant import Assistant, Thanks
from core.errors import StorageError
from core.question import Origin, Question

_HINT_MEMORY = 100
"""A hint is not repeated while it is among this many of the newest messages."""
_LOOKUP_SECONDS = 2.0
_MOST_NOTICES_AT_ONCE = 10
"""In an outage everybody is told to ask again, which mustn't use up the answers' rate limit."""


class Messages:
    def __init__(self, client: discord.Client, assistant: Assistant, servers: Servers) -> None:
        self._client = client
        self._assistant = assistant
        self._servers = servers
        self._notices = asyncio.Semaphore(_MOST_NOTICES_AT_ONCE)

    async def receive(self, message: discord.Message) -> None:
        if message.author.bot or message.type not in reading.WRITTEN:
            return
        if message.guild and not self._servers.serves(message.guild.id):
            return
        channel = await self._channel(message.channel)
        place = DiscordPlace.of(channel)
        follows = conversations.goes_on_from(message, self._me)
        origin = place.origin(message.id, user=message.author, follows=follows)
        # The assistant hears of every thread message and reply, to know when someone else joins.
        followed = place.kind == "thread" and await self._is_followed(origin)
        if place.kind == "channel" and follows:
            await self._report_reply(message, origin)
        for_others = message.role_mentions or set(message.mentions) - {message.author}
        if place.kind == "dm":
            await self._receive_direct(message, origin)
        elif self._is_addressed(message) or (followed and not for_others):
            if not reading.is_blank(message):
                await self._ask(message, origin, self._text(message, channel))
            elif not (self._client.intents.message_content or message.stickers):
                await self._hint(message, origin)
        elif not for_others and _opens_topic(message, place) and self._assistant.overhears(origin):
            # Nobody asked us, so whatever the assistant replies, nothing is said.
            text, files = self._text(message, channel), reading.files_of(message)
            await self._assistant.ask(
                Question(text=text, origin=origin, files=files, uninvited=True)
            )

    async def withdraw(self, message_id: int, channel_id: int, guild_id: int | None) -> None:
        if guild_id is None:
            place = DiscordPlace("dm", channel_id, channel_id)
        elif self._servers.serves(guild_id):
            channel = self._client.get_channel(channel_id)
            place = DiscordPlace.of(channel or await self._fetch_channel(channel_id))
        else:
            return
        await self._assistant.withdraw(place.origin(message_id, user=None))

    async def withdraw_post(self, thread_id: int, parent_id: int) -> None:
        """Deleting a forum post sends no event for its first message, which has the same id."""
        if isinstance(self._client.get_channel(parent_id), discord.ForumChannel):
            place = DiscordPlace("thread", thread_id, parent_id)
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

    async def _report_reply(self, message: discord.Message, origin: Origin) -> None:
        await self._is_followed(origin)
        quoted = reading.replied_to(message)
        if quoted and quoted.author != message.author and self._is_addressed(quoted):
            with contextlib.suppress(*FAILURES):
                if moved := await conversations.moved(self._client, origin):
                    await self._is_followed(moved)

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
        admission = await self._assistant.ask(question)
        if isinstance(admission, Thanks):
            with contextlib.suppress(discord.Forbidden, discord.NotFound):
                await persistently(partial(message.add_reaction, "👍"))
        elif (texts := reply_texts(admission)) and not self._notices.locked():
            async with self._notices:
                await self._say(origin, texts)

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
        channel = self._client.get_partial_messageable(DiscordPlace.named_by(origin).id)
        send = partial(writing.send, channel, reply_to=int(origin.message))
        async with explained(self._client, origin):
            for index, text in enumerate(texts):
                await persistently(partial(send, text, key=f"{key or origin.message} {index}"))


def _opens_topic(message: discord.Message, place: DiscordPlace) -> bool:
    """A message in a channel that is no reply, or a forum post's first, with text that we see."""
    is_first = message.id == place.id if place.kind == "thread" else not message.reference
    return is_first and not reading.is_blank(message)


def _mentions_our_role(message: discord.Message) -> bool:
    """Discord lists a bot's role beside the bot and under the same name, so people pick it."""
    return message.guild is not None and message.guild.self_role in message.role_mentions
