"""Which servers the bot serves, and who may send it a direct message."""

import contextlib
from functools import partial

import discord

from adapters.discord.failures import persistently


class Servers:
    def __init__(self, client: discord.Client, guild_ids: frozenset[int]) -> None:
        self._client = client
        self._guild_ids = guild_ids

    def serves(self, guild_id: int) -> bool:
        return not self._guild_ids or guild_id in self._guild_ids

    async def is_outsider(self, interaction: discord.Interaction) -> bool:
        return not (interaction.guild_id or await self.have_member(interaction.user))

    async def have_member(self, user: discord.abc.Snowflake) -> bool:
        """Asked each time, so that leaving a server takes effect at once. It needs no intent."""
        for guild in self._client.guilds:
            if self.serves(guild.id):
                with contextlib.suppress(discord.NotFound, discord.Forbidden):
                    return bool(await persistently(partial(guild.fetch_member, user.id)))
        return False


async def joined(client: discord.Client) -> list[discord.Guild]:
    return [guild async for guild in client.fetch_guilds(limit=None, with_counts=False)]


def listed(guilds: list[discord.Guild]) -> str:
    return ", ".join(f"{guild.name} ({guild.id})" for guild in guilds)


def sees_all_text(application: discord.AppInfo) -> bool:
    """Whether the operator has switched on the message-content intent, which is optional."""
    flags = application.flags
    return flags.gateway_message_content or flags.gateway_message_content_limited
