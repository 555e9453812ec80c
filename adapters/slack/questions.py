"""Mentions, DMs, thread replies, `/ask` and posts in help channels become questions.

Each handler runs before the acknowledgement, and returns whether Slack may have it.
"""

import asyncio

from cachetools import LRUCache

from adapters.slack import files, markup
from adapters.slack.api import Api, Payload
from adapters.slack.background import Background
from adapters.slack.directory import Directory
from adapters.slack.notices import Notices
from adapters.slack.place import command_origin, enclosing_thread, is_dm, message_origin
from core.assistant import Admission, Assistant, Help, Refused, Thanks
from core.question import Origin, Question

_FROM_PEOPLE = (None, "file_share", "me_message", "thread_broadcast")
_THANKS_EMOJI = "+1"
# Of Slack's three seconds, storing the question may take two.
_LOOKUP_SECONDS = 0.5
# An edit may add a forgotten mention. Much later, the first run may no longer be on record.
_EDIT_WINDOW_SECONDS = 3600


class Questions:
    def __init__(
        self,
        assistant: Assistant,
        api: Api,
        directory: Directory,
        notices: Notices,
        background: Background,
        *,
        reply_in_thread: bool,
    ) -> None:
        self._assistant = assistant
        self._api = api
        self._directory = directory
        self._notices = notices
        self._background = background
        self._reply_in_thread = reply_in_thread
        self._apologised: LRUCache[str, bool] = LRUCache(maxsize=4096)

    async def on_mention(self, event: Payload) -> bool:
        if not _by_a_person(event) or _edited_late(event):
            return True
        return await self._ask(event)

    async def on_message(self, event: Payload) -> bool:
        if ts := _deleted(event):
            before = event.get("previous_message", {})
            deleted = before | {"channel": event["channel"], "ts": ts}
            deleted["channel_type"] = event.get("channel_type")
            await self._assistant.withdraw(await self._origin(deleted))
            return True
        if not _by_a_person(event):
            return True
        origin, text = await self._origin(event), event.get("text") or ""
        if is_dm(origin.channel):
            return await self._ask(event)
        in_thread = bool(enclosing_thread(origin))
        followed = in_thread and await self._assistant.follows(origin)
        if (await self._api.identity()).user in markup.mentioned(text):
            # In a channel, `app_mention` brings it too, and possibly to another worker.
            return not origin.private or await self._ask(event)
        if markup.addressee(text) is not None:
            return True
        if not in_thread and self._assistant.overhears(origin):
            return await self._overhear(event)
        return not followed or await self._ask(event)

    async def on_command(self, command: Payload) -> bool:
        origin = command_origin(
            command["channel_id"], user=command["user_id"], trigger=command["trigger_id"]
        )
        self._notices.remember(origin, command.get("response_url"))
        text, private = await asyncio.gather(
            self._text(command),
            self._directory.is_private(
                origin.channel, name=command.get("channel_name"), within=_LOOKUP_SECONDS
            ),
        )
        question = Question(text=text, origin=origin.but(private=private))
        admission = await self._assistant.ask(question)
        if isinstance(admission, Help | Refused | Thanks):
            # A command leaves no message to react to.
            words = f":{_THANKS_EMOJI}:" if isinstance(admission, Thanks) else admission.message
            self._background.start(self._notices.whisper(origin, words))
        return _may_acknowledge(admission)

    async def _overhear(self, event: Payload) -> bool:
        """Nobody asked us, so there is no reaction, help or refusal."""
        question = await self._question(event, uninvited=True)
        return _may_acknowledge(await self._assistant.ask(question))

    async def _ask(self, event: Payload) -> bool:
        question = await self._question(event, uninvited=False)
        origin, admission = question.origin, await self._assistant.ask(question)
        if isinstance(admission, Thanks):
            self._background.start(self._notices.react(origin, _THANKS_EMOJI))
        elif isinstance(admission, Help | Refused) and self._is_news(origin, admission):
            openly = isinstance(admission, Help) or is_dm(origin.channel)
            tell = self._notices.reply if openly else self._notices.whisper
            self._background.start(tell(origin, admission.message))
        return _may_acknowledge(admission)

    async def _question(self, event: Payload, *, uninvited: bool) -> Question:
        attached = (
            files.describe(self._api, file, within=_LOOKUP_SECONDS)
            for file in event.get("files", ())
        )
        origin, text, described = await asyncio.gather(
            self._origin(event, uninvited=uninvited), self._text(event), asyncio.gather(*attached)
        )
        return Question(text=text, origin=origin, files=tuple(described), uninvited=uninvited)

    async def _text(self, message: Payload) -> str:
        text = markup.without_address(markup.written(message), (await self._api.identity()).user)
        return await self._directory.plain_text(text, within=_LOOKUP_SECONDS)

    async def _origin(self, event: Payload, *, uninvited: bool = False) -> Origin:
        private = await self._directory.is_private(
            event["channel"], kind=event.get("channel_type"), within=_LOOKUP_SECONDS
        )
        return message_origin(
            event["channel"],
            event["ts"],
            user=event.get("user", ""),
            parent=event.get("thread_ts"),
            start_thread=self._reply_in_thread or uninvited or is_dm(event["channel"]),
        ).but(private=private)

    def _is_news(self, origin: Origin, admission: Admission) -> bool:
        """Slack repeats what isn't acknowledged, and one apology is enough."""
        if _may_acknowledge(admission):
            return True
        key = f"{origin.channel}:{origin.message}"
        known = self._apologised.get(key)
        self._apologised[key] = True
        return not known


def _may_acknowledge(admission: Admission) -> bool:
    return not (isinstance(admission, Refused) and admission.kind == "unavailable")


def _by_a_person(event: Payload) -> bool:
    # Today's bots have no subtype, only a `bot_id`.
    from_a_bot = event.get("bot_id") or event.get("user") in (None, "USLACKBOT")
    return not from_a_bot and event.get("subtype") in _FROM_PEOPLE


def _edited_late(event: Payload) -> bool:
    edited_at = event["edited"]["ts"] if "edited" in event else event["ts"]
    return float(edited_at) - float(event["ts"]) > _EDIT_WINDOW_SECONDS


def _deleted(event: Payload) -> str | None:
    """The `ts` of the message that the event says is gone."""
    if event.get("subtype") == "message_deleted":
        return str(event["deleted_ts"])
    # A message with replies, such as our answer, is changed into a tombstone instead.
    changed = event.get("message", {})
    return changed["ts"] if changed.get("subtype") == "tombstone" else None
