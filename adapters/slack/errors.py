"""Slack's error codes: which are temporary, and what a person can do to fix the others."""

import contextlib
import logging
from collections.abc import Iterator

from core.errors import DeliveryError

log = logging.getLogger(__name__)

BAD_FORMAT = frozenset(
    {"invalid_blocks", "invalid_blocks_format", "msg_blocks_too_long", "msg_too_long"}
)
UNEDITABLE = frozenset({"cant_update_message", "edit_window_closed", "message_not_found"})
THREAD_GONE = frozenset({"cannot_reply_to_message", "thread_not_found"})

_TEMPORARY = frozenset(
    {
        "fatal_error",
        "internal_error",
        "org_login_required",
        "rate_limited",
        "ratelimited",
        "request_timeout",
        "service_unavailable",
        "team_added_to_org",
        "unreachable",
    }
)
_ADVICE = {
    "not_in_channel": "I'm not a member of that channel. Add me with /invite.",
    "channel_not_found": "I'm not a member of that conversation. Add me with /invite, or DM me.",
    "is_archived": "That channel is archived.",
    "is_inactive": "That channel is archived.",
    "restricted_action": "That channel's posting permissions leave me out. An admin can add me.",
    "restricted_action_read_only_channel": "That channel is read-only.",
    "restricted_action_thread_only_channel": "I may only post in threads there. Mention me.",
    "restricted_action_non_threadable_channel": "That channel doesn't allow threads. Use /ask.",
    "restricted_action_thread_locked": "That thread is locked.",
    "ratelimited": "Slack's rate limit was reached.",
    "unreachable": "Slack could not be reached.",
}
TOKEN_REMEDIES = {
    "SLACK_BOT_TOKEN": "Copy the Bot User OAuth Token (xoxb-…) from the app's OAuth & Permissions.",
    "SLACK_APP_TOKEN": (
        "Make an app-level token (xapp-…) with the scope connections:write under the app's "
        "Basic Information, and turn Socket Mode on."
    ),
}


class SlackError(DeliveryError):
    """`code` is Slack's own, or `unreachable` where no readable reply came."""

    def __init__(self, code: str, *, needed: str = "", retry_after: float = 0.0) -> None:
        if code == "missing_scope":
            advice = f"The app lacks the scope {needed}. An admin can add it and reinstall the app."
        else:
            advice = _ADVICE.get(code, "Slack did not take the request.")
        permanent = code not in _TEMPORARY
        super().__init__(f"{advice} ({code})", permanent=permanent, retry_after=retry_after)
        self.code = code


@contextlib.contextmanager
def unless_refused(action: str) -> Iterator[None]:
    """Log a permanent failure and carry on. One that may pass is raised, to be tried again."""
    try:
        yield
    except SlackError as error:
        if not error.permanent:
            raise
        log.warning("Could not %s: %s", action, error)
