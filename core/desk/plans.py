"""What changes at the desk when a run ends, a person votes, or staff amend a run's answer.

Each rule is a pure function from facts to a plan. The store reads the facts and applies the plan in
one transaction.
"""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import Literal

from core.desk.record import Record
from core.desk.staff import CHECK_MODE
from core.knowledge.access import SAMPLE_COLLECTION
from core.knowledge.source import Source
from core.run import Amendment, Receipted, Run
from core.text.editing import without_citations
from core.value import Value


class EndingPlan(Value):
    opens_gap: bool
    delivers: bool
    """Whether the final state goes to a chat message."""
    awaits_staff: bool
    """A question in a help channel got no answer, so staff are told if nobody else gives one."""


def plan_ending(record: Record) -> EndingPlan:
    """An uninvited question gets only an answer that passed review and comes from the documents."""
    run, uninvited = record.run, record.question.uninvited
    from_documents = any(source.kind in ("document", "approved") for source in run.sources)
    may_post = run.outcome in ("passed", "corrected") and from_documents
    was_silent = uninvited and run.outcome in ("unreviewed", "failed")
    falls_short = run.is_miss or run.uncovered or bool(run.unanswered) or was_silent
    delivers = bool(record.posted) or (uninvited and may_post)
    is_sample = record.question.collections == (SAMPLE_COLLECTION,)
    return EndingPlan(
        opens_gap=falls_short and run.mode != CHECK_MODE and not is_sample,
        delivers=delivers,
        awaits_staff=uninvited and not (delivers or run.small_talk or run.outcome == "cancelled"),
    )


def standing(run: Run) -> Receipted:
    """The answer that people should go by: the run's own, or the correction that followed it."""
    if run.outdated:
        return run.outdated.correction or Receipted(answer="")
    return Receipted(answer=run.answer, claims=run.claims, sources=run.sources)


def with_standing(run: Run, answer: Receipted) -> Run:
    if run.outdated:
        return run.but(outdated=run.outdated.but(correction=answer))
    return run.but(claims=answer.claims, sources=answer.sources)


def sources_to_watch(run: Run) -> list[Source]:
    """The passages of documents that its standing answer cites or quotes."""
    if run.outcome not in ("passed", "corrected", "unresolved") or run.corrected_by:
        return []
    answer = standing(run)
    numbers = {*run.cited, *(quote.source for claim in answer.claims for quote in claim.evidence)}
    return [
        s for s in answer.sources if s.kind == "document" and (run.outdated or s.number in numbers)
    ]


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
    by: str
    """The name for the history of the approved answers that it changes."""
    is_answered: bool
    """If so, the run's call is closed and it leaves its gap. If not, it becomes a gap."""
    suspend: Set[str]
    """The approved answers that the wrong answer relied on."""
    reason: str
    retire: Sequence[str] = ()
    """The approved answers that were saved from a removed answer."""


def plan_removal(record: Record, saved_from_run: Sequence[str], *, by: str, name: str) -> EditPlan:
    return EditPlan(
        record=record.but(run=amended(record.run, "", by=name)),
        writers={by},
        by=name,
        is_answered=False,
        suspend=approved_behind(record),
        reason="Staff removed an answer that rested on it.",
        retire=saved_from_run,
    )


def approved_behind(record: Record | None) -> set[str]:
    """The ids of the approved answers that a run's answer relied on."""
    sources = sources_behind(record)
    return {s.document.removeprefix("approved:") for s in sources if s.kind == "approved"}


def sources_behind(record: Record | None) -> tuple[Source, ...]:
    """What the answer cited, or else its best source. A declined run's were only the nearest."""
    if not record:
        return ()
    run = record.run
    has_draft = run.outcome not in ("declined", "failed", "cancelled")
    is_the_bots = not run.amendment or run.amendment.kind == "approved"
    own = run.cited_sources or (run.sources[:1] if has_draft and is_the_bots else ())
    corrected_from = standing(run).sources if run.outdated else ()  # staff start from that text
    return (*own, *(source for source in corrected_from if source.kind == "document"))


def amended(run: Run, answer: str, *, by: str) -> Run:
    """The same words approve the bot's answer, other words correct it, and none remove it."""
    if answer and answer.split() == without_citations(run.answer).split():
        was_corrected = run.amendment and run.amendment.kind == "corrected"
        amendment = run.amendment if was_corrected else Amendment(kind="approved", by=by)
        return run.but(amendment=amendment, open_findings=(), corrected_by=None, outdated=None)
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
        outdated=None,
        clarifying=False,
    )
