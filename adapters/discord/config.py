"""Discord's settings. Importing this loads no SDK."""

from dataclasses import dataclass, field

from core.platform import Platform

DISCORD_PLATFORM = Platform(
    name="discord",
    title="Discord",
    id_pattern=r"\d+",
    example_id="456",
    example_role="role:789",
    audience="public",
)


@dataclass(frozen=True)
class DiscordConfig:
    token: str = field(repr=False)
    guild_ids: frozenset[int] = frozenset()
    """The servers to serve. Empty: every server that the bot is in."""
    api_url: str | None = None
    """With its version, such as `https://discord.com/api/v10`."""
    gateway_url: str | None = None
    show_drafts: bool = True
