"""Discord's settings."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class DiscordConfig:
    token: str = field(repr=False)
    guild_ids: frozenset[int] = frozenset()
    """The servers to serve. Empty: every server that the bot is in."""
    api_url: str | None = None
    """With its version, such as `https://discord.com/api/v10`."""
    gateway_url: str | None = None
    show_drafts: bool = True
