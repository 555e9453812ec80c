from contextlib import AsyncExitStack
from functools import partial

import pytest
from discord.gateway import DiscordWebSocket
from discord.http import Route

from tests.adapters.discord.desk import open_office
from tests.adapters.discord.running import running
from tests.fakes.discord import FakeDiscord


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr("adapters.discord.failures._PAUSES", (0.0, 0.0, 0.0))
    monkeypatch.setattr("adapters.discord.platform._FIRST_PAUSE", 0.01)
    monkeypatch.setattr("bot.durable.retry._FIRST_PAUSE", 0.01)


@pytest.fixture
async def fake(monkeypatch):
    """The library keeps its URLs on its classes, so they are put back afterwards."""
    monkeypatch.setattr(Route, "BASE", Route.BASE)
    monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", DiscordWebSocket.DEFAULT_GATEWAY)
    async with FakeDiscord(requests_per_second=10_000) as discord:
        yield discord


@pytest.fixture
async def start(fake, tmp_path, caplog):
    """Starts the bot. The library only logs what a handler raises, so that fails the test here."""
    async with AsyncExitStack() as stack:
        yield lambda **options: stack.enter_async_context(running(fake, tmp_path, **options))
    assert not [r.exc_text for r in caplog.get_records("call") if r.exc_info]


@pytest.fixture
def office(fake, start, tmp_path):
    return partial(open_office, fake, start, tmp_path)
