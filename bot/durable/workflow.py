"""A run from its stored question to its last message: open, answer, deliver.

The engine replays these after a crash. Each must therefore take the same steps in the same order,
and look at the world only inside a step. A run that one release began is finished by the next, so
a change to that order needs a patch in the engine, or within the loop a new `LOOP_VERSION`.
"""

import asyncio
import logging
import math
import time
from functools import partial

from cachetools import TTLCache
from pydantic import TypeAdapter

from adapters.engine.interface import Engine, Part
from adapters.engine.journal import Journal
from adapters.storage.outbox import OutboxKind
from bot.durable.context import settle
from bot.durable.delivery import Delivery
from bot.durable.outbox import send_pending
from bot.durable.retry import retry_storage
from bot.durable.snapshots import Snapshots
from bot.durable.steps import LOOP_VERSION, STABLE_STEPS, STOPPED, DurableSteps
from bot.logs import current_run, without_quotation
from bot.services import Services
from core.assistant import Posted
from core.case import Case
from core.desk.record import UNANSWERED, Phase, Record
from core.errors import DeliveryError, StorageError
from core.loop import run_loop
from core.run import Run, SearchScope

log = logging.getLogger(__name__)

OWN_SECONDS = 3.0
"""How long the reconciler leaves it to a run's own worker to start the run's next part."""
_STOP_SECONDS = 0.5
_BROKE_DOWN = "Something went wrong inside Redraft. Its log has the details."

_BEGUN: TypeAdapter[tuple[Record, Case] | None] = TypeAdapter(tuple[Record, Case] | None)


class Workflow:
    def __init__(self, services: Services, engine: Engine) -> None:
        self._services = services
        self._runs = services.runs
        self._engine = engine
        self.snapshots = Snapshots(
            self.stored,
            is_here=lambda run_id: run_id in self.answering,
            alone=services.database.is_sqlite,
        )
        self.answering: dict[str, DurableSteps] = {}
        self._untried: TTLCache[tuple[Part, str], bool] = TTLCache(math.inf, ttl=OWN_SECONDS)
        """Parts that have just become due here, so that no earlier attempt can have written."""

    async def stored(self, run_id: str) -> Run | None:
        record = await self.newest(run_id)
        return record.run if record else None

    async def newest(self, run_id: str) -> Record | None:
        """The stored record, with the live snapshot if the run is under way on this worker."""
        steps = self.answering.get(run_id)  # first, since the run may end during the read
        record = await self._runs.get(run_id)
        if steps and record and not record.run.outcome:
            return record.but(run=steps.shown)
        return record

    async def start(self, record: Record) -> None:
        if record.phase == "opening":
            self._untried["open", record.run.id] = True
            await self._engine.start("open", record.run.id)
            return
        surface = self._services.surfaces.get(record.question.origin.platform)
        if surface and record.posted:  # a retry, whose message still shows the last outcome
            surface.show(record.question, record.posted, record.run)
        await self._engine.start("answer", record.run.id, priority=record.priority)

    async def start_outbox(self, kind: OutboxKind, run_id: str) -> None:
        self._untried[kind, run_id] = True
        await self._engine.start(kind, run_id)

    async def end_waiting(self, run: Run) -> None:
        """End a run that no worker has begun. One that has begun ends itself."""
        if await self._conclude(run, only_from=("waiting",)):
            await self._engine.start("deliver", run.id)

    async def run_part(self, part: Part, run_id: str) -> None:
        current_run.set(run_id)
        is_untried = self._untried.pop((part, run_id), False)
        delivery = Delivery(run_id, self._services, uncertain=not is_untried)
        try:
            match part:
                case "open":
                    await self._open(delivery)
                case "answer":
                    await self._answer(run_id)
                case "deliver":
                    await self._deliver(delivery)
                case kind:
                    await self._engine.step(kind, partial(send_pending, kind, delivery))
        except StorageError as error:
            log.error("%s The run will be taken up again.", error)
        except DeliveryError as error:
            await self.fail(part, run_id, str(error))
        except Exception:
            log.exception("A run broke down.")
            await self.fail(part, run_id)

    async def _open(self, delivery: Delivery) -> None:
        async def post() -> int | None:
            record = await delivery.load()
            if not record or record.phase != "opening":
                return record.priority if record else None
            try:
                posted = await delivery.open(record)
            except DeliveryError as error:
                await self._conclude(record.run.ended("failed", str(error)))
                return None
            await retry_storage(self._runs.opened, delivery.run_id, posted)
            return record.priority

        if priority := await self._engine.step("post", post):
            await self._engine.start("answer", delivery.run_id, priority=priority)

    async def _answer(self, run_id: str) -> None:
        try:
            async with Journal(self._engine, version=LOOP_VERSION, stable=STABLE_STEPS) as journal:
                if not (begun := await journal.step("begin", _BEGUN, lambda: self._begin(run_id))):
                    return
                record, case = begun
                steps = DurableSteps(record, self._services, journal, self.snapshots)
                self.answering[run_id] = steps
                run = await self._loop(record, case, steps)
            # This is no step: it is safe to repeat, and no later step depends on its result.
            if await self._conclude(run):
                self._untried["deliver", run_id] = True
        finally:
            self.answering.pop(run_id, None)
        if record.question.origin.in_chat:
            await self._engine.start("deliver", run_id)
        for wrong in run.corrects:
            await self.start_outbox("amend", wrong)

    async def _deliver(self, delivery: Delivery) -> None:
        if finished := await self._engine.step("finish", delivery.finish):
            posted = Posted.model_validate(finished)
            await self._engine.step("post_review", partial(delivery.post_review, posted))

    async def _begin(self, run_id: str) -> tuple[Record, Case] | None:
        """The case holds the mode and the model's window, so a resumed run keeps to them."""
        if not (record := await retry_storage(self._runs.begin, run_id)):
            return None
        settling = asyncio.create_task(settle(record, self._services))
        try:
            # Reading files can take a minute, and Stop may be pressed on any worker.
            while not (await asyncio.wait([settling], timeout=_STOP_SECONDS))[0]:
                if not await retry_storage(self._runs.still_wanted, [run_id]):
                    return record.but(cancelled=True), self._services.case_for(record.question)
        finally:
            settling.cancel()
        return record, self._services.case_for(settling.result())

    async def _loop(self, record: Record, case: Case, steps: DurableSteps) -> Run:
        start = Run(
            id=record.run.id,
            topic=record.run.topic,
            mode=case.mode.name,
            scope=SearchScope.model_validate(case.question, from_attributes=True),
            max_revisions=record.run.max_revisions,
            staffed=record.run.staffed,
            follows=record.run.follows,
        )
        if record.cancelled:
            return start.ended("cancelled", STOPPED.reason)
        since: float | None = None
        async for run in run_loop(case, start, steps):
            if since is not None:
                seconds = time.monotonic() - since
                self._services.metrics.stages.labels(steps.run.stage).observe(seconds)
            steps.run, since = run, time.monotonic()
        return steps.run

    async def fail(self, part: Part, run_id: str, reason: str = _BROKE_DOWN) -> None:
        """End a run whose workflow broke down, so that its message doesn't stay unfinished."""
        if not (record := await retry_storage(self._runs.get, run_id)):
            return
        match part:
            case "open" | "answer":
                if await self._conclude(record.run.but(answer="").ended("failed", reason)):
                    await self._engine.start("deliver", run_id)
            case "deliver":
                await retry_storage(self._runs.close, run_id)
            case kind:
                await retry_storage(self._services.outbox.remove, run_id, kind)

    async def _conclude(self, run: Run, only_from: tuple[Phase, ...] = UNANSWERED) -> bool:
        """Store the run's outcome, and return whether there is now a message to deliver."""
        phase = await retry_storage(self._runs.conclude, run, only_from=only_from)
        if not phase:
            # Stop may have been pressed on another worker, too late to be heard of here.
            return run.outcome != "cancelled" and await self._conclude(_stopped(run), only_from)
        self.snapshots.publish(run)
        self._services.metrics.runs.labels(run.outcome).inc()
        fields: dict[str, object] = {"outcome": run.outcome, "tokens": run.usage.tokens}
        if run.outcome in ("failed", "unreviewed"):
            fields["reason"] = without_quotation(run.reason)
        log.info("A run ended.", extra={"fields": {"run_id": run.id, **fields}})
        return phase == "delivering"


def _stopped(run: Run) -> Run:
    events = tuple(event for event in run.events if event.stage != "finalize")
    unanswered = run.but(answer="", sources=(), cited=(), claims=(), open_findings=(), label="")
    unanswered = unanswered.but(unanswered=(), dispute=None, corrects=())
    return unanswered.but(events=events, clarifying=False).ended("cancelled", STOPPED.reason)
