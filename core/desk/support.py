"""What the desk's buttons do and who may press them, the same on every platform."""

import logging
import time
from collections.abc import Awaitable, Callable, Coroutine, Sequence, Set
from dataclasses import replace
from functools import wraps
from typing import Literal, ParamSpec, TypeVar

from core.assistant import Refused
from core.desk.admission import SWITCHED_OFF, storable
from core.desk.approved import (
    MAX_ANSWER_CHARACTERS,
    Approval,
    Consequence,
    Proposal,
    Scope,
    channel_of,
    refuse_text,
    refuse_texts,
)
from core.desk.approving import ApprovalPlan, ApprovalRequest, Conflict
from core.desk.calls import SOMEBODY, CallState, called, person_of
from core.desk.gaps import GapGrouper
from core.desk.messages import CallStep, Person
from core.desk.plans import Vote
from core.desk.record import Record
from core.desk.staff import display_name, proposed_answer, scopes_in
from core.desk.store import DeskStore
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
_NO_CALL = Refused(
    kind="invalid",
    message="There is no call for a person here. Choose this on a reply under a call.",
)
_SUSPENDED = (
    " The approved answer that mine rested on is no longer used; the desk can reinstate it."
)
_REPLACED = " It replaces an earlier answer, which the desk can restore."
_DONE: dict[CallStep, str] = {
    "claim": "The call is yours.",
    "unclaim": "The call is free for others again.",
    "close": "The call is marked as handled. The asker is not notified.",
    "reopen": "The call is waiting again.",
}
_MAX_REASON_CHARACTERS = 4_000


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
    """Implements the desk's part of `Assistant`. The web page shares the steps after permission."""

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
        call = await self._desk_store.change_call(
            run_id, lambda earlier: called(earlier, person_of(by), time.time())
        )
        if isinstance(call, Refused):
            return call.message
        self._send("call", run_id)
        return "I'm calling the staff. They will answer in the thread, and I'll notify you."

    @_refusing_in_an_outage
    async def work_on_call(self, run_id: str, step: CallStep, *, by: Origin) -> str | Refused:
        if isinstance(refusal := await self._for_staff(run_id, by), Refused):
            return refusal
        return await self.step_call(run_id, step, person_of(by))

    @_refusing_in_an_outage
    async def call_to_answer(self, run_id: str | None, *, by: Origin) -> str | Refused:
        if not (run_id := run_id or await self._desk_store.called_above(by)):
            return _NO_CALL
        record = await self._for_staff(run_id, by)
        return record if isinstance(record, Refused) else run_id

    @_refusing_in_an_outage
    async def send_to_asker(self, run_id: str, text: str, *, by: Origin) -> str | Refused:
        if isinstance(refusal := await self._for_staff(run_id, by), Refused):
            return refusal
        return await self.answer_call(run_id, text, person_of(by))

    async def step_call(self, run_id: str, step: CallStep, by: Person) -> str | Refused:
        return await self._change_call(run_id, lambda call: call.after(step, by)) or _DONE[step]

    async def answer_call(self, run_id: str, text: str, by: Person) -> str | Refused:
        text = storable(text.replace("\r\n", "\n"))
        if problem := refuse_text("reply", text, MAX_ANSWER_CHARACTERS):
            return Refused(kind="invalid", message=problem)
        refusal = await self._change_call(run_id, lambda call: call.answered(by, text))
        return refusal or "Your reply is on its way to the asker, and the call is handled."

    @_refusing_in_an_outage
    async def propose(self, run_id: str, *, by: Origin) -> Proposal | Refused:
        if isinstance(record := await self._for_staff(run_id, by), Refused):
            return record
        return await self._proposal(record, proposed_answer(record.run))

    @_refusing_in_an_outage
    async def propose_reply(self, text: str, *, by: Origin) -> Proposal | Refused:
        """A reply replaces the bot's answer only where that answer fell short."""
        if run_id := await self._desk_store.called_above(by):
            record = await self._for_staff(run_id, by)
            return record if isinstance(record, Refused) else await self._proposal(record, text)
        if refusal := self._refuse_outsider(by, by):
            return refusal
        scopes = scopes_in(by, self._access)
        if not (records := await self._desk_store.ended_in(by)):
            return Proposal(question="", answer=text, scopes=scopes)
        escalated = await self._desk_store.escalated([record.run.id for record in records])
        if short := [record for record in records if record.run.id in escalated]:
            return await self._proposal(short[-1], text)
        question, asker = records[-1].run.topic, records[-1].question.origin.user
        return await self.warned(
            Proposal(question=question, answer=text, scopes=scopes, asker=asker)
        )

    @_refusing_in_an_outage
    async def warned(self, proposal: Proposal) -> Proposal:
        record = await self._desk_store.get(proposal.run_id) if proposal.run_id else None
        readable = {scope.collection for scope in proposal.scopes}
        found = await self.consequences(proposal.question, record, proposal.scopes, readable)
        return proposal.but(consequences=tuple(found))

    async def consequences(
        self,
        question: str,
        record: Record | None,
        scopes: Sequence[Scope],
        readable: Set[str] | None = None,
    ) -> list[Consequence]:
        """What saving a changed answer to this question may do, whichever scope is chosen."""
        request = ApprovalRequest(
            question=question, answer="…", collection="", author="", approver="", record=record
        )
        requests = [replace(request, collection=s.collection, readable=readable) for s in scopes]
        return await self._desk_store.consequences(requests)

    @_refusing_in_an_outage
    async def approve(self, approval: Approval, *, by: Origin) -> str | Refused:
        record = await self._desk_store.get(approval.run_id) if approval.run_id else None
        if record and not record.run.outcome:
            record = None
        place = record.question.origin if record else by
        if refusal := self._refuse_outsider(by, place):
            return refusal
        readable = {scope.collection for scope in scopes_in(place, self._access)}
        if approval.collection not in readable:
            return Refused(kind="forbidden", message="This channel doesn't read that collection.")
        writer = (approval.writer or by).but(platform=by.platform)
        request = ApprovalRequest(
            question=approval.question,
            answer=approval.answer,
            collection=approval.collection,
            author=_name(writer),
            writers={by.person, writer.person} - {""},
            askers={by.but(user=approval.asker).person},
            record=record,
            is_reply=approval.writer is not None,
            approver=_name(by),
            seen=approval.seen,
            readable=readable,
        )
        if isinstance(saved := await self.save_answer(request), Conflict):
            advice = "Open the dialog again, or save it on the desk's page."
            return Refused(kind="conflict", message=f"{saved.message} {advice}")
        if isinstance(saved, Refused):
            return saved
        plan, suspended = saved
        collection = plan.answer.collection
        where = "this channel" if channel_of(collection) else f"the collection {collection}"
        also = _REPLACED * (plan.answer.version > 1) + _SUSPENDED * bool(suspended)
        return f"Saved for {where}. From now on I answer this question from it.{also}"

    async def save_answer(self, request: ApprovalRequest) -> tuple[ApprovalPlan, int] | Refused:
        question, answer = (
            storable(request.question),
            storable(request.answer.replace("\r\n", "\n")),
        )
        if problem := refuse_texts(question, answer):
            return Refused(kind="invalid", message=problem)
        saved = await self._desk_store.approve(
            replace(request, question=question, answer=answer),
            await self.grouper.meaning(question),
            await self.grouper.same_words(question),
        )
        if not isinstance(saved, Conflict) and (edit := saved[0].edit):
            self._send_amended(edit.record.run.id)
        return saved

    @_refusing_in_an_outage
    async def remove_answer(self, run_id: str, *, by: Origin) -> str | Refused:
        if isinstance(record := await self._for_staff(run_id, by), Refused):
            return record
        retired, suspended = await self._desk_store.remove_answer(
            record, by=by.person, name=_name(by)
        )
        self._send_amended(run_id)
        also = " The approved answer that was saved from it is retired." * bool(retired)
        also += _SUSPENDED * bool(suspended)
        return f"The answer is removed, and its question is listed as a gap.{also}"

    def _send_amended(self, run_id: str) -> None:
        self._send("amend", run_id)
        self._send("call", run_id)

    async def _proposal(self, record: Record, answer: str) -> Proposal | Refused:
        """It opens with the question as staff last saved it, without what they took out."""
        saved = await self._desk_store.saved_from(record.run.id)
        proposal = Proposal(
            question=(saved and saved.question) or record.run.topic,
            answer=answer,
            scopes=scopes_in(record.question.origin, self._access),
            run_id=record.run.id,
        )
        return await self.warned(proposal)

    async def _change_call(
        self, run_id: str, change: Callable[[CallState], CallState | Refused]
    ) -> Refused | None:
        changed = await self._desk_store.change_call(
            run_id, lambda call: change(call) if call else _NO_CALL
        )
        if isinstance(changed, Refused):
            return changed
        self._send("call", run_id)
        return None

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
    return display_name(origin.name) or SOMEBODY
