"""The runs, gaps and calls that the operator's desk lists, counts and closes."""

import re
import time
from collections.abc import AsyncIterator
from functools import partial
from typing import Any

import sqlalchemy as sa

from adapters.storage import approved, gaps, passages
from adapters.storage import calls as stored_calls
from adapters.storage.database import Database, Store, reads, writes
from adapters.storage.run_tables import calls, disagreements, ledger, outdated, runs, summaries
from adapters.storage.runs import records_by_id
from adapters.storage.votes import reasons_against
from core.desk.admission import storable
from core.desk.calls import person_of
from core.desk.likeness import PUNCTUATION
from core.desk.limits import DAY
from core.desk.overview import Day, Gap, ListedCall, OutdatedRun, RunFilter, RunLine, Trace
from core.desk.record import Record
from core.desk.staff import CHECK_MODE
from core.knowledge.source import Source
from core.question import Question
from core.run import Disagreement, Run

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
        typed = storable(wanted.text).casefold().split()[:_MOST_WORDS]
        for word in (each.strip(PUNCTUATION) or each for each in typed):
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
        reasons, call = reasons_against(connection, run_id), stored_calls.get(connection, run_id)
        return Trace(line=line, run=record.run, reasons=reasons, call=call)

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
        others = sa.select(ledger.c.at, ledger.c.tokens, ledger.c.kind).where(
            ledger.c.kind != "run"
        )
        for at, tokens, kind in connection.execute(others.where(ledger.c.at >= first * DAY)):
            if known := found.get(number := int(at // DAY)):
                checks = known.checks + (kind == "check")
                found[number] = known.but(checks=checks, tokens=known.tokens + tokens)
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
    def close_gap(self, connection: sa.Connection, gap_id: str) -> str:
        return gaps.close(connection, gap_id)

    @writes
    def split_gap(self, connection: sa.Connection, gap_id: str, wording_id: str) -> str:
        return gaps.split(connection, gap_id, wording_id)

    @writes
    def merge_gaps(self, connection: sa.Connection, gap_id: str, *, into: str) -> str:
        return gaps.merge(connection, gap_id, into)

    @writes
    def undo(self, connection: sa.Connection, change: str) -> bool:
        return gaps.undo(connection, change)

    @reads
    def calls(
        self, connection: sa.Connection, *, limit: int, waiting: bool = True
    ) -> list[ListedCall]:
        own = (calls.c[name] for name in ("called_at", "waiting", "notified", "state"))
        query = sa.select(*_LINE, *own, runs.c.question.label("asked")).where(
            calls.c.run_id == summaries.c.run_id,
            calls.c.run_id == runs.c.id,
            calls.c.waiting == waiting,
            self._visible,
        )
        order = calls.c.called_at.asc() if waiting else calls.c.called_at.desc()
        return [
            ListedCall(
                line=_line(row),
                asker=person_of(Question.model_validate_json(row.asked).origin),
                call=stored_calls.state_of(row),
            )
            for row in connection.execute(query.order_by(order).limit(limit))
        ]

    @reads
    def outdated(self, connection: sa.Connection, *, limit: int) -> list[OutdatedRun]:
        query = sa.select(*_LINE).where(outdated.c.run_id == summaries.c.run_id, self._visible)
        lines = [*map(_line, connection.execute(query.order_by(outdated.c.at.desc()).limit(limit)))]
        records = records_by_id(connection, [line.id for line in lines])
        found = ((line, records[line.id].run.outdated) for line in lines if line.id in records)
        return [OutdatedRun(line=line, outdated=how) for line, how in found if how]

    @reads
    def disagreements(self, connection: sa.Connection, *, limit: int) -> list[Disagreement]:
        def stands(side: Source) -> bool:
            page = passages.page_of(connection, side, None)
            return any(side.text in passage.text for passage in page)

        c = disagreements.c
        query = sa.select(sa.func.max(c.sides)).group_by(c.pair).order_by(sa.func.max(c.at).desc())
        pairs = map(Disagreement.model_validate_json, connection.scalars(query.limit(limit)).all())
        return [pair for pair in pairs if all(map(stands, pair.sides))]

    @writes
    def retire_as(self, connection: sa.Connection, approved_id: str, name: str) -> None:
        approved.retire(connection, [approved_id], by=name)

    def _shown(self, connection: sa.Connection, run_id: str) -> tuple[RunLine, Record] | None:
        """None for a run that is gone, hasn't ended, or is kept off the desk."""
        query = sa.select(*_LINE).where(summaries.c.run_id == run_id, self._visible)
        row = connection.execute(query).first()
        record = records_by_id(connection, [run_id]).get(run_id) if row else None
        return (_line(row), record) if row and record else None


def _line(row: sa.Row[*tuple[Any, ...]]) -> RunLine:
    return RunLine.model_validate(dict(zip(RunLine.model_fields, row, strict=False)))
