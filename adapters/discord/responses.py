"""Responses to an interaction. Its token stays in the library's object, and so in memory."""

import contextlib
from collections.abc import Sequence
from functools import partial

import discord

from adapters.discord.failures import ErrorCode, ignoring, persistently


async def defer(interaction: discord.Interaction, *, private: bool = False) -> int | None:
    """Acknowledge a command. Gives the response's id, or None if it was already dealt with."""
    with ignoring(ErrorCode.ALREADY_ACKNOWLEDGED):
        deferred = await persistently(partial(interaction.response.defer, ephemeral=private))
        if deferred and deferred.message_id:
            return deferred.message_id
    # Either Discord's reply to our own attempt was lost, or this is a repeated delivery.
    with contextlib.suppress(discord.NotFound):
        response = await persistently(interaction.original_response)
        return response.id if response.flags.loading else None
    return None


async def acknowledge(interaction: discord.Interaction) -> None:
    """Acknowledge a click or a submitted dialog. One that came from no message gets "thinking…"."""
    with ignoring(ErrorCode.ALREADY_ACKNOWLEDGED):
        thinking = interaction.message is None
        await persistently(partial(interaction.response.defer, ephemeral=True, thinking=thinking))


async def refuse_at_once(interaction: discord.Interaction, text: str) -> None:
    with ignoring(ErrorCode.ALREADY_ACKNOWLEDGED):
        await persistently(partial(interaction.response.send_message, text, ephemeral=True))


async def open_dialog(interaction: discord.Interaction, dialog: discord.ui.Modal) -> None:
    with ignoring(ErrorCode.ALREADY_ACKNOWLEDGED):
        await persistently(partial(interaction.response.send_modal, dialog))


async def fill(
    interaction: discord.Interaction, text: str, *, view: None = discord.utils.MISSING
) -> None:
    """Replace "thinking…", or the message whose button was pressed. `view=None` drops buttons."""
    await persistently(partial(interaction.edit_original_response, content=text, view=view))


async def whisper(
    interaction: discord.Interaction,
    texts: Sequence[str],
    *,
    buttons: discord.ui.View = discord.utils.MISSING,
) -> None:
    """Tell the person privately. End a public "thinking…" first, or this replaces it in public."""
    for text in texts:
        send = partial(
            interaction.followup.send, text, ephemeral=True, suppress_embeds=True, view=buttons
        )
        await persistently(send)


async def retract(interaction: discord.Interaction) -> None:
    with contextlib.suppress(discord.NotFound):
        await persistently(interaction.delete_original_response)
