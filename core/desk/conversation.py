"""What a follow-up may know of the conversation before it."""

from collections.abc import Sequence

from core.desk.record import Record
from core.knowledge.pages import one_for_each_page
from core.knowledge.source import Source
from core.question import Answer, Earlier, Question, Turn
from core.run import Run
from core.text.editing import without_citations

_MOST_DISPUTABLE = 5


def since_the_last_draft(earlier: Sequence[Record]) -> Sequence[Record]:
    """An agent's DM holds the drafts for many customers, of whom only the newest is meant."""
    drafts = (
        n for n, r in enumerate(earlier) if r.question.from_customer and r.question.origin.private
    )
    return earlier[max(drafts, default=0) :]


def with_history(
    question: Question, earlier: Sequence[Record], messages: Sequence[Turn]
) -> Question:
    """Join our own stored runs with the messages that the platform let us read."""
    turns: dict[str, Turn] = {turn.message or str(i): turn for i, turn in enumerate(messages)}
    attachments = list(question.attachments)
    for record in earlier:
        asked = record.question.origin
        key = asked.written_as or record.run.id
        is_theirs = asked.user == question.origin.user and not record.question.from_customer
        turn = turns.get(key) or Turn(
            speaker="asker" if is_theirs else "other",
            text="",
            user=record.question.author or asked.user,
            message=asked.message,
            at=record.asked_at,
        )
        turns[key] = turn.but(text=record.question.text)
        attachments += record.question.attachments
        if _has_answered(question, record):
            # Its numbers would point at this run's sources, which are others.
            answer = without_citations(record.run.answer)
            turns[f"{record.run.id} answered"] = Turn(speaker="bot", text=answer, at=turn.at)
    turns.pop(question.origin.written_as, None)
    history = sorted((turn for turn in turns.values() if turn.text), key=lambda turn: turn.at)
    return question.but(history=tuple(history), attachments=tuple(dict.fromkeys(attachments)))


def last_answer(question: Question, earlier: Sequence[Record]) -> Earlier | None:
    """Its sources are as they were: the caller must bring them up to date."""
    answers = [r.run for r in earlier if _has_answered(question, r) and not r.run.clarifying]
    if not answers:
        return None
    run = answers[-1]
    return Earlier(
        answers=tuple(
            Answer(
                run_id=each.id,
                text=without_citations(each.answer),
                pages=tuple(one_for_each_page(_rested_on(each))),
            )
            for each in answers[-_MOST_DISPUTABLE:]
        ),
        sources=_rested_on(run),
        is_general=not run.amendment and all(s.kind == "reference" for s in run.sources),
        articles=tuple({s.title: None for s in run.cited_sources if s.kind == "reference"}),
        for_customer=run.for_customer,
    )


def for_another_customer(earlier: Earlier) -> Earlier:
    """What the agent offered to one customer is no evidence for the next."""
    sources = tuple(source for source in earlier.sources if source.kind != "asker")
    return earlier.but(sources=sources, for_customer=False)


def _rested_on(run: Run) -> tuple[Source, ...]:
    return run.cited_sources or (() if run.amendment else run.sources)


def _has_answered(question: Question, record: Record) -> bool:
    was_shown = record.posted or not record.question.origin.in_chat
    return bool(was_shown and record.run.outcome and record.run.answer) and _may_see(
        question, record
    )


def _may_see(question: Question, record: Record) -> bool:
    """An answer may carry anything that its asker could read, also through earlier turns."""
    ours, theirs = question.collections, record.question.collections
    if ours is None or (theirs is None and not question.origin.in_chat):
        return ours is None
    return set(theirs or ()) <= set(ours)
