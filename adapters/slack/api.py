"""Slack's Web API. Every failure leaves here as a `SlackError`, without a token or a text."""

import asyncio
import logging
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import aiohttp
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from adapters.slack.config import SlackConfig
from adapters.slack.errors import SlackError

Payload = dict[str, Any]

_TIMEOUT_SECONDS = 15
_READ_PAUSES = (0.1, 0.5)
_LONGEST_READ_PAUSE = 5.0
_PAGE_SIZE = 500
_MAX_PAGES = 20


@dataclass(frozen=True)
class Identity:
    """Who the bot token is."""

    user: str
    bot: str | None
    name: str
    team: str
    team_name: str
    scopes: frozenset[str] | None
    """None where a proxy drops the header that lists them."""


def sdk_logger() -> logging.Logger:
    """A logger for the SDK and Bolt, limited to errors: below that they log people's text."""
    logger = logging.getLogger("adapters.slack.sdk")
    logger.setLevel(logging.ERROR)
    return logger


class Api:
    def __init__(self, config: SlackConfig) -> None:
        self._config = config
        self._identity: Identity | None = None
        self.url = (config.api_url or AsyncWebClient.BASE_URL).rstrip("/") + "/"
        self.client = AsyncWebClient(
            token=config.bot_token,
            base_url=self.url,
            logger=sdk_logger(),
            # By default the SDK resends a post after a dropped connection, which can double it.
            retry_handlers=[],
        )

    @cached_property
    def session(self) -> aiohttp.ClientSession:
        """Made at first use, since it needs a running event loop."""
        return aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=_TIMEOUT_SECONDS))

    async def identity(self) -> Identity:
        if self._identity is None:
            reply = await self.read("auth.test")
            scopes = reply.headers.get("x-oauth-scopes")
            self._identity = Identity(
                user=reply["user_id"],
                bot=reply.get("bot_id"),
                name=reply.get("user", "Redraft"),
                team=reply["team_id"],
                team_name=reply.get("team", reply["team_id"]),
                scopes=None if scopes is None else frozenset(scopes.replace(",", " ").split()),
            )
        return self._identity

    async def socket_url(self) -> str:
        """A Socket Mode address, good for one connection."""
        headers = {"Authorization": f"Bearer {self._config.app_token}"}
        return str((await self._call("apps.connections.open", headers=headers))["url"])

    async def write(self, method: str, **arguments: object) -> AsyncSlackResponse:
        """One attempt only: a write that seemed to fail may have landed."""
        return await self._call(method, json=_given(arguments))

    async def read(self, method: str, **arguments: object) -> AsyncSlackResponse:
        for pause in _READ_PAUSES:
            try:
                return await self._call(method, data=_given(arguments))
            except SlackError as error:
                if error.permanent or error.retry_after > _LONGEST_READ_PAUSE:
                    raise
                await asyncio.sleep(max(pause, error.retry_after))
        return await self._call(method, data=_given(arguments))

    async def messages(self, method: str, **arguments: object) -> list[Payload]:
        """A channel's or a thread's messages, each once: a parent comes again on every page."""
        pages = self.pages(method, **arguments)
        return list({one["ts"]: one async for page in pages for one in page["messages"]}.values())

    async def pages(self, method: str, **arguments: object) -> AsyncIterator[AsyncSlackResponse]:
        """Follow the cursor, since Slack may send a short page before the last."""
        cursor = None
        for _ in range(_MAX_PAGES):
            page = await self.read(method, limit=_PAGE_SIZE, cursor=cursor, **arguments)
            yield page
            if not (cursor := next_cursor(page)):
                return

    async def close(self) -> None:
        await self.session.close()

    async def _call(self, method: str, **request: Any) -> AsyncSlackResponse:
        if self.session.closed:
            raise SlackError("unreachable")
        self.client.session = self.session
        try:
            return await self.client.api_call(method, **request)
        except SlackApiError as error:
            raise _translate(error.response) from None
        except (aiohttp.ClientError, TimeoutError):
            raise SlackError("unreachable") from None


def next_cursor(page: AsyncSlackResponse) -> str | None:
    return (page.get("response_metadata") or {}).get("next_cursor") or None


def _given(arguments: Payload) -> Payload:
    return {name: value for name, value in arguments.items() if value is not None}


def _translate(response: object) -> SlackError:
    if not isinstance(response, AsyncSlackResponse) or response.status_code >= 500:
        return SlackError("unreachable")
    if response.status_code == 429:
        wait = str(response.headers.get("Retry-After", ""))
        return SlackError("ratelimited", retry_after=float(wait) if wait.isdecimal() else 1.0)
    body = response.data if isinstance(response.data, dict) else {}
    return SlackError(str(body.get("error", "unreachable")), needed=str(body.get("needed", "")))
