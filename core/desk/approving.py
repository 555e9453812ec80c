"""What saving an approved answer changes, and what staff must be told of that beforehand."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field

from core.assistant import Refused
from core.desk.approved import Approved, Consequence, channel_of, keys_of
from core.desk.likeness import words_agree
from core.desk.plans import EditPlan, amended, approved_behind, sources_behind
from core.desk.record import Record
from core.knowledge.source import Source
from core.run import PageChange
from core.text.wording import shortened

_QUOTED = 120
_MOST_CHANGES = 2


class Conflict(Refused):
    """Nothing was saved. Saving again with `seen` accepts what the message says."""

    seen: str


@dataclass(frozen=True, kw_only=True)
class ApprovalRequest:
    """An answer that staff ask to save, from chat or from the web page."""

    question: str
    answer: str
    collection: str
    author: str
    approver: str
    """The name that the run's message and the answer's history will show."""
    writers: Set[str] = frozenset()
    """Such as "slack:U0123"."""
    askers: Set[str] = frozenset()
    record: Record | None = None
    """The run whose message will show it."""
    is_reply: bool = False
    """It is a colleague's reply in the run's thread, which may be about something else."""
    replaces: str | None = None
    wordings: Sequence[str] = ()
    """Those of a gap that staff say it answers."""
    seen: str | None = None
    readable: Set[str] | None = None
    """The collections whose pages a warning may quote. None, at the web page, is all."""


@dataclass(frozen=True, kw_only=True)
class ApprovalFacts:
    answers: Sequence[Approved] = ()
    """All that are stored."""
    records: Mapping[str, Record] = field(default_factory=dict)
    """By id, the runs whose messages show the answers that it may replace."""
    in_gap: Sequence[Record] = ()
    """The newest runs of the request's `wordings`."""
    askers: Set[str] = frozenset()
    """Who has asked in these words, or in any of the `wordings`."""
    changes: Sequence[PageChange] = ()
    """What has changed since in the passages that the run's answer relied on."""


@dataclass(frozen=True, kw_only=True)
class ApprovalPlan:
    answer: Approved
    by: str
    retire: Sequence[str]
    sources: Sequence[Source]
    """The passages whose pages it follows from now on."""
    inherits: Set[str]
    """The approved answers whose pages it follows too."""
    people: Set[tuple[str, str]]
    """Who wrote the "question" and the "answer", so that their words can be erased."""
    edit: EditPlan | None
    consequences: Sequence[Consequence]

    def conflict(self, seen: str | None) -> Conflict | None:
        """The refusal, if it would do anything that was not shown."""
        if seen is None:
            return None
        untold = [each.text for each in self.consequences if each.key not in seen.split("-")]
        message = " ".join(["Nothing is saved yet.", *untold])
        keys = keys_of(self.consequences)
        return Conflict(kind="conflict", message=message, seen=keys) if untold else None


def replaced_by(
    request: ApprovalRequest, answers: Sequence[Approved]
) -> tuple[list[Approved], Record | None]:
    """The answers that it replaces, and the run whose message is to show it.

    Those are the one that is edited, the run's own, and any to the same question for the same
    readers. A reply under another question leaves the run and its answer alone.
    """
    record, question = request.record, request.question
    in_use = [each for each in answers if each.state != "retired"]
    own = [each for each in in_use if record and each.run_id == record.run.id]
    if request.is_reply and own and not any(words_agree(a.question, question) for a in own):
        record, own = None, []
    edited = [each for each in answers if each.id == request.replaces]
    twins = [
        each
        for each in in_use
        if each.collection == request.collection and words_agree(each.question, question)
    ]
    return list(dict.fromkeys([*edited, *own, *twins])), record


def plan_approval(
    request: ApprovalRequest, facts: ApprovalFacts, *, new_id: str, now: float
) -> ApprovalPlan:
    """It takes over the id and history of the first answer that it replaces. The rest retire."""
    replaced, record = replaced_by(request, facts.answers)
    first = replaced[0] if replaced else None
    # Moved out of a channel's reach, it must no longer appear in that channel's dialogs either.
    shown_in = facts.records.get(first.run_id or "") if first else None
    shown_in = shown_in if shown_in and _may_read(shown_in, request.collection) else None
    answer = Approved(
        id=first.id if first else new_id,
        question=request.question,
        answer=request.answer,
        collection=request.collection,
        author=first.author if first and first.id == request.replaces else request.author,
        approved_at=now,
        version=first.version + 1 if first else 1,
        run_id=record.run.id if record else shown_in and shown_in.run.id,
    )
    edit: EditPlan | None
    if record:
        suspend = approved_behind(record) - {answer.id, *(each.id for each in replaced)}
        edit = _plan_edit(record, request, suspend)
    else:
        amendment = shown_in and shown_in.run.amendment
        follows = amendment and amendment.kind != "removed"
        edit = _plan_edit(shown_in, request, set()) if shown_in and follows else None
    behind = [record, *facts.in_gap]
    askers = {*request.askers, *facts.askers}
    askers |= {request.record.question.origin.person} if request.record else set()
    suspended = [a for a in facts.answers if edit and a.id in edit.suspend and a.state == "active"]
    return ApprovalPlan(
        answer=answer,
        by=request.approver,
        retire=[each.id for each in replaced[1:]],
        sources=[s for each in behind for s in sources_behind(each) if s.kind == "document"],
        inherits={approved_id for each in behind for approved_id in approved_behind(each)},
        people={(person, "answer") for person in request.writers}
        | {(person, "question") for person in askers if person},
        edit=edit,
        consequences=[
            *(_replacing(each, is_edited=each.id == request.replaces) for each in replaced),
            *map(_suspending, suspended),
            *(_since_the_run(record, facts.changes) if record else ()),
        ],
    )


def as_opened(answer: Approved) -> str:
    """The `seen` of a form that edits this answer."""
    return _replacing(answer, is_edited=True).key


def described(change: PageChange) -> str:
    before, after = (f"“{shortened(text, _QUOTED)}”" for text in (change.before, change.after))
    if change.before and change.after:
        return f"{change.page} said {before}, and now says {after}."
    return f"{change.page} {f'now says {after}' if change.after else f'no longer says {before}'}."


def _plan_edit(record: Record, request: ApprovalRequest, relied_on: Set[str]) -> EditPlan:
    run = amended(record.run, request.answer, by=request.approver)
    return EditPlan(
        record=record.but(run=run),
        writers=request.writers,
        by=request.approver,
        is_answered=True,
        suspend=relied_on if run.answer != record.run.answer else set(),
        reason="Staff corrected an answer that rested on it.",
    )


def _may_read(record: Record, collection: str) -> bool:
    return record.question.collections is None or collection in record.question.collections


def _replacing(answer: Approved, *, is_edited: bool) -> Consequence:
    reads = f"“{shortened(answer.answer, _QUOTED)}”"
    if is_edited:
        text = (
            f"This answer has changed since you opened it. It is now {answer.state}, and reads "
            f"{reads} Saving replaces that."
        )
    else:
        text = f"Saving can replace {_named(answer)}, which reads {reads}"
    return _consequence(text, "replace", answer.id, answer.version)


def _suspending(answer: Approved) -> Consequence:
    text = f"Changing the answer suspends {_named(answer)}, since it rested on that."
    return _consequence(text, "suspend", answer.id, answer.version)


def _since_the_run(record: Record, changes: Sequence[PageChange]) -> Iterator[Consequence]:
    if (amendment := record.run.amendment) and amendment.kind == "removed":
        yield _consequence(f"{amendment.by} has removed this answer.", "removed")
    if changes:
        shown = " ".join(map(described, changes[:_MOST_CHANGES]))
        text = f"A page has changed since this was answered, and your answer overrules it. {shown}"
        yield _consequence(text, *changes)


def _named(answer: Approved) -> str:
    where = "one channel" if channel_of(answer.collection) else f"collection {answer.collection}"
    return f"{answer.author}'s answer to “{shortened(answer.question, _QUOTED)}” ({where})"


def _consequence(text: str, *subject: object) -> Consequence:
    return Consequence(key=hashlib.sha256(repr(subject).encode()).hexdigest()[:6], text=text)
