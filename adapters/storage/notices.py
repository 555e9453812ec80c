"""Notices for staff. An event has one row without a channel, and then one for each recipient."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from adapters.storage.database import Store, insert_if_new, reads, writes
from adapters.storage.run_tables import notices
from core.desk.limits import HOUR
from core.desk.notices import BULLETINS_AN_HOUR, StaffNotice

_AT_A_TIME = 200
_PENDING = sa.select(notices).where(notices.c.done == sa.false()).order_by(notices.c.due_at)


class Batch(NamedTuple):
    """The notices that one message to a staff channel is to hold."""

    channel: str
    notices: list[StaffNotice]
    begun_at: float | None
    """Set if an earlier attempt may have posted it."""


def add(
    connection: sa.Connection, notice: StaffNotice, channel: str = "", due_at: float = 0
) -> None:
    insert_if_new(
        connection,
        notices,
        event=notice.key,
        channel=channel,
        run_id=notice.run_id,
        approved_id=notice.approved_id,
        notice=notice.model_dump_json(),
        due_at=due_at or notice.at,
        done=False,
    )


def forget_answer(connection: sa.Connection, approved_id: str) -> None:
    connection.execute(
        notices.delete().where(notices.c.approved_id == approved_id, ~notices.c.done)
    )


class NoticeStore(Store):
    @writes
    def add(self, connection: sa.Connection, notice: StaffNotice) -> None:
        add(connection, notice)

    @writes
    def forget(self, connection: sa.Connection, run_id: str) -> None:
        connection.execute(notices.delete().where(notices.c.run_id == run_id, ~notices.c.done))

    @reads
    def unrouted(self, connection: sa.Connection) -> list[StaffNotice]:
        rows = connection.execute(_PENDING.where(notices.c.channel == "").limit(_AT_A_TIME))
        return [StaffNotice.model_validate_json(row.notice) for row in rows]

    @writes
    def route(
        self, connection: sa.Connection, notice: StaffNotice, recipients: Mapping[str, float]
    ) -> None:
        if connection.execute(_update("", [notice]).values(done=True)).rowcount:
            for channel, due_at in recipients.items():
                add(connection, notice, channel, due_at)

    @reads
    def due(self, connection: sa.Connection, now: float) -> list[Batch]:
        """For each channel: the batch that was begun, or else a new one if its hour has room."""
        pending = _PENDING.where(notices.c.channel != "", notices.c.due_at <= now)
        batches = []
        channels = pending.with_only_columns(notices.c.channel).order_by(None).distinct()
        for channel in connection.scalars(channels).all():
            its = notices.c.channel == channel
            rows = connection.execute(pending.where(its).limit(_AT_A_TIME)).all()
            begun = [row for row in rows if row.bulletin_at]
            recent = sa.select(sa.func.count(notices.c.bulletin_at.distinct()))
            sent = connection.scalar(recent.where(its, notices.c.bulletin_at > now - HOUR)) or 0
            if begun or sent < BULLETINS_AN_HOUR:
                held = [StaffNotice.model_validate_json(row.notice) for row in begun or rows]
                batches.append(Batch(channel, held, begun[0].bulletin_at if begun else None))
        return batches

    @writes
    def begin(self, connection: sa.Connection, batch: Batch, now: float) -> None:
        connection.execute(_update(batch.channel, batch.notices).values(bulletin_at=now))

    @writes
    def finish(self, connection: sa.Connection, batch: Batch) -> None:
        connection.execute(_update(batch.channel, batch.notices).values(done=True))


def _update(channel: str, which: Sequence[StaffNotice]) -> sa.Update:
    keys = [notice.key for notice in which]
    return notices.update().where(notices.c.channel == channel, notices.c.event.in_(keys))
