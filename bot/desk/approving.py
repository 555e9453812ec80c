"""Keep an approved answer, with all that follows from it, in one transaction."""

import secrets
import time
from dataclasses import dataclass, field

import sqlalchemy as sa

from adapters.storage import approved, feedback, gaps, summaries
from adapters.storage.database import take_turn
from bot.desk.gaps import GapGrouper
from bot.services import Services
from core.assistant import Refused
from core.desk.admission import storable
from core.desk.approved import Approved, refuse_texts
from core.desk.record import Record
from core.desk.staff import amended, approved_behind, behind


@dataclass(frozen=True, kw_only=True)
class Draft:
    """An answer on its way to being approved."""

    question: str
    answer: str
    collection: str
    author: str
    writers: set[str] = field(default_factory=set)
    """Such as "slack:U0123"."""
    record: Record | None = None
    """The run whose message will show it."""
    amended_by: str = ""
    replaces: str | None = None
    gap_id: str | None = None


@dataclass(frozen=True)
class Saved:
    answer: Approved
    suspended: int
    """How many other approved answers went out of use, because this one corrects them."""


async def approve(draft: Draft, services: Services, grouper: GapGrouper) -> Saved | Refused:
    question, text = storable(draft.question), storable(draft.answer.replace("\r\n", "\n"))
    if problem := refuse_texts(question, text):
        return Refused(kind="invalid", message=problem)
    meaning = await services.knowledge.meaning(question)
    answered_gaps = await grouper.asking(question, meaning)
    record = draft.record
    sources = behind(record.run) if record else ()
    relied_on = approved_behind(record.run) if record else []

    def keep(connection: sa.Connection) -> Saved:
        take_turn(connection, "approval")
        earlier = _superseded(connection, draft, question)
        answer = Approved(
            id=next(iter(earlier), None) or secrets.token_hex(12),
            question=question,
            answer=text,
            collection=draft.collection,
            author=draft.author,
            approved_at=time.time(),
        )
        for other in earlier[1:]:
            approved.retire(connection, other)
        askers = summaries.askers_of(connection, question)
        askers |= {record.question.origin.person} if record else set()
        documents = [(s.collection, s.document) for s in sources if s.kind == "document"]
        approved.save(
            connection,
            answer,
            meaning,
            run_id=record.run.id if record else None,
            behind=documents + approved.documents_behind(connection, relied_on),
            people=[(person, "answer") for person in draft.writers]
            + [(person, "question") for person in askers if person],
        )
        own_gap = gaps.gap_of(connection, record.run.id) if record else None
        gaps.close(
            connection, [*answered_gaps, *filter(None, [own_gap])], readers_of=answer.collection
        )
        if draft.gap_id:
            gaps.close(connection, [draft.gap_id])
        suspended = 0
        if record:
            run = amended(record.run, text, by=draft.amended_by)
            feedback.amend(connection, record.but(run=run), draft.writers)
            if run.answer != record.run.answer:
                reason = "Staff corrected an answer that rested on it."
                suspended = approved.suspend(connection, {*relied_on} - {answer.id}, reason)
        return Saved(answer, suspended)

    return await services.database.write(keep)


def _superseded(connection: sa.Connection, draft: Draft, question: str) -> list[str]:
    """Earlier answers from the same run, or to the same question for the same readers."""
    ids = [draft.replaces] if draft.replaces else []
    if draft.record:
        ids += approved.from_run(connection, draft.record.run.id)
    ids += [
        other.id
        for other, _ in approved.active(connection, [draft.collection])
        if other.question.casefold().split() == question.casefold().split()
    ]
    return list(dict.fromkeys(ids))
