"""The permissions that the bot needs, and how an asker learns that one is missing."""

import contextlib
import logging
from collections.abc import AsyncIterator, Iterable, Iterator
from functools import partial

import discord

from adapters.discord import wording, writing
from adapters.discord.failures import ErrorCode
from adapters.discord.place import DiscordPlace
from core.errors import DeliveryError
from core.question import Origin

logger = logging.getLogger(__name__)

NEEDED = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "create_public_threads": "Create Public Threads",
    "read_message_history": "Read Message History",
    "add_reactions": "Add Reactions",
}
"""Maps the library's names to those in Discord's settings."""


def to_post(*, in_thread: bool) -> str:
    """Send Messages does not count inside a thread."""
    return "send_messages_in_threads" if in_thread else "send_messages"


def missing(held: discord.Permissions, wanted: Iterable[str] = NEEDED) -> list[str]:
    return [NEEDED[name] for name in wanted if not getattr(held, name)]


def invite_link(application_id: int) -> str:
    permissions = discord.Permissions(**dict.fromkeys(NEEDED, True))
    return discord.utils.oauth_url(application_id, permissions=permissions)


@contextlib.asynccontextmanager
async def explained(
    client: discord.Client, origin: Origin, *, needs: str | None = None, tell: bool = True
) -> AsyncIterator[None]:
    """If Discord forbids a write inside, tell the asker, and fail for good.

    `needs` is the permission that the write takes, if it is not the one for posting. `tell` is
    off where the asker is not waiting for the write.
    """
    try:
        yield
    except discord.HTTPException as error:
        place = DiscordPlace.named_by(origin)
        if error.code == ErrorCode.THREAD_LOCKED:
            reason, text = "is locked", wording.LOCKED_THREAD.format(channel=place.id)
        elif isinstance(error, discord.Forbidden) and place.kind != "dm":
            permission = NEEDED[needs or to_post(in_thread=place.kind == "thread")]
            reason = f"denies the bot the {permission} permission"
            text = wording.MISSING_PERMISSION.format(permission=permission, channel=place.id)
        else:
            raise
        problem = f"Discord channel {place.id} {reason}."
        logger.warning("%s", problem)
        if tell:
            await _tell(client, origin, text)
        raise DeliveryError(problem, permanent=True) from None


async def _tell(client: discord.Client, origin: Origin, text: str) -> int | None:
    """By DM, or else in a thread on the question, or else with a reaction to it."""
    place, question = DiscordPlace.named_by(origin), int(origin.message)
    send = partial(writing.send, text=text, key=f"obstacle {question}")
    with _unless_refused():
        return await send(await client.create_dm(discord.Object(int(origin.user))))
    with _unless_refused():
        await writing.open_thread(client, place.id, question, "A missing permission")
        return await send(client.get_partial_messageable(question))
    with _unless_refused():
        await client.http.add_reaction(place.id, question, "🔇")
    return None


@contextlib.contextmanager
def _unless_refused() -> Iterator[None]:
    try:
        yield
    except discord.HTTPException as error:
        if error.status >= 500:
            raise
