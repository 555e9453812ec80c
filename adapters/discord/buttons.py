"""Buttons. Each holds its action and its run's id, so any worker can serve it at any time."""

from collections.abc import Iterable

import discord

_LOOKS = {
    "stop": ("Stop", discord.ButtonStyle.secondary),
    "retry": ("Retry", discord.ButtonStyle.primary),
}


def button_row(actions: Iterable[str], run_id: str) -> discord.ui.View:
    row = discord.ui.View(timeout=None)
    for action in actions:
        label, style = _LOOKS[action]
        row.add_item(discord.ui.Button(label=label, style=style, custom_id=f"{action}:{run_id}"))
    # The library keeps a running view in memory for ever. Clicks are routed by `pressed` instead.
    row.stop()
    return row


def pressed(interaction: discord.Interaction) -> tuple[str, str]:
    """The action and the run's id."""
    data: dict[str, object] = dict(interaction.data or {})
    action, _, run_id = str(data.get("custom_id", "")).partition(":")
    return action, run_id
