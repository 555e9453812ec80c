"""One attempt at an endpoint, through the OpenAI SDK."""

import asyncio
import json
from collections.abc import AsyncIterator
from typing import Any, cast
from urllib.parse import parse_qsl, urlsplit

import aiohttp
import httpx2
import openai

from adapters.models.completion import Completion
from adapters.models.config import EndpointConfig
from adapters.models.faults import Fault, read_fault
from core.model import Reply, Role

CONNECT_SECONDS = 10
MAX_RESPONSE_BYTES = 32 * 1024 * 1024
"""A stream takes a few hundred bytes for each token."""


class _BoundedBody(httpx2.AsyncByteStream):
    """The SDK holds a whole reply, or a whole event of a stream, before we see any of it."""

    def __init__(self, body: httpx2.AsyncByteStream) -> None:
        self._body = body

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._body:
            if (size := size + len(chunk)) > MAX_RESPONSE_BYTES:
                raise _EndlessError
            yield chunk

    async def aclose(self) -> None:
        await self._body.aclose()


class _EndlessError(aiohttp.ClientError):
    pass


async def _bound(response: httpx2.Response) -> None:
    response.stream = _BoundedBody(cast(httpx2.AsyncByteStream, response.stream))


class _Client(openai.AsyncOpenAI):
    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        """The SDK fills these from OPENAI_* variables, which are meant for OpenAI alone."""
        if self.base_url.host == "api.openai.com":
            return super().default_headers
        return {"Content-Type": "application/json", "User-Agent": self.user_agent}


class Connection:
    def __init__(self, config: EndpointConfig) -> None:
        url = urlsplit(config.base_url)
        self._authorization = f"Bearer {config.api_key}" if config.api_key else openai.omit
        self._client = _Client(
            base_url=url._replace(query="", fragment="").geturl(),
            default_query=dict(parse_qsl(url.query)),
            api_key="unused",  # Keeps the SDK from looking for one: each request sets its own.
            max_retries=0,  # The SDK would retry a billing error, and knows no overall deadline.
            timeout=openai.Timeout(None, connect=CONNECT_SECONDS),
            # A redirect would take the question, and perhaps the key, to another address.
            http_client=openai.DefaultAioHttpClient(
                follow_redirects=False, event_hooks={"response": [_bound]}
            ),
        )

    async def send(self, body: dict[str, Any], *, role: Role, into: Completion) -> Reply | Fault:
        try:
            # Plain dictionaries: servers stray from the SDK's types, which also cost CPU a chunk.
            stream = await self._client.post(
                "/chat/completions",
                body=body,
                options={"headers": {"Authorization": self._authorization, "X-Redraft-Role": role}},
                cast_to=object,
                stream=True,
                stream_cls=openai.AsyncStream[object],
            )
            async with stream:
                return await _receive(stream, into)
        except openai.APIStatusError as error:
            return read_fault(
                error.body,
                status=error.status_code,
                headers=error.response.headers,
                has_images=into.has_images,
            )
        except (openai.APIConnectionError, httpx2.HTTPError, aiohttp.ClientError) as error:
            return Fault("down", _connection_trouble(error))
        except openai.APIError as error:
            return read_fault(error.body, has_images=into.has_images)
        except (json.JSONDecodeError, UnicodeDecodeError):
            return Fault("down", "the reply was garbled")

    async def shutdown_dates(self) -> dict[str, str]:
        """Empty where the server has no list of models, or the key may not read it."""
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                listing = await self._client.get(
                    "/models",
                    options={"headers": {"Authorization": self._authorization}},
                    cast_to=object,
                )
        except (openai.APIError, httpx2.HTTPError, aiohttp.ClientError, TimeoutError, ValueError):
            return {}
        match listing:
            case {"data": list(models)}:
                dated = (m for m in models if isinstance(m, dict) and m.get("shutdown_date"))
                return {str(model.get("id")): str(model["shutdown_date"]) for model in dated}
        return {}

    async def close(self) -> None:
        await self._client.close()


async def _receive(stream: openai.AsyncStream[object], completion: Completion) -> Reply | Fault:
    """Reads a stream or a whole reply: some servers answer a request for a stream in one piece."""
    if "event-stream" not in stream.response.headers.get("content-type", ""):
        content = (await stream.response.aread()).lstrip()
        if content.startswith(b"{"):
            payload = json.loads(content)
            if not payload.keys() & {"choices", "error"}:
                return Fault("address", "the reply was not a chat completion")
            completion.add(payload)
            return completion.result()
        if content and not content.startswith((b"data:", b":")):
            return Fault("address", "the reply was a page, not JSON")
    async for chunk in stream:
        completion.add(chunk)
        if completion.is_full:
            break
    return completion.result()


def _connection_trouble(error: BaseException) -> str:
    """Describes the error in our own words, since the library's message holds the address."""
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, _EndlessError):
            return f"the reply was larger than {MAX_RESPONSE_BYTES >> 20} MB"
        if isinstance(cause, aiohttp.ClientSSLError):
            return "no trusted TLS connection could be made"
        if isinstance(cause, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError):
            return "no connection could be made"
        cause = cause.__cause__
    return "the connection broke"
