"""What the buttons under an answer do and who may press them, the same on every platform."""

import logging
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from dataclasses import replace
from functools import wraps
from typing import Literal, ParamSpec, Protocol, TypeVar

from core.assistant import Refused
from core.desk.admission import SWITCHED_OFF, storable
from core.desk.approved import Approval, Approved, Proposal, channel_of, refuse_texts
from core.desk.gaps import GapGrouper
from core.desk.likeness import Meaning
from core.desk.plans import ApprovalRequest, Vote
from core.desk.record import Record
from core.desk.staff import display_name, proposed_answer, scopes_in
from core.errors import StorageError
from core.knowledge.access import Access
from core.question import Origin

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

UNKNOWN_RUN = Refused(kind="invalid", message="That run is no longer stored. Please ask again.")
TRY_AGAIN = Refused(kind="unavailable", message="That didn't work. Please try again.")
_NOT_STAFF = Refused(kind="forbidden", message="Only this channel's staff can do that.")
_NO_STAFF = Refused(kind="forbidden", message="This channel has no staff to call.")
_SUSPENDED = (
    " The approved answer that mine rested on is no longer used; the desk can reinstate it."
)
_MAX_REASON_CHARACTERS = 4_000


class DeskStore(Protocol):
    """Each change is one transaction that follows `plans`. Any method may raise `StorageError`."""

    async def get(self, run_id: str) -> Record | None: ...

    async def ended_in(self, origin: Origin) -> list[Record]:
        """The thread's finished runs, oldest first."""
        ...

    async def escalated(self, run_ids: Sequence[str]) -> set[str]:
        """Those that are in a gap, or for which a person was called."""
        ...

    async def vote(self, record: Record, person: str, vote: Vote) -> None: ...

    async def call(self, run_id: str) -> bool:
        """False if a person has been called for this run before."""
        ...

    async def approve(
        self, request: ApprovalRequest, meaning: Meaning, similar_gaps: Sequence[str]
    ) -> tuple[Approved, int]:
        """Returns the saved answer, and how many others were suspended."""
        ...

    async def remove_answer(self, record: Record, *, by: str, name: str) -> int:
        """Returns how many approved answers were suspended."""
        ...


def _refusing_in_an_outage(
    action: Callable[P, Awaitable[T]],
) -> Callable[P, Coroutine[None, None, T | Refused]]:
    @wraps(action)
    async def guarded(*arguments: P.args, **options: P.kwargs) -> T | Refused:
        try:
            return await action(*arguments, **options)
        except StorageError as error:
            log.error("%s", error)
            return TRY_AGAIN

    return guarded


class SupportActions:
    def __init__(
        self,
        store: DeskStore,
        access: Access,
        grouper: GapGrouper,
        send: Callable[[Literal["call", "amend"], str], None],
    ) -> None:
        self.grouper = grouper
        self._desk_store = store
        self._access = access
        self._send = send

    @_refusing_in_an_outage
    async def vote(self, run_id: str, *, by: Origin, up: bool, reason: str = "") -> str | Refused:
        if isinstance(record := await self._answered(run_id, by), Refused):
            return record
        reason = storable(reason)[:_MAX_REASON_CHARACTERS]
        await self._desk_store.vote(record, by.person, Vote(up=up, reason=reason))
        return (
            "Thanks, the team will see your reason." if reason else "Thanks, your vote is counted."
        )

    @_refusing_in_an_outage
    async def call_person(self, run_id: str, *, by: Origin) -> str | Refused:
        if isinstance(record := await self._answered(run_id, by), Refused):
            return record
        if not self._access.channel(record.question.origin).staff:
            return _NO_STAFF
        if not await self._desk_store.call(run_id):
            return "The staff have been called for this already."
        self._send("call", run_id)
        return "I'm calling the staff. They will answer in the thread."

    @_refusing_in_an_outage
    async def propose(self, run_id: str, *, by: Origin) -> Proposal | Refused:
        if isinstance(record := await self._for_staff(run_id, by), Refused):
            return record
        run = record.run
        return Proposal(
            question=run.topic,
            answer=proposed_answer(run),
            scopes=scopes_in(record.question.origin, self._access),
            run_id=run_id,
        )

    @_refusing_in_an_outage
    async def propose_reply(self, text: str, *, by: Origin) -> Proposal | Refused:
        """A reply replaces the bot's answer only where that answer fell short."""
        if refusal := self._refuse_outsider(by, by):
            return refusal
        proposal = Proposal(question="", answer=text, scopes=scopes_in(by, self._access))
        if not (records := await self._desk_store.ended_in(by)):
            return proposal
        escalated = await self._desk_store.escalated([record.run.id for record in records])
        for run in (record.run for record in reversed(records)):
            if run.id in escalated:
                return proposal.but(question=run.topic, run_id=run.id)
        return proposal.but(question=records[-1].run.topic)

    @_refusing_in_an_outage
    async def approve(self, approval: Approval, *, by: Origin) -> str | Refused:
        record = await self._desk_store.get(approval.run_id) if approval.run_id else None
        if record and not record.run.outcome:
            record = None
        place = record.question.origin if record else by
        if refusal := self._refuse_outsider(by, place):
            return refusal
        if approval.collection not in (s.collection for s in scopes_in(place, self._access)):
            return Refused(kind="forbidden", message="This channel doesn't read that collection.")
        writer = (approval.writer or by).but(platform=by.platform)
        request = ApprovalRequest(
            question=approval.question,
            answer=approval.answer,
            collection=approval.collection,
            author=_name(writer),
            writers={by.person, writer.person} - {""},
            record=record,
            approver=_name(by),
        )
        if isinstance(saved := await self.save_answer(request), Refused):
            return saved
        answer, suspended = saved
        collection = answer.collection
        where = "this channel" if channel_of(collection) else f"the collection {collection}"
        also = _SUSPENDED if suspended else ""
        return f"Saved for {where}. From now on I answer this question from it.{also}"

    async def save_answer(self, request: ApprovalRequest) -> tuple[Approved, int] | Refused:
        """The part of an approval that chat and the web page share, once it is permitted."""
        question, answer = (
            storable(request.question),
            storable(request.answer.replace("\r\n", "\n")),
        )
        if problem := refuse_texts(question, answer):
            return Refused(kind="invalid", message=problem)
        request = replace(request, question=question, answer=answer)
        meaning, similar_gaps = await self.grouper.match(question)
        saved = await self._desk_store.approve(request, meaning, similar_gaps)
        if request.record:
            self._send("amend", request.record.run.id)
        return saved

    @_refusing_in_an_outage
    async def remove_answer(self, run_id: str, *, by: Origin) -> str | Refused:
        if isinstance(record := await self._for_staff(run_id, by), Refused):
            return record
        suspended = await self._desk_store.remove_answer(record, by=by.person, name=_name(by))
        self._send("amend", run_id)
        also = _SUSPENDED if suspended else ""
        return f"The answer is removed, and its question is listed as a gap.{also}"

    async def _answered(self, run_id: str, by: Origin) -> Record | Refused:
        record = await self._desk_store.get(run_id)
        if not record or not record.run.outcome or record.question.origin.platform != by.platform:
            return UNKNOWN_RUN
        return record if self._access.channel(record.question.origin).enabled else SWITCHED_OFF

    async def _for_staff(self, run_id: str, by: Origin) -> Record | Refused:
        if isinstance(record := await self._answered(run_id, by), Refused):
            return record
        return self._refuse_outsider(by, record.question.origin) or record

    def _refuse_outsider(self, by: Origin, place: Origin) -> Refused | None:
        channel = self._access.channel(place)
        if not channel.enabled:
            return SWITCHED_OFF
        return None if by.platform == place.platform and channel.is_staff(by) else _NOT_STAFF


def _name(origin: Origin) -> str:
    return display_name(origin.name) or "a member of staff"
