"""Keep the engine in line with the database: every unclosed run needs a live workflow."""

import logging
import time
from collections.abc import Mapping, Sequence

from adapters.engine.dbos import DbosEngine, Job
from adapters.engine.interface import Part
from adapters.storage.runs import Unclosed
from bot.durable.steps import STOPPED
from bot.durable.workflow import OWN_SECONDS, Workflow
from bot.services import Services
from bot.serving.cluster import Cluster
from core.desk.record import Phase

log = logging.getLogger(__name__)

_PART: dict[Phase, Part] = {
    "opening": "open",
    "waiting": "answer",
    "answering": "answer",
    "delivering": "deliver",
}
_WAITED_TOO_LONG = "It waited too long for its turn."


class Reconciler:
    def __init__(
        self, services: Services, workflow: Workflow, engine: DbosEngine, cluster: Cluster
    ) -> None:
        self._services = services
        self._workflow = workflow
        self._engine = engine
        self._membership = cluster
        self._stalled_since: dict[tuple[Part, str], float] = {}

    async def stop_unwanted(self) -> None:
        """Stop the runs that were cancelled or erased, which may have happened elsewhere."""
        if answering := dict(self._workflow.answering):
            for run_id in answering.keys() - await self._services.runs.still_wanted([*answering]):
                answering[run_id].stopped.set()

    async def save_progress(self) -> None:
        """Store snapshots for other workers to show. No run waits for them or resumes from them."""
        moved = {s: s.shown for s in self._workflow.answering.values() if s.shown is not s.saved}
        if moved:
            await self._services.runs.progress([*moved.values()])
        for steps, run in moved.items():
            steps.saved = run

    async def sweep(self) -> None:
        """Take over from dead workers, restart stalled parts, and delete finished workflows.

        One worker does this. Jobs are read first, so that no later read is older than a job.
        """
        jobs = await self._engine.jobs()
        unclosed = await self._services.runs.unclosed()
        pending = await self._services.outbox.pending()
        if dead := {job.worker for job in jobs if job.worker} - await self._membership.living():
            log.info("Taking over the runs of %s.", ", ".join(sorted(dead)))
            await self._engine.take_over(dead)
        due: dict[tuple[Part, str], int] = {(_PART[r.phase], r.id): r.priority for r in unclosed}
        due |= dict.fromkeys(pending, 1)
        open_ids = {run_id for _, run_id in due}
        await self._engine.delete(
            [job for job in jobs if job.state != "alive" and job.run_id not in open_ids]
        )
        await self._restart_stalled(due, jobs)
        for run in unclosed:
            await self._end_if_due(run)

    async def _restart_stalled(
        self, due: Mapping[tuple[Part, str], int], jobs: Sequence[Job]
    ) -> None:
        by_name = {(job.part, job.run_id): job for job in jobs}
        now, earlier, self._stalled_since = time.monotonic(), self._stalled_since, {}
        for name, priority in due.items():
            if (job := by_name.get(name)) and job.state == "alive":
                continue
            if now - (since := earlier.get(name, now)) < OWN_SECONDS:
                self._stalled_since[name] = since
            elif job and job.state == "keeps crashing":
                await self._workflow.fail(*name)
            else:
                await self._engine.delete([job] if job else [])
                await self._engine.start(*name, priority=priority)

    async def _end_if_due(self, run: Unclosed) -> None:
        is_overdue = time.time() - run.asked_at > self._services.settings.queue_deadline
        if run.phase != "waiting" or not (run.cancelled or is_overdue):
            return
        if stored := await self._workflow.stored(run.id):
            await self._workflow.end_waiting(
                stored.ended("cancelled", STOPPED.reason)
                if run.cancelled
                else stored.ended("failed", _WAITED_TOO_LONG)
            )
