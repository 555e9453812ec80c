"""Slack's settings. Importing this loads no SDK."""

from dataclasses import dataclass, field

from core.platform import Platform

SLACK_PLATFORM = Platform(
    name="slack",
    title="Slack",
    id_pattern="[A-Z][A-Z0-9]+",
    example_id="U0123",
    example_role="S0789",
    role_pattern="S[A-Z0-9]+",
    audience="member",
)


@dataclass(frozen=True)
class SlackConfig:
    bot_token: str = field(repr=False)
    app_token: str | None = field(default=None, repr=False)
    """Selects Socket Mode."""
    signing_secret: str | None = field(default=None, repr=False)
    """Opens `POST /slack/events`."""
    api_url: str | None = None
    reply_in_thread: bool = True
    show_drafts: bool = True
    edits_per_minute: float = 50
    """What Slack allows the whole workspace: `chat.update` is in its Tier 3."""
