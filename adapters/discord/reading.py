"""What people wrote and attached, as far as Discord shows it to the bot."""

import asyncio
import contextlib
import re
from collections.abc import Iterable
from datetime import UTC, datetime

import discord

from adapters.discord import contents
from adapters.discord.failures import FAILURES
from adapters.discord.place import is_chosen, written_at
from core.question import Origin, Turn

Me = discord.ClientUser | None
"""The bot, as `Client.user` gives it."""

WRITTEN = (discord.MessageType.default, discord.MessageType.reply)
"""The other types are Discord's own notes, such as that a thread was opened."""
_HISTORY_LIMIT = 100
_MOST_NAMED = 5
_NAMING_SECONDS = 1.0
_MENTION = re.compile(r"<@([!&]?)(\d{1,20})>( ?)")
_TIME = re.compile(r"<t:(\d{1,10})(?::\w)?>")
_EMOJI = re.compile(r"<a?(:\w+:)\d+>")


def text_of(message: discord.Message, me: Me) -> str:
    """Without the mentions of the bot and its role, and with names for those of others."""
    return _readable(contents.words(message), me, message.guild, message.mentions)


async def typed(interaction: discord.Interaction, text: str) -> str:
    """The same for a command's option, in which a mention is only an id."""
    client, people = interaction.client, []
    ids = dict.fromkeys(int(named) for kind, named, _ in _MENTION.findall(text) if kind != "&")
    with contextlib.suppress(*FAILURES):
        async with asyncio.timeout(_NAMING_SECONDS):
            for named in list(ids)[:_MOST_NAMED]:
                people.append(await client.fetch_user(named))
    return _readable(text, client.user, interaction.guild, people)


def addressee(message: discord.Message) -> int | None:
    """The user or role whose mention opens the message."""
    mention = _MENTION.match(message.content.lstrip())
    return int(mention[2]) if mention else None


def is_blank(message: discord.Message) -> bool:
    """A sticker, or without the message-content intent whatever Discord hides."""
    return not (contents.words(message) or contents.files_of(message))


def replied_to(message: discord.Message) -> discord.Message | None:
    quoted = message.reference.resolved if message.reference else None
    return quoted if isinstance(quoted, discord.Message) else None


async def question_before(
    client: discord.Client, message: discord.Message, channel: object
) -> Turn | None:
    """What a message answers: the one that it replies to, or else the first of its thread."""
    quoted = replied_to(message)
    if quoted and quoted.author != client.user and (text := text_of(quoted, client.user)):
        return Turn(speaker="other", text=text, user=str(quoted.author.id))
    if not isinstance(channel, discord.Thread):
        return None
    # A thread has the id of its first message. Only a forum post holds that message itself.
    is_post = isinstance(channel.parent, discord.ForumChannel)
    holder = client.get_partial_messageable(channel.id if is_post else channel.parent_id)
    text, author = "", channel.owner_id
    with contextlib.suppress(discord.Forbidden, discord.NotFound):
        first = await holder.fetch_message(channel.id)
        if first.author != client.user and first != message:
            text, author = text_of(first, client.user), first.author.id
    text = f"{channel.name}\n\n{text}".strip() if is_post else text or channel.name
    return Turn(speaker="other", text=text, user=str(author))


async def history(client: discord.Client, origin: Origin) -> tuple[Turn, ...]:
    turns = []
    for message in await _earlier(client, origin):
        if message.type not in WRITTEN or message.author == client.user:
            continue
        text = text_of(message, client.user)
        if message.id == message.channel.id:  # a forum post: its title is never hidden
            post = await client.fetch_channel(message.id)
            text = f"{post}\n\n{text}".strip()
        is_replied_to = str(message.id) == origin.address.get("replies_to")
        files = contents.files_of(message, holder=f"{message.channel.id}/{message.id}")
        if written_at(origin)[0].kind == "dm" and not is_replied_to:
            files = ()  # Each was a question of its own, however long ago.
        turn = Turn(
            speaker="asker" if str(message.author.id) == origin.user else "other",
            text=text,
            name=message.author.display_name,
            user=str(message.author.id),
            message=str(message.id),
            at=message.created_at.timestamp(),
            files=files,
        )
        if text or files:
            turns.append(turn)
    return tuple(turns)


async def _earlier(client: discord.Client, origin: Origin) -> list[discord.Message]:
    """In a thread or DM what came before; in a channel only the message that was replied to."""
    place, question = written_at(origin)
    channel = client.get_partial_messageable(place.id)
    found: list[discord.Message | None] = []
    with contextlib.suppress(discord.Forbidden, discord.NotFound):
        if place.kind == "thread" or (place.kind == "dm" and not is_chosen(origin)):
            async for message in channel.history(
                limit=_HISTORY_LIMIT, before=discord.Object(question)
            ):
                heads_thread = message.type is discord.MessageType.thread_starter_message
                found.insert(0, replied_to(message) if heads_thread else message)
        elif is_chosen(origin) or origin.conversation != origin.message:
            found.append(replied_to(await channel.fetch_message(question)))
        quoted = int(origin.address.get("replies_to", 0))
        if (
            quoted
            and len(found) == _HISTORY_LIMIT
            and quoted not in (message.id for message in found if message)
        ):
            found.insert(0, await channel.fetch_message(quoted))
    return [message for message in found if message]


def _readable(
    text: str, me: Me, guild: discord.Guild | None, people: Iterable[discord.abc.User]
) -> str:
    ours = {own.id for own in (me, guild and guild.self_role) if own}
    names = {person.id: person.display_name for person in people}

    def name(mention: re.Match[str]) -> str:
        named = int(mention[2])
        if named in ours:
            return ""
        role = guild.get_role(named) if guild else None
        return f"@{role.name if role else names.get(named, 'someone')}{mention[3]}"

    text = _TIME.sub(lambda at: f"{datetime.fromtimestamp(int(at[1]), UTC):%F %R} UTC", text)
    return _EMOJI.sub(r"\1", _MENTION.sub(name, text)).strip()
