"""The permissions that the bot needs, and the link that asks for them."""

from collections.abc import Iterable

import discord

NEEDED = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "create_public_threads": "Create Public Threads",
    "read_message_history": "Read Message History",
    "add_reactions": "Add Reactions",
}
"""By the library's name, the name in Discord's settings."""


def to_post(*, in_thread: bool) -> str:
    """Send Messages does not count inside a thread."""
    return "send_messages_in_threads" if in_thread else "send_messages"


def to_help(*, in_forum: bool) -> tuple[str, ...]:
    """A help channel's answers go in the question's thread, which a forum post is already."""
    in_thread = ("send_messages_in_threads", "read_message_history")
    return in_thread if in_forum else ("create_public_threads", *in_thread)


def missing(held: discord.Permissions, wanted: Iterable[str] = NEEDED) -> list[str]:
    return [NEEDED[name] for name in wanted if not getattr(held, name)]


def invite_link(application_id: int) -> str:
    permissions = discord.Permissions(**dict.fromkeys(NEEDED, True))
    return discord.utils.oauth_url(application_id, permissions=permissions)
