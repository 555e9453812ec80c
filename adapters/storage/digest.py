"""What a notice or the weekly digest says, read when it is about to be sent."""

from collections import defaultdict
from collections.abc import Callable

import sqlalchemy as sa

from adapters.storage.database import Store, reads
from adapters.storage.gaps import IS_OPEN
from adapters.storage.run_tables import (
    calls,
    gaps,
    joined_conversations,
    milestones,
    runs,
    summaries,
)
from adapters.storage.runs import records_by_id
from adapters.storage.votes import reasons_against
from core.desk.notices import WaitingQuestion
from core.question import Origin

_MOST_LISTED = 200
_Wanted = Callable[[Origin], bool]


class DigestStore(Store):
    @reads
    def began_at(self, connection: sa.Connection) -> float:
        """When this database was created, or upgraded to a release that sends notices."""
        at = connection.scalar(sa.select(milestones.c.at).where(milestones.c.name == "notices"))
        return float(at or 0)

    @reads
    def reasons(self, connection: sa.Connection, run_id: str) -> tuple[str, ...]:
        return reasons_against(connection, run_id)

    @reads
    def is_unanswered(self, connection: sa.Connection, origin: Origin) -> bool:
        """Whether nobody but its asker, and not we either, has written in a question's thread."""

        def here(table: sa.TableClause) -> sa.Exists:
            thread = table.c.conversation == origin.conversation
            return sa.exists().where(table.c.platform == origin.platform, thread)

        answered = here(joined_conversations) | here(runs).where(runs.c.posted.is_not(None))
        return not connection.scalar(sa.select(answered))

    @reads
    def gaps(
        self, connection: sa.Connection, since: float, wanted: _Wanted
    ) -> list[WaitingQuestion]:
        """The open gaps that the wanted channels asked about since then, the most asked first."""
        query = _in_channels(gaps, gaps.c.gap).where(IS_OPEN, gaps.c.asked_at >= since)
        asked = defaultdict(list)
        for row in connection.execute(query.order_by(gaps.c.asked_at)):
            if wanted(Origin(platform=row.platform, channel=row.channel)):
                asked[row.gap].append(row.run_id)
        top = sorted(asked.values(), key=len, reverse=True)
        return _questions(connection, {ids[0]: len(ids) for ids in top})

    @reads
    def calls(
        self, connection: sa.Connection, since: float, wanted: _Wanted
    ) -> list[WaitingQuestion]:
        query = _in_channels(calls).where(calls.c.waiting, calls.c.called_at >= since)
        rows = connection.execute(query.order_by(calls.c.called_at))
        ids = [r.run_id for r in rows if wanted(Origin(platform=r.platform, channel=r.channel))]
        return _questions(connection, dict.fromkeys(ids, 1))


def _in_channels(table: sa.TableClause, *more: sa.ColumnClause[str]) -> sa.Select[*tuple[str, ...]]:
    where = (summaries.c.run_id, summaries.c.platform, summaries.c.channel)
    return sa.select(*where, *more).where(
        table.c.run_id == summaries.c.run_id, ~summaries.c.private
    )


def _questions(connection: sa.Connection, counts: dict[str, int]) -> list[WaitingQuestion]:
    records = records_by_id(connection, [*counts][:_MOST_LISTED])
    return [WaitingQuestion(record=records[i], count=n) for i, n in counts.items() if i in records]
