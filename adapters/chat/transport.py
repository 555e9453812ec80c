"""What the presenter needs from a chat platform."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, TypeVar

from adapters.chat.content import ChatView
from core.assistant import Posted
from core.desk.messages import Bulletin
from core.question import Audience, File, Origin, Question, Turn
from core.run import Run

T = TypeVar("T")
P = TypeVar("P", bound="ChatPage")

Role = Literal["answer", "continuation", "review", "call", "reply", "update"]


class ChatPage(Protocol):
    """One message in a platform's own format."""

    @property
    def digest(self) -> str: ...


@dataclass(frozen=True)
class Target:
    """Which of a run's messages a write is for."""

    question: Question
    run: Run
    role: Role
    posted: Posted | None = None
    """The answer's message, once there is one."""
    uncertain: bool = False
    """Whether an earlier attempt may have landed unrecorded."""
    awaited: bool = False
    """Whether the asker is waiting, and so should hear why the write is forbidden."""
    pings: tuple[str, ...] = ()
    channel: str | None = None
    """For a call that goes to the staff's channel instead of under the answer."""
    serial: int = 1
    """Which of the run's calls or replies it is."""

    @property
    def address(self) -> dict[str, str]:
        return self.posted.address if self.posted else {}


@dataclass(frozen=True)
class SentMessage:
    channel: str
    id: str
    role: Role
    number: int
    """Its position among the messages of its role, from 0. Negative if it can't be reused."""
    digest: str = ""
    """Of the page that it shows. Empty if the message is to be left as it is."""


class Transport(Protocol[P]):
    """Lays views out, and posts, edits, deletes and finds messages. Raises `DeliveryError`."""

    async def write_view(
        self, target: Target, view: ChatView, write: Callable[[Target, list[P]], Awaitable[T]]
    ) -> T:
        """Call `write` with the view's pages, and again with simpler ones if they are refused."""

    def fits(self, view: ChatView) -> bool:
        """Whether the view takes only one message."""

    def quotes_question(self, question: Question, run: Run) -> bool:
        """Whether the answer must repeat the question, because readers can't see it nearby."""

    def placeholder(self, origin: Origin) -> Posted | None:
        """A message that already exists and is to become the answer."""

    async def post(self, target: Target, page: P, previous: SentMessage | None) -> SentMessage:
        """Post the page that follows `previous`, or else the target's first page."""

    def record(self, target: Target, sent: Sequence[SentMessage]) -> Posted:
        """The address to store for a new answer, or for one whose continuation is now `sent`."""

    async def edit_stage(self, target: Target, view: ChatView) -> None:
        """Put as much of the view as fits in the answer's message."""

    async def edit_answer(self, target: Target, page: P) -> Posted:
        """Put the final page in the answer's message, or in one that replaces it."""

    async def edit(self, target: Target, sent: SentMessage, page: P) -> None: ...

    async def delete(self, target: Target, sent: SentMessage) -> None: ...

    async def find(self, target: Target) -> list[SentMessage]:
        """The target's messages, oldest first. Empty where we may not read."""

    async def find_leftovers(self, target: Target) -> list[SentMessage]:
        """The continuation that an earlier run left under the answer. No request on a first run."""

    async def find_related(self, target: Target) -> list[SentMessage]:
        """Every message that may hold the answer's words, whichever run posted it."""

    async def link(self, question: Question, posted: Posted | None) -> str:
        """The answer's URL, or the question's if there is no answer."""

    def conversation_under(self, sent: SentMessage) -> str:
        """The `Origin.conversation` of the replies to a message of ours in a channel."""

    async def announce(
        self, channel: str, bulletin: Bulletin, view: ChatView, *, uncertain: bool
    ) -> None:
        """Post as much of the view as fits in one message, unless an earlier attempt has."""

    async def confide(self, origin: Origin, run: Run, view: ChatView) -> bool:
        """Show the view to the asker alone if customers may be reading. Returns whether it did."""

    async def notes(self, question: Question) -> tuple[str, ...]:
        """The platform's own caveats, for the final answer."""

    async def audience(self, origin: Origin) -> Audience: ...

    async def names(self, ids: Collection[str]) -> Mapping[str, str]: ...

    async def history(self, origin: Origin) -> tuple[Turn, ...]: ...

    async def download(self, origin: Origin, file: File, *, max_bytes: int) -> bytes: ...
