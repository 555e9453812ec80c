"""Single writes to Discord, each safe to repeat."""

import contextlib
import hashlib
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Final, TypeVar

import discord
from discord.http import handle_message_parameters

from adapters.chat.inline import one_line
from adapters.chat.verbatim import clipped
from adapters.discord import wording
from adapters.discord.failures import ErrorCode, ignoring
from adapters.discord.layout import DiscordPage

T = TypeVar("T")

_NONCE_LIMIT = 25
_THREAD_NAME_LIMIT = 100
_A_DAY_IN_MINUTES: Final = 1440


async def send(
    channel: discord.PartialMessageable | discord.DMChannel,
    text: str,
    *,
    key: str,
    reply_to: int | None = None,
    buttons: discord.ui.View = discord.utils.MISSING,
    pings: Sequence[str] = (),
) -> int:
    """Post a message, unless one with the same `key` went out in the last few minutes."""
    write = partial(
        channel.send,
        text,
        nonce=hashlib.sha256(key.encode()).hexdigest()[:_NONCE_LIMIT],
        view=buttons,
        suppress_embeds=True,
        allowed_mentions=_only(pings),
    )
    if reply_to:
        reference = discord.MessageReference(
            message_id=reply_to, channel_id=channel.id, fail_if_not_exists=False
        )
        with ignoring(ErrorCode.REPLY_NEEDS_HISTORY):
            return (await write(reference=reference)).id
    return (await write()).id


async def edit(
    client: discord.Client,
    channel_id: int,
    message_id: int,
    page: DiscordPage,
    buttons: discord.ui.View | None = None,
) -> None:
    """Edit by id, since an interaction's token lasts 15 minutes and only one worker has it."""

    async def write(text: str) -> None:
        # `PartialMessage.edit` can't turn link previews off, and a command's response has them on.
        with handle_message_parameters(
            text,
            view=buttons,
            flags=discord.MessageFlags(suppress_embeds=True),
            allowed_mentions=discord.AllowedMentions.none(),
        ) as params:
            await client.http.edit_message(channel_id, message_id, params=params)

    with ignoring(ErrorCode.THREAD_ARCHIVED):
        return await despite_automod(write, page)
    await client.http.edit_channel(channel_id, archived=False)
    return await despite_automod(write, page)


async def open_thread(client: discord.Client, channel_id: int, message_id: int, name: str) -> None:
    """Open a thread on a message, unless it has one. The thread gets the message's id."""
    name = one_line(name) or "Answer"
    if clipped(name, _THREAD_NAME_LIMIT) != name:
        name = clipped(name, _THREAD_NAME_LIMIT - 1) + "…"
    with ignoring(ErrorCode.THREAD_EXISTS):
        await client.http.start_thread_with_message(
            channel_id, message_id, name=name, auto_archive_duration=_A_DAY_IN_MINUTES
        )


async def delete(client: discord.Client, channel_id: int, message_id: int) -> None:
    with contextlib.suppress(discord.NotFound, discord.Forbidden):
        await client.http.delete_message(channel_id, message_id)


async def despite_automod(write: Callable[[str], Awaitable[T]], page: DiscordPage) -> T:
    """Write a page, or a notice in its place if AutoMod blocks it."""
    with ignoring(ErrorCode.AUTOMOD):
        return await write(page.text)
    return await write(replace(page, body=wording.BLOCKED).text)


def _only(pings: Sequence[str]) -> discord.AllowedMentions:
    roles = [ping.removeprefix("role:") for ping in pings if ping.startswith("role:")]
    return discord.AllowedMentions(
        everyone=False,
        users=[discord.Object(ping) for ping in pings if ping.isdigit()] or False,
        roles=[discord.Object(role) for role in roles] or False,
        replied_user=False,
    )
