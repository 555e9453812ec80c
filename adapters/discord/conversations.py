"""Which conversation a message belongs to, and which messages of ours belong to an answer."""

import contextlib

import discord

from adapters.discord import reading
from adapters.discord.layout import is_sequel
from adapters.discord.place import Place
from core.question import Origin

_NEARBY = 100
"""An answer is looked for among this many messages after its question: one request."""
_SEQUELS_WITHIN = 300


def goes_on_from(message: discord.Message, me: discord.abc.Snowflake) -> int | None:
    """The message replied to. A reply to a review goes on from the answer under review."""
    quoted = reading.replied_to(message)
    if quoted and quoted.author == me and quoted.reference and is_sequel(quoted.content):
        return quoted.reference.message_id
    return quoted.id if quoted else None


async def moved(client: discord.Client, origin: Origin) -> Origin | None:
    """For a reply to a question, or a thread on it, that was answered in the channel.

    The run's conversation then has the id of the answer, not of the question.
    """
    question = discord.Object(int(origin.conversation))
    channel = client.get_channel(int(origin.channel))
    if isinstance(channel, discord.TextChannel | discord.VoiceChannel):
        async for message in channel.history(limit=_NEARBY, after=question):
            if message.author == client.user and _replies_to(message) == question.id:
                return origin.but(conversation=str(message.id))
    return None


async def sequels(client: discord.Client, place: Place, answer_id: int) -> list[discord.Message]:
    """An answer's reviews, calls and further parts: the replies to it, and those in its thread."""
    found = []
    for channel_id in (answer_id, place.id) if place.kind == "channel" else (place.id,):
        channel = client.get_partial_messageable(channel_id)
        with contextlib.suppress(discord.NotFound, discord.Forbidden):
            async for said in channel.history(
                limit=_SEQUELS_WITHIN, after=discord.Object(answer_id)
            ):
                is_ours = said.author == client.user and is_sequel(said.content)
                if is_ours and (_replies_to(said) or channel_id) == answer_id:
                    found.append(said)
    return found


def _replies_to(message: discord.Message) -> int | None:
    return message.reference.message_id if message.reference else None
