"""The open gaps. A run joins by its wording at once, and is grouped by its meaning later."""

import json
from collections import defaultdict
from collections.abc import Collection
from typing import Any

import sqlalchemy as sa

from adapters.storage.database import Store, insert_if_new, reads, writes
from adapters.storage.run_tables import gaps, runs, summaries
from core.desk.gaps import GapMember
from core.desk.likeness import Meaning, wording_key
from core.desk.overview import Gap
from core.desk.record import Record
from core.run import Run

_MEMBERS_READ = 50
_MOST_WORDINGS = 3

_WITH_TEXT = gaps.join(summaries, summaries.c.run_id == gaps.c.run_id)


class SqlGapStore(Store):
    @reads
    def members(self, connection: sa.Connection, state: str, limit: int) -> list[GapMember]:
        columns = (gaps.c.run_id, gaps.c.gap, summaries.c.question, gaps.c.model, gaps.c.vector)
        query = sa.select(*columns).select_from(_WITH_TEXT).where(gaps.c.state == state)
        rows = connection.execute(query.order_by(gaps.c.asked_at.desc()).limit(limit))
        return [GapMember(r.run_id, r.gap, r.question, Meaning(r.model, r.vector)) for r in rows]

    @writes
    def place(self, connection: sa.Connection, member: GapMember, *, into: str | None) -> None:
        alike = gaps.update().where(gaps.c.gap == member.gap, gaps.c.state == "new")
        connection.execute(alike.values(gap=into or member.gap, state="follows"))
        if not into:
            own = gaps.update().where(gaps.c.run_id == member.run_id)
            connection.execute(own.values(state="leads", **vars(member.meaning)))


def add(connection: sa.Connection, record: Record) -> None:
    collections = record.question.collections
    insert_if_new(
        connection,
        gaps,
        run_id=record.run.id,
        gap=wording_key(record.run.topic),
        state="new",
        private=record.question.origin.private,
        asked_at=record.asked_at,
        collections=None if collections is None else json.dumps(collections),
    )


def leave(connection: sa.Connection, run_id: str) -> None:
    if connection.execute(gaps.delete().where(gaps.c.run_id == run_id)).rowcount:
        regroup_leaderless(connection)


def gap_of(connection: sa.Connection, run_id: str) -> str | None:
    found: str | None = connection.scalar(sa.select(gaps.c.gap).where(gaps.c.run_id == run_id))
    return found


def close(
    connection: sa.Connection, ids: Collection[str], *, readers_of: str | None = None
) -> None:
    """With `readers_of`, only for the runs that could have read that collection."""
    closing = gaps.delete().where(gaps.c.gap.in_(ids))
    if readers_of is not None:
        has_it = gaps.c.collections.contains(json.dumps(readers_of), autoescape=True)
        closing = closing.where(gaps.c.collections.is_(None) | has_it)
    connection.execute(closing)
    regroup_leaderless(connection)


def ranked(
    connection: sa.Connection, *, limit: int, private: bool, only: str | None = None
) -> list[Gap]:
    shown = sa.true() if private else sa.not_(gaps.c.private)
    count, last = sa.func.count(), sa.func.max(gaps.c.asked_at)
    query = sa.select(gaps.c.gap, count, last).where(shown).group_by(gaps.c.gap)
    if only is not None:
        query = query.where(gaps.c.gap == only)
    top = connection.execute(query.order_by(count.desc(), last.desc()).limit(limit)).all()
    asked = _first_asked(connection, shown & gaps.c.gap.in_([row.gap for row in top]))
    found = []
    for gap, total, at in top:
        if wordings := list(dict.fromkeys(row.question for row in asked[gap])):
            channels = (f"{row.platform}:{row.channel}" for row in asked[gap] if row.channel)
            found.append(
                Gap(
                    id=gap,
                    question=_whole(connection, asked[gap][0]),
                    count=total,
                    last_asked_at=at,
                    wordings=tuple(wordings[1 : 1 + _MOST_WORDINGS]),
                    channels=tuple(dict.fromkeys(channels)),
                )
            )
    return found


def _whole(connection: sa.Connection, row: sa.Row[*tuple[Any, ...]]) -> str:
    """The whole question, since a summary holds only the start of a long one."""
    if not row.question.endswith("…"):
        return str(row.question)
    snapshot = connection.scalar(sa.select(runs.c.snapshot).where(runs.c.id == row.run_id))
    return Run.model_validate_json(snapshot).topic if snapshot else str(row.question)


def _first_asked(
    connection: sa.Connection, wanted: sa.ColumnElement[bool]
) -> defaultdict[str, list[sa.Row[*tuple[Any, ...]]]]:
    """The oldest few of each gap, in one query for all of them."""
    turn = sa.func.row_number().over(partition_by=gaps.c.gap, order_by=gaps.c.asked_at)
    first = sa.select(gaps.c.gap, gaps.c.run_id, turn.label("turn")).where(wanted).subquery()
    query = sa.select(
        first.c.gap, first.c.run_id, summaries.c.question, summaries.c.platform, summaries.c.channel
    )
    query = query.where(summaries.c.run_id == first.c.run_id, first.c.turn <= _MEMBERS_READ)
    asked = defaultdict(list)
    for row in connection.execute(query.order_by(first.c.turn)).all():
        asked[row.gap].append(row)
    return asked


def regroup_leaderless(connection: sa.Connection) -> None:
    """Mark the members of each gap that has lost its leader as new, to be grouped again."""
    led = sa.select(gaps.c.gap).where(gaps.c.state == "leads")
    orphans = gaps.update().where(gaps.c.state == "follows", gaps.c.gap.not_in(led))
    connection.execute(orphans.values(state="new"))
