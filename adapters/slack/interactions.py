"""Stop, Retry and "Check this" shortcut. A click carries all that it needs, for any worker."""

import asyncio

from adapters.chat.views import verdict_view
from adapters.slack import markup
from adapters.slack.api import Payload
from adapters.slack.background import Background
from adapters.slack.clicks import Clicks, clicked_run
from adapters.slack.directory import Directory
from adapters.slack.notices import Notices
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
        self._clicks = Clicks(directory, notices)

    async def on_stop(self, click: Payload) -> bool:
        origin = await self._clicks.origin(click)
        self._tell_if_refused(origin, await self._assistant.cancel(clicked_run(click), by=origin))
        return True

    async def on_retry(self, click: Payload) -> bool:
        origin = await self._clicks.origin(click)
        self._tell_if_refused(origin, await self._assistant.retry(clicked_run(click), by=origin))
        return True

    async def check(self, shortcut: Payload) -> None:
        origin, written = await self._clicks.origin(shortcut), markup.written(shortcut["message"])
        if not (text := await self._directory.plain_text(written, within=_NAMES_SECONDS)):
            await self._notices.whisper(origin, _NOTHING_TO_CHECK)
            return
        await self._notices.whisper(origin, _CHECKING)
        try:
            result = await self._assistant.check(CheckRequest(answer=text, origin=origin))
        except (Exception, asyncio.CancelledError):
            # A check isn't stored, so no other worker will finish it.
            await self._notices.whisper(origin, _INTERRUPTED)
            raise
        if isinstance(result, Refused):
            await self._notices.whisper(origin, result.message)
        else:
            await self._notices.confide(origin, verdict_view(result, about=text))

    def _tell_if_refused(self, origin: Origin, result: object) -> None:
        # Slack never repeats a click, so withholding its acknowledgement would gain nothing.
        if isinstance(result, Refused):
            self._background.start(self._notices.whisper(origin, result.message))
