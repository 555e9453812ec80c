"""The slash commands and the context menus, and keeping Discord's copy of them current."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

import discord
from discord import app_commands

from adapters.discord.interactions import DiscordInteractions
from core.modes.mode import Mode

logger = logging.getLogger(__name__)

Serve = Callable[..., Awaitable[None]]
"""Takes a handler, and then the interaction and the other arguments to call it with."""

_MAX_CHOICES = 25
_MAX_CHOICE_NAME = 100
_SHORTCUTS = {
    "explain": ("Explain something to a beginner", "What to explain"),
    "story": ("Write a very short story", "What the story is about"),
}
"""Modes with a command of their own: what it does, and what its option is."""


def command_tree(
    client: discord.Client, handlers: DiscordInteractions, serve: Serve
) -> app_commands.CommandTree:
    modes = handlers.assistant.modes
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
        await serve(handlers.ask, interaction, question, mode)

    def add_menu(name: str, handle: Callable[..., Awaitable[None]]) -> None:
        @tree.context_menu(name=name)
        async def menu(interaction: discord.Interaction, message: discord.Message) -> None:
            await serve(handle, interaction, message)

    def add_shortcut(mode: str, description: str, option: str) -> None:
        @tree.command(name=mode, description=description)
        @app_commands.describe(topic=option)
        async def shortcut(interaction: discord.Interaction, topic: str) -> None:
            await serve(handlers.ask, interaction, topic, mode)

    add_menu("Check this", handlers.check)
    add_menu("Draft a reply", handlers.draft)
    add_menu("Save as answer", handlers.save)
    add_menu("Send to asker", handlers.send)
    for mode, (description, option) in _SHORTCUTS.items():
        if mode in modes:
            add_shortcut(mode, description, option)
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


def _choice(mode: Mode) -> app_commands.Choice[str]:
    name = f"{mode.name}: {mode.description}" if mode.description else mode.name
    return app_commands.Choice(name=name[:_MAX_CHOICE_NAME].strip(), value=mode.name)


def _outline(described: Mapping[str, Any]) -> str:
    """A command, option or choice, without the ids and defaults that Discord adds or drops."""
    fields = ("name", "type", "description", "required", "value", "contexts")
    inner = [*described.get("options", ()), *described.get("choices", ())]
    return repr([[described.get(field) or None for field in fields], *map(_outline, inner)])
