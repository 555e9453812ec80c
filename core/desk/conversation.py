"""What a follow-up may know of the conversation before it."""

from collections.abc import Sequence

from core.desk.record import Record
from core.editing import without_citations
from core.question import Question, Turn


def with_history(
    question: Question, earlier: Sequence[Record], messages: Sequence[Turn]
) -> Question:
    """Join our own stored runs with the messages that the platform let us read."""
    turns: dict[str, Turn] = {turn.message or str(i): turn for i, turn in enumerate(messages)}
    attachments = list(question.attachments)
    for record in earlier:
        asked = record.question.origin
        turn = turns.get(asked.message) or Turn(
            speaker="asker" if asked.user == question.origin.user else "other",
            text="",
            user=asked.user,
            message=asked.message,
            at=record.asked_at,
        )
        turns[asked.message] = turn.but(text=record.question.text)
        attachments += record.question.attachments
        if (
            record.posted
            and record.run.outcome
            and record.run.answer
            and _may_see(question, record)
        ):
            # Its numbers would point at this run's sources, which are others.
            answer = without_citations(record.run.answer)
            turns[f"{asked.message} answered"] = Turn(speaker="bot", text=answer, at=turn.at)
    turns.pop(question.origin.message, None)
    history = sorted((turn for turn in turns.values() if turn.text), key=lambda turn: turn.at)
    return question.but(history=tuple(history), attachments=tuple(dict.fromkeys(attachments)))


def _may_see(question: Question, record: Record) -> bool:
    """An answer may carry anything that its asker could read, also through earlier turns."""
    return set(record.question.collections or ()) <= set(question.collections or ())
