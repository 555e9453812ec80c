"""Files attached to a question."""

import asyncio
import contextlib
from collections.abc import Iterator

import aiohttp
from yarl import URL

from adapters.slack.api import Api, Payload
from adapters.slack.blocks import Part, cards, forwarded
from adapters.slack.errors import SlackError
from core.errors import DeliveryError
from core.question import File

_SLACK_DOMAINS = (".slack.com", ".slack-gov.com")
_DOWNLOAD_SECONDS = 60
_ELSEWHERE = "it is stored outside Slack."


async def attached(api: Api, message: Payload, *, within: float) -> tuple[File, ...]:
    """Its own files, those of what it forwards, and the pictures among its blocks."""
    unique = {file["id"]: file for file in _listed(message)}.values()
    return tuple(await asyncio.gather(*(_describe(api, file, within=within) for file in unique)))


def _listed(message: Part) -> Iterator[Part]:
    yield from message.get("files") or ()
    for part in (message, *(message.get("blocks") or ())):
        title = part.get("title")
        name = (title.get("text") if isinstance(title, dict) else title) or part.get("alt_text")
        if file_id := (part.get("slack_file") or {}).get("id") or part.get("file_id"):
            yield {"id": file_id, "title": name, "file_access": "check_file_info"}
        elif url := part.get("video_url") or part.get("image_url") or part.get("external_id"):
            yield {"id": url, "title": name or "An image", "is_external": True}
    for card in cards(message):
        yield from _listed(forwarded(card))


async def _describe(api: Api, file: Part, *, within: float) -> File:
    # In a shared channel, an event gives only the file's id.
    if file.get("file_access") == "check_file_info":
        with contextlib.suppress(SlackError, TimeoutError):
            async with asyncio.timeout(within):
                file = (await api.read("files.info", file=file["id"]))["file"]
    return File(
        id=file["id"],
        name=file.get("name") or file.get("title") or "an attached file",
        size=file.get("size") or 0,
        media_type=file.get("mimetype") or "",
        unreadable=_ELSEWHERE if file.get("is_external") else "",
    )


async def download(api: Api, file: File, *, max_bytes: int) -> bytes:
    info = (await api.read("files.info", file=file.id))["file"]
    url = URL(info.get("url_private") or "")
    # For a linked file, such as a Google Doc, this is another company's URL: it gets no token.
    if info.get("is_external") or not _is_slacks(url, api):
        raise DeliveryError(_ELSEWHERE, permanent=True)
    try:
        # aiohttp drops the token if a redirect leaves the origin.
        async with api.session.get(
            url,
            headers={"Authorization": f"Bearer {api.client.token}"},
            timeout=aiohttp.ClientTimeout(total=_DOWNLOAD_SECONDS),
        ) as response:
            _require_the_file(response, info)
            content = bytearray()
            async for chunk in response.content.iter_any():
                content += chunk
                if len(content) > max_bytes:
                    raise DeliveryError(f"it is larger than {max_bytes:,} bytes.", permanent=True)
            return bytes(content)
    except (aiohttp.ClientError, TimeoutError):
        raise SlackError("unreachable") from None


def _is_slacks(url: URL, api: Api) -> bool:
    at_slack = url.scheme == "https" and (url.host or "").endswith(_SLACK_DOMAINS)
    return at_slack or (url.absolute and url.origin() == URL(api.url).origin())


def _require_the_file(response: aiohttp.ClientResponse, info: Payload) -> None:
    if response.status != 200:
        passing = response.status == 429 or response.status >= 500
        raise DeliveryError(f"Slack answered HTTP {response.status}.", permanent=not passing)
    if response.content_type == "text/html" and info.get("mimetype") != "text/html":
        reason = "Slack sent its sign-in page instead. The app needs the scope files:read."
        raise DeliveryError(reason, permanent=True)
