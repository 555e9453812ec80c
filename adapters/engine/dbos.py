"""DBOS Transact as the engine. Only `serve` launches it."""

import asyncio
import contextvars
import logging
import math
import threading
from collections.abc import Awaitable, Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, cast, get_args

import sqlalchemy as sa
from dbos import (
    DBOS,
    DBOSClient,
    DBOSPortableJSONSerializer,
    SetEnqueueOptions,
    SetWorkflowID,
    WorkflowStatus,
)

from adapters.engine.database import EngineDatabase
from adapters.engine.interface import Json, Part
from adapters.storage.database import Database, scrub

_NAME = "redraft"
_VERSION = "1"
"""DBOS resumes only the workflows of its own version, so this never changes."""
_QUEUE = "answers"
_POLL_SECONDS = 0.25
_SLOT_FREED_SECONDS = 0.05
_BETWEEN_WAKES_SECONDS = 0.1
"""A look at the queue costs about as much for one run as for many, so a burst's runs share one."""
_THREADS = 8
_ENQUEUED_AT_ONCE = 2
"""Leaves threads free, so that the first runs of a burst begin while the rest are enqueued."""
_MOST_CRASHES = 50
_ENDED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]


@dataclass(frozen=True)
class Job:
    """One part of one run, as the engine sees it."""

    part: Part
    run_id: str
    state: Literal["alive", "ended", "keeps crashing"]
    worker: str | None
    """The worker that is running it."""


class DbosEngine:
    def __init__(self, database: Database, *, worker_id: str, concurrency: int) -> None:
        self._database = EngineDatabase(database)
        self._worker_id = worker_id
        self._concurrency = concurrency
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._broken: set[str | None] = set()
        """Workflows that could not record a step. On a full disk, DBOS thinks them alive."""
        self._is_stopping = False
        self._enqueuing = asyncio.Semaphore(_ENQUEUED_AT_ONCE)
        self._starting: list[Job] = []
        """In a burst, a start can wait for so long that a sweep would think its run stalled."""
        self._next_wake = 0.0

    async def launch(self, run_part: Callable[[Part, str], Awaitable[None]]) -> None:
        # With a handler there, DBOS adds none of its own, and its lines go through our formatter.
        logging.getLogger("dbos").addHandler(logging.NullHandler())
        self._database.check()
        DBOS(
            config={
                "name": _NAME,
                "application_version": _VERSION,
                "executor_id": self._worker_id,
                "system_database_url": self._database.url,
                "system_database_engine": self._database.engine,
                "serializer": DBOSPortableJSONSerializer(),
                "max_executor_threads": _THREADS,
                "use_listen_notify": False,
                "enable_otlp": False,
                "log_level": "WARNING",
            }
        )

        @DBOS.workflow(name="part_of_a_run", max_recovery_attempts=_MOST_CRASHES)
        async def workflow(part: Part, run_id: str) -> None:
            name = _workflow_id(part, run_id)
            self._tasks[name] = cast(asyncio.Task[None], asyncio.current_task())
            try:
                await run_part(part, run_id)
            finally:
                self._tasks.pop(name, None)
                if part == "answer":
                    self._wake(after=_SLOT_FREED_SECONDS)

        self._workflow = workflow
        try:
            DBOS.launch()
        except sa.exc.DBAPIError as error:
            raise self._database.storage_error(error) from None
        await DBOS.register_queue_async(
            _QUEUE, worker_concurrency=self._concurrency, polling_interval_sec=_POLL_SECONDS
        )

    async def start(self, part: Part, run_id: str, *, priority: int = 1) -> None:
        """Within a workflow's context, DBOS would record the start as one of its steps.

        The id already makes it safe to repeat, and a replay may have taken other steps before it.
        """
        self._starting.append(job := Job(part, run_id, "alive", None))
        try:
            with self._translating_errors():
                starting = self._start(part, run_id, priority)
                await asyncio.create_task(starting, context=contextvars.Context())
        finally:
            self._starting.remove(job)

    async def step(self, name: str, work: Callable[[], Awaitable[Json]]) -> Json:
        async def run() -> Json:
            return await work()

        with self._translating_errors():
            return await DBOS.run_step_async({"name": name}, run)

    async def jobs(self) -> list[Job]:
        starting = list(self._starting)
        statuses = await DBOS.list_workflows_async(load_input=False, load_output=False)
        return [*starting, *map(self._job, statuses)]

    async def delete(self, jobs: Sequence[Job]) -> None:
        """Delete what was recorded for them. They can then be started anew."""
        if names := [_workflow_id(job.part, job.run_id) for job in jobs]:
            await DBOS.delete_workflows_async(names)
            self._broken.difference_update(names)

    async def take_over(self, worker_ids: Collection[str]) -> None:
        await DBOS.recover_workflows_async(list(worker_ids))
        self._wake()

    async def stop(self, *, within: float) -> None:
        """Take no more runs, give those under way some time, and leave the rest to be resumed."""
        self._is_stopping = True
        self._database.stop_waiting()
        seconds = math.floor(within) if self._tasks else 0
        options = {"destroy_registry": True, "workflow_completion_timeout_sec": seconds}
        stopping = threading.Thread(target=DBOS.destroy, kwargs=options, daemon=True)
        stopping.start()
        while stopping.is_alive():  # noqa: ASYNC110 (DBOS is shutting the default executor down)
            await asyncio.sleep(0.02)
        for task in (unfinished := list(self._tasks.values())):
            task.cancel()
        await asyncio.gather(*unfinished, return_exceptions=True)
        self._database.close()

    async def _start(self, part: Part, run_id: str, priority: int) -> None:
        with SetWorkflowID(_workflow_id(part, run_id)):
            if part != "answer":
                await DBOS.start_workflow_async(self._workflow, part, run_id)
                return
            async with self._enqueuing:
                with SetEnqueueOptions(priority=priority):
                    await DBOS.enqueue_workflow_async(_QUEUE, self._workflow, part, run_id)
        self._wake()

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        """Keep a failing database or the engine's shutdown from counting as the run's failure."""
        try:
            yield
        except Exception as error:
            if self._is_stopping:
                raise asyncio.CancelledError from None
            if isinstance(error, sa.exc.DBAPIError):
                self._broken.add(DBOS.workflow_id)
                raise self._database.storage_error(error) from None
            raise

    def _wake(self, *, after: float = 0) -> None:
        """Have the queue looked at before its next poll, unless that has been arranged."""
        loop = asyncio.get_running_loop()
        if (now := loop.time()) >= self._next_wake:
            self._next_wake = max(now + after, self._next_wake + _BETWEEN_WAKES_SECONDS)
            loop.call_at(self._next_wake, self._wake_now)

    def _wake_now(self) -> None:
        if not self._is_stopping:
            DBOS.wake_queue(_QUEUE)

    def _job(self, status: WorkflowStatus) -> Job:
        run_id, _, name = status.workflow_id.partition(":")
        part = cast(Part, name)
        if status.status == "MAX_RECOVERY_ATTEMPTS_EXCEEDED":
            return Job(part, run_id, "keeps crashing", None)
        worker = status.executor_id if status.status == "PENDING" else None
        has_broken_off = status.workflow_id in self._broken - self._tasks.keys()
        has_ended = has_broken_off or status.status in _ENDED
        return Job(part, run_id, "ended" if has_ended else "alive", worker)


def erase_records(database: Database, run_ids: Collection[str]) -> None:
    """Blocking. Delete what the engine recorded for these runs, whether or not it is running."""
    engine_database = EngineDatabase(database)
    engine_database.stop_waiting()
    try:
        if engine_database.exists():
            client = DBOSClient(
                system_database_engine=engine_database.engine,
                application_name=_NAME,
                retry_connection_errors=False,
            )
            for run_id in run_ids:
                client.delete_workflows([_workflow_id(part, run_id) for part in get_args(Part)])
            client.destroy()
            scrub(engine_database.engine)
    except sa.exc.DBAPIError as error:
        raise engine_database.storage_error(error) from None
    finally:
        engine_database.close()


def _workflow_id(part: Part, run_id: str) -> str:
    return f"{run_id}:{part}"
