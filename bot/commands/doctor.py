"""`redraft doctor`: try each setting for real."""

import asyncio
import os
from collections.abc import AsyncIterator, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import typer
from aiohttp.web import Application

from adapters.engine.database import EngineDatabase
from adapters.models.diagnose import diagnose as diagnose_model
from adapters.storage import health
from adapters.storage.database import Database
from adapters.storage.library import Library
from adapters.storage.syncs import SyncStore
from adapters.terminal.show import show_diagnoses
from adapters.web.app import listening
from adapters.web.config import WebConfig
from bot import wiring
from bot.commands.start import start
from bot.config_file import ConfigFile
from bot.environment import read_config
from bot.platforms import diagnose_platforms
from bot.settings import Settings, revealed
from bot.sync import open_connectors
from core.diagnosis import Diagnosis
from core.errors import RedraftError, ScanError, SetupError
from core.modes.mode import DEFAULT_MODE
from core.review.planted import try_reviewer
from core.text.wording import counted


def run() -> None:
    async def show_all() -> bool:
        is_broken = False
        async for found in _diagnose():
            show_diagnoses(found)
            is_broken |= any(diagnosis.state == "broken" for diagnosis in found)
        return is_broken

    if asyncio.run(show_all()):
        raise typer.Exit(1)


async def _diagnose() -> AsyncIterator[list[Diagnosis]]:
    try:
        settings, config = start(), read_config()
    except SetupError as error:
        yield [Diagnosis(subject="Settings", state="broken", detail=str(error))]
        return
    yield [await _web(settings), *_folders(settings, config)]
    try:
        with wiring.open_database(settings) as database:
            yield list(_database(database))
            yield await _collections(settings, config, database)
            yield await _sources(settings, config, database)
    except RedraftError as error:
        remedy = "Check DATABASE_URL." if settings.database_url else "Check DATA_DIR."
        yield [Diagnosis(subject="Database", state="broken", detail=str(error), remedy=remedy)]
    yield [await _embedder(settings)]
    if settings.reference_url:
        from adapters.reference.diagnose import diagnose as diagnose_reference

        yield await diagnose_reference(settings.reference_url, contact=settings.reference_contact)
    model = wiring.chat_model(settings)
    try:
        yield (tried := await diagnose_model(model))
        if not any(diagnosis.state == "broken" for diagnosis in tried):
            yield [await try_reviewer(config.modes[DEFAULT_MODE], model.info, model)]
    finally:
        await model.close()
    yield await diagnose_platforms(settings, config.access(settings))


async def _web(settings: Settings) -> Diagnosis:
    web = WebConfig(settings.host, settings.port, revealed(settings.web_token))
    page = partial(Diagnosis, subject="Web page")
    for port in (0, web.port):
        try:
            async with listening(Application(), replace(web, port=port, token="any")):
                pass
        except SetupError as error:
            # A port that is taken may be taken by `serve`.
            return page(state="warning" if port else "broken", detail=str(error))
    if web.closed:
        remedy = "Set WEB_TOKEN to open the page and the API."
        detail = f"On {web.host}, it offers only /healthz and /slack/events."
        return page(state="warning", detail=detail, remedy=remedy)
    who = "whoever has WEB_TOKEN" if web.token else "this machine only"
    return page(state="ok", detail=f"{web.host}:{web.port}, for {who}.")


def _folders(settings: Settings, config: ConfigFile) -> Iterator[Diagnosis]:
    for entry in config.all_sources(settings):
        if entry.path and not os.access(entry.address, os.R_OK):
            yield Diagnosis(
                subject="Documents",
                state="broken",
                detail=f"{entry.address} is missing, or may not be read.",
                remedy="Check DOCS_DIR and the sources in redraft.toml.",
            )


def _database(database: Database) -> Iterator[Diagnosis]:
    with closing(EngineDatabase(database)) as engine_database:
        engine_database.check()
    yield health.diagnose(database)
    if database.is_sqlite and health.is_ephemeral(Path(database.name)):
        yield Diagnosis(subject="Disk", state="warning", detail=health.EPHEMERAL_DISK)


async def _collections(
    settings: Settings, config: ConfigFile, database: Database
) -> list[Diagnosis]:
    with closing(Library(database, None)) as library:
        sizes = {known.name: known.documents for known in await library.collections()}
    access = config.access(settings)
    return [
        Diagnosis(
            subject=f"Collection {name}",
            state="ok" if name in sizes else "warning",
            detail=f"{counted(sizes.get(name, 0), 'document')}. Read by: "
            + "; ".join(access.readers(name))
            + ".",
            remedy="" if name in sizes else f"redraft index PATH --collection {name}",
        )
        for name in sorted({*sizes, *access.named_collections})
    ]


async def _sources(settings: Settings, config: ConfigFile, database: Database) -> list[Diagnosis]:
    """Each connector is tried now. A fault that only a whole sync meets is told from the last."""
    try:
        connectors = open_connectors(config.sources, settings)
    except SetupError as error:
        return [Diagnosis(subject="Sources", state="broken", detail=str(error))]
    statuses = await SyncStore(database).statuses([entry.status for entry in config.sources])
    found = []
    for entry, last in zip(config.sources, statuses, strict=True):
        told = Diagnosis(subject=f"Source {entry.name}", state="ok", detail="It can be read.")
        try:
            if connector := connectors.get(entry):
                await connector.check()
        except ScanError as error:
            found.append(told.but(state="broken", detail=str(error)))
            continue
        if last.error:
            detail = f"Its last sync failed: {last.error}"
            found.append(told.but(state="warning", detail=detail, remedy="redraft sync"))
        elif connector:
            found.append(told)
    return found


async def _embedder(settings: Settings) -> Diagnosis:
    search = partial(Diagnosis, subject="Search")
    if not (embedder := wiring.embedder(settings)):
        return search(state="ok", detail="By keywords alone, since SEMANTIC_MODELS is false.")
    with closing(embedder):
        if await embedder.prepare():
            return search(state="ok", detail=f"By keywords, and by meaning with {embedder.name}.")
    remedy = "Check EMBEDDING_MODEL, or set SEMANTIC_MODELS=false."
    return search(state="warning", detail=f"By keywords alone. {embedder.problem}", remedy=remedy)
