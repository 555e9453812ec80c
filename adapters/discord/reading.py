"""What people wrote and attached, as far as Discord shows it to the bot."""

import asyncio
import contextlib
import re
from collections.abc import Iterable, Iterator

import discord

from adapters.discord.failures import FAILURES
from adapters.discord.place import is_chosen, written_at
from core.question import File, Origin, Turn

Me = discord.ClientUser | None
"""The bot, as `Client.user` gives it."""

WRITTEN = (discord.MessageType.default, discord.MessageType.reply)
"""The other types are Discord's own notes, such as that a thread was opened."""
_HISTORY_LIMIT = 100
_MOST_NAMED = 5
_NAMING_SECONDS = 1.0
_MENTION = re.compile(r"<@([!&]?)(\d{1,20})>( ?)")
_EMOJI = re.compile(r"<a?(:\w+:)\d+>")


def text_of(message: discord.Message, me: Me) -> str:
    """Without the mentions of the bot and its role, and with names for those of others."""
    forwarded = (snapshot.content for snapshot in message.message_snapshots)
    text = "\n\n".join([message.content, *forwarded])
    return _readable(text, me, message.guild, message.mentions)


def displayed(message: discord.Message, me: Me) -> str:
    """The same, with an integration's embeds and layout. A person's embeds only preview links."""
    if not message.author.bot:
        return text_of(message, me)
    parts = [*map(_embed_text, message.embeds), *_component_texts(message.components)]
    laid_out = _readable("\n\n".join(filter(None, parts)), me, message.guild, message.mentions)
    return f"{text_of(message, me)}\n\n{laid_out}".strip()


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
    """A sticker or a poll, or without the message-content intent whatever Discord hides."""
    return not (message.content or message.attachments or message.message_snapshots)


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
        text = displayed(message, client.user)
        if message.id == message.channel.id:  # a forum post: its title is never hidden
            post = await client.fetch_channel(message.id)
            text = f"{post}\n\n{text}".strip()
        if text and message.type in WRITTEN and message.author != client.user:
            turn = Turn(
                speaker="asker" if str(message.author.id) == origin.user else "other",
                text=text,
                name=message.author.display_name,
                user=str(message.author.id),
                message=str(message.id),
                at=message.created_at.timestamp(),
            )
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
    return [message for message in found if message]


def _embed_text(embed: discord.Embed) -> str:
    fields = (f"{field.name}: {field.value}" for field in embed.fields)
    lines = (embed.author.name, embed.title, embed.description, *fields)
    return "\n".join(filter(None, lines)) if embed.type == "rich" else ""


def _component_texts(components: Iterable[object]) -> Iterator[str]:
    for component in components:
        if isinstance(component, discord.TextDisplay):
            yield component.content
        elif isinstance(component, discord.Container | discord.SectionComponent):
            yield from _component_texts(component.children)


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

    return _EMOJI.sub(r"\1", _MENTION.sub(name, text)).strip()
