"""Writing the summaries: one narrow row for each finished run, which the desk lists."""

import time

import sqlalchemy as sa

from adapters.storage import gaps
from adapters.storage.database import insert_if_new
from adapters.storage.run_tables import runs, summaries
from core.desk.limits import DAY
from core.desk.record import Record

_SHOWN_CHARACTERS = 300


def add(connection: sa.Connection, record: Record, *, missed: bool) -> None:
    origin, run = record.question.origin, record.run
    insert_if_new(
        connection,
        summaries,
        run_id=run.id,
        asked_at=record.asked_at,
        day=int(record.asked_at // DAY),
        platform=origin.platform,
        channel=origin.channel,
        mode=run.mode,
        outcome=run.outcome,
        private=origin.private,
        missed=missed,
        tokens=run.usage.tokens,
        seconds=max(time.time() - record.asked_at, 0),
        ups=0,
        downs=0,
        **_texts(record),
    )
    if missed:
        gaps.add(connection, record)


def amend(connection: sa.Connection, record: Record, *, missed: bool) -> None:
    change = summaries.update().where(summaries.c.run_id == record.run.id)
    connection.execute(change.values(missed=missed, **_texts(record)))
    if missed:
        gaps.add(connection, record)


def askers_of(connection: sa.Connection, question: str, others: sa.Select[str]) -> set[str]:
    """Who has asked in these very words, or in one of the runs that `others` selects."""
    same = sa.select(summaries.c.run_id).where(summaries.c.question == _short(question))
    theirs = runs.c.id.in_(same) | runs.c.id.in_(others)
    return set(connection.scalars(sa.select(runs.c.asker).where(theirs)))


def _texts(record: Record) -> dict[str, str]:
    question, answer = record.run.topic, record.run.answer
    return {
        "question": _short(question),
        "answer": _short(answer),
        # Each word once, in lower case: SQLite's LIKE folds only ASCII, and Postgres's none.
        "words": " ".join(dict.fromkeys(f"{question} {answer}".casefold().split())),
    }


def _short(text: str) -> str:
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[: _SHOWN_CHARACTERS - 1]}…"
