"""What the desk's buttons need of storage."""

from collections.abc import Callable, Sequence
from typing import Protocol

from core.assistant import Refused
from core.desk.approved import (
    Approved,
    Consequence,
)
from core.desk.approving import ApprovalPlan, ApprovalRequest, Conflict
from core.desk.calls import CallState
from core.desk.likeness import Meaning
from core.desk.plans import Vote
from core.desk.record import Record
from core.question import Origin


class DeskStore(Protocol):
    """Each change is one transaction that follows a plan. Any method may raise `StorageError`."""

    async def get(self, run_id: str) -> Record | None: ...

    async def ended_in(self, origin: Origin) -> list[Record]:
        """The thread's finished runs, oldest first."""
        ...

    async def escalated(self, run_ids: Sequence[str]) -> set[str]:
        """Those that are in a gap, or for which a person was called."""
        ...

    async def vote(self, record: Record, person: str, vote: Vote) -> None: ...

    async def change_call(
        self, run_id: str, change: Callable[[CallState | None], CallState | Refused]
    ) -> CallState | Refused:
        """Store what `change` makes of the run's call, and queue its messages."""
        ...

    async def called_above(self, origin: Origin) -> str | None:
        """The id of the run whose call in a staff channel this conversation stands under."""
        ...

    async def saved_from(self, run_id: str) -> Approved | None: ...

    async def consequences(self, requests: Sequence[ApprovalRequest]) -> list[Consequence]:
        """Those of any of the requests, each once. Nothing is changed."""
        ...

    async def approve(
        self, request: ApprovalRequest, meaning: Meaning, same_words: Sequence[str]
    ) -> tuple[ApprovalPlan, int] | Conflict:
        """Returns what was done, and how many other answers were suspended."""
        ...

    async def remove_answer(self, record: Record, *, by: str, name: str) -> tuple[int, int]:
        """Returns how many approved answers were retired, and how many suspended."""
        ...
