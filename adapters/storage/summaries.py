"""Runs in short: what the desk lists, searches and counts."""

import re
import time
from typing import Any

import sqlalchemy as sa

from adapters.storage import gaps
from adapters.storage.database import insert_if_new
from adapters.storage.run_tables import ledger, runs, summaries
from core.desk.limits import DAY
from core.desk.overview import Day, RunFilter, RunLine
from core.desk.record import Record
from core.desk.staff import CHECK_MODE, is_missed

_SHOWN_CHARACTERS = 300
_MOST_WORDS = 12
_RUN_ID = re.compile(r"[0-9a-f]{12,24}")

LINE = [summaries.c[name if name != "id" else "run_id"] for name in RunLine.model_fields]


def add(connection: sa.Connection, record: Record) -> None:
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
        missed=(missed := is_missed(record) and run.mode != CHECK_MODE),
        tokens=run.usage.tokens,
        seconds=max(time.time() - record.asked_at, 0),
        ups=0,
        downs=0,
        **_texts(record),
    )
    if missed:
        gaps.add(connection, record)


def amend(connection: sa.Connection, record: Record) -> None:
    is_removed = not record.run.answer
    change = summaries.update().where(summaries.c.run_id == record.run.id)
    connection.execute(change.values(missed=is_removed, **_texts(record)))
    if is_removed:
        gaps.add(connection, record)


def lines(
    connection: sa.Connection, wanted: RunFilter, *, limit: int, private: bool
) -> list[RunLine]:
    query = sa.select(*LINE).where(visible(private)).order_by(summaries.c.asked_at.desc())
    for word in wanted.text.casefold().split()[:_MOST_WORDS]:
        found = summaries.c.words.contains(word, autoescape=True)
        query = query.where(
            found | summaries.c.run_id.startswith(word) if _RUN_ID.fullmatch(word) else found
        )
    if wanted.outcome:
        query = query.where(summaries.c.outcome == wanted.outcome)
    if wanted.voted_down:
        query = query.where(summaries.c.downs > 0)
    if wanted.before is not None:
        query = query.where(summaries.c.asked_at < wanted.before)
    return [line_of(row) for row in connection.execute(query.limit(limit))]


def line(connection: sa.Connection, run_id: str, *, private: bool) -> RunLine | None:
    query = sa.select(*LINE).where(summaries.c.run_id == run_id, visible(private))
    return line_of(row) if (row := connection.execute(query).first()) else None


def askers_of(connection: sa.Connection, question: str) -> set[str]:
    """Who has asked in these very words."""
    theirs = sa.select(summaries.c.run_id).where(summaries.c.question == _short(question))
    return set(connection.scalars(sa.select(runs.c.asker).where(runs.c.id.in_(theirs))))


def liked(connection: sa.Connection, limit: int, *, private: bool) -> list[str]:
    """The newest answers that were voted up and never down."""
    c = summaries.c
    query = sa.select(c.run_id).where(c.ups > 0, c.downs == 0, c.answer != "", visible(private))
    return list(connection.scalars(query.order_by(c.asked_at.desc()).limit(limit)))


def days(connection: sa.Connection, count: int) -> list[Day]:
    first = int(time.time() // DAY) - count + 1
    found = {day: Day(start=day * DAY) for day in range(first, first + count)}
    c, total = summaries.c, sa.func.sum
    groups = sa.select(
        c.day,
        c.outcome,
        c.private,
        sa.func.count(),
        *map(total, (c.tokens, c.seconds, c.ups, c.downs)),
    ).where(c.day.between(first, first + count - 1), c.mode != CHECK_MODE)
    for number, outcome, private, many, tokens, seconds, ups, downs in connection.execute(
        groups.group_by(c.day, c.outcome, c.private)
    ):
        day, before = found[number], sum(found[number].outcomes.values())
        found[number] = day.but(
            outcomes=day.outcomes | {outcome: day.outcomes.get(outcome, 0) + many},
            private=day.private + (many if private else 0),
            ups=day.ups + ups,
            downs=day.downs + downs,
            tokens=day.tokens + tokens,
            mean_seconds=(day.mean_seconds * before + seconds) / (before + many),
        )
    checks = sa.select(ledger.c.at, ledger.c.tokens).where(ledger.c.kind == "check")
    for at, tokens in connection.execute(checks.where(ledger.c.at >= first * DAY)):
        if known := found.get(number := int(at // DAY)):
            found[number] = known.but(checks=known.checks + 1, tokens=known.tokens + tokens)
    return list(found.values())


def visible(private: bool) -> sa.ColumnElement[bool]:
    return sa.true() if private else sa.not_(summaries.c.private)


def line_of(row: sa.Row[*tuple[Any, ...]]) -> RunLine:
    return RunLine.model_validate(dict(zip(RunLine.model_fields, row, strict=False)))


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
