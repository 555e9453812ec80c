"""The desk's changes. Each reads its facts, asks `core.desk` for a plan, and applies the plan."""

import secrets
import time
from collections.abc import Callable, Sequence, Set

import sqlalchemy as sa

from adapters.storage import approved, calls, gaps, notices, outbox, passages, summaries, watching
from adapters.storage import run_tables as tables
from adapters.storage.conversations import Conversations
from adapters.storage.database import Database, Store, insert_if_new, reads, take_turn, writes
from adapters.storage.runs import RunStore, records_by_id
from adapters.storage.votes import recount
from core.assistant import Refused
from core.desk import plans
from core.desk.approved import Approved, Consequence
from core.desk.approving import (
    ApprovalFacts,
    ApprovalPlan,
    ApprovalRequest,
    Conflict,
    plan_approval,
    replaced_by,
)
from core.desk.calls import CallState
from core.desk.likeness import Meaning
from core.desk.messages import Person
from core.desk.notices import StaffNotice
from core.desk.plans import EditPlan, Vote
from core.desk.record import Record
from core.knowledge.changes import changes_in, section_now
from core.question import Origin
from core.run import PageChange

_MOST_RUNS_OF_A_GAP = 10
"""An answer to a gap follows the pages of so many of its newest runs."""


class SqlDeskStore(Store):
    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self.get = RunStore(database).get
        self.ended_in = Conversations(database).ended_in

    @reads
    def escalated(self, connection: sa.Connection, run_ids: Sequence[str]) -> set[str]:
        called = sa.select(tables.calls.c.run_id).where(tables.calls.c.run_id.in_(run_ids))
        in_gap = sa.select(tables.gaps.c.run_id).where(tables.gaps.c.run_id.in_(run_ids))
        return set(connection.scalars(called.union(in_gap)))

    @writes
    def vote(self, connection: sa.Connection, record: Record, person: str, vote: Vote) -> None:
        run_id, votes = record.run.id, tables.votes
        take_turn(connection, f"vote {run_id}")
        own = votes.delete().where(votes.c.run_id == run_id, votes.c.person == person)
        row = connection.execute(own.returning(votes.c.up, votes.c.reason)).first()
        earlier = Vote(up=row.up, reason=row.reason) if row else None
        vote = vote.replacing(earlier)
        connection.execute(votes.insert().values(run_id=run_id, person=person, **vote.model_dump()))
        downs, missed = recount(connection, run_id)
        match plans.gap_after_vote(record.run, vote, earlier, downs=downs, missed=missed):
            case "join":
                gaps.add(connection, record)
            case "leave":
                gaps.leave(connection, run_id)
        if vote.reason:
            key = f"votes {run_id}"
            notices.add(
                connection, StaffNotice(key=key, topic="votes", at=time.time(), run_id=run_id)
            )

    @writes
    def alert(self, connection: sa.Connection, key: str, text: str, collection: str) -> None:
        """Tell the collection's staff, once for each key, that one of its sources is failing."""
        about = {"collections": (collection,), "text": text}
        notice = StaffNotice(key=f"sources {key}", topic="sources", at=time.time()).but(**about)
        notices.add(connection, notice)

    @reads
    def call(self, connection: sa.Connection, run_id: str) -> CallState | None:
        return calls.get(connection, run_id)

    @writes
    def change_call(
        self,
        connection: sa.Connection,
        run_id: str,
        change: Callable[[CallState | None], CallState | Refused],
    ) -> CallState | Refused:
        changed = calls.change(connection, run_id, change)
        assert changed
        return changed

    @writes
    def note_delivery(
        self, connection: sa.Connection, run_id: str, change: Callable[[CallState], CallState]
    ) -> None:
        """Record what became of a call's messages, without queueing them again."""
        calls.change(connection, run_id, lambda call: call and change(call), show=False)

    @writes
    def answer_calls_in(self, connection: sa.Connection, origin: Origin, by: Person) -> list[str]:
        """Close the thread's waiting calls, and return their runs. Each asker is notified once."""
        runs, waiting = tables.runs.c, tables.calls.c
        query = sa.select(runs.id, runs.asker).where(
            runs.platform == origin.platform,
            runs.conversation == origin.conversation,
            runs.id == waiting.run_id,
            waiting.waiting,
        )
        rows = connection.execute(query.order_by(runs.asked_at)).all()
        newest = {row.asker: row.id for row in rows}.values()
        for row in rows:
            if row.id in newest:
                calls.change(connection, row.id, lambda call: call and call.answered(by))
            else:
                calls.change(connection, row.id, lambda call: call and call.after("close", by))
        return [row.id for row in rows]

    @reads
    def called_above(self, connection: sa.Connection, origin: Origin) -> str | None:
        under = tables.calls.c.conversation == origin.conversation
        found: str | None = connection.scalar(sa.select(tables.calls.c.run_id).where(under))
        return found

    @reads
    def saved_from(self, connection: sa.Connection, run_id: str) -> Approved | None:
        return next(iter(approved.saved_from(connection, run_id)), None)

    @reads
    def consequences(
        self, connection: sa.Connection, requests: Sequence[ApprovalRequest]
    ) -> list[Consequence]:
        answers = approved.where(connection)
        found = (_plan(connection, request, answers).consequences for request in requests)
        return list({each.key: each for several in found for each in several}.values())

    @writes
    def approve(
        self,
        connection: sa.Connection,
        request: ApprovalRequest,
        meaning: Meaning,
        same_words: Sequence[str],
    ) -> tuple[ApprovalPlan, int] | Conflict:
        take_turn(connection, "approval")
        plan = _plan(connection, request, approved.where(connection))
        if conflict := plan.conflict(request.seen):
            return conflict
        approved.retire(connection, plan.retire, by=plan.by)
        approved.save(connection, plan, meaning)
        gaps.close_answered(connection, [*request.wordings, *same_words], plan.answer)
        return plan, _apply_edit(connection, plan.edit)[1] if plan.edit else 0

    @writes
    def remove_answer(
        self, connection: sa.Connection, record: Record, *, by: str, name: str
    ) -> tuple[int, int]:
        saved = [answer.id for answer in approved.saved_from(connection, record.run.id)]
        return _apply_edit(connection, plans.plan_removal(record, saved, by=by, name=name))


def _plan(
    connection: sa.Connection, request: ApprovalRequest, answers: Sequence[Approved]
) -> ApprovalPlan:
    replaced, record = replaced_by(request, answers)
    in_gap = gaps.runs_asking(request.wordings)
    newest = in_gap.order_by(tables.gaps.c.asked_at.desc()).limit(_MOST_RUNS_OF_A_GAP)
    facts = ApprovalFacts(
        answers=answers,
        records=records_by_id(connection, [each.run_id for each in replaced if each.run_id]),
        in_gap=[*records_by_id(connection, connection.scalars(newest).all()).values()],
        askers=summaries.askers_of(connection, request.question, in_gap),
        changes=_changes_since(connection, record, request.readable) if record else (),
    )
    return plan_approval(request, facts, new_id=secrets.token_hex(12), now=time.time())


def _changes_since(
    connection: sa.Connection, record: Record, readable: Set[str] | None
) -> list[PageChange]:
    changes = []
    for source in (s for s in plans.sources_behind(record) if s.kind == "document"):
        if readable is not None and source.collection not in readable:
            continue
        page = passages.page_of(connection, source, None)
        if not page or page[0].version != source.version:
            changes += changes_in(source, section_now(source, page))
    return changes


def _apply_edit(connection: sa.Connection, plan: EditPlan) -> tuple[int, int]:
    """Returns how many approved answers were retired, and how many suspended."""
    run, runs = plan.record.run, tables.runs
    retired = approved.retire(connection, plan.retire, by=plan.by)
    suspended = approved.suspend(connection, plan.suspend, plan.reason, by=plan.by)
    change = runs.update().where(runs.c.id == run.id).values(snapshot=run.model_dump_json())
    if not connection.execute(change).rowcount:  # the run has been deleted meanwhile
        return retired, suspended
    for person in plan.writers:
        insert_if_new(connection, tables.run_authors, run_id=run.id, person=person)
    summaries.amend(connection, plan.record, missed=not plan.is_answered)
    outbox.add(connection, run.id, "amend")
    if not run.cited:  # the words are staff's own now, which their approved answer watches
        watching.forget(connection, run.id)
    by = Person(id=min(plan.writers, default=""), name=plan.by)
    # A call that stays open is shown again, without what it quoted of a removed answer.
    calls.change(connection, run.id, lambda c: c.answered(by) if c and plan.is_answered else c)
    if plan.is_answered:
        gaps.leave(connection, run.id)
    return retired, suspended
