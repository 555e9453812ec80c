"""What changes at the desk when a run ends, a person votes, or staff approve or remove an answer.

Each rule is a pure function from facts to a plan. The store reads the facts and applies the plan in
one transaction.
"""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import Literal

from core.desk.approved import Approved
from core.desk.record import Record
from core.desk.staff import CHECK_MODE
from core.knowledge.source import Source
from core.run import Amendment, Run
from core.text.editing import without_citations
from core.value import Value

DocumentKey = tuple[str, str]
"""A document's collection and path."""


class EndingPlan(Value):
    opens_gap: bool
    delivers: bool
    """Whether the final state goes to a chat message."""


def plan_ending(record: Record) -> EndingPlan:
    """An uninvited question gets only an answer that passed review and comes from the documents."""
    run, uninvited = record.run, record.question.uninvited
    from_documents = any(source.kind in ("document", "approved") for source in run.sources)
    may_post = run.outcome in ("passed", "corrected") and from_documents
    was_silent = uninvited and run.outcome in ("unreviewed", "failed")
    return EndingPlan(
        opens_gap=(run.is_miss or was_silent) and run.mode != CHECK_MODE,
        delivers=bool(record.posted) or (uninvited and may_post),
    )


def marked_as_wrong(run: Run, *, by: str) -> Run | None:
    """The run, pointing to the later run that corrects it. None if staff have had the last word."""
    return None if run.amendment else run.but(corrected_by=by)


class Vote(Value):
    up: bool
    reason: str = ""

    def replacing(self, earlier: "Vote | None") -> "Vote":
        """Only a down-vote has a reason, and it keeps the earlier one unless it gives its own."""
        reason = self.reason or (earlier.reason if earlier else "")
        return self.but(reason="" if self.up else reason)


def gap_after_vote(
    run: Run, vote: Vote, earlier: Vote | None, *, downs: int, missed: bool
) -> Literal["join", "leave", "unchanged"]:
    """A new down-vote puts the run in a gap, and withdrawing the last one takes it out.

    `downs` includes this vote. A `missed` run is a gap whatever the votes.
    """
    is_new_down = not vote.up and (earlier is None or earlier.up)
    if is_new_down and not run.amendment:
        return "join"
    return "unchanged" if downs or missed else "leave"


@dataclass(frozen=True, kw_only=True)
class EditPlan:
    """How staff change a run's answer, and what follows from that."""

    record: Record
    """Holds the amended run."""
    writers: Set[str]
    is_answered: bool
    """If so, the run's call is closed and it leaves its gap. If not, it becomes a gap."""
    suspend: Set[str]
    """The approved answers that the wrong answer relied on."""
    reason: str
    retire: Sequence[str] = ()
    """The approved answers that were saved from a removed answer."""


def plan_removal(record: Record, saved_from_run: Sequence[str], *, by: str, name: str) -> EditPlan:
    return EditPlan(
        record=record.but(run=_amended(record.run, "", by=name)),
        writers={by},
        is_answered=False,
        suspend=approved_behind(record),
        reason="Staff removed an answer that rested on it.",
        retire=saved_from_run,
    )


@dataclass(frozen=True, kw_only=True)
class ApprovalRequest:
    """An answer that staff ask to save, from chat or from the web page."""

    question: str
    answer: str
    collection: str
    author: str
    approver: str
    """The name that the run's message will show."""
    writers: Set[str] = frozenset()
    """Such as "slack:U0123"."""
    record: Record | None = None
    """The run whose message will show it."""
    replaces: str | None = None
    gap_id: str | None = None


@dataclass(frozen=True, kw_only=True)
class ApprovalFacts:
    active: Sequence[Approved] = ()
    """The active answers in the request's collection."""
    saved_from_run: Sequence[str] = ()
    askers: Set[str] = frozenset()
    """Who has asked in exactly these words."""
    inherited: Sequence[DocumentKey] = ()
    """The documents behind the approved answers that the run relied on."""
    gaps: Sequence[str] = ()
    """The run's own gap, and those that ask the same question."""


@dataclass(frozen=True, kw_only=True)
class ApprovalPlan:
    answer: Approved
    retire: Sequence[str]
    documents: Set[DocumentKey]
    """A change to any of them will suspend the answer."""
    people: Set[tuple[str, str]]
    """Who wrote the "question" and the "answer", so that their words can be erased."""
    close_for_readers: Sequence[str]
    """Gaps that close only for the runs that could have read the answer."""
    close_for_all: Sequence[str]
    edit: EditPlan | None


def plan_approval(
    request: ApprovalRequest, facts: ApprovalFacts, *, new_id: str, now: float
) -> ApprovalPlan:
    """It replaces earlier answers from the same run, or to the same question for the same readers.

    It takes over the id of the first of them, and the others are retired.
    """
    words, record = request.question.casefold().split(), request.record
    same_question = [a.id for a in facts.active if a.question.casefold().split() == words]
    earlier = filter(None, [request.replaces, *facts.saved_from_run, *same_question])
    answer_id, *retire = dict.fromkeys(earlier) or [new_id]
    cited = {(s.collection, s.document) for s in _sources_behind(record) if s.kind == "document"}
    askers = {*facts.askers, record.question.origin.person} if record else facts.askers
    return ApprovalPlan(
        answer=Approved(
            id=answer_id,
            question=request.question,
            answer=request.answer,
            collection=request.collection,
            author=request.author,
            approved_at=now,
        ),
        retire=retire,
        documents=cited.union(facts.inherited),
        people={(person, "answer") for person in request.writers}
        | {(person, "question") for person in askers if person},
        close_for_readers=facts.gaps,
        close_for_all=[request.gap_id] if request.gap_id else [],
        edit=_plan_edit(record, request, answer_id) if record else None,
    )


def approved_behind(record: Record | None) -> set[str]:
    """The ids of the approved answers that a run's answer relied on."""
    sources = _sources_behind(record)
    return {s.document.removeprefix("approved:") for s in sources if s.kind == "approved"}


def _plan_edit(record: Record, request: ApprovalRequest, answer_id: str) -> EditPlan:
    run = _amended(record.run, request.answer, by=request.approver)
    is_corrected = run.answer != record.run.answer
    return EditPlan(
        record=record.but(run=run),
        writers=request.writers,
        is_answered=True,
        suspend=approved_behind(record) - {answer_id} if is_corrected else set(),
        reason="Staff corrected an answer that rested on it.",
    )


def _sources_behind(record: Record | None) -> tuple[Source, ...]:
    """What the answer cited, or else its best source. A declined run's were only the nearest."""
    if not record:
        return ()
    run = record.run
    has_draft = run.outcome not in ("declined", "failed", "cancelled")
    is_the_bots = not run.amendment or run.amendment.kind == "approved"
    return run.cited_sources or (run.sources[:1] if has_draft and is_the_bots else ())


def _amended(run: Run, answer: str, *, by: str) -> Run:
    """The same words approve the bot's answer, other words correct it, and none remove it."""
    if answer and answer.split() == without_citations(run.answer).split():
        was_corrected = run.amendment and run.amendment.kind == "corrected"
        amendment = run.amendment if was_corrected else Amendment(kind="approved", by=by)
        return run.but(amendment=amendment, open_findings=(), corrected_by=None)
    amendment = Amendment(kind="corrected" if answer else "removed", by=by)
    return run.but(
        amendment=amendment,
        answer=answer,
        cited=(),
        claims=(),
        open_findings=(),
        label="",
        notes=(),
        unanswered=(),
        corrected_by=None,
        clarifying=False,
    )
