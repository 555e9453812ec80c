"""The gaps. A run joins those of its very wording at once, and is compared with the rest later."""

import json
import secrets
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sa

from adapters.storage import approved
from adapters.storage.database import Store, insert_if_new, reads, writes
from adapters.storage.run_tables import gaps, runs, summaries, votes
from core.desk.approved import Approved
from core.desk.gaps import GapQuestion
from core.desk.likeness import Meaning, wording_key
from core.desk.overview import Gap, Wording
from core.desk.record import Record
from core.run import Run

_RUNS_OF_A_LISTED_GAP = 50
_RUNS_OF_ONE_GAP = 5_000
IS_OPEN = gaps.c.state != "closed"
_Row = sa.Row[*tuple[Any, ...]]


class SqlGapStore(Store):
    @reads
    def questions(
        self, connection: sa.Connection, *, placed: bool, limit: int
    ) -> list[GapQuestion]:
        states = ("placed", "guessed") if placed else ("new",)
        one_each = sa.select(sa.func.min(gaps.c.run_id)).where(gaps.c.state.in_(states))
        newest = one_each.group_by(gaps.c.wording).order_by(sa.func.max(gaps.c.asked_at).desc())
        query = sa.select(gaps, summaries.c.question).where(
            gaps.c.run_id.in_(newest.limit(limit)), summaries.c.run_id == gaps.c.run_id
        )
        return [
            GapQuestion(row.wording, row.gap, row.question, Meaning(row.model, row.vector))
            for row in connection.execute(query.order_by(gaps.c.asked_at.desc()))
        ]

    @writes
    def place(self, connection: sa.Connection, question: GapQuestion) -> None:
        new = gaps.update().where(gaps.c.wording == question.wording, gaps.c.state == "new")
        connection.execute(new.values(gap=question.gap, state="placed", **vars(question.meaning)))

    @reads
    def unmatched_answers(self, connection: sa.Connection) -> list[Approved]:
        return approved.unmatched(connection)

    @writes
    def close_answered(
        self, connection: sa.Connection, answer: Approved, wordings: Sequence[str]
    ) -> None:
        if approved.mark_matched(connection, answer):
            close_answered(connection, wordings, answer)


def add(connection: sa.Connection, record: Record) -> None:
    run_id, collections = record.run.id, record.question.collections
    wording = wording_key(record.run.topic)
    place = sa.select(gaps.c.gap, gaps.c.state, gaps.c.model, gaps.c.vector)
    same = connection.execute(place.where(gaps.c.wording == wording, IS_OPEN).limit(1)).first()
    connection.execute(gaps.delete().where(gaps.c.run_id == run_id, ~IS_OPEN))
    insert_if_new(
        connection,
        gaps,
        run_id=run_id,
        wording=wording,
        private=record.question.origin.private,
        asked_at=record.asked_at,
        collections=None if collections is None else json.dumps(collections),
        **(same._asdict() if same else {"gap": run_id, "state": "new"}),
    )


def leave(connection: sa.Connection, run_id: str) -> None:
    connection.execute(gaps.delete().where(gaps.c.run_id == run_id))


def runs_asking(wordings: Collection[str]) -> sa.Select[str]:
    return sa.select(gaps.c.run_id).where(gaps.c.wording.in_(wordings), IS_OPEN)


def close_answered(connection: sa.Connection, wordings: Collection[str], answer: Approved) -> None:
    """Only for the runs that came before the answer, and could have read it."""
    has_it = gaps.c.collections.contains(json.dumps(answer.collection), autoescape=True)
    connection.execute(
        gaps.delete().where(
            gaps.c.wording.in_(wordings),
            gaps.c.asked_at <= answer.approved_at,
            gaps.c.collections.is_(None) | has_it,
        )
    )


def close(connection: sa.Connection, gap_id: str) -> str:
    return _change(connection, gaps.c.gap == gap_id, state="closed")


def split(connection: sa.Connection, gap_id: str, wording: str) -> str:
    its = (gaps.c.gap == gap_id) & (gaps.c.wording == wording)
    return _change(connection, its, state="placed", gap=secrets.token_hex(12))


def merge(connection: sa.Connection, gap_id: str, into: str) -> str:
    return _change(connection, gaps.c.gap == gap_id, state="placed", gap=into)


def undo(connection: sa.Connection, change: str) -> bool:
    """Runs that have since been asked in the same words go back with the others."""
    changed = sa.select(gaps.c.wording, gaps.c.was_in).where(gaps.c.last_change == change)
    rows = connection.execute(changed.distinct()).all()
    for wording, was_in in rows:
        its = (gaps.c.wording == wording) & (IS_OPEN | (gaps.c.last_change == change))
        back = {"gap": was_in, "state": "placed", "last_change": None}
        connection.execute(gaps.update().where(its).values(back))
    return bool(rows)


def _change(connection: sa.Connection, which: sa.ColumnElement[bool], **values: str) -> str:
    """Returns the id by which it can be undone."""
    change = secrets.token_hex(12)
    update = gaps.update().where(which, IS_OPEN)
    connection.execute(update.values(last_change=change, was_in=gaps.c.gap, **values))
    return change


def ranked(
    connection: sa.Connection, *, limit: int, private: bool, only: str | None = None
) -> list[Gap]:
    """In a list, a gap's wordings are those of its first runs. `only` gives one gap in full."""
    shown = IS_OPEN if private else IS_OPEN & sa.not_(gaps.c.private)
    shown = shown if only is None else shown & (gaps.c.gap == only)
    count, last = sa.func.count(), sa.func.max(gaps.c.asked_at)
    query = sa.select(gaps.c.gap, count, last).where(shown).group_by(gaps.c.gap)
    top = connection.execute(query.order_by(count.desc(), last.desc()).limit(limit)).all()
    shown &= gaps.c.gap.in_([row.gap for row in top])
    asked = _first_runs(connection, shown, _RUNS_OF_ONE_GAP if only else _RUNS_OF_A_LISTED_GAP)
    reasons = defaultdict(list)
    against = sa.select(gaps.c.wording, votes.c.reason).where(votes.c.run_id == gaps.c.run_id)
    for wording, reason in connection.execute(against.where(shown, votes.c.reason != "")):
        reasons[wording].append(reason)
    found = []
    for gap, total, at in (row for row in top if asked[row.gap]):
        by_wording = defaultdict(list)
        for row in asked[gap]:
            by_wording[row.wording].append(row)
        wordings = [
            _wording(connection, rows, reasons[key], whole=bool(only))
            for key, rows in by_wording.items()
        ]
        channels = (f"{row.platform}:{row.channel}" for row in asked[gap] if row.channel)
        found.append(
            Gap(
                id=gap,
                question=wordings[0].question,
                count=total,
                last_asked_at=at,
                wordings=tuple(wordings),
                channels=tuple(dict.fromkeys(channels)),
            )
        )
    return found


def _wording(
    connection: sa.Connection, rows: Sequence[_Row], reasons: Sequence[str], *, whole: bool
) -> Wording:
    """Told by its most voted-down run. A summary holds only the start of a long text."""
    row = max(rows, key=lambda each: each.downs)
    wording = Wording(
        id=row.wording,
        question=row.question,
        count=len(rows),
        run_id=row.run_id,
        answer=row.answer,
        reasons=tuple(dict.fromkeys(reasons)),
        is_confirmed=any(each.state != "guessed" for each in rows),
    )
    if not (whole or row.question.endswith("…")):
        return wording
    if not (
        snapshot := connection.scalar(sa.select(runs.c.snapshot).where(runs.c.id == row.run_id))
    ):
        return wording
    run = Run.model_validate_json(snapshot)
    return wording.but(question=run.topic, answer=run.answer, open_parts=run.unanswered)


def _first_runs(
    connection: sa.Connection, wanted: sa.ColumnElement[bool], limit: int
) -> defaultdict[str, list[_Row]]:
    """The oldest of each gap, in one query for all of them."""
    turn = sa.func.row_number().over(partition_by=gaps.c.gap, order_by=gaps.c.asked_at)
    first = sa.select(gaps.c.run_id, turn.label("turn")).where(wanted).subquery()
    about = (summaries.c[name] for name in ("question", "answer", "downs", "platform", "channel"))
    query = sa.select(gaps.c.run_id, gaps.c.gap, gaps.c.wording, gaps.c.state, *about).where(
        first.c.turn <= limit, gaps.c.run_id == first.c.run_id, summaries.c.run_id == first.c.run_id
    )
    asked = defaultdict(list)
    for row in connection.execute(query.order_by(first.c.turn)).all():
        asked[row.gap].append(row)
    return asked
