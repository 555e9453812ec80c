"""Buttons and the "Check this" shortcut. A click carries all that it needs, for any worker."""

import asyncio

from adapters.chat.views import notice_view, verdict_view
from adapters.slack import markup
from adapters.slack.api import Payload
from adapters.slack.background import Background
from adapters.slack.directory import Directory
from adapters.slack.notices import Notices
from adapters.slack.place import message_origin
from core.assistant import Assistant, CheckRequest, Refused
from core.question import Origin

_NAMES_SECONDS = 2.0
_CHECKING = "Checking that message… Only you will see the result."
_INTERRUPTED = "The check didn't finish. Please try again."
_NOTHING_TO_CHECK = "That message has no text to check."


class Interactions:
    def __init__(
        self, assistant: Assistant, directory: Directory, notices: Notices, background: Background
    ) -> None:
        self._assistant = assistant
        self._directory = directory
        self._notices = notices
        self._background = background

    async def on_stop(self, click: Payload) -> bool:
        origin = self._origin(click)
        self._tell_if_refused(origin, await self._assistant.cancel(_run_id(click), by=origin))
        return True

    async def on_retry(self, click: Payload) -> bool:
        origin = self._origin(click)
        self._tell_if_refused(origin, await self._assistant.retry(_run_id(click), by=origin))
        return True

    async def on_check(self, shortcut: Payload) -> bool:
        self._background.start(self._check(self._origin(shortcut), shortcut["message"]))
        return True

    async def _check(self, origin: Origin, message: Payload) -> None:
        text = markup.written(message)
        names = await self._directory.names(markup.mentioned(text), within=_NAMES_SECONDS)
        if not (text := markup.plain_text(text, names)):
            await self._notices.whisper(origin, notice_view(_NOTHING_TO_CHECK))
            return
        await self._notices.whisper(origin, notice_view(_CHECKING))
        try:
            result = await self._assistant.check(CheckRequest(answer=text, origin=origin))
        except (Exception, asyncio.CancelledError):
            # A check isn't stored, so no other worker will finish it.
            await self._notices.whisper(origin, notice_view(_INTERRUPTED))
            raise
        if isinstance(result, Refused):
            await self._notices.whisper(origin, notice_view(result.message))
        else:
            await self._notices.confide(origin, verdict_view(result, about=text))

    def _origin(self, interaction: Payload) -> Origin:
        """The person who acted, and the message that they acted on."""
        message = interaction["message"]
        origin = message_origin(
            interaction["channel"]["id"],
            message["ts"],
            user=interaction["user"]["id"],
            parent=message.get("thread_ts"),
        )
        self._notices.remember(origin, interaction.get("response_url"))
        return origin

    def _tell_if_refused(self, origin: Origin, result: object) -> None:
        # Slack never repeats a click, so withholding its acknowledgement would gain nothing.
        if isinstance(result, Refused):
            self._background.start(self._notices.whisper(origin, notice_view(result.message)))


def _run_id(click: Payload) -> str:
    return str(click["actions"][0]["value"])
