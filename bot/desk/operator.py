"""The desk in the web page."""

import hashlib
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import PureWindowsPath

import sqlalchemy as sa

from adapters.storage import approved, feedback, gaps, summaries
from adapters.storage.outbox import OutboxKind
from adapters.storage.runs import records_by_id
from bot.desk.approving import Draft, approve
from bot.desk.gaps import GapGrouper
from bot.services import Services
from core.assistant import Refused
from core.desk.admission import storable
from core.desk.approved import Approved, Scope, channel_of
from core.desk.overview import Day, Gap, RunFilter, RunLine, Trace, WaitingCall
from core.desk.record import Record
from core.desk.staff import channel_scope, collection_scope, display_name
from core.evaluation.scoring import Example, key_facts
from core.knowledge.access import DEFAULT_COLLECTION, refuse_collection_name
from core.knowledge.catalogue import Listing, Report
from core.knowledge.document import Document, Skipped, Unchanged

_EXPORT_PAGE = 200
_MOST_EXAMPLES = 1_000


class OperatorDesk:
    def __init__(
        self, services: Services, grouper: GapGrouper, send: Callable[[OutboxKind, str], None]
    ) -> None:
        self._send = send
        self._services = services
        self._grouper = grouper
        self._read, self._write = services.database.read, services.database.write
        self._library = services.knowledge.library
        self._private = services.settings.desk_shows_private

    async def runs(self, wanted: RunFilter, *, limit: int) -> list[RunLine]:
        wanted = wanted.but(text=storable(wanted.text))
        return await self._read(
            lambda c: summaries.lines(c, wanted, limit=limit, private=self._private)
        )

    async def trace(self, run_id: str) -> Trace | None:
        def read(connection: sa.Connection) -> Trace | None:
            if not (shown := self._shown(connection, run_id)):
                return None
            line, record = shown
            return Trace(
                line=line,
                run=record.run,
                reasons=feedback.reasons(connection, run_id),
                called_at=feedback.called_at(connection, run_id),
            )

        return await self._read(read)

    async def days(self, count: int) -> list[Day]:
        return await self._read(partial(summaries.days, count=count))

    async def gaps(self, *, limit: int) -> list[Gap]:
        await self._grouper.group()
        return await self._read(partial(gaps.ranked, limit=limit, private=self._private))

    async def gap(self, gap_id: str) -> Gap | None:
        found = await self._read(partial(gaps.ranked, limit=1, private=self._private, only=gap_id))
        return next(iter(found), None)

    async def close_gap(self, gap_id: str) -> None:
        await self._write(partial(gaps.close, ids=[gap_id]))

    async def calls(self, *, limit: int) -> list[WaitingCall]:
        return await self._read(partial(feedback.waiting_calls, limit=limit, private=self._private))

    async def close_call(self, run_id: str) -> None:
        await self._write(lambda connection: feedback.mark_call(connection, run_id, waiting=False))

    async def scopes(self, *channels: str) -> list[Scope]:
        access = self._services.access
        known = {*(c.name for c in await self._library.collections()), *access.named_collections}
        names = [DEFAULT_COLLECTION, *sorted(known - {DEFAULT_COLLECTION})]
        return [
            *(collection_scope(name, access) for name in names),
            *(channel_scope(key, access) for key in dict.fromkeys(channels)),
        ]

    async def approved(self) -> list[Approved]:
        await self._services.knowledge.suspend_outdated()
        return await self._read(approved.listed)

    async def approve(
        self,
        question: str,
        answer: str,
        collection: str,
        *,
        author: str = "",
        replaces: str | None = None,
        gap_id: str | None = None,
        run_id: str | None = None,
    ) -> Approved | Refused:
        channel = channel_of(collection)
        if problem := refuse_collection_name(
            channel.replace(":", "-", 1) if channel else collection
        ):
            return Refused(kind="invalid", message=problem)
        author = display_name(author) or "the support desk"
        shown = await self._read(partial(self._shown, run_id=run_id)) if run_id else None
        record = shown[1] if shown else None
        draft = Draft(
            question=question,
            answer=answer,
            collection=collection,
            author=author,
            record=record,
            amended_by=author,
            replaces=replaces,
            gap_id=gap_id,
        )
        if isinstance(saved := await approve(draft, self._services, self._grouper), Refused):
            return saved
        if record:
            self._send("amend", record.run.id)
        return saved.answer

    async def retire(self, approved_id: str) -> None:
        await self._write(lambda connection: approved.retire(connection, approved_id))

    async def documents(self) -> list[Listing]:
        return await self._library.documents()

    async def upload(self, name: str, data: bytes, collection: str) -> Report | Refused:
        name = PureWindowsPath(storable(name)).name  # which knows both kinds of slash
        if problem := refuse_collection_name(collection) if name else "Choose a file.":
            return Refused(kind="invalid", message=problem)
        return await self._library.refresh(_Upload(name, data), collection)

    async def remove_document(self, collection: str, path: str) -> None:
        await self._library.remove(collection, path)

    async def export(self, wanted: RunFilter) -> AsyncIterator[RunLine]:
        while lines := await self.runs(wanted, limit=_EXPORT_PAGE):
            whole = await self._read(partial(records_by_id, ids=[line.id for line in lines]))
            for line in lines:
                if record := whole.get(line.id):
                    yield line.but(question=record.run.topic, answer=record.run.answer)
            wanted = wanted.but(before=lines[-1].asked_at)

    async def examples(self) -> list[Example]:
        answers = [
            Example(question=a.question, facts=key_facts(a.answer), name=f"approved {a.id}")
            for a in await self.approved()
            if a.state == "active"
        ]
        liked = await self._read(
            lambda c: records_by_id(c, summaries.liked(c, _MOST_EXAMPLES, private=self._private))
        )
        answers += [
            Example(
                question=run.topic,
                facts=key_facts(run.answer),
                documents=tuple({s.document: 0 for s in run.cited_sources if s.kind == "document"}),
                mode=run.mode if run.mode in self._services.modes else None,
                name=f"run {run.id}",
            )
            for run in (record.run for record in liked.values())
        ]
        open_gaps = await self.gaps(limit=_MOST_EXAMPLES)
        answers += [Example(question=gap.question, name=f"gap {gap.id}") for gap in open_gaps]
        return list({example.question: example for example in reversed(answers)}.values())[::-1]

    def _shown(self, connection: sa.Connection, run_id: str) -> tuple[RunLine, Record] | None:
        """None for a run that is gone, hasn't ended, or is kept off the desk."""
        line = summaries.line(connection, run_id, private=self._private)
        record = records_by_id(connection, [run_id]).get(run_id) if line else None
        return (line, record) if line and record else None


@dataclass(frozen=True)
class _Upload:
    """A source of one file, which exists nowhere but in the index."""

    name: str
    data: bytes

    @property
    def address(self) -> str:
        return f"upload:{self.name}"

    def scan(self, known: Mapping[str, str]) -> Iterator[Document | Unchanged | Skipped]:
        from adapters.formats.reading import read_file
        from adapters.sources.fingerprints import Fingerprints

        stamp = hashlib.sha256(self.data).hexdigest()
        return Fingerprints(known).stamped(read_file(self.name, self.data), stamp)
