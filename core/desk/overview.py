"""The desk in the web page: what the operator sees and can do."""

from collections.abc import AsyncIterator, Container, Sequence
from typing import Protocol

from core.assistant import Refused
from core.desk.approved import Approved, Scope
from core.desk.staff import channel_scope, collection_scope
from core.evaluation.scoring import Example, key_facts
from core.knowledge.access import DEFAULT_COLLECTION, Access
from core.knowledge.catalogue import Listing, Report
from core.run import Outcome, Run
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
    called_at: float | None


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


class Gap(Value):
    """Questions of one meaning that were declined, stayed unresolved or were voted down."""

    id: str
    question: str
    count: int
    last_asked_at: float
    wordings: tuple[str, ...] = ()
    """A few other ways in which it was asked."""
    channels: tuple[str, ...] = ()
    """Such as "slack:C0123"."""


class WaitingCall(Value):
    line: RunLine
    called_at: float
    notified: bool
    """Whether the staff have been pinged."""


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

    async def close_gap(self, gap_id: str) -> None:
        """Close it without an answer, as when the documents have been fixed."""
        ...

    async def calls(self, *, limit: int) -> list[WaitingCall]:
        """Oldest first."""
        ...

    async def close_call(self, run_id: str) -> None: ...

    async def scopes(self, *channels: str) -> list[Scope]:
        """Every collection, `default` first, and then each of these channels alone."""
        ...

    async def approved(self) -> list[Approved]:
        """Suspended ones first, then the newest."""
        ...

    async def approve(
        self,
        question: str,
        answer: str,
        collection: str,
        *,
        author: str = "",
        replaces: str | None = None,
        gap_id: str | None = None,
        run_id: str | None = None,
    ) -> Approved | Refused:
        """`replaces` edits that approved answer, and makes a suspended or retired one active.

        With `run_id`, it is that run's answer, as if staff had corrected it in chat.
        """
        ...

    async def retire(self, approved_id: str) -> None: ...

    async def documents(self) -> list[Listing]: ...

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
    ]
    examples += [Example(question=gap.question, name=f"gap {gap.id}") for gap in gaps]
    return list({example.question: example for example in reversed(examples)}.values())[::-1]
