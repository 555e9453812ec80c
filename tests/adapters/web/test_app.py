import asyncio
import socket

import aiohttp
import pytest

from adapters.web.app import listening
from adapters.web.config import WebConfig
from core.errors import SetupError
from tests.adapters.web.conftest import app_for
from tests.adapters.web.example_run import STARTED


async def test_a_port_in_use_is_named(assistant):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        config = WebConfig(port=taken.getsockname()[1])
        with pytest.raises(SetupError, match=f"PORT {config.port} is in use"):
            async with listening(app_for(assistant, config), config):
                pass


async def test_a_host_that_does_not_resolve_is_named(assistant, monkeypatch):
    def unknown(*args, **kwargs):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    config = WebConfig(host="locahost", port=0)
    with pytest.raises(SetupError, match="HOST 'locahost'"):
        async with listening(app_for(assistant, config), config):
            pass


async def test_stopping_tells_waiting_clients_where_their_run_is(assistant):
    assistant.show(STARTED)
    config = WebConfig(port=0)
    async with aiohttp.ClientSession() as session:
        async with listening(app_for(assistant, config), config) as url:
            waiting = asyncio.ensure_future(session.post(f"{url}/api/run", json={"topic": "a"}))
            await assistant.watched.wait()
            stream = await session.get(f"{url}/page/runs/r1")
            await stream.content.readline()
        response = await waiting
        assert response.status == 503
        assert "/api/runs/r1" in (await response.json())["error"]
        assert "Redraft is stopping" in await stream.text()


def test_the_token_stays_out_of_the_configs_repr():
    assert "sesame" not in repr(WebConfig(token="sesame"))
