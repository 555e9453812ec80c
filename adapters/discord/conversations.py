"""Which conversation a message belongs to."""

import discord

from adapters.discord import reading
from adapters.discord.layout import follows_answer
from core.question import Origin

_NEARBY = 100
"""An answer is looked for among this many messages after its question: one request."""


def goes_on_from(message: discord.Message, me: reading.Me) -> int | None:
    """The message replied to. A reply to a review goes on from the answer under review."""
    quoted = reading.replied_to(message)
    if quoted and quoted.author == me and quoted.reference and follows_answer(quoted.content):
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
            replies_to = message.reference and message.reference.message_id
            if message.author == client.user and replies_to == question.id:
                return origin.but(conversation=str(message.id))
    return None
