import asyncio
import contextlib
import shutil
from dataclasses import replace

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from adapters.slack.config import SlackConfig
from adapters.slack.platform import SlackPlatform
from adapters.storage.database import Database
from adapters.storage.schema import migrate
from tests.adapters.slack.flows import Documents
from tests.fakes.slack import FakeSlack
from tests.fakes.slack_workspace import APP_TOKEN, BOT_TOKEN, SIGNING_SECRET
from tests.harness import assistant_for


@pytest.fixture
async def slack():
    async with FakeSlack(retry_delays=(0, 0.05, 0.1)) as fake:
        fake.faults.retry_after = 0
        yield fake


@pytest.fixture
def config(slack):
    return SlackConfig(BOT_TOKEN, APP_TOKEN, None, slack.api_url)


@pytest.fixture
async def platform_for(config):
    """A platform that isn't listening."""
    async with contextlib.AsyncExitStack() as stack:

        def build(assistant=None, *, workers=1, **options):
            platform = SlackPlatform(replace(config, **options), assistant, workers=lambda: workers)
            stack.push_async_callback(platform.close)
            return platform

        yield build


@contextlib.asynccontextmanager
async def over_socket(slack, platform):
    others = len(slack.delivery.sockets)
    listening = asyncio.create_task(platform.listen())
    try:
        await slack.connected(others + 1)
        yield
    finally:
        listening.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await listening


@contextlib.asynccontextmanager
async def over_http(slack, platform):
    app = web.Application()
    app.router.add_post("/slack/events", platform.handle_http)
    async with TestServer(app) as server:
        url = str(server.make_url("/slack/events"))
        slack.delivery.request_urls.append(url)
        yield url
        slack.delivery.request_urls.remove(url)


@pytest.fixture(scope="session")
def migrated(tmp_path_factory):
    """An empty database to copy, since migrating takes longer than most tests."""
    file = tmp_path_factory.mktemp("migrated") / "redraft.db"
    with contextlib.closing(Database(f"sqlite:///{file}")) as database:
        migrate(database)
    return file


@pytest.fixture
async def start(slack, platform_for, tmp_path, migrated):
    """Start the real Assistant behind the adapter, and return it, with its `platform`."""
    shutil.copy(migrated, tmp_path)
    async with contextlib.AsyncExitStack() as stack:

        async def start(
            model, *, transport="socket", env=None, toml="", documents=False, **options
        ):
            indexed = Documents(tmp_path)
            searcher = indexed.open if documents else None
            assistant = await stack.enter_async_context(
                assistant_for(tmp_path, model, env=env, toml=toml, searcher=searcher)
            )
            if documents:
                stack.callback(indexed.library.close)
                await indexed.index()
            if transport == "http":
                options |= {"app_token": None, "signing_secret": SIGNING_SECRET}
            assistant.platform = platform = platform_for(assistant, **options)
            assistant.attach("slack", platform.surface)
            connect = over_http if transport == "http" else over_socket
            await stack.enter_async_context(connect(slack, platform))
            return assistant

        yield start
