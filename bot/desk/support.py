"""The buttons under an answer, the same on every platform."""

import logging
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial, wraps
from typing import ParamSpec, TypeVar

import sqlalchemy as sa

from adapters.storage import approved, feedback
from adapters.storage.outbox import OutboxKind
from bot.desk.approving import Draft, approve
from bot.desk.gaps import GapGrouper
from bot.services import Services
from core.assistant import Refused
from core.desk.admission import SWITCHED_OFF, storable
from core.desk.approved import Approval, Proposal, channel_of
from core.desk.record import Record
from core.desk.staff import amended, approved_behind, display_name, proposed_answer, scopes_in
from core.errors import StorageError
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
        self, services: Services, grouper: GapGrouper, send: Callable[[OutboxKind, str], None]
    ) -> None:
        self._services = services
        self._grouper = grouper
        self._send = send

    @_refusing_in_an_outage
    async def vote(self, run_id: str, *, by: Origin, up: bool, reason: str = "") -> str | Refused:
        if isinstance(record := await self._answered(run_id, by), Refused):
            return record
        reason = storable(reason)[:_MAX_REASON_CHARACTERS]
        await self._services.database.write(
            lambda connection: feedback.vote(connection, record, by.person, up=up, reason=reason)
        )
        return (
            "Thanks, the team will see your reason." if reason else "Thanks, your vote is counted."
        )

    @_refusing_in_an_outage
    async def call_person(self, run_id: str, *, by: Origin) -> str | Refused:
        if isinstance(record := await self._answered(run_id, by), Refused):
            return record
        if not self._services.access.channel(record.question.origin).staff:
            return _NO_STAFF
        if not await self._services.database.write(partial(feedback.call, run_id=run_id)):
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
            scopes=scopes_in(record.question.origin, self._services.access),
            run_id=run_id,
        )

    @_refusing_in_an_outage
    async def propose_reply(self, text: str, *, by: Origin) -> Proposal | Refused:
        """A reply replaces the bot's answer only where that answer fell short."""
        if refusal := self._refuse_outsider(by, by):
            return refusal
        proposal = Proposal(question="", answer=text, scopes=scopes_in(by, self._services.access))
        if not (records := await self._services.conversations.ended_in(by)):
            return proposal
        wanting = await self._services.database.read(
            lambda c: [r for r in records if feedback.needs_a_person(c, r.run.id)]
        )
        if not wanting:
            return proposal.but(question=records[-1].run.topic)
        return proposal.but(question=wanting[-1].run.topic, run_id=wanting[-1].run.id)

    @_refusing_in_an_outage
    async def approve(self, approval: Approval, *, by: Origin) -> str | Refused:
        record = await self._services.runs.get(approval.run_id) if approval.run_id else None
        if record and not record.run.outcome:
            record = None
        place = record.question.origin if record else by
        if refusal := self._refuse_outsider(by, place):
            return refusal
        scopes = {scope.collection: scope for scope in scopes_in(place, self._services.access)}
        if approval.collection not in scopes:
            return Refused(kind="forbidden", message="This channel doesn't read that collection.")
        writer = (approval.writer or by).but(platform=by.platform)
        draft = Draft(
            question=approval.question,
            answer=approval.answer,
            collection=approval.collection,
            author=_name(writer),
            writers={by.person, writer.person} - {""},
            record=record,
            amended_by=_name(by),
        )
        if isinstance(saved := await approve(draft, self._services, self._grouper), Refused):
            return saved
        if record:
            self._send("amend", record.run.id)
        collection = saved.answer.collection
        where = "this channel" if channel_of(collection) else f"the collection {collection}"
        also = _SUSPENDED if saved.suspended else ""
        return f"Saved for {where}. From now on I answer this question from it.{also}"

    @_refusing_in_an_outage
    async def remove_answer(self, run_id: str, *, by: Origin) -> str | Refused:
        if isinstance(record := await self._for_staff(run_id, by), Refused):
            return record

        def remove(connection: sa.Connection) -> int:
            for approved_id in approved.from_run(connection, run_id):
                approved.retire(connection, approved_id)
            reason = "Staff removed an answer that rested on it."
            suspended = approved.suspend(connection, approved_behind(record.run), reason)
            run = amended(record.run, "", by=_name(by))
            feedback.amend(connection, record.but(run=run), {by.person})
            return suspended

        suspended = await self._services.database.write(remove)
        self._send("amend", run_id)
        also = _SUSPENDED if suspended else ""
        return f"The answer is removed, and its question is listed as a gap.{also}"

    async def _answered(self, run_id: str, by: Origin) -> Record | Refused:
        record = await self._services.runs.get(run_id)
        if not record or not record.run.outcome or record.question.origin.platform != by.platform:
            return UNKNOWN_RUN
        return (
            record
            if self._services.access.channel(record.question.origin).enabled
            else SWITCHED_OFF
        )

    async def _for_staff(self, run_id: str, by: Origin) -> Record | Refused:
        if isinstance(record := await self._answered(run_id, by), Refused):
            return record
        return self._refuse_outsider(by, record.question.origin) or record

    def _refuse_outsider(self, by: Origin, place: Origin) -> Refused | None:
        channel = self._services.access.channel(place)
        if not channel.enabled:
            return SWITCHED_OFF
        return None if by.platform == place.platform and channel.is_staff(by) else _NOT_STAFF


def _name(origin: Origin) -> str:
    return display_name(origin.name) or "a member of staff"
