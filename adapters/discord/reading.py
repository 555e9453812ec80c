"""What people wrote and attached, as far as Discord shows it to the bot."""

import contextlib
import re

import discord

from adapters.discord.place import Place
from core.errors import DeliveryError
from core.question import File, Origin, Turn

WRITTEN = (discord.MessageType.default, discord.MessageType.reply)
"""The other types are Discord's own notes, such as that a thread was opened."""
_HISTORY_LIMIT = 100
_MENTION = re.compile(r"<@([!&]?)(\d+)>( ?)")


def text_of(message: discord.Message, me: discord.abc.Snowflake) -> str:
    """Without the mentions of the bot and its role, and with names for those of people."""
    role = message.guild.self_role if message.guild else None
    ours = {me.id, role.id if role else None}
    names = {named.id: named.display_name for named in message.mentions}
    names |= {named.id: named.name for named in message.role_mentions}

    def readable(mention: re.Match[str]) -> str:
        named = int(mention[2])
        if named in ours:
            return ""
        return f"@{names[named]}{mention[3]}" if named in names else mention[0]

    forwarded = (snapshot.content for snapshot in message.message_snapshots)
    return "\n\n".join([_MENTION.sub(readable, message.content), *forwarded]).strip()


def is_hidden(message: discord.Message) -> bool:
    """Without the message-content intent, Discord blanks what does not mention the bot."""
    return message.guild is not None and not (
        message.content or message.attachments or message.stickers or message.message_snapshots
    )


def files_of(message: discord.Message) -> tuple[File, ...]:
    return tuple(
        File(
            id=str(file.id), name=file.filename, size=file.size, media_type=file.content_type or ""
        )
        for file in message.attachments
    )


def replied_to(message: discord.Message) -> discord.Message | None:
    quoted = message.reference.resolved if message.reference else None
    return quoted if isinstance(quoted, discord.Message) else None


async def history(client: discord.Client, origin: Origin) -> tuple[Turn, ...]:
    assert client.user is not None
    turns = []
    for message in await _earlier(client, origin):
        text = text_of(message, client.user)
        if message.id == message.channel.id:  # a forum post: its title is never hidden
            post = await client.fetch_channel(message.id)
            text = f"{post}\n\n{text}".strip()
        if text and message.type in WRITTEN and message.author != client.user:
            turns.append(_turn(message, text, origin))
    return tuple(turns)


async def download(client: discord.Client, origin: Origin, file: File, *, max_bytes: int) -> bytes:
    # An attachment's URL is signed and expires, so it is looked up afresh and never stored.
    channel = client.get_partial_messageable(Place.named_by(origin).id)
    try:
        message = await channel.fetch_message(int(origin.message))
    except discord.Forbidden:
        reason = "The bot needs the Read Message History permission to read files here."
        raise DeliveryError(reason, permanent=True) from None
    attachment = discord.utils.get(message.attachments, id=int(file.id))
    if attachment is None:
        raise DeliveryError("The file was removed from the message.", permanent=True)
    if attachment.size > max_bytes:
        raise DeliveryError(f"The file is larger than {max_bytes:,} bytes.", permanent=True)
    return await attachment.read()


async def _earlier(client: discord.Client, origin: Origin) -> list[discord.Message]:
    """In a thread or DM what came before; in a channel only the message that was replied to."""
    place, question = Place.named_by(origin), int(origin.message)
    channel = client.get_partial_messageable(place.id)
    found: list[discord.Message | None] = []
    with contextlib.suppress(discord.Forbidden, discord.NotFound):
        if place.kind != "channel":
            async for message in channel.history(
                limit=_HISTORY_LIMIT, before=discord.Object(question)
            ):
                heads_thread = message.type is discord.MessageType.thread_starter_message
                found.insert(0, replied_to(message) if heads_thread else message)
        elif origin.conversation != origin.message:
            found.append(replied_to(await channel.fetch_message(question)))
    return [message for message in found if message]


def _turn(message: discord.Message, text: str, origin: Origin) -> Turn:
    return Turn(
        speaker="asker" if str(message.author.id) == origin.user else "other",
        text=text,
        name=message.author.display_name,
        message=str(message.id),
        at=message.created_at.timestamp(),
    )
