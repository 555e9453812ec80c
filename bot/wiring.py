"""From settings to the things that they describe. Each SDK is imported only if it is needed."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, contextmanager, nullcontext
from typing import TYPE_CHECKING, get_args

from adapters.formats.reading import READERS
from adapters.models.config import (
    OPENAI_MODEL,
    EmbeddedConfig,
    EndpointConfig,
    default_context_window,
)
from adapters.models.embedded import EmbeddedModel
from adapters.storage.database import Database, driver_url, sqlite_url
from adapters.storage.library import Library
from adapters.storage.schema import is_in_use, migrate
from bot.config_file import ConfigFile
from bot.knowledge import Knowledge
from bot.services import Services
from bot.settings import Settings, revealed
from core.errors import SetupError
from core.model import ChatModel, Role

if TYPE_CHECKING:
    from adapters.models.embedder import OnnxEmbedder
    from adapters.reference.mediawiki import MediaWiki

_UNNAMED_MODEL = "default"
"""A server with one model, such as llama.cpp's, takes any name."""


@asynccontextmanager
async def open_services(settings: Settings, config: ConfigFile) -> AsyncIterator[Services]:
    with open_database(settings) as database, open_knowledge(settings, database) as knowledge:
        model, wiki = chat_model(settings), reference(settings)
        services = Services(
            settings, config, database=database, model=model, knowledge=knowledge, reference=wiki
        )
        try:
            yield services
        finally:
            services.close()
            await model.close()
            if wiki:
                await wiki.close()


@contextmanager
def open_database(settings: Settings) -> Iterator[Database]:
    with closing(Database(database_url(settings))) as database:
        migrate(database)
        yield database


@contextmanager
def existing_database(settings: Settings) -> Iterator[Database]:
    """Open the database without creating or migrating it."""
    with closing(Database(database_url(settings))) as database:
        if not is_in_use(database):
            raise SetupError(
                f"Redraft has stored nothing in {database.name}. Check DATA_DIR and DATABASE_URL."
            )
        yield database


@contextmanager
def open_knowledge(settings: Settings, database: Database) -> Iterator[Knowledge]:
    model = embedder(settings)
    with closing(model) if model else nullcontext(), closing(Library(database, model)) as library:
        try:
            yield Knowledge(database, library, model)
        finally:
            READERS.stop_all()  # or the process, as it exits, would wait for their threads


def database_url(settings: Settings) -> str:
    if given := revealed(settings.database_url):
        return driver_url(given)
    try:
        settings.data_dir.mkdir(parents=True, exist_ok=True, mode=0o700)
    except OSError as error:
        message = f"DATA_DIR {settings.data_dir} can't be made a folder: {error.strerror}."
        raise SetupError(message) from None
    return sqlite_url(settings.data_dir / "redraft.db")


def embedder(settings: Settings) -> "OnnxEmbedder | None":
    if not settings.semantic_models:
        return None
    from adapters.models.embedder import DEFAULT_EMBEDDING_MODEL, OnnxEmbedder

    return OnnxEmbedder(settings.embedding_model or DEFAULT_EMBEDDING_MODEL)


def reference(settings: Settings) -> "MediaWiki | None":
    if not settings.reference_url:
        return None
    from adapters.reference.mediawiki import MediaWiki

    return MediaWiki(settings.reference_url, contact=settings.reference_contact)


def chat_model(settings: Settings) -> ChatModel:
    if settings.is_hosted:
        from adapters.models.endpoint import EndpointModel

        return EndpointModel(endpoint_config(settings))
    return EmbeddedModel(
        EmbeddedConfig(
            model=settings.local_model,
            folder=settings.data_dir / "models",
            temperature=settings.model_temperature,
            context_window=settings.model_context_window or EmbeddedConfig.context_window,
            threads=settings.local_model_threads,
        )
    )


def endpoint_config(settings: Settings) -> EndpointConfig:
    """Each key goes only to the URL that it was set for."""
    own_url = settings.inference_base_url
    url = own_url or settings.openai_base_url
    default = settings.default_model or (_UNNAMED_MODEL if own_url else OPENAI_MODEL)
    named: dict[Role, str | None] = {r: getattr(settings, f"{r}_model") for r in get_args(Role)}
    return EndpointConfig(
        base_url=url,
        api_key=revealed(settings.model_access_key if own_url else settings.openai_api_key),
        key_setting="MODEL_ACCESS_KEY" if own_url else "OPENAI_API_KEY",
        router_name=settings.inference_router_name,
        models={role: name or default for role, name in named.items()},
        model_settings={
            role: f"{role.upper() if name else 'DEFAULT'}_MODEL" for role, name in named.items()
        },
        fallback_model=settings.fallback_model,
        temperature=settings.model_temperature,
        timeout=settings.model_timeout,
        attempts=settings.model_attempts,
        context_window=settings.model_context_window or default_context_window(url),
    )
