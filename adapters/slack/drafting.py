"""The shortcut "Draft a reply": a customer's message becomes the question of whoever chose it."""

import asyncio

from cachetools import LRUCache

from adapters.slack import files, markup
from adapters.slack.api import Api, Payload
from adapters.slack.clicks import Clicks
from adapters.slack.directory import Directory
from adapters.slack.errors import SlackError
from adapters.slack.notices import Notices
from adapters.slack.place import draft_origin
from core.assistant import Accepted, Assistant, Help, Refused
from core.desk.admission import SWITCHED_OFF
from core.question import Origin, Question

_LOOKUP_SECONDS = 2.0
_READERS_SECONDS = 5.0
_IN_DM = "I'm drafting the reply in my DM with you, where only you see it."
_NO_DM = "I drafted nothing: the draft belongs in my DM with you, and I couldn't open that. {error}"
_INTERRUPTED = "I couldn't start that draft. Please try again."
_NOTHING_TO_REPLY_TO = "That message has no text or file to reply to."
_OUR_OWN = "That message is mine. Choose *Draft a reply* on the customer's message."


class Drafting:
    def __init__(
        self, assistant: Assistant, api: Api, directory: Directory, notices: Notices
    ) -> None:
        self._assistant = assistant
        self._api = api
        self._directory = directory
        self._notices = notices
        self._clicks = Clicks(directory, notices)
        self._seen: LRUCache[str, bool] = LRUCache(maxsize=4096)

    async def draft(self, shortcut: Payload) -> None:
        """Runs after the acknowledgement, since finding out who reads a channel can be slow."""
        # The store drops a repeat too, but only one for which the same place was chosen.
        if self._seen.get(shortcut["trigger_id"]):
            return
        self._seen[shortcut["trigger_id"]] = True
        clicked = await self._clicks.origin(shortcut)
        try:
            notice = await self._start(shortcut, clicked)
        except (Exception, asyncio.CancelledError):
            await self._notices.whisper(clicked, _INTERRUPTED)
            raise
        if notice:
            await self._notices.whisper(clicked, notice)

    async def _start(self, shortcut: Payload, clicked: Origin) -> str | None:
        """Returns what to tell the agent."""
        message, us = shortcut["message"], (await self._api.identity()).user
        if message.get("user") == us:
            return _OUR_OWN
        written = markup.without_address(markup.displayed(message), us)
        text = await self._directory.plain_text(written, within=_LOOKUP_SECONDS)
        if not (text or message.get("files")):
            return _NOTHING_TO_REPLY_TO
        if not (rules := self._assistant.rules_of(clicked)).enabled:
            return SWITCHED_OFF.message
        try:
            channel = await self._channel_for(clicked)
        except SlackError as error:
            return _NO_DM.format(error=error)
        origin = draft_origin(clicked, trigger=shortcut["trigger_id"], channel=channel)
        self._notices.remember(origin, shortcut.get("response_url"))
        attached = (
            files.describe(self._api, file, within=_LOOKUP_SECONDS)
            for file in message.get("files", ())
        )
        question = Question(
            text=text,
            origin=origin,
            mode="reply",
            files=tuple(await asyncio.gather(*attached)),
            documents_only=rules.documents_only,
            from_customer=True,
            author=message.get("user") or message.get("bot_id", ""),
        )
        match await self._assistant.ask(question):
            case Refused(message=notice) | Help(message=notice):
                return notice
            case Accepted() if channel != clicked.channel:
                return _IN_DM
        return None

    async def _channel_for(self, clicked: Origin) -> str:
        if await self._directory.is_internal(clicked.channel, within=_READERS_SECONDS):
            return clicked.channel
        # Safe to repeat, like a read: it returns the DM that is already there.
        opened = await self._api.read("conversations.open", users=clicked.user)
        return str(opened["channel"]["id"])
