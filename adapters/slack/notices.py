"""Messages that belong to no run: help, refusals, a verdict. All are best effort."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

import aiohttp
from cachetools import LRUCache

from adapters.chat.content import ChatView
from adapters.chat.views import notice_view
from adapters.slack.api import Api
from adapters.slack.errors import SlackError
from adapters.slack.layout import SlackPage, write_view
from adapters.slack.place import answer_place, enclosing_thread
from core.question import Origin

log = logging.getLogger(__name__)

_Route = Callable[[Origin, SlackPage], Awaitable[None]]

_NOT_SHOWN = "Slack didn't let me show the result where you asked. Please try again."


class Notices:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._response_urls: LRUCache[str, str] = LRUCache(maxsize=4096)

    def remember(self, origin: Origin, response_url: str | None) -> None:
        """Keep a response URL, which works where we are no member. It is secret, so not stored."""
        if response_url:
            self._response_urls[_key(origin)] = response_url

    async def reply(self, origin: Origin, markdown: str) -> None:
        """Answer where a run would have, or else privately."""
        await self._send(origin, notice_view(markdown), (self._post, self._ephemeral, self._direct))

    async def whisper(self, origin: Origin, markdown: str) -> None:
        """Tell `origin.user` alone, by whatever route remains."""
        routes = (self._ephemeral, self._respond, self._direct)
        await self._send(origin, notice_view(markdown), routes)

    async def confide(self, origin: Origin, view: ChatView) -> bool:
        """Whisper what may quote this channel's documents, and so must not go to a DM."""
        if not (is_shown := await self._send(origin, view, (self._ephemeral, self._respond))):
            await self._send(origin, notice_view(_NOT_SHOWN), (self._direct,))
        return is_shown

    async def react(self, origin: Origin, emoji: str) -> None:
        try:
            await self._api.write(
                "reactions.add", channel=origin.channel, timestamp=origin.message, name=emoji
            )
        except SlackError as error:
            if error.code != "already_reacted":
                log.warning("A reaction was not added: %s", error)

    async def _send(self, origin: Origin, view: ChatView, routes: Sequence[_Route]) -> bool:
        async def write(route: _Route, pages: list[SlackPage], again: bool) -> None:
            for page in pages:
                await route(origin, page)

        for route in routes:
            try:
                await write_view(view, partial(write, route))
                return True
            except SlackError as error:
                cause = error
        log.warning("A notice reached nobody in Slack: %s", cause)
        return False

    async def _post(self, origin: Origin, page: SlackPage) -> None:
        await self._api.post(origin.channel, answer_place(origin).thread, **page.as_post)

    async def _ephemeral(self, origin: Origin, page: SlackPage) -> None:
        await self._api.write(
            "chat.postEphemeral",
            channel=origin.channel,
            user=origin.user,
            # Slack shows it in a thread only if that thread already has replies.
            thread_ts=enclosing_thread(origin),
            **page.arguments,
        )

    async def _respond(self, origin: Origin, page: SlackPage) -> None:
        if not (url := self._response_urls.get(_key(origin))):
            raise SlackError("no_response_url")
        privately = {"response_type": "ephemeral", "replace_original": False}
        try:
            async with self._api.session.post(url, json=page.as_post | privately) as response:
                if response.status != 200:
                    raise SlackError("invalid_blocks" if response.status == 400 else "expired_url")
        except (aiohttp.ClientError, TimeoutError):
            raise SlackError("unreachable") from None

    async def _direct(self, origin: Origin, page: SlackPage) -> None:
        await self._api.post(origin.user, None, **page.as_post)


def _key(origin: Origin) -> str:
    return f"{origin.channel}:{origin.message}:{origin.user}"
