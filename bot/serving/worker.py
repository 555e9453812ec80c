"""One worker, from start to stop."""

import asyncio
import gc
import logging
import time
from collections.abc import Set
from contextlib import AsyncExitStack
from functools import partial
from itertools import starmap
from pathlib import Path

from adapters.engine.dbos import DbosEngine
from adapters.formats.limits import MEGABYTE
from adapters.formats.reading import READERS
from adapters.mcp.route import mcp_handler
from adapters.models.config import IN_EARNEST
from adapters.models.embedded import EmbeddedModel
from adapters.storage.health import EPHEMERAL_DISK, is_ephemeral
from adapters.storage.retention import expire
from adapters.storage.workers import ReadingAttempts, lock_sqlite
from adapters.web.app import create_app, listening
from adapters.web.config import WebConfig
from bot.assistant import DurableAssistant
from bot.config_file import ConfigFile
from bot.durable.workflow import Workflow
from bot.notifier import Notifier
from bot.sample import SampleHandbook
from bot.services import Services
from bot.serving.cluster import Work, join_cluster
from bot.serving.platforms import connect_platforms, keep_listening
from bot.serving.reconciler import Reconciler
from bot.serving.sync import keep_synced
from bot.serving.tasks import every, running, supervising
from bot.settings import Settings, revealed
from bot.sync import Syncer
from bot.wiring import database_url, open_services
from core.desk.limits import DAY, HOUR
from core.errors import SetupError, StorageError
from core.model import ChatModel

log = logging.getLogger(__name__)

_TRIAL_MODEL = f"No endpoint is set, so a small model runs here, for trying out. {IN_EARNEST}"
_DRAIN_SECONDS = 18
_SWEEP_SECONDS = 2.0
_DESK_SECONDS = 5.0
_CANCEL_SECONDS = 1.0
_PROGRESS_SECONDS = 0.5
_HEALTH_SECONDS = 2.0
_YOUNG_OBJECTS = 50_000
"""Allocations between garbage collections. Python's default of 700 is less than one run makes."""


async def serve(settings: Settings, config: ConfigFile, stop: asyncio.Event) -> None:
    """Things are closed in the reverse of this order, so listening ends before the runs drain."""
    async with AsyncExitStack() as stack:
        faults = stack.enter_context(supervising())
        stack.enter_context(lock_sqlite(database_url(settings)))
        services = await stack.enter_async_context(open_services(settings, config))
        READERS.memory = settings.reader_memory_mb * MEGABYTE
        READERS.attempts = ReadingAttempts(services.database)
        syncer = Syncer(services.knowledge.library, services.sources, settings)
        cluster = await stack.enter_async_context(join_cluster(services.database))
        engine = DbosEngine(
            services.database, worker_id=cluster.worker_id, concurrency=settings.concurrent_runs
        )
        workflow = Workflow(services, engine)
        assistant = DurableAssistant(services, workflow, workers=cluster.size)
        listeners, slack_events = connect_platforms(services, assistant, cluster, stack)
        reconciler = Reconciler(services, workflow, engine, cluster)

        web_config = WebConfig(settings.host, settings.port, revealed(settings.web_token))
        is_up = asyncio.Event()
        app = create_app(
            web_config,
            assistant,
            sample=SampleHandbook(services.knowledge.library),
            model=services.model.info,
            model_status=partial(_model_status, services.model),
            max_revisions=settings.max_revisions,
            ready=partial(_is_ready, services, is_up, faults),
            metrics=partial(_metrics, services),
            desk=assistant.desk,
            slack_events=slack_events,
            mcp=mcp_handler(assistant, assistant.desk),
        )
        url = await stack.enter_async_context(listening(app, web_config))
        stopping = every(_CANCEL_SECONDS, reconciler.stop_unwanted, vital=True)
        saving = every(_PROGRESS_SECONDS, reconciler.save_progress)
        await stack.enter_async_context(running(stopping, saving))
        # In turns: DBOS's own lock around its migrations doesn't hold behind a transaction pooler.
        await cluster.while_holding("launch", partial(engine.launch, workflow.run_part))
        stack.push_async_callback(engine.stop, within=_DRAIN_SECONDS)
        stack.callback(assistant.stop_starting)

        async def maintain() -> None:
            await asyncio.gather(
                every(HOUR, partial(_expire, services)),
                every(_SWEEP_SECONDS, reconciler.sweep, vital=True),
                every(_DESK_SECONDS, assistant.grouper.group),
                every(HOUR, assistant.rechecker.expire),
                every(_DESK_SECONDS, assistant.rechecker.recheck_approved),
                every(_DESK_SECONDS, assistant.rechecker.recheck_runs),
                every(_DESK_SECONDS, Notifier(services).send_due),
            )

        indexing = partial(keep_synced, services.knowledge, syncer)
        await stack.enter_async_context(
            running(
                _listen(services.model, listeners),
                cluster.while_holding("upkeep", maintain),
                cluster.while_holding("indexing", indexing),
            )
        )
        if services.database.is_sqlite and is_ephemeral(Path(services.database.name)):
            log.warning(EPHEMERAL_DISK)
        gc.freeze()  # what is loaded by now stays, so no collection needs to walk it again
        gc.set_threshold(_YOUNG_OBJECTS)
        is_up.set()
        log.info("Redraft is at %s", url, extra={"fields": {"worker": cluster.worker_id}})
        await stop.wait()
        is_up.clear()
        log.info("Stopping. Runs that don't end in %d s are handed over.", _DRAIN_SECONDS)


async def _listen(model: ChatModel, listeners: dict[str, Work]) -> None:
    """Load the model first: that stalls the process for seconds, and chat waits only three."""
    if isinstance(model, EmbeddedModel):
        if model.info.trial:
            log.warning(_TRIAL_MODEL)
        try:
            await model.prepare()
        except SetupError as error:
            log.error("%s", error)
    async with running(*starmap(keep_listening, listeners.items())):
        await asyncio.Event().wait()


def _model_status(model: ChatModel) -> str:
    return model.status if isinstance(model, EmbeddedModel) else ""


async def _expire(services: Services) -> None:
    days = services.settings.retention_days
    if days and (count := await expire(services.database, before=time.time() - days * DAY)):
        log.info("Deleted %d runs older than %g days.", count, days)


async def _is_ready(services: Services, is_up: asyncio.Event, faults: Set[object]) -> bool:
    try:
        await asyncio.wait_for(services.runs.still_wanted([]), _HEALTH_SECONDS)
    except (StorageError, TimeoutError):
        return False
    return is_up.is_set() and not faults


async def _metrics(services: Services) -> bytes:
    try:
        unclosed = await asyncio.wait_for(services.runs.unclosed(), _HEALTH_SECONDS)
        services.metrics.count_open_runs(run.phase for run in unclosed)
    except (StorageError, TimeoutError):
        log.warning("The queue could not be counted, so its figures are the last known.")
    return services.metrics.render()
