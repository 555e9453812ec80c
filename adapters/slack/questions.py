"""Mentions, DMs, thread replies, `/ask` and posts in help channels become questions.

Each handler runs before the acknowledgement, and returns whether Slack may have it.
"""

import asyncio
from dataclasses import dataclass, field

from cachetools import FIFOCache

from adapters.chat.dispatch import Notice, notice_for
from adapters.slack import files, markup
from adapters.slack.api import Api, Payload
from adapters.slack.background import Background
from adapters.slack.blocks import written
from adapters.slack.directory import Directory
from adapters.slack.groups import StaffGroups
from adapters.slack.notices import Notices
from adapters.slack.place import command_origin, enclosing_thread, is_dm, message_origin
from core.assistant import Admission, Assistant, Refused
from core.desk.triage import IncomingMessage
from core.question import Origin, Question

_FROM_PEOPLE = (None, "file_share", "me_message", "thread_broadcast")
_THANKS_EMOJI = "+1"
_DELAYED = (
    "I couldn't store that yet. Slack will deliver it again within a few minutes, "
    "so you needn't repeat it."
)
_LAST_RETRY = "3"
# Of the three seconds that Slack allows a command, storing the question may take two.
_LOOKUP_SECONDS = 0.5
# An event that is acknowledged late only comes again, and is then known.
_EVENT_LOOKUP_SECONDS = 2.0
_SLACK_ITSELF = ("USLACK", "USLACKBOT")
# An edit may add a forgotten mention. Much later, the first run may no longer be on record.
_EDIT_WINDOW_SECONDS = 3600


@dataclass
class Questions:
    assistant: Assistant
    api: Api
    directory: Directory
    groups: StaffGroups
    notices: Notices
    background: Background
    reply_in_thread: bool
    _apologised: FIFOCache[tuple[str, str], bool] = field(default_factory=lambda: FIFOCache(4096))

    async def on_mention(self, event: Payload) -> bool:
        if not _by_a_person(event) or _edited_late(event):
            return True
        return await self._ask(event)

    async def on_message(self, event: Payload) -> bool:
        if ts := _deleted(event):
            before = event.get("previous_message", {})
            deleted = before | {"channel": event["channel"], "ts": ts}
            deleted["channel_type"] = event.get("channel_type")
            await self.assistant.withdraw(await self._origin(deleted))
            return True
        if not _by_a_person(event):
            return True
        origin, text = await self._origin(event), event.get("text") or ""
        us, in_thread = (await self.api.identity()).user, enclosing_thread(origin)
        message = IncomingMessage(
            origin=origin,
            position="dm" if is_dm(origin.channel) else "thread" if in_thread else "top",
            addresses_us=us in markup.mentioned(text),
            opens_with_other_mention=markup.addressee(text) not in (None, origin.user),
        )
        handling = await self.assistant.triage(message)
        # In a channel, `app_mention` brings a mention too, and possibly to another worker.
        if handling == "ignore" or (message.addresses_us and not origin.private):
            return True
        return await self._ask(event, uninvited=handling == "overhear")

    async def on_command(self, command: Payload) -> bool:
        origin = command_origin(
            command["channel_id"], user=command["user_id"], trigger=command["trigger_id"]
        )
        self.notices.remember(origin, command.get("response_url"))
        text, origin, private = await asyncio.gather(
            self._text(command),
            self.groups.with_roles(origin),
            self.directory.is_private(
                origin.channel, name=command.get("channel_name"), within=_LOOKUP_SECONDS
            ),
        )
        question = Question(text=text, origin=origin.but(private=private))
        admission = await self.assistant.ask(question, hurried=True)
        if notice := notice_for(question, admission):
            # A command leaves no message to react to.
            words = f":{_THANKS_EMOJI}:" if notice.how == "react" else notice.text
            self.background.start(self.notices.whisper(origin, words))
        return _may_acknowledge(admission)

    async def _ask(self, event: Payload, *, uninvited: bool = False) -> bool:
        origin, text, attached = await asyncio.gather(
            self._origin(event, uninvited=uninvited),
            self._text(event),
            files.attached(self.api, event, within=_EVENT_LOOKUP_SECONDS),
        )
        question = Question(text=text, origin=origin, files=attached, uninvited=uninvited)
        admission = await self.assistant.ask(question)
        if is_taken := _may_acknowledge(admission):
            notice = notice_for(question, admission)
        else:
            notice = self._apology(question, admission, is_last=event["retry_num"] == _LAST_RETRY)
        if notice:
            self.background.start(self._deliver(origin, notice))
        return is_taken

    def _apology(self, question: Question, refusal: Admission, *, is_last: bool) -> Notice | None:
        """Slack repeats what isn't acknowledged, so the asker asks again only once it gives up."""
        key = (question.origin.channel, question.origin.message)
        if is_last or question.uninvited:
            return notice_for(question, refusal)
        if key in self._apologised:
            return None
        self._apologised[key] = True
        return Notice("whisper", _DELAYED)

    async def _deliver(self, origin: Origin, notice: Notice) -> None:
        if notice.how == "react":
            await self.notices.react(origin, _THANKS_EMOJI)
        elif notice.how == "reply" or is_dm(origin.channel):
            await self.notices.reply(origin, notice.text)
        else:
            await self.notices.whisper(origin, notice.text)

    async def _text(self, message: Payload) -> str:
        text = markup.without_address(written(message), (await self.api.identity()).user)
        return await self.directory.plain_text(text, within=_LOOKUP_SECONDS)

    async def _origin(self, event: Payload, *, uninvited: bool = False) -> Origin:
        private = await self.directory.is_private(
            event["channel"], kind=event.get("channel_type"), within=_EVENT_LOOKUP_SECONDS
        )
        origin = message_origin(
            event["channel"],
            event["ts"],
            user=event.get("user", ""),
            parent=event.get("thread_ts"),
            start_thread=self.reply_in_thread or uninvited or is_dm(event["channel"]),
        ).but(shared=event.get("is_ext_shared_channel"))
        return await self.groups.with_roles(origin.but(private=private))


def _may_acknowledge(admission: Admission) -> bool:
    return not (isinstance(admission, Refused) and admission.kind == "unavailable")


def _by_a_person(event: Payload) -> bool:
    # Today's bots have no subtype, only a `bot_id`.
    from_a_bot = event.get("bot_id") or event.get("user") in (None, *_SLACK_ITSELF)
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
