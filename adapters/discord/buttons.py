"""Buttons. Each holds its action and its run's id, so any worker can serve it at any time."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import discord

from adapters.chat.actions import FOR_STAFF, LABELS, Action

_STYLES = {"retry": discord.ButtonStyle.primary, "confirm_removal": discord.ButtonStyle.danger}


class Purpose(NamedTuple):
    """What a button or a dialog is for. As its custom id, it has 100 characters."""

    action: str
    run_id: str = ""
    conversation: str = ""
    """For what is not on the answer's own message, and so can't tell by where it stands."""

    @classmethod
    def of(cls, interaction: discord.Interaction) -> Self:
        data: dict[str, object] = dict(interaction.data or {})
        return cls(*str(data.get("custom_id", "")).split(":", 2))

    @property
    def custom_id(self) -> str:
        return ":".join(self).rstrip(":")


def answer_buttons(actions: Sequence[Action], run_id: str) -> discord.ui.View:
    """A row for everybody, and one for staff."""
    return buttons({LABELS[action]: Purpose(action, run_id) for action in actions})


def buttons(labelled: Mapping[str, Purpose]) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for label, purpose in labelled.items():
        style = _STYLES.get(purpose.action, discord.ButtonStyle.secondary)
        if purpose.action == "call" and not view.children:
            style = discord.ButtonStyle.primary
        row, custom_id = int(purpose.action in FOR_STAFF), purpose.custom_id
        view.add_item(discord.ui.Button(label=label, style=style, custom_id=custom_id, row=row))
    # The library keeps a running view in memory for ever. Clicks are routed by `Purpose` instead.
    view.stop()
    return view
