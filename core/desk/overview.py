"""The desk in the web page: what the operator sees and can do."""

from collections.abc import AsyncIterator, Container, Iterable, Mapping, Sequence
from typing import Protocol

from core.assistant import Refused
from core.desk.approved import Approved, ApprovedVersion, Consequence, Scope
from core.desk.calls import CallState
from core.desk.messages import CallStep, Person
from core.desk.staff import channel_scope, collection_scope
from core.evaluation.scoring import Example, key_facts
from core.knowledge.access import DEFAULT_COLLECTION, Access
from core.knowledge.catalogue import Listing, Report, SourceStatus
from core.run import Disagreement, Outcome, Outdated, Run
from core.value import Value


class RunLine(Value):
    """A run that has ended, in short."""

    id: str
    asked_at: float
    """Seconds since the epoch."""
    platform: str
    channel: str
    mode: str
    """`check` for a "Check this" text."""
    outcome: Outcome
    question: str
    answer: str
    """In a list, both are cut short. In an export they are whole."""
    tokens: int
    seconds: float
    ups: int
    downs: int
    private: bool

    @property
    def place(self) -> str:
        """Such as "slack:C0123"."""
        return f"{self.platform}:{self.channel}"


class RunFilter(Value):
    text: str = ""
    """Every word must be in the question or the answer. The start of its id finds a run."""
    outcome: Outcome | None = None
    voted_down: bool = False
    before: float | None = None
    """For the next page: the last line's `asked_at`."""


class Trace(Value):
    line: RunLine
    run: Run
    reasons: tuple[str, ...]
    """What people who voted it down wrote."""
    call: CallState | None = None


class Day(Value):
    """A day in UTC. Private runs are always counted."""

    start: float
    outcomes: dict[Outcome, int] = {}
    private: int = 0
    """How many of those were DMs."""
    checks: int = 0
    ups: int = 0
    downs: int = 0
    tokens: int = 0
    mean_seconds: float = 0


class Wording(Value):
    """One way in which a gap's question was asked, told by one of its runs."""

    id: str
    question: str
    count: int
    run_id: str
    answer: str = ""
    """What Redraft said, if it said anything."""
    open_parts: tuple[str, ...] = ()
    reasons: tuple[str, ...] = ()
    """What people who voted any of its runs down wrote."""
    is_confirmed: bool = True
    """False if only an embedding put it in this gap, as earlier releases did."""


class Gap(Value):
    """Questions of one meaning that lack a good answer."""

    id: str
    question: str
    count: int
    last_asked_at: float
    wordings: tuple[Wording, ...] = ()
    """The oldest first, which is `question`."""
    channels: tuple[str, ...] = ()
    """Such as "slack:C0123"."""


class ListedCall(Value):
    line: RunLine
    asker: Person
    call: CallState


class OutdatedRun(Value):
    line: RunLine
    outdated: Outdated


class Desk(Protocol):
    """DMs and checked texts are in no result but `days`, unless the operator turns that on.

    Any method may raise `StorageError`.
    """

    async def runs(self, wanted: RunFilter, *, limit: int) -> list[RunLine]:
        """Newest first."""
        ...

    async def trace(self, run_id: str) -> Trace | None: ...

    async def days(self, count: int) -> list[Day]:
        """Every one of the last `count` days, oldest first."""
        ...

    async def gaps(self, *, limit: int) -> list[Gap]:
        """The open ones, the most asked first."""
        ...

    async def gap(self, gap_id: str) -> Gap | None: ...

    async def close_gap(self, gap_id: str) -> str:
        """Close it without an answer. This and the next two return what `undo` takes."""
        ...

    async def split_gap(self, gap_id: str, wording_id: str) -> str: ...

    async def merge_gaps(self, gap_id: str, *, into: str) -> str: ...

    async def undo(self, change: str) -> bool:
        """False if its questions have been moved or answered since."""
        ...

    async def calls(self, *, limit: int, waiting: bool = True) -> list[ListedCall]:
        """The waiting ones oldest first, or the handled ones newest first."""
        ...

    async def work_on_call(self, run_id: str, step: CallStep, *, name: str) -> str | Refused: ...

    async def send_to_asker(self, run_id: str, text: str, *, name: str) -> str | Refused: ...

    async def outdated(self, *, limit: int) -> list[OutdatedRun]:
        """The runs that a change to the documents overturned, the newest first."""
        ...

    async def disagreements(self, *, limit: int) -> list[Disagreement]:
        """The newest that reviews found, as long as both sentences still stand."""
        ...

    async def names(self, keys: Iterable[str]) -> Mapping[str, str]:
        """The names of channels and people, such as "slack:C0123", as far as they are known."""
        ...

    async def scopes(self, *channels: str) -> list[Scope]:
        """Every collection, `default` first, and then each of these channels alone."""
        ...

    async def approved(self) -> list[Approved]:
        """Suspended ones first, then the newest."""
        ...

    async def history(self, approved_id: str) -> list[ApprovedVersion]:
        """Newest first."""
        ...

    async def consequences(self, run_id: str, scopes: Sequence[Scope]) -> list[Consequence]:
        """What saving an answer for that run may undo or overrule."""
        ...

    async def approve(
        self,
        question: str,
        answer: str,
        collection: str,
        *,
        author: str = "",
        replaces: str | None = None,
        wordings: Sequence[str] = (),
        run_id: str | None = None,
        seen: str | None = None,
    ) -> Approved | Refused:
        """`replaces` edits that approved answer, and makes a suspended or retired one active.

        `wordings` are those of a gap that it answers. With `run_id`, it is that run's answer, as if
        staff had corrected it in chat. With `seen`, any other consequence is a `Conflict`.
        """
        ...

    async def retire(self, approved_id: str, *, name: str = "") -> None: ...

    async def documents(self) -> list[Listing]: ...

    async def sources(self) -> list[SourceStatus]:
        """DOCS_DIR, and then those of redraft.toml."""
        ...

    async def request_sync(self, source: SourceStatus) -> None: ...

    async def upload(self, name: str, data: bytes, collection: str) -> Report | Refused:
        """A file of the same name in that collection is replaced."""
        ...

    async def remove_document(self, collection: str, path: str, shelf: str | None) -> None:
        """`shelf` tells apart an upload and a folder's file that have the same path."""
        ...

    def export(self, wanted: RunFilter) -> AsyncIterator[RunLine]: ...

    async def examples(self) -> list[Example]:
        """For `redraft eval`: approved answers, answers that were voted up, and open gaps."""
        ...


def all_scopes(indexed: Sequence[str], channels: Sequence[str], access: Access) -> list[Scope]:
    others = sorted({*indexed, *access.named_collections} - {DEFAULT_COLLECTION})
    return [
        *(collection_scope(name, access) for name in (DEFAULT_COLLECTION, *others)),
        *(channel_scope(key, access) for key in dict.fromkeys(channels)),
    ]


def examples_from(
    approved: Sequence[Approved], liked: Sequence[Run], gaps: Sequence[Gap], modes: Container[str]
) -> list[Example]:
    """One example for each question, from the first of these lists that has it."""
    examples = [
        Example(question=a.question, facts=key_facts(a.answer), name=f"approved {a.id}")
        for a in approved
        if a.state == "active"
    ]
    examples += [
        Example(
            question=run.topic,
            facts=key_facts(run.answer),
            documents=tuple({s.document: 0 for s in run.cited_sources if s.kind == "document"}),
            mode=run.mode if run.mode in modes else None,
            name=f"run {run.id}",
        )
        for run in liked
        if not (run.outdated or run.corrected_by)
    ]
    examples += [Example(question=gap.question, name=f"gap {gap.id}") for gap in gaps]
    return list({example.question: example for example in reversed(examples)}.values())[::-1]
