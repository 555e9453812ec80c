"""Slack's Web API. Every failure leaves here as a `SlackError`, without a token or a text."""

import asyncio
import logging
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any
from weakref import WeakValueDictionary

import aiohttp
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from adapters.slack.config import SlackConfig
from adapters.slack.errors import SlackError, unless_refused
from adapters.slack.limits import RateLimit

Payload = dict[str, Any]

_TIMEOUT_SECONDS = 15
_READ_PAUSES = (0.1, 0.5)
_WRITES_THAT_WAIT = ("chat.postMessage", "chat.postEphemeral", "reactions.add")
"""An edit is paced instead, and a dialog's trigger would expire."""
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
        self._limits: WeakValueDictionary[object, RateLimit] = WeakValueDictionary()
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
        """Repeated only if it was rate limited: a write that seemed to fail may have landed."""
        request = partial(self._call, method, json=_given(arguments))
        if method not in _WRITES_THAT_WAIT:
            return await request()
        allowance = (method, arguments["channel"]) if method == "chat.postMessage" else method
        return await self._limits.setdefault(allowance, RateLimit()).call(request)

    async def post(self, channel: str, thread: str | None, **message: object) -> str:
        """Post a message, and return its `ts`."""
        reply = await self.write("chat.postMessage", channel=channel, thread_ts=thread, **message)
        # Under a deleted message, Slack answers ok and posts the reply in the channel itself.
        if thread and "message" in reply.data and not reply["message"].get("thread_ts"):
            with unless_refused("delete a reply that landed in the channel"):
                await self.read("chat.delete", channel=channel, ts=reply["ts"])  # safe to repeat
            raise SlackError("thread_not_found")
        return str(reply["ts"])

    async def read(self, method: str, **arguments: object) -> AsyncSlackResponse:
        """It waits out a rate limit, which can take minutes. A caller in a hurry sets a timeout."""
        limit = self._limits.setdefault(method, RateLimit())
        request = partial(self._call, method, data=_given(arguments))
        for pause in _READ_PAUSES:
            try:
                return await limit.call(request)
            except SlackError as error:
                if error.permanent or error.code == "ratelimited":
                    raise
            await asyncio.sleep(pause)
        return await limit.call(request)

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
