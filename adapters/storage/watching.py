"""Which version of which section each shipped answer rests on, and what became of the answer."""

import hashlib
import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from adapters.storage import notices, outbox, passages
from adapters.storage.database import Store, insert_if_new, reads, writes
from adapters.storage.documents import DOCUMENTS
from adapters.storage.run_tables import disagreements, outdated, rests, runs
from core.desk.limits import DAY
from core.desk.notices import StaffNotice
from core.desk.plans import sources_to_watch
from core.desk.record import Record
from core.knowledge.changes import section_now
from core.knowledge.source import Source

_AT_A_TIME = 200
_INSERT = rests.insert()
_VERSION_NOW = (
    sa.select(sa.func.max(DOCUMENTS.c.fingerprint))
    .where(DOCUMENTS.c.collection == rests.c.collection, DOCUMENTS.c.path == rests.c.path)
    .scalar_subquery()
)


class Watched(NamedTuple):
    snapshot: str
    """The run as it was read, so that a result is dropped if staff amend it meanwhile."""
    sections: list[Source]


def watch(connection: sa.Connection, record: Record, *, is_shown: bool) -> None:
    """Note what a run that has just ended rests on. Its sections are read later, off its path."""
    if rows := [_row(record.run.id, s) for s in sources_to_watch(record.run) if is_shown]:
        connection.execute(_INSERT, [row | {"asked_at": record.asked_at} for row in rows])
    for pair in {pair for event in record.run.events for pair in event.disagreements}:
        key = hashlib.sha256(repr([(s.document, s.text) for s in pair.sides]).encode()).hexdigest()
        row = {"pair": key[:24], "at": record.asked_at, "sides": pair.model_dump_json()}
        insert_if_new(connection, disagreements, run_id=record.run.id, **row)


def forget(connection: sa.Connection, run_id: str) -> None:
    connection.execute(rests.delete().where(rests.c.run_id == run_id))


class WatchStore(Store):
    @writes
    def forget(self, connection: sa.Connection, run_id: str) -> None:
        forget(connection, run_id)

    @writes
    def expire(self, connection: sa.Connection, before: float) -> None:
        connection.execute(rests.delete().where(rests.c.asked_at < before))

    async def read_sections(self) -> None:
        """Keep the whole section of each new source, to tell later what was added to it."""
        while found := await self._unread_sections():
            await self._keep_sections(found)

    @reads
    def due(self, connection: sa.Connection, since: float) -> list[str]:
        """The delivered runs with a page that has another version now, the newest first."""
        pages = sa.select(rests.c.collection, rests.c.path, rests.c.version).distinct().subquery()
        is_current = sa.exists().where(
            DOCUMENTS.c.collection == pages.c.collection,
            DOCUMENTS.c.path == pages.c.path,
            DOCUMENTS.c.fingerprint == pages.c.version,
        )
        place = sa.tuple_(rests.c.collection, rests.c.path, rests.c.version)
        query = sa.select(rests.c.run_id, rests.c.asked_at).where(
            place.in_(sa.select(pages).where(~is_current)),
            rests.c.asked_at >= since,
            rests.c.run_id == runs.c.id,
            runs.c.phase == "closed",
        )
        return list(
            connection.scalars(query.distinct().order_by(rests.c.asked_at.desc()).limit(_AT_A_TIME))
        )

    @reads
    def watched(self, connection: sa.Connection, run_id: str) -> Watched | None:
        """Where a section was not read in time, the cited passage stands in for it."""
        if not (
            snapshot := connection.scalar(sa.select(runs.c.snapshot).where(runs.c.id == run_id))
        ):
            return None
        rows = connection.execute(sa.select(rests).where(rests.c.run_id == run_id))
        return Watched(snapshot, [Source.model_validate_json(row.section) for row in rows])

    @reads
    def announced_today(self, connection: sa.Connection) -> int:
        recent = sa.select(sa.func.count()).where(
            outdated.c.announced, outdated.c.at > time.time() - DAY
        )
        return connection.scalar(recent) or 0

    @writes
    def settle(
        self,
        connection: sa.Connection,
        record: Record,
        was: Watched,
        sections: Mapping[int, Source],
        *,
        shows: bool = False,
        untold: StaffNotice | None = None,
    ) -> bool:
        """Store the run after its recheck, with `sections` by source number as its new basis.

        With `shows`, its message is to be edited. False if the run has changed meanwhile.
        """
        run = record.run
        unchanged = runs.update().where(runs.c.id == run.id, runs.c.snapshot == was.snapshot)
        if not connection.execute(unchanged.values(snapshot=run.model_dump_json())).rowcount:
            return False
        forget(connection, run.id)
        for source in sources_to_watch(run):
            section = sections.get(source.number)
            if section or _exists(connection, source):
                row = _row(run.id, section or source) | {"is_whole": bool(section)}
                connection.execute(_INSERT, row | {"asked_at": record.asked_at})
        if run.outdated:
            about = {"at": run.outdated.at, "announced": run.outdated.announced}
            insert_if_new(connection, outdated, run_id=run.id, **about)
            connection.execute(outdated.update().where(outdated.c.run_id == run.id).values(about))
        if shows:
            outbox.add(connection, run.id, "amend")
        if untold:
            notices.add(connection, untold)
        return True

    @reads
    def _unread_sections(self, connection: sa.Connection) -> list[tuple[str, Source]]:
        unread = sa.select(rests).where(~rests.c.is_whole, rests.c.version == _VERSION_NOW)
        found = []
        for row in connection.execute(unread.limit(_AT_A_TIME)).all():
            source = Source.model_validate_json(row.section)
            section = section_now(source, passages.located_as(connection, source))
            is_same = section and section.version == source.version
            found.append(
                (row.run_id, section.but(number=source.number) if section and is_same else source)
            )
        return found

    @writes
    def _keep_sections(
        self, connection: sa.Connection, found: Sequence[tuple[str, Source]]
    ) -> None:
        its = rests.c.run_id == sa.bindparam("run"), rests.c.number == sa.bindparam("source")
        rows = [
            {"run": run, "source": s.number, "section": s.model_dump_json()} for run, s in found
        ]
        connection.execute(rests.update().where(*its).values(is_whole=True), rows)


def _row(run_id: str, source: Source) -> dict[str, object]:
    place = {"collection": source.collection, "path": source.document, "version": source.version}
    return place | {
        "run_id": run_id,
        "number": source.number,
        "section": source.model_dump_json(),
        "is_whole": False,
    }


def _exists(connection: sa.Connection, source: Source) -> bool:
    """Whether this version of its page is indexed. A source whose section has gone is let go."""
    its = sa.exists().where(
        DOCUMENTS.c.collection == source.collection,
        DOCUMENTS.c.path == source.document,
        DOCUMENTS.c.fingerprint == source.version,
    )
    return bool(connection.scalar(sa.select(its)))
