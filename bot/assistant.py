"""The one `Assistant` that every platform calls."""

import asyncio
import logging
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping
from functools import partial

from cachetools import FIFOCache
from tenacity import AsyncRetrying, retry_if_exception_type, stop_after_delay, wait_fixed

from adapters.storage.gaps import SqlGapStore
from adapters.storage.notices import NoticeStore
from adapters.storage.outbox import OutboxKind
from bot.checking import check_for
from bot.desk import OperatorDesk
from bot.durable.steps import STOPPED
from bot.durable.workflow import Workflow
from bot.rechecker import Rechecker
from bot.services import Services
from core.assistant import Accepted, Admission, CheckRequest, Ignored, Refused, Surface
from core.desk.admission import admit
from core.desk.calls import person_of
from core.desk.gaps import GapGrouper
from core.desk.limits import Load
from core.desk.record import Record, new_record
from core.desk.support import TRY_AGAIN, UNKNOWN_RUN, SupportActions
from core.desk.triage import Handling, IncomingMessage, ThreadState, triage
from core.errors import StorageError
from core.finding import Verdict
from core.knowledge.access import Channel
from core.knowledge.search import Found, Query
from core.modes.mode import Mode
from core.question import Origin, Question
from core.run import Run

log = logging.getLogger(__name__)

_HURRIED_SECONDS = 2.0
"""A chat platform waits three for the acknowledgement of a command or a click."""
_STORE_SECONDS = 25.0
_STORE_SECONDS_OUTSIDE_CHAT = 10.0
_COMMIT_SECONDS = 0.2
_OUTAGE_PAUSE_SECONDS = 0.5
_REMEMBERED_REPLIES = 2_000
_UNAVAILABLE = Refused(kind="unavailable", message="I couldn't store that. Please ask again.")
_NOT_YOURS = Refused(kind="forbidden", message="Only the person who asked can do that.")


class DurableAssistant(SupportActions):
    outage_seconds = 20.0

    def __init__(
        self, services: Services, workflow: Workflow, *, workers: Callable[[], int] = lambda: 1
    ) -> None:
        gaps, embedder = SqlGapStore(services.database), services.knowledge.embedder
        grouper = GapGrouper(gaps, embedder, services.background, services.computing)
        super().__init__(services.desk, services.access, grouper, self._start_outbox)
        self.rechecker = Rechecker(services, self._start_outbox)
        self.desk = OperatorDesk(services, self, self.rechecker)
        self._services = services
        self._workflow = workflow
        self._workers = workers
        self._starts_runs = True
        self._replied: FIFOCache[tuple[str, str, str], bool] = FIFOCache(_REMEMBERED_REPLIES)
        self._taken: FIFOCache[tuple[str, str, str], bool] = FIFOCache(_REMEMBERED_REPLIES)
        """So that a repeated delivery of a stored question isn't refused in an outage."""
        self._background: set[asyncio.Future[None]] = set()

    def attach(self, platform: str, surface: Surface) -> None:
        self._services.surfaces[platform] = surface

    def stop_starting(self) -> None:
        """From now on a question is stored, and left for another worker to start."""
        self._starts_runs = False

    @property
    def modes(self) -> Mapping[str, Mode]:
        return self._services.modes

    def staff_roles(self, platform: str) -> frozenset[str]:
        staff = (id for e in self._services.access.entries(platform).values() for id in e.staff)
        return frozenset(id.removeprefix("role:") for id in staff if id.startswith("role:"))

    async def ask(self, question: Question, *, hurried: bool = False) -> Admission:
        if (key := _delivery_of(question.origin)) in self._taken:
            return Ignored()
        channel = self._services.access.channel(question.origin)
        admitted = admit(question, self.modes, channel)
        result: Admission
        if isinstance(admitted, Question):
            result = await self._store(self._new_record(admitted), hurried=hurried)
        else:
            result = admitted
        if isinstance(result, Refused):
            self._services.metrics.refusals.labels(result.kind).inc()
        if isinstance(result, Accepted) and question.origin.message:
            self._taken[key] = True
        if isinstance(result, Accepted | Ignored) or result is _UNAVAILABLE:
            return result
        return Ignored() if question.uninvited or self._has_replied(question.origin) else result

    def rules_of(self, origin: Origin) -> Channel:
        return self._services.access.channel(origin)

    async def triage(self, message: IncomingMessage) -> Handling:
        origin, conversations = message.origin, self._services.conversations
        channel, thread = self.rules_of(origin), ThreadState()
        if channel.enabled and message.continues_conversation:
            thread = await conversations.state(origin)
        decided = triage(message, channel, thread)
        if decided.joined_by:
            await conversations.join(origin, by_staff=decided.joined_by == "staff")
        if decided.answers_calls:
            for run_id in await self._services.desk.answer_calls_in(origin, person_of(origin)):
                self._start_outbox("call", run_id)
        return decided.handling

    async def retry(self, run_id: str, *, by: Origin) -> Admission:
        earlier = await self._own_record(run_id, by)
        if isinstance(earlier, Refused):
            return earlier
        if not earlier.run.can_retry:
            return Ignored()
        channel = self._services.access.channel(earlier.question.origin)
        question = admit(earlier.question, self.modes, channel)
        if not isinstance(question, Question):
            return question
        # The channel may have been shared since.
        question = question.but(origin=question.origin.but(shared=None))
        record = self._new_record(question).but(retry_of=run_id)
        if earlier.posted:
            record = record.but(posted=earlier.posted, phase="waiting")
        return await self._store(record, hurried=by.in_chat)

    async def cancel(self, run_id: str, *, by: Origin) -> Refused | None:
        record = await self._own_record(run_id, by)
        if isinstance(record, Refused):
            return record
        await self._stop(record.run)
        return None

    async def withdraw(self, origin: Origin) -> None:
        run_id = await self._services.runs.id_for(origin)
        if run_id and (run := await self._workflow.stored(run_id)):
            await self._stop(run)
            await NoticeStore(self._services.database).forget(run_id)

    async def run_id_for(self, origin: Origin) -> str | None:
        return await self._services.runs.id_for(origin)

    async def retried_as(self, run_id: str) -> str | None:
        return await self._services.runs.retried_as(run_id)

    async def run(self, run_id: str) -> Run | None:
        record = await self._workflow.newest(run_id)
        return record.run if record and not self._is_hidden(record) else None

    def watch(self, run_id: str, *, words: bool = False) -> AsyncGenerator[Run]:
        return self._workflow.snapshots.watch(run_id, words=words)

    async def search(self, query: Query) -> Found:
        return await self._services.steps.search(query)

    async def check(self, request: CheckRequest) -> Verdict | Refused:
        return await check_for(request, self._services)

    async def _stop(self, run: Run) -> None:
        await self._services.runs.cancel(run.id)
        if steps := self._workflow.answering.get(run.id):
            steps.stopped.set()
        else:
            await self._workflow.end_waiting(run.ended("cancelled", STOPPED.reason))

    def _new_record(self, question: Question) -> Record:
        staffed = bool(self._services.access.channel(question.origin).staff)
        return new_record(question, self._services.settings.max_revisions, staffed=staffed)

    def _is_hidden(self, record: Record) -> bool:
        return record.question.origin.private and not self._services.settings.desk_shows_private

    def _start_outbox(self, kind: OutboxKind, run_id: str) -> None:
        self._in_background(partial(self._workflow.start_outbox, kind, run_id))

    async def _store(self, record: Record, *, hurried: bool) -> Admission:
        seconds = _STORE_SECONDS if record.question.origin.in_chat else _STORE_SECONDS_OUTSIDE_CHAT
        seconds = _HURRIED_SECONDS if hurried else seconds
        deadline = time.monotonic() + seconds - _COMMIT_SECONDS
        # Nobody is waiting for an acknowledgement, so a short outage of the database is sat out.
        is_patient = record.question.origin.in_chat and not hurried
        storing: Awaitable[Record | Refused | Ignored] = AsyncRetrying(
            retry=retry_if_exception_type(StorageError),
            stop=stop_after_delay(self.outage_seconds if is_patient else 0),
            wait=wait_fixed(_OUTAGE_PAUSE_SECONDS),
            reraise=True,
        )(
            self._services.runs.admit,
            record,
            self._services.limits,
            place=self._place,
            deadline=deadline,
        )
        try:
            stored = await asyncio.wait_for(storing, seconds)
        except (StorageError, TimeoutError) as error:
            log.error("A question was not stored. %s", str(error) or "The database is too slow.")
            return _UNAVAILABLE
        if not isinstance(stored, Record):
            return stored
        fields = {"run_id": record.run.id, "platform": record.question.origin.platform}
        log.info("A question was accepted.", extra={"fields": fields})
        self._in_background(partial(self._workflow.start, stored))
        return Accepted(run_id=record.run.id)

    def _place(self, record: Record, load: Load) -> Record:
        if load.unfinished >= self._services.settings.concurrent_runs * self._workers():
            record = record.but(run=record.run.but(stage="queued"))
        return record.but(priority=load.unfinished_of_asker + 1)

    def _in_background(self, start: Callable[[], Awaitable[None]]) -> None:
        """Start work without delaying the acknowledgement. If this fails, a sweep starts it."""
        if not self._starts_runs:
            return
        task = asyncio.ensure_future(start())
        self._background.add(task)
        task.add_done_callback(self._background.discard)

    async def _own_record(self, run_id: str, by: Origin) -> Record | Refused:
        try:
            record = await self._services.runs.get(run_id)
        except StorageError as error:
            log.error("%s", error)
            return TRY_AGAIN
        if not record or (not by.in_chat and self._is_hidden(record)):
            return UNKNOWN_RUN
        is_allowed = not by.in_chat or by.person == record.question.origin.person
        return record if is_allowed else _NOT_YOURS

    def _has_replied(self, origin: Origin) -> bool:
        """Detect a repeated delivery of a message that started no run, and so isn't stored."""
        key = _delivery_of(origin)
        is_repeat = bool(origin.message) and key in self._replied
        self._replied[key] = True
        return is_repeat


def _delivery_of(origin: Origin) -> tuple[str, str, str]:
    return origin.platform, origin.channel, origin.message
