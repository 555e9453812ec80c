"""A run from its stored question to its last message: open, answer, deliver.

The engine replays these after a crash. Each must therefore take the same steps in the same order,
and look at the world only inside a step. A run that one release began is finished by the next, so
a change to that order needs `DBOS.patch_async`, or within the loop a new `LOOP_VERSION`.
"""

import logging
import math
import time
from functools import partial

from pydantic import TypeAdapter

from adapters.storage import outbox
from adapters.storage.outbox import Errand
from bot.durable.context import settle
from bot.durable.delivery import Delivery
from bot.durable.engine import Engine, Part
from bot.durable.journal import Journal
from bot.durable.outbox import run_errand
from bot.durable.recording import NOTHING, recorded
from bot.durable.retry import despite_database
from bot.durable.snapshots import Snapshots
from bot.durable.steps import STOPPED, DurableSteps
from bot.durable.writing import write_to
from bot.logs import current_run, without_quotation
from bot.services import Services
from core.case import Case
from core.desk.record import UNANSWERED, Phase, Record
from core.errors import DeliveryError, StorageError
from core.loop import run_loop
from core.run import Run

log = logging.getLogger(__name__)

OWN_SECONDS = 3.0
"""For this long, only the worker that brought a run to a part starts that part."""
_BROKE_DOWN = "Something went wrong inside Redraft. Its log has the details."

_PRIORITY: TypeAdapter[int | None] = TypeAdapter(int | None)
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
        self._untried: dict[tuple[Part, str], float] = {}
        """Parts that this process knew to have written nothing, and when."""

    async def stored(self, run_id: str) -> Run | None:
        record = await self.newest(run_id)
        return record.run if record else None

    async def newest(self, run_id: str) -> Record | None:
        """The database lags behind a run that is under way here."""
        steps = self.answering.get(run_id)  # first, since the run may end during the read
        record = await self._runs.get(run_id)
        if steps and record and not record.run.outcome:
            return record.but(run=steps.shown)
        return record

    async def start(self, record: Record) -> None:
        if record.phase == "opening":
            self._note_untried("open", record.run.id)
            await self._engine.start("open", record.run.id)
            return
        surface = self._services.surfaces.get(record.question.origin.platform)
        if surface and record.posted:  # a retry, whose message still shows the last outcome
            surface.show(record.question, record.posted, record.run)
        await self._engine.start("answer", record.run.id, priority=record.priority)

    async def start_errand(self, errand: Errand, run_id: str) -> None:
        self._note_untried(errand, run_id)
        await self._engine.start(errand, run_id)

    async def end_waiting(self, run: Run) -> None:
        """End a run that no worker has begun. One that has begun ends itself."""
        if await self._conclude(run, only_from=("waiting",)):
            await self._engine.start("deliver", run.id)

    async def carry_out(self, part: Part, run_id: str) -> None:
        current_run.set(run_id)
        try:
            if part == "call" or part == "amend":
                await self._errand(part, run_id)
            else:
                parts = {"open": self._open, "answer": self._answer, "deliver": self._deliver}
                await parts[part](run_id)
        except StorageError as error:
            log.error("%s The run will be taken up again.", error)
        except Exception:
            log.exception("A run broke down.")
            await self.fail(part, run_id)

    async def _open(self, run_id: str) -> None:
        uncertain = self._take_uncertainty("open", run_id)

        async def post() -> int | None:
            record = await despite_database(lambda: self._runs.get(run_id))
            if not record or record.phase != "opening":
                return record.priority if record else None
            posted = await write_to(
                record.question.origin.platform,
                self._services.surfaces,
                lambda surface, unsure: surface.open(record.question, record.run, uncertain=unsure),
                uncertain=uncertain,
                since=record.asked_at,
            )
            if isinstance(posted, DeliveryError):
                await self._conclude(record.run.ended("failed", str(posted)))
                return None
            await despite_database(lambda: self._runs.opened(run_id, posted))
            return record.priority

        if priority := await recorded(self._engine, "post", _PRIORITY, post):
            await self._engine.start("answer", run_id, priority=priority)

    async def _answer(self, run_id: str) -> None:
        try:
            async with Journal(self._engine) as journal:
                if not (begun := await journal.step("begin", _BEGUN, lambda: self._begin(run_id))):
                    return
                record, case = begun
                steps = DurableSteps(record, self._services, journal, self.snapshots)
                self.answering[run_id] = steps
                run = await self._loop(record, case, steps)
            # This is no step: it is safe to repeat, and no later step depends on its result.
            if await self._conclude(run):
                self._note_untried("deliver", run_id)
        finally:
            self.answering.pop(run_id, None)
        if record.question.origin.in_chat:
            await self._engine.start("deliver", run_id)
        for wrong in run.corrects:
            await self.start_errand("amend", wrong)

    async def _begin(self, run_id: str) -> tuple[Record, Case] | None:
        """The case holds the mode and the model's window, so a resumed run keeps to them."""
        if not (record := await despite_database(lambda: self._runs.begin(run_id))):
            return None
        return record, self._services.case_for(await settle(record, self._services))

    async def _loop(self, record: Record, case: Case, steps: DurableSteps) -> Run:
        start = Run(
            id=record.run.id,
            topic=record.run.topic,
            mode=case.mode.name,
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

    async def fail(self, part: Part, run_id: str) -> None:
        """End a run whose workflow broke down, so that its message doesn't stay unfinished."""
        if not (record := await despite_database(lambda: self._runs.get(run_id))):
            return
        if part == "call" or part == "amend":
            drop = partial(outbox.drop, run_id=run_id, errand=part)
            await despite_database(lambda: self._services.database.write(drop))
        elif part == "deliver":
            await despite_database(lambda: self._runs.close(run_id))
        elif await self._conclude(record.run.but(answer="").ended("failed", _BROKE_DOWN)):
            await self._engine.start("deliver", run_id)

    async def _conclude(self, run: Run, only_from: tuple[Phase, ...] = UNANSWERED) -> bool:
        """Whether there is now a message to deliver."""
        phase = await despite_database(lambda: self._runs.conclude(run, only_from=only_from))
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

    async def _deliver(self, run_id: str) -> None:
        uncertain = self._take_uncertainty("deliver", run_id)
        await Delivery(run_id, self._services, uncertain).carry_out(self._engine)

    async def _errand(self, errand: Errand, run_id: str) -> None:
        uncertain = self._take_uncertainty(errand, run_id)
        work = partial(run_errand, errand, run_id, self._services, uncertain=uncertain)
        await recorded(self._engine, errand, NOTHING, work)

    def _note_untried(self, part: Part, run_id: str) -> None:
        now = time.monotonic()
        self._untried = {key: at for key, at in self._untried.items() if now - at < OWN_SECONDS}
        self._untried[part, run_id] = now

    def _take_uncertainty(self, part: Part, run_id: str) -> bool:
        return time.monotonic() - self._untried.pop((part, run_id), -math.inf) >= OWN_SECONDS


def _stopped(run: Run) -> Run:
    events = tuple(event for event in run.events if event.stage != "finalize")
    unanswered = run.but(answer="", sources=(), cited=(), claims=(), open_findings=(), label="")
    unanswered = unanswered.but(unanswered=(), dispute=None, corrects=())
    return unanswered.but(events=events, clarifying=False).ended("cancelled", STOPPED.reason)
