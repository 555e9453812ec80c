"""Single writes to Discord, each safe to repeat."""

import contextlib
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Final, TypeVar

import discord
from discord.http import handle_message_parameters

from adapters.chat.inline import one_line
from adapters.chat.verbatim import clipped
from adapters.discord import wording
from adapters.discord.failures import ErrorCode
from adapters.discord.layout import DiscordPage, nonce

T = TypeVar("T")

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
    reference: Any = None
    if reply_to:
        reference = discord.MessageReference(
            message_id=reply_to, channel_id=channel.id, fail_if_not_exists=False
        )
    try:
        message = await channel.send(
            text,
            nonce=nonce(key),
            reference=reference,
            view=buttons,
            suppress_embeds=True,
            allowed_mentions=_only(pings),
        )
    except discord.HTTPException as error:
        if error.code != ErrorCode.REPLY_NEEDS_HISTORY or not reply_to:
            raise
        return await send(channel, text, key=key, buttons=buttons, pings=pings)
    return message.id


async def post(
    client: discord.Client,
    channel_id: int,
    page: DiscordPage,
    *,
    key: str,
    reply_to: int | None,
    buttons: discord.ui.View,
) -> int:
    """Post a page, or a notice in its place if AutoMod blocks it."""
    channel = client.get_partial_messageable(channel_id)
    write = partial(send, channel, key=key, reply_to=reply_to, buttons=buttons, pings=page.pings)
    return await _despite_automod(write, page)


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

    try:
        await _despite_automod(write, page)
    except discord.HTTPException as error:
        if error.code != ErrorCode.THREAD_ARCHIVED:
            raise
        await client.http.edit_channel(channel_id, archived=False)
        await _despite_automod(write, page)


async def open_thread(client: discord.Client, channel_id: int, message_id: int, name: str) -> None:
    """Open a thread on a message, unless it has one. The thread gets the message's id."""
    try:
        await client.http.start_thread_with_message(
            channel_id,
            message_id,
            name=_thread_name(name),
            auto_archive_duration=_A_DAY_IN_MINUTES,
        )
    except discord.HTTPException as error:
        if error.code != ErrorCode.THREAD_EXISTS:
            raise


async def delete(client: discord.Client, channel_id: int, message_id: int) -> None:
    with contextlib.suppress(discord.NotFound, discord.Forbidden):
        await client.http.delete_message(channel_id, message_id)


async def _despite_automod(write: Callable[[str], Awaitable[T]], page: DiscordPage) -> T:
    try:
        return await write(page.text)
    except discord.HTTPException as error:
        if error.code != ErrorCode.AUTOMOD:
            raise
    return await write(replace(page, body=wording.BLOCKED).text)


def _only(pings: Sequence[str]) -> discord.AllowedMentions:
    roles = [ping.removeprefix("role:") for ping in pings if ping.startswith("role:")]
    return discord.AllowedMentions(
        everyone=False,
        users=[discord.Object(ping) for ping in pings if ping.isdigit()] or False,
        roles=[discord.Object(role) for role in roles] or False,
        replied_user=False,
    )


def _thread_name(text: str) -> str:
    name = one_line(text) or "Answer"
    fits = clipped(name, _THREAD_NAME_LIMIT) == name
    return name if fits else clipped(name, _THREAD_NAME_LIMIT - 1) + "…"
