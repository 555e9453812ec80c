"""Takes in questions that arrive as messages: mentions, replies, DMs, threads and forum posts."""

import asyncio
import contextlib
from functools import partial

import discord

from adapters.chat.dispatch import notice_for
from adapters.discord import contents, conversations, reading, wording, writing
from adapters.discord.failures import FAILURES, persistently
from adapters.discord.layout import is_between_people, reply_texts
from adapters.discord.permissions import explained
from adapters.discord.place import DiscordPlace
from adapters.discord.servers import Servers
from core.assistant import Assistant
from core.desk.triage import Handling, IncomingMessage, Position, ThreadState, triage
from core.errors import StorageError
from core.question import Origin, Question

_Deletion = discord.RawMessageDeleteEvent | discord.RawBulkMessageDeleteEvent

_HINT_MEMORY = 100
"""A hint is not repeated while it is among this many of the newest messages."""
_LOOKUP_SECONDS = 25.0
"""Nothing awaits an acknowledgement, and in a flood the database has a queue."""
_MOST_NOTICES_AT_ONCE = 10
"""Discord delivers nothing again, so every refusal is sent, but not ahead of all the answers."""


class MessageHandler:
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
        channel: discord.abc.Snowflake = message.channel
        if isinstance(channel, discord.PartialMessageable):  # not in the library's cache
            channel = await persistently(partial(self._client.fetch_channel, channel.id))
        place = DiscordPlace.of(channel)
        follows = conversations.goes_on_from(message, self._client.user)
        origin = place.origin(message.id, user=message.author, follows=follows)
        if (quoted := reading.replied_to(message)) and quoted.author != self._client.user:
            is_hidden = reading.is_blank(quoted) and not self._client.intents.message_content
            key = "replies_to_hidden" if is_hidden else "replies_to"
            origin = origin.but(address=origin.address | {key: str(quoted.id)})
        incoming = IncomingMessage(
            origin=origin,
            position=_position(message, place),
            addresses_us=self._is_addressed(message),
            is_reply=message.reference is not None,
            opens_with_other_mention=reading.addressee(message) not in (None, message.author.id),
        )
        handling = await self._triage(incoming)
        if incoming.position == "reply":
            await self._report_to_answer(message, incoming)
        if handling == "ignore" or (place.kind == "dm" and not await self._may_dm(message, origin)):
            return
        if place.kind == "dm" or not reading.is_blank(message):
            await self._ask(message, origin, channel, uninvited=handling == "overhear")
        elif handling != "overhear" and not (
            self._client.intents.message_content or message.stickers
        ):
            await self._hint(message, origin)

    async def withdraw(self, message_id: int, event: _Deletion) -> None:
        channel_id = event.channel_id
        if event.guild_id is None:
            place = DiscordPlace("dm", channel_id, channel_id)
        elif self._servers.serves(event.guild_id):
            fetch = partial(self._client.fetch_channel, channel_id)
            place = DiscordPlace.of(
                self._client.get_channel(channel_id) or await persistently(fetch)
            )
        else:
            return
        await self._assistant.withdraw(place.origin(message_id, user=None))

    async def withdraw_post(self, event: discord.RawThreadDeleteEvent) -> None:
        """Deleting a forum post sends no event for its first message, which has the same id."""
        if isinstance(self._client.get_channel(event.parent_id), discord.ForumChannel):
            place = DiscordPlace("thread", event.thread_id, event.parent_id)
            await self._assistant.withdraw(place.origin(place.id, user=None))

    async def _triage(self, message: IncomingMessage) -> Handling:
        try:
            return await asyncio.wait_for(self._assistant.triage(message), _LOOKUP_SECONDS)
        except (StorageError, TimeoutError):
            # Discord won't deliver it again, so a mention must still get as far as its refusal.
            return triage(message, self._assistant.rules_of(message.origin), ThreadState()).handling

    async def _report_to_answer(self, message: discord.Message, incoming: IncomingMessage) -> None:
        """A reply to somebody's question also joins the conversation of our answer to it."""
        quoted = reading.replied_to(message)
        if quoted and quoted.author != message.author and self._is_addressed(quoted):
            with contextlib.suppress(*FAILURES):
                if moved := await conversations.moved(self._client, incoming.origin):
                    await self._triage(incoming.but(origin=moved))

    def _is_addressed(self, message: discord.Message) -> bool:
        quoted = reading.replied_to(message)
        is_reply_to_us = quoted is not None and quoted.author == self._client.user
        if quoted and is_reply_to_us and is_between_people(quoted.content):
            # A reply pings us by itself, so only a typed mention counts here.
            return quoted.author.id in message.raw_mentions
        return (
            self._client.user in message.mentions or _mentions_our_role(message) or is_reply_to_us
        )

    def _text(self, message: discord.Message, channel: discord.abc.Snowflake) -> str:
        text = reading.text_of(message, self._client.user)
        if not (isinstance(channel, discord.Thread) and channel.id == message.id):
            return text
        # A forum post's title is often the question itself. A `mode:` prefix has to stay in front.
        has_prefix = text.partition(":")[0].lower() in self._assistant.modes
        return "\n\n".join((text, channel.name) if has_prefix else (channel.name, text)).strip()

    async def _may_dm(self, message: discord.Message, origin: Origin) -> bool:
        """Whether the author may ask in a DM. If not, they are told."""
        refusal = wording.ASK_AGAIN
        with contextlib.suppress(*FAILURES):
            if await self._servers.have_member(message.author):
                return True
            refusal = wording.MEMBERS_ONLY
        await self._say(origin, [refusal])
        return False

    async def _ask(
        self,
        message: discord.Message,
        origin: Origin,
        channel: discord.abc.Snowflake,
        *,
        uninvited: bool,
    ) -> None:
        text, files = self._text(message, channel), contents.files_of(message)
        question = Question(text=text, origin=origin, files=files, uninvited=uninvited)
        try:
            notice = notice_for(question, await self._assistant.ask(question))
        except asyncio.CancelledError:
            if not uninvited:
                await self._say(origin, [wording.INTERRUPTED])
            raise
        if notice and notice.how == "react":
            with contextlib.suppress(discord.Forbidden, discord.NotFound):
                await persistently(partial(message.add_reaction, notice.text))
        elif notice:
            # Discord has no way to whisper in response to a message.
            async with self._notices:
                await self._say(origin, reply_texts(notice.text))

    async def _hint(self, message: discord.Message, origin: Origin) -> None:
        """Tell the author how to make their text visible, unless the channel shows that we did."""
        me = self._client.user
        assert me is not None
        template = wording.HIDDEN_BY_ROLE if _mentions_our_role(message) else wording.HIDDEN_TEXT
        hint = f"{message.author.mention} {template.format(mention=me.mention)}"

        async def was_said() -> bool:
            earlier = [said async for said in message.channel.history(limit=_HINT_MEMORY)]
            return any(said.author == me and said.content == hint for said in earlier)

        if not await persistently(was_said):
            await self._say(origin, [hint], key=f"{message.channel.id} {hint}")

    async def _say(self, origin: Origin, texts: list[str], *, key: str = "") -> None:
        channel = self._client.get_partial_messageable(DiscordPlace.named_by(origin).id)
        send = partial(writing.send, channel, reply_to=int(origin.message))
        async with explained(self._client, origin):
            for index, text in enumerate(texts):
                await persistently(partial(send, text, key=f"{key or origin.message} {index}"))


def _position(message: discord.Message, place: DiscordPlace) -> Position:
    if place.kind == "thread":  # A forum post's first message has the id of the post.
        return "top" if message.id == place.id else "thread"
    is_reply = message.reference and not message.message_snapshots  # A forward has one too.
    return "dm" if place.kind == "dm" else "reply" if is_reply else "top"


def _mentions_our_role(message: discord.Message) -> bool:
    """People often pick the bot's role, which Discord lists beside it under the same name."""
    return message.guild is not None and message.guild.self_role in message.role_mentions
