"""What every platform calls, and what a chat platform offers in return."""

from collections.abc import AsyncGenerator, Collection, Mapping
from typing import Literal, Protocol

from core.desk.approved import Approval, Proposal
from core.desk.messages import Bulletin, Call, CallMessage, CallStep, StaffReply
from core.desk.triage import Handling, IncomingMessage
from core.finding import Verdict
from core.knowledge.access import Channel
from core.knowledge.search import Found, Query
from core.modes.mode import Mode
from core.question import Audience, File, Origin, Question, Turn
from core.run import Run
from core.value import Value


class Accepted(Value):
    """The question is stored, and will end in a visible final state."""

    run_id: str


class Refused(Value):
    """No run starts. Show `message` to the asker, privately where the platform can."""

    kind: Literal["invalid", "forbidden", "conflict", "limit", "unavailable"]
    """`unavailable`: it could not be stored, so the delivery must not be acknowledged."""
    message: str


class Help(Value):
    """An empty mention, or "help". `message` is our own Markdown."""

    message: str


class Thanks(Value):
    """A message that wants a reaction and no run."""


class Ignored(Value):
    """A repeated delivery. Acknowledge it, and say nothing."""


Admission = Accepted | Refused | Help | Thanks | Ignored


class CheckRequest(Value):
    """A text that a person wrote and wants reviewed."""

    answer: str
    question: str = ""
    sources: tuple[str, ...] | None = None
    """Given, even empty, no collection is searched."""
    collections: tuple[str, ...] | None = None
    """In chat it is always set from who may read what."""
    use_model: bool = True
    origin: Origin = Origin(platform="terminal")


class Assistant(Protocol):
    """What a platform calls.

    In the methods behind buttons, `by` names the channel, the thread and who clicked. They never
    raise, check anew who is staff, and return a confirmation or refusal for that person alone.
    """

    @property
    def modes(self) -> Mapping[str, Mode]: ...

    def staff_roles(self, platform: str) -> frozenset[str]:
        """The ids of the roles that are staff somewhere, for a platform that must look them up."""
        ...

    async def ask(self, question: Question, *, hurried: bool = False) -> Admission:
        """Store the question and start its run. It never raises.

        In a flood it may wait for its turn, but for 2 s at most if it is `hurried`, as a command
        that has to be acknowledged is.
        """
        ...

    def rules_of(self, origin: Origin) -> Channel:
        """The channel's entry in redraft.toml, for a question that is answered elsewhere."""
        ...

    async def triage(self, message: IncomingMessage) -> Handling:
        """Decide what becomes of a person's message in chat. Raises `StorageError`.

        Report every message in a thread, since we follow one only until somebody else joins it.
        """
        ...

    async def retry(self, run_id: str, *, by: Origin) -> Admission:
        """Ask again, into the same message. A second click is `Ignored`."""
        ...

    async def cancel(self, run_id: str, *, by: Origin) -> Refused | None:
        """Stop a run and its model call. In chat only its asker may."""
        ...

    async def withdraw(self, origin: Origin) -> None:
        """The message that `origin` names was deleted: cancel its run, if it has one."""
        ...

    async def run_id_for(self, origin: Origin) -> str | None:
        """The newest run that a message has started, for a delivery that was `Ignored`."""
        ...

    async def retried_as(self, run_id: str) -> str | None:
        """The newest run that has asked this one's question again."""
        ...

    async def run(self, run_id: str) -> Run | None: ...

    def watch(self, run_id: str, *, words: bool = False) -> AsyncGenerator[Run]:
        """The newest snapshots up to the final one; with `words`, the draft as it is written."""
        ...

    async def search(self, query: Query) -> Found: ...

    async def check(self, request: CheckRequest) -> Verdict | Refused: ...

    async def vote(self, run_id: str, *, by: Origin, up: bool, reason: str = "") -> str | Refused:
        """A later vote replaces the person's earlier one."""
        ...

    async def call_person(self, run_id: str, *, by: Origin) -> str | Refused:
        """Staff are pinged once while the call waits, whoever clicks and however often."""
        ...

    async def work_on_call(self, run_id: str, step: CallStep, *, by: Origin) -> str | Refused:
        """For staff."""
        ...

    async def call_to_answer(self, run_id: str | None, *, by: Origin) -> str | Refused:
        """For staff: the id of the run whose call they may answer.

        Without `run_id`, it is the call that `by.conversation` stands under.
        """
        ...

    async def send_to_asker(self, run_id: str, text: str, *, by: Origin) -> str | Refused:
        """For staff: post the text under the answer, ping the asker, and close the call."""
        ...

    async def propose(self, run_id: str, *, by: Origin) -> Proposal | Refused:
        """For staff: the dialog to approve or correct the bot's answer."""
        ...

    async def propose_reply(self, text: str, *, by: Origin) -> Proposal | Refused:
        """For staff: the dialog to save a colleague's reply in the thread `by.conversation`.

        Its question is empty if the bot was never asked in that thread.
        """
        ...

    async def warned(self, proposal: Proposal) -> Proposal | Refused:
        """The proposal with its consequences, once its question has been filled in."""
        ...

    async def approve(self, approval: Approval, *, by: Origin) -> str | Refused:
        """For staff. The bot's message is then edited through `Surface.amend`."""
        ...

    async def remove_answer(self, run_id: str, *, by: Origin) -> str | Refused:
        """For staff."""
        ...


class Posted(Value):
    """The one message that shows a run."""

    address: dict[str, str]
    """Whatever the adapter needs to edit it from any worker, after any restart. Never a token."""
    conversation: str
    """The `Origin.conversation` that follow-ups to this answer will have."""


class Surface(Protocol):
    """A chat platform, as the workflow sees it.

    Every write is safe to repeat, and raises `DeliveryError` if it did not land. `uncertain` says
    that an earlier attempt may have landed unrecorded: look for its message first, and adopt it.
    """

    async def open(self, question: Question, run: Run, *, uncertain: bool) -> Posted:
        """Post the message. For an `uninvited` question, the run has ended by now."""
        ...

    def show(self, question: Question, posted: Posted, run: Run) -> None:
        """Edit in a stage, at best effort and without waiting. It never lands after `finish`."""
        ...

    async def finish(
        self, question: Question, posted: Posted, run: Run, *, uncertain: bool
    ) -> Posted:
        """Edit in the final state, and continue a long answer in the thread."""
        ...

    async def post_review(
        self, question: Question, posted: Posted, run: Run, *, uncertain: bool
    ) -> None:
        """Post the review message, if the run has one."""
        ...

    async def amend(self, question: Question, posted: Posted, run: Run) -> Posted:
        """Edit in what staff made of the answer. Unless they only approved it, no message of ours
        keeps the earlier words: neither a continuation nor the review."""
        ...

    async def call(
        self, question: Question, posted: Posted, run: Run, call: Call, *, uncertain: bool
    ) -> CallMessage | None:
        """Post the call, pinging its staff and nobody else, or edit in its new state.

        None if it was posted before and can't be found.
        """
        ...

    async def relay(
        self, question: Question, posted: Posted, run: Run, reply: StaffReply, *, uncertain: bool
    ) -> None:
        """Post the reply under the answer, pinging those who wait for it."""
        ...

    async def announce(self, channel: str, bulletin: Bulletin, *, uncertain: bool) -> None:
        """Post one message in a staff channel. It pings nobody."""
        ...

    async def link(self, question: Question, posted: Posted | None) -> str:
        """The URL of the answer, or of a question that has none. Empty if it is refused."""
        ...

    async def audience(self, origin: Origin) -> Audience:
        """Raises `DeliveryError` if the look-up fails."""
        ...

    async def names(self, ids: Collection[str]) -> Mapping[str, str]:
        """Names for a page, such as "#billing" or "Sam", by ids such as "slack:C0123".

        They are cached. It takes two seconds at most, never raises, and leaves out what it can't
        find in that time, and other platforms' ids.
        """
        ...

    async def history(self, origin: Origin) -> tuple[Turn, ...]:
        """The conversation's earlier messages by others than us, oldest first, as far as we may
        read them. Raises `DeliveryError` if they can't be fetched."""
        ...

    async def download(self, origin: Origin, file: File, *, max_bytes: int) -> bytes:
        """Raises `DeliveryError` with the cause."""
        ...
