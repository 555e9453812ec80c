"""Where something is in Slack, and how that is kept in an `Origin`."""

import hashlib
import time
from dataclasses import dataclass

from adapters.slack.config import SLACK_PLATFORM
from core.question import Origin

PLATFORM = SLACK_PLATFORM.name

_COMMAND = "command-"
_CLOCK_SKEW_SECONDS = 300


@dataclass(frozen=True)
class SlackPlace:
    channel: str
    thread: str | None
    """The `ts` of the thread's parent, or None for the channel itself."""
    after: str
    """A `ts` earlier than anything that we posted here for this question."""


def is_dm(channel: str) -> bool:
    return channel.startswith("D")


def conversation(channel: str, thread: str) -> str:
    return f"{channel}:{thread}"


def earlier_than(moment: float) -> str:
    """A `ts` before that moment, also if Slack's clock differs from ours."""
    return f"{moment - _CLOCK_SKEW_SECONDS:.6f}"


def message_origin(
    channel: str, ts: str, *, user: str, parent: str | None, start_thread: bool = True
) -> Origin:
    """`parent` is the message's `thread_ts`, which a thread's own parent carries too."""
    within = parent if parent and parent != ts else ""
    return Origin(
        platform=PLATFORM,
        channel=channel,
        conversation=conversation(channel, within or ts),
        message=ts,
        user=user,
        address={"within": within, "thread": within or (ts if start_thread else ""), "after": ts},
    )


def command_origin(channel: str, *, user: str, trigger: str) -> Origin:
    # A command leaves no message, and its trigger, which can open a dialog, is not ours to store.
    name = _COMMAND + hashlib.sha256(trigger.encode()).hexdigest()[:24]
    return Origin(
        platform=PLATFORM,
        channel=channel,
        conversation=conversation(channel, name),
        message=name,
        user=user,
        address={"after": earlier_than(time.time())},
    )


def draft_origin(clicked: Origin, *, trigger: str, channel: str) -> Origin:
    """For "Draft a reply" on the message `clicked`: a command in its thread, or else in `channel`.

    It is named after the click, since the message may have a run of its own.
    """
    origin = command_origin(channel, user=clicked.user, trigger=trigger)
    chosen = {
        "chosen": clicked.message,
        "chosen_channel": clicked.channel,
        "chosen_within": clicked.address["within"],
    }
    if channel != clicked.channel:
        return origin.but(private=True, address=origin.address | chosen)
    return clicked.but(message=origin.message, address=clicked.address | origin.address | chosen)


def written_at(origin: Origin) -> tuple[str, str | None, str]:
    """The channel, enclosing thread and `ts` of the message that has the question's text."""
    address = origin.address
    if "chosen" in address:
        return address["chosen_channel"], address["chosen_within"] or None, address["chosen"]
    return origin.channel, enclosing_thread(origin), origin.message


def is_command(origin: Origin) -> bool:
    return origin.message.startswith(_COMMAND)


def answer_place(origin: Origin) -> SlackPlace:
    return SlackPlace(origin.channel, origin.address.get("thread") or None, origin.address["after"])


def enclosing_thread(origin: Origin) -> str | None:
    """The thread that the message was written in."""
    return origin.address.get("within") or None
