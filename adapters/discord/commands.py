"""The slash commands and the context menus, and keeping Discord's copy of them current."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

import discord
from discord import app_commands

from core.modes.mode import Mode

logger = logging.getLogger(__name__)

Ask = Callable[[discord.Interaction, str, str | None], Awaitable[None]]
OnMessage = Callable[[discord.Interaction, discord.Message], Awaitable[None]]

_MAX_CHOICES = 25
_MAX_CHOICE_NAME = 100
_SHORTCUTS = {
    "explain": ("Explain something to a beginner", "What to explain"),
    "story": ("Write a very short story", "What the story is about"),
}
"""Modes with a command of their own: what it does, and what its option is."""


def command_tree(
    client: discord.Client,
    modes: Mapping[str, Mode],
    *,
    ask: Ask,
    check: OnMessage,
    draft: OnMessage,
    save: OnMessage,
) -> app_commands.CommandTree:
    tree = app_commands.CommandTree(
        client,
        allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
        allowed_installs=app_commands.AppInstallationType(guild=True),
    )

    @tree.command(name="ask", description="Get an answer that has been reviewed")
    @app_commands.describe(question="What you want to know", mode="The kind of answer")
    @app_commands.choices(mode=[_choice(mode) for mode in modes.values()][:_MAX_CHOICES])
    async def ask_command(
        interaction: discord.Interaction, question: str, mode: str | None = None
    ) -> None:
        await ask(interaction, question, mode)

    @tree.context_menu(name="Check this")
    async def check_command(interaction: discord.Interaction, message: discord.Message) -> None:
        await check(interaction, message)

    @tree.context_menu(name="Draft a reply")
    async def draft_command(interaction: discord.Interaction, message: discord.Message) -> None:
        await draft(interaction, message)

    @tree.context_menu(name="Save as answer")
    async def save_command(interaction: discord.Interaction, message: discord.Message) -> None:
        await save(interaction, message)

    for mode in _SHORTCUTS:
        if mode in modes:
            _add_shortcut(tree, mode, ask)
    return tree


async def sync(tree: app_commands.CommandTree) -> None:
    """Write only on a change, since Discord allows 200 new commands a day.

    The commands are global, as no others can be used in a DM.
    """
    assert tree.client.application_id is not None
    wanted = [command.to_dict(tree) for command in tree.get_commands()]
    held = await tree.client.http.get_global_commands(tree.client.application_id)
    if sorted(map(_outline, held)) != sorted(map(_outline, wanted)):
        await tree.sync()
        logger.info("Updated the bot's commands in Discord")


def _add_shortcut(tree: app_commands.CommandTree, mode: str, ask: Ask) -> None:
    description, option = _SHORTCUTS[mode]

    @tree.command(name=mode, description=description)
    @app_commands.describe(topic=option)
    async def shortcut(interaction: discord.Interaction, topic: str) -> None:
        await ask(interaction, topic, mode)


def _choice(mode: Mode) -> app_commands.Choice[str]:
    name = f"{mode.name}: {mode.description}" if mode.description else mode.name
    return app_commands.Choice(name=name[:_MAX_CHOICE_NAME].strip(), value=mode.name)


def _outline(described: Mapping[str, Any]) -> str:
    """A command, option or choice, without the ids and defaults that Discord adds or drops."""
    fields = ("name", "type", "description", "required", "value", "contexts")
    inner = [*described.get("options", ()), *described.get("choices", ())]
    return repr([[described.get(field) or None for field in fields], *map(_outline, inner)])
