"""Decide what becomes of a message that a person wrote in chat, on any platform."""

from typing import Literal

from core.knowledge.access import Channel
from core.question import Origin
from core.value import Value

Position = Literal["dm", "top", "thread", "reply"]
"""`dm`: to the bot alone. `top`: it opens a topic. `reply`: to a message outside any thread."""
Handling = Literal["ask", "follow_up", "overhear", "ignore"]
"""`ask` and `follow_up` make it a question. `overhear` makes it an `uninvited` one."""


class IncomingMessage(Value):
    """The facts that a platform's adapter reads from a message."""

    origin: Origin
    position: Position
    addresses_us: bool = False
    is_reply: bool = False
    """It quotes a message. If that is ours, it addresses us, but may be meant for the asker."""
    opens_with_other_mention: bool = False
    """It begins by mentioning a person or group other than its author."""

    @property
    def continues_conversation(self) -> bool:
        return self.position in ("thread", "reply") and bool(self.origin.conversation)


class ThreadState(Value):
    """What is stored about the conversation that a message continues."""

    askers: frozenset[str] = frozenset()
    has_our_message: bool = False
    is_joined: bool = False
    """Somebody other than its asker has written in it."""


class Triage(Value):
    handling: Handling
    joined_by: Literal["staff", "other"] | None = None
    """To be stored. Either ends our following."""
    answers_calls: bool = False
    """Staff wrote to the thread's people, not to us, so its calls for a person are handled."""


def triage(message: IncomingMessage, channel: Channel, thread: ThreadState) -> Triage:
    handling = _handling(message, channel, thread)
    if not channel.enabled or thread.askers <= {message.origin.person}:
        return Triage(handling=handling)
    if channel.is_staff(message.origin):
        is_for_people = message.is_reply or not message.addresses_us
        return Triage(handling=handling, joined_by="staff", answers_calls=is_for_people)
    return Triage(handling=handling, joined_by=None if thread.is_joined else "other")


def _handling(message: IncomingMessage, channel: Channel, thread: ThreadState) -> Handling:
    if message.position == "dm" or message.addresses_us:
        return "ask"  # Also where we are switched off, so that the asker is told so.
    if not channel.enabled or message.opens_with_other_mention:
        return "ignore"
    # What staff write at the top of a help channel is an announcement.
    if message.position == "top" and channel.help_channel and not channel.is_staff(message.origin):
        return "overhear"
    is_askers_own = thread.askers == {message.origin.person} and not thread.is_joined
    if message.position == "thread" and is_askers_own and thread.has_our_message:
        return "follow_up"
    return "ignore"
