"""Stay connected to Slack through Socket Mode."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable
from typing import NoReturn, TypeVar

from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp

from adapters.slack.api import Api, sdk_logger
from adapters.slack.errors import TOKEN_REMEDIES, SlackError
from core.errors import SetupError

log = logging.getLogger(__name__)

T = TypeVar("T")

_LONGEST_PAUSE_SECONDS = 30.0
_CONNECT_SECONDS = 5.0
_POLL_SECONDS = 0.25
_POLLS_OF_GRACE = 6


async def outlast_outage(call: Callable[[], Awaitable[T]], *, setting: str) -> T:
    """Repeat `call` until Slack answers. A refusal means that the token in `setting` is wrong."""
    pause = 0.25
    while True:
        try:
            return await call()
        except SlackError as error:
            if error.permanent:
                refusal = f"Slack refused {setting} ({error.code}). {TOKEN_REMEDIES[setting]}"
                raise SetupError(refusal) from None
            log.warning("Connecting to Slack failed, and will be tried again: %s", error)
            await asyncio.sleep(max(pause, error.retry_after))
            pause = min(pause * 2, _LONGEST_PAUSE_SECONDS)


async def stay_connected(app: AsyncApp, api: Api, app_token: str) -> NoReturn:
    """Hold a connection, replacing any client that stays down. The SDK reconnects by itself, but
    after a failed handshake it retries a single-use URL, and it only logs a revoked token."""
    while True:
        url = await outlast_outage(api.socket_url, setting="SLACK_APP_TOKEN")
        handler = AsyncSocketModeHandler(
            app, app_token, logger=sdk_logger(), web_client=api.client, ping_interval=5
        )
        client = handler.client
        client.wss_uri = url
        try:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_CONNECT_SECONDS):
                    await client.connect()  # type: ignore[no-untyped-call]
                log.info("Connected to Slack")
                misses = 0
                while misses < _POLLS_OF_GRACE:
                    await asyncio.sleep(_POLL_SECONDS)
                    misses = 0 if await client.is_connected() else misses + 1
            log.warning("The connection to Slack is down, and will be made anew")
        finally:
            await client.close()  # type: ignore[no-untyped-call]
