"""One worker, from start to stop."""

import asyncio
import gc
import logging
import time
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from adapters.models.config import IN_EARNEST
from adapters.models.embedded import EmbeddedModel
from adapters.storage.retention import expire
from adapters.web.app import create_app, listening
from adapters.web.config import WebConfig
from bot.assistant import DurableAssistant
from bot.config_file import ConfigFile
from bot.durable.dbos import DbosEngine
from bot.durable.workflow import Workflow
from bot.ephemeral import EPHEMERAL_DISK, is_ephemeral
from bot.services import Services
from bot.serving.membership import alone_on_sqlite, joined
from bot.serving.platforms import Platforms
from bot.serving.sync import keep_fresh, sources
from bot.serving.tasks import every, running
from bot.serving.upkeep import Upkeep
from bot.settings import Settings, revealed
from bot.wiring import database_url, open_services
from core.desk.limits import DAY, HOUR
from core.errors import SetupError, StorageError
from core.model import ChatModel

log = logging.getLogger(__name__)

_DRAIN_SECONDS = 18
_SWEEP_SECONDS = 2.0
_GROUP_SECONDS = 5.0
_CANCEL_SECONDS = 1.0
_PROGRESS_SECONDS = 0.5
_HEALTH_SECONDS = 2.0
_YOUNG_OBJECTS = 10_000
"""Between collections. Python's 700 is less than one run makes."""


async def serve(settings: Settings, config: ConfigFile, stop: asyncio.Event) -> None:
    """Things are closed in the reverse of this order, so listening ends before the runs drain."""
    async with AsyncExitStack() as stack:
        stack.enter_context(alone_on_sqlite(database_url(settings)))
        services = await stack.enter_async_context(open_services(settings, config))
        membership = await stack.enter_async_context(joined(services.database))
        engine = DbosEngine(
            services.database, worker_id=membership.id, concurrency=settings.concurrent_runs
        )
        workflow = Workflow(services, engine)
        assistant = DurableAssistant(services, workflow, workers=membership.size)
        platforms = Platforms(settings, assistant, membership, services.database, stack)
        upkeep = Upkeep(services, workflow, engine, membership)

        web_config = WebConfig(settings.host, settings.port, revealed(settings.web_token))
        is_up = asyncio.Event()
        app = create_app(
            web_config,
            assistant,
            model=services.model.info,
            max_revisions=settings.max_revisions,
            ready=partial(_is_ready, services, is_up),
            metrics=partial(_metrics, services),
            desk=assistant.desk,
            slack_events=platforms.slack_events,
        )
        url = await stack.enter_async_context(listening(app, web_config))
        await stack.enter_async_context(
            running(
                every(_CANCEL_SECONDS, upkeep.stop_unwanted),
                every(_PROGRESS_SECONDS, upkeep.save_progress),
            )
        )
        await engine.launch(workflow.carry_out)
        stack.push_async_callback(engine.stop, within=_DRAIN_SECONDS)
        stack.callback(assistant.stop_starting)

        async def keep_up() -> None:
            async with running(
                every(HOUR, partial(_expire, services)),
                every(_GROUP_SECONDS, assistant.grouper.group),
            ):
                await every(_SWEEP_SECONDS, upkeep.sweep)

        indexing = partial(keep_fresh, services.knowledge, sources(settings, config))
        await stack.enter_async_context(
            running(
                _listen(services.model, platforms),
                membership.while_holding("upkeep", keep_up),
                membership.while_holding("indexing", indexing),
            )
        )
        if services.database.is_sqlite and is_ephemeral(Path(services.database.name)):
            log.warning(EPHEMERAL_DISK)
        gc.freeze()  # what is loaded by now stays, so no collection needs to walk it again
        gc.set_threshold(_YOUNG_OBJECTS)
        is_up.set()
        log.info("Redraft is at %s", url, extra={"fields": {"worker": membership.id}})
        await stop.wait()
        is_up.clear()
        log.info("Stopping. Runs that don't end in %d s are handed over.", _DRAIN_SECONDS)


async def _listen(model: ChatModel, platforms: Platforms) -> None:
    """Loading a model stalls the process for seconds, and chat waits only three."""
    await _warm_up(model)
    await asyncio.gather(*platforms.listeners())


async def _warm_up(model: ChatModel) -> None:
    if not isinstance(model, EmbeddedModel):
        return
    if model.info.trial:
        log.warning(
            "No endpoint is set, so a small model runs here, for trying out. %s", IN_EARNEST
        )
    try:
        await model.prepare()
    except SetupError as error:
        log.error("%s", error)


async def _expire(services: Services) -> None:
    days = services.settings.retention_days
    if days and (count := await expire(services.database, before=time.time() - days * DAY)):
        log.info("Deleted %d runs older than %g days.", count, days)


async def _is_ready(services: Services, is_up: asyncio.Event) -> bool:
    try:
        await asyncio.wait_for(services.runs.still_wanted([]), _HEALTH_SECONDS)
    except (StorageError, TimeoutError):
        return False
    return is_up.is_set()


async def _metrics(services: Services) -> bytes:
    try:
        unclosed = await asyncio.wait_for(services.runs.unclosed(), _HEALTH_SECONDS)
        services.metrics.count_open_runs(run.phase for run in unclosed)
    except (StorageError, TimeoutError):
        log.warning("The queue could not be counted, so its figures are the last known.")
    return services.metrics.render()
