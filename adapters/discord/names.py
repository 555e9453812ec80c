"""The names of channels and people, for the desk's page."""

import contextlib

import discord

from adapters.discord.session import Session


async def fetch_name(session: Session, snowflake: str) -> str:
    """Empty if there is none. An id doesn't show its kind, so each kind is tried."""
    if not snowflake.isdecimal():
        return ""
    async with session.use() as client:
        with contextlib.suppress(discord.NotFound, discord.Forbidden):
            name = (await client.http.get_channel(snowflake)).get("name")
            return f"#{name}" if name else ""
        with contextlib.suppress(discord.NotFound):
            return (await client.fetch_user(int(snowflake))).display_name
    return ""
