"""The desk's changes. Each reads its facts, asks `core.desk.plans`, and applies the plan."""

import secrets
import time
from collections.abc import Sequence

import sqlalchemy as sa

from adapters.storage import approved, feedback, gaps, outbox, summaries
from adapters.storage.conversations import Conversations
from adapters.storage.database import Database, Store, insert_if_new, reads, take_turn, writes
from adapters.storage.run_tables import calls, run_authors, runs, votes
from adapters.storage.runs import RunStore
from core.desk import plans
from core.desk.approved import Approved
from core.desk.likeness import Meaning
from core.desk.plans import ApprovalFacts, ApprovalRequest, EditPlan, Vote
from core.desk.record import Record


class SqlDeskStore(Store):
    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self.get = RunStore(database).get
        self.ended_in = Conversations(database).ended_in

    @reads
    def escalated(self, connection: sa.Connection, run_ids: Sequence[str]) -> set[str]:
        called = connection.scalars(sa.select(calls.c.run_id).where(calls.c.run_id.in_(run_ids)))
        return {*called, *(run_id for run_id in run_ids if gaps.gap_of(connection, run_id))}

    @writes
    def vote(self, connection: sa.Connection, record: Record, person: str, vote: Vote) -> None:
        run_id = record.run.id
        take_turn(connection, f"vote {run_id}")
        own = votes.delete().where(votes.c.run_id == run_id, votes.c.person == person)
        row = connection.execute(own.returning(votes.c.up, votes.c.reason)).first()
        earlier = Vote(up=row.up, reason=row.reason) if row else None
        vote = vote.replacing(earlier)
        connection.execute(votes.insert().values(run_id=run_id, person=person, **vote.model_dump()))
        downs, missed = feedback.recount(connection, run_id)
        match plans.gap_after_vote(record.run, vote, earlier, downs=downs, missed=missed):
            case "join":
                gaps.add(connection, record)
            case "leave":
                gaps.leave(connection, run_id)

    @writes
    def call(self, connection: sa.Connection, run_id: str) -> bool:
        take_turn(connection, f"call {run_id}")
        if feedback.called_at(connection, run_id) is not None:
            return False
        row = {"run_id": run_id, "called_at": time.time(), "waiting": True, "notified": False}
        connection.execute(calls.insert().values(row))
        outbox.add(connection, run_id, "call")
        return True

    @writes
    def approve(
        self,
        connection: sa.Connection,
        request: ApprovalRequest,
        meaning: Meaning,
        similar_gaps: Sequence[str],
    ) -> tuple[Approved, int]:
        take_turn(connection, "approval")
        record = request.record
        own_gap = gaps.gap_of(connection, record.run.id) if record else None
        facts = ApprovalFacts(
            active=[answer for answer, _ in approved.active(connection, [request.collection])],
            saved_from_run=approved.from_run(connection, record.run.id) if record else (),
            askers=summaries.askers_of(connection, request.question),
            inherited=approved.documents_behind(connection, plans.approved_behind(record)),
            gaps=[*similar_gaps, own_gap] if own_gap else similar_gaps,
        )
        plan = plans.plan_approval(request, facts, new_id=secrets.token_hex(12), now=time.time())
        approved.retire(connection, plan.retire)
        approved.save(connection, plan, meaning)
        gaps.close(connection, plan.close_for_readers, readers_of=plan.answer.collection)
        gaps.close(connection, plan.close_for_all)
        return plan.answer, _apply_edit(connection, plan.edit) if plan.edit else 0

    @writes
    def remove_answer(
        self, connection: sa.Connection, record: Record, *, by: str, name: str
    ) -> int:
        saved = approved.from_run(connection, record.run.id)
        return _apply_edit(connection, plans.plan_removal(record, saved, by=by, name=name))


def _apply_edit(connection: sa.Connection, plan: EditPlan) -> int:
    """Returns how many approved answers were suspended."""
    run = plan.record.run
    approved.retire(connection, plan.retire)
    suspended = approved.suspend(connection, plan.suspend, plan.reason)
    change = runs.update().where(runs.c.id == run.id).values(snapshot=run.model_dump_json())
    if not connection.execute(change).rowcount:  # the run has been deleted meanwhile
        return suspended
    for person in plan.writers:
        insert_if_new(connection, run_authors, run_id=run.id, person=person)
    summaries.amend(connection, plan.record, missed=not plan.is_answered)
    outbox.add(connection, run.id, "amend")
    if plan.is_answered:
        feedback.mark_call(connection, run.id, waiting=False)
        gaps.leave(connection, run.id)
    return suspended
