"""The runs, gaps and calls that the operator's desk lists, counts and closes."""

import re
import time
from collections.abc import AsyncIterator
from functools import partial
from typing import Any

import sqlalchemy as sa

from adapters.storage import approved, feedback, gaps
from adapters.storage.database import Database, Store, reads, writes
from adapters.storage.run_tables import calls, ledger, summaries, votes
from adapters.storage.runs import records_by_id
from core.desk.admission import storable
from core.desk.limits import DAY
from core.desk.overview import Day, Gap, RunFilter, RunLine, Trace, WaitingCall
from core.desk.record import Record
from core.desk.staff import CHECK_MODE
from core.run import Run

_EXPORT_PAGE = 200
_MOST_WORDS = 12
_RUN_ID = re.compile(r"[0-9a-f]{12,24}")
_LINE = [summaries.c[name if name != "id" else "run_id"] for name in RunLine.model_fields]


class SqlOverview(Store):
    """The part of `core.desk.overview.Desk` that needs only the database."""

    def __init__(self, database: Database, *, shows_private: bool) -> None:
        super().__init__(database)
        self._private = shows_private
        self._visible = sa.true() if shows_private else sa.not_(summaries.c.private)

    @reads
    def runs(self, connection: sa.Connection, wanted: RunFilter, *, limit: int) -> list[RunLine]:
        query = sa.select(*_LINE).where(self._visible).order_by(summaries.c.asked_at.desc())
        for word in storable(wanted.text).casefold().split()[:_MOST_WORDS]:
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
        return [_line(row) for row in connection.execute(query.limit(limit))]

    async def export(self, wanted: RunFilter) -> AsyncIterator[RunLine]:
        while lines := await self.runs(wanted, limit=_EXPORT_PAGE):
            whole = await self.database.read(partial(records_by_id, ids=[e.id for e in lines]))
            for line in lines:
                if record := whole.get(line.id):
                    yield line.but(question=record.run.topic, answer=record.run.answer)
            wanted = wanted.but(before=lines[-1].asked_at)

    @reads
    def trace(self, connection: sa.Connection, run_id: str) -> Trace | None:
        if not (shown := self._shown(connection, run_id)):
            return None
        line, record = shown
        reasons = sa.select(votes.c.reason).where(votes.c.run_id == run_id, votes.c.reason != "")
        return Trace(
            line=line,
            run=record.run,
            reasons=tuple(connection.scalars(reasons)),
            called_at=feedback.called_at(connection, run_id),
        )

    @reads
    def record(self, connection: sa.Connection, run_id: str) -> Record | None:
        return shown[1] if (shown := self._shown(connection, run_id)) else None

    @reads
    def liked(self, connection: sa.Connection, limit: int) -> list[Run]:
        """The newest answers that were voted up and never down."""
        c = summaries.c
        query = sa.select(c.run_id).where(c.ups > 0, c.downs == 0, c.answer != "", self._visible)
        ids = connection.scalars(query.order_by(c.asked_at.desc()).limit(limit)).all()
        return [record.run for record in records_by_id(connection, ids).values()]

    @reads
    def days(self, connection: sa.Connection, count: int) -> list[Day]:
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

    @reads
    def ranked_gaps(self, connection: sa.Connection, limit: int) -> list[Gap]:
        return gaps.ranked(connection, limit=limit, private=self._private)

    @reads
    def gap(self, connection: sa.Connection, gap_id: str) -> Gap | None:
        return next(
            iter(gaps.ranked(connection, limit=1, private=self._private, only=gap_id)), None
        )

    @writes
    def close_gap(self, connection: sa.Connection, gap_id: str) -> None:
        gaps.close(connection, [gap_id])

    @reads
    def calls(self, connection: sa.Connection, *, limit: int) -> list[WaitingCall]:
        query = sa.select(*_LINE, calls.c.called_at, calls.c.notified).where(
            calls.c.run_id == summaries.c.run_id, calls.c.waiting, self._visible
        )
        return [
            WaitingCall(line=_line(row), called_at=row.called_at, notified=row.notified)
            for row in connection.execute(query.order_by(calls.c.called_at).limit(limit))
        ]

    @writes
    def close_call(self, connection: sa.Connection, run_id: str) -> None:
        feedback.mark_call(connection, run_id, waiting=False)

    @writes
    def retire(self, connection: sa.Connection, approved_id: str) -> None:
        approved.retire(connection, [approved_id])

    def _shown(self, connection: sa.Connection, run_id: str) -> tuple[RunLine, Record] | None:
        """None for a run that is gone, hasn't ended, or is kept off the desk."""
        query = sa.select(*_LINE).where(summaries.c.run_id == run_id, self._visible)
        row = connection.execute(query).first()
        record = records_by_id(connection, [run_id]).get(run_id) if row else None
        return (_line(row), record) if row and record else None


def _line(row: sa.Row[*tuple[Any, ...]]) -> RunLine:
    return RunLine.model_validate(dict(zip(RunLine.model_fields, row, strict=False)))
