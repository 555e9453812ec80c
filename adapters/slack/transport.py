"""A run's messages in Slack. It has no idempotency key, so each carries a tag to find it by.

A `Posted.address` holds the answer's `ts` and the fields of its `SlackPlace`; `run`, the run that
posted it, whose tag a retry keeps; and `doubtful`, if it may have been posted twice.
"""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import replace

from adapters.chat.content import ChatView
from adapters.chat.lookups import names_by_key
from adapters.chat.transport import SentMessage, T, Target
from adapters.slack import files
from adapters.slack.api import Api, Payload
from adapters.slack.directory import Directory
from adapters.slack.errors import THREAD_GONE, UNEDITABLE, SlackError, unless_refused
from adapters.slack.history import read_history
from adapters.slack.layout import SlackPage, block_pages, is_one_section, with_pings, write_view
from adapters.slack.notices import Notices
from adapters.slack.place import (
    PLATFORM,
    SlackPlace,
    answer_place,
    conversation,
    earlier_than,
    is_command,
    is_dm,
)
from core.assistant import Posted
from core.desk.messages import Bulletin
from core.question import Audience, File, Origin, Question, Turn
from core.run import Run

_READERS_SECONDS = 5.0


class SlackTransport:
    def __init__(self, api: Api, directory: Directory, notices: Notices) -> None:
        self._api = api
        self._directory = directory
        self._notices = notices

    async def write_view(
        self,
        target: Target,
        view: ChatView,
        write: Callable[[Target, list[SlackPage]], Awaitable[T]],
    ) -> T:
        async def write_pages(pages: list[SlackPage], again: bool) -> T:
            pages = [with_pings(pages[0], target.pings), *pages[1:]]
            return await write(replace(target, uncertain=target.uncertain or again), pages)

        try:
            return await write_view(view, write_pages, run_id=target.run.id)
        except SlackError as error:
            awaited = target.awaited and target.run.outcome != "cancelled"
            if awaited and error.permanent and error.code not in THREAD_GONE:
                what = "the review" if target.role == "review" else "my answer"
                notice = f"I couldn't post {what} where you asked. {error}"
                await self._notices.whisper(target.question.origin, notice)
            raise

    def fits(self, view: ChatView) -> bool:
        return is_one_section(view)

    def quotes_question(self, question: Question, run: Run) -> bool:
        # Deleting a question cancels its run, and our quotation must not outlive it.
        may_be_deleted = run.outcome == "cancelled" and not is_command(question.origin)
        return not (answer_place(question.origin).thread or may_be_deleted)

    def placeholder(self, origin: Origin) -> None:
        return None

    async def post(
        self, target: Target, page: SlackPage, previous: SentMessage | None
    ) -> SentMessage:
        place, number = _place(target), previous.number + 1 if previous else 0
        metadata = _metadata(_tag(target), page, number)
        ts = await self._api.post(place.channel, place.thread, metadata=metadata, **page.as_post)
        return SentMessage(place.channel, ts, target.role, number)

    def record(self, target: Target, sent: Sequence[SentMessage]) -> Posted:
        if target.posted and target.role != "answer":
            return target.posted  # a continuation is found by its tag
        place, ts = _place(target), sent[0].id
        address = {
            "channel": place.channel,
            "thread": place.thread or "",
            "after": place.after,
            "ts": ts,
            "run": _tag(target)["run_id"],
            "doubtful": "yes" if target.uncertain else "",
        }
        return Posted(address=address, conversation=conversation(place.channel, place.thread or ts))

    async def edit_stage(self, target: Target, view: ChatView) -> None:
        answer, page = _answer(target), block_pages(view, run_id=target.run.id)[0]
        await self._api.write("chat.update", channel=answer.channel, ts=answer.id, **page.arguments)

    async def edit_answer(self, target: Target, page: SlackPage) -> Posted:
        answer, doubtful = _answer(target), bool(target.address["doubtful"])
        try:
            await self.edit(target, answer, page)
        except SlackError as error:
            if error.code not in UNEDITABLE or target.run.outdated:
                raise
            if target.run.outcome != "cancelled" or target.run.amendment:
                answer, doubtful = await self._repost(target, page), True
        for double in await self._doubles(target, answer) if doubtful else ():
            await self.delete(target, double)
        return self.record(replace(target, uncertain=doubtful), [answer])

    async def edit(self, target: Target, sent: SentMessage, page: SlackPage) -> None:
        metadata = _metadata(_tag(target), page, sent.number)
        await self._api.write(
            "chat.update", channel=sent.channel, ts=sent.id, metadata=metadata, **page.arguments
        )

    async def delete(self, target: Target, sent: SentMessage) -> None:
        with unless_refused("delete a message"):
            await self._api.write("chat.delete", channel=sent.channel, ts=sent.id)

    async def find(self, target: Target) -> list[SentMessage]:
        with unless_refused(f"look for the messages of run {target.run.id}"):
            return await self._tagged(_place(target), _tag(target))
        return []

    async def find_leftovers(self, target: Target) -> list[SentMessage]:
        return await self.find(target) if target.run.id != target.address["run"] else []

    async def find_related(self, target: Target) -> list[SentMessage]:
        # Unlike `find`, this raises where we may not read, or the earlier words stay unnoticed.
        below = _place(replace(target, role="continuation"))
        found = await self._tagged(below, {"run_id": target.address["run"]})
        return [sent for sent in found if sent.role in ("continuation", "review", "update")]

    async def link(self, question: Question, posted: Posted | None) -> str:
        channel, ts = question.origin.channel, question.origin.message
        if posted:
            channel, ts = posted.address["channel"], posted.address["ts"]
        reply = await self._api.read("chat.getPermalink", channel=channel, message_ts=ts)
        return str(reply["permalink"])

    def conversation_under(self, sent: SentMessage) -> str:
        return conversation(sent.channel, sent.id)

    async def announce(
        self, channel: str, bulletin: Bulletin, view: ChatView, *, uncertain: bool
    ) -> None:
        place = SlackPlace(channel, None, earlier_than(bulletin.since))
        tag = {"run_id": bulletin.id, "role": "bulletin"}

        async def write(pages: list[SlackPage], _again: bool) -> None:
            metadata = _metadata(tag, pages[0], 0)
            await self._api.write(
                "chat.postMessage", channel=channel, metadata=metadata, **pages[0].as_post
            )

        with unless_refused("look for a message to the staff"):
            if uncertain and await self._tagged(place, tag):
                return
        await write_view(view, write)

    async def confide(self, origin: Origin, run: Run, view: ChatView) -> bool:
        if is_dm(origin.channel):
            return False
        is_internal = await self._directory.is_internal(origin.channel, within=_READERS_SECONDS)
        return not is_internal and await self._notices.confide(origin, view)

    async def notes(self, question: Question) -> tuple[str, ...]:
        return ()

    async def audience(self, origin: Origin) -> Audience:
        return await self._directory.audience(origin)

    async def names(self, ids: Collection[str]) -> Mapping[str, str]:
        return await names_by_key(PLATFORM, ids, self._directory.names)

    async def history(self, origin: Origin) -> tuple[Turn, ...]:
        return await read_history(self._api, self._directory, origin)

    async def download(self, origin: Origin, file: File, *, max_bytes: int) -> bytes:
        return await files.download(self._api, file, max_bytes=max_bytes)

    async def _repost(self, target: Target, page: SlackPage) -> SentMessage:
        """Replace an answer that can't be edited, unless an earlier attempt already has."""
        if not (earlier := await self._doubles(target, _answer(target))):
            return await self.post(target, page, None)
        await self.edit(target, earlier[0], page)
        return earlier[0]

    async def _doubles(self, target: Target, answer: SentMessage) -> list[SentMessage]:
        return [sent for sent in await self.find(target) if sent.id != answer.id]

    async def _tagged(self, place: SlackPlace, wanted: Payload) -> list[SentMessage]:
        """Our messages whose tag has the wanted fields, oldest first."""
        us = (await self._api.identity()).user
        found = []
        for message in await self._api.messages(
            "conversations.replies" if place.thread else "conversations.history",
            channel=place.channel,
            ts=place.thread,
            oldest=place.after,
            include_all_metadata="true",
        ):
            ts, tag = message["ts"], (message.get("metadata") or {}).get("event_payload") or {}
            if message.get("user") == us and all(tag.get(k, "") == v for k, v in wanted.items()):
                number = int(tag["page"])
                found.append(SentMessage(place.channel, ts, tag["role"], number, tag["digest"]))
        return sorted(found, key=lambda sent: float(sent.id))


def _answer(target: Target) -> SentMessage:
    return SentMessage(target.address["channel"], target.address["ts"], "answer", 0)


def _place(target: Target) -> SlackPlace:
    if not (address := target.address):
        return answer_place(target.question.origin)
    if target.channel:
        return SlackPlace(target.channel, None, address["ts"])
    # Threads don't nest: what follows an answer goes in its thread, or starts one on it.
    thread = address["thread"] or (None if target.role == "answer" else address["ts"])
    return SlackPlace(address["channel"], thread, address["after"])


def _tag(target: Target) -> dict[str, str]:
    """A retry takes over the answer and its continuation, but has its own review and calls."""
    run_id, role = target.run.id, target.role
    owner = run_id if role in ("call", "reply") else target.address.get("run", run_id)
    retry = run_id if role == "review" and run_id != owner else ""
    serial = str(target.serial) if target.serial > 1 else ""
    return {"run_id": owner, "role": role, "retry": retry, "serial": serial}


def _metadata(tag: dict[str, str], page: SlackPage, number: int) -> Payload:
    fields = {name: value for name, value in tag.items() if value}
    payload = fields | {"page": number, "digest": page.digest}
    return {"event_type": "redraft_message", "event_payload": payload}
