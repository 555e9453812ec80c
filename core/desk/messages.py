"""What the desk posts in chat: calls for a person, staff's replies, and bulletins for staff."""

from typing import Literal

from core.value import Value

CallStep = Literal["claim", "unclaim", "close", "reopen"]


class Person(Value):
    id: str = ""
    """Such as "slack:U0123". Empty for somebody at the web page."""
    name: str = ""
    """A display name: untrusted. Empty if it is still to be looked up."""

    @property
    def user(self) -> str:
        return self.id.partition(":")[2]


class CallMessage(Value):
    """Where a call was posted."""

    channel: str
    ids: tuple[str, ...]
    conversation: str = ""
    """In a staff channel: the `Origin.conversation` of the replies under it."""
    link: str = ""
    """The URL of the answer that it is about."""


class Call(Value):
    """A call for a person, as its message shows it."""

    staff: tuple[str, ...]
    """Whom to ping: ids of users, and of roles as "role:ID"."""
    channel: str | None
    """Where to post it, with a link to the answer. None: in the answer's thread."""
    searched: str
    """What was searched, as plain text. It may hold documents' titles."""
    open_points: tuple[str, ...]
    """What stayed open, as plain text from models and documents."""
    asker: str = ""
    state: Literal["waiting", "claimed", "handled"] = "waiting"
    by: str = ""
    """Who has claimed or handled it."""
    problem: str = ""
    """Why a reply did not reach the asker."""
    number: int = 1
    """An asker who calls again gets a new message, since an edit would ping nobody."""
    is_posted: bool = False
    message: CallMessage | None = None


class StaffReply(Value):
    """Word to the asker that staff have answered."""

    number: int
    by: Person
    text: str = ""
    """Empty if they answered in the thread, or amended the answer."""
    pings: tuple[str, ...] = ()


class BulletinItem(Value):
    title: str
    lines: tuple[str, ...] = ()
    """Plain text: untrusted."""
    link: str = ""


class Bulletin(Value):
    """One message to a staff channel."""

    id: str
    since: float
    """No attempt to post it was made before this time."""
    items: tuple[BulletinItem, ...]
