"""A run's messages in Discord. It uses REST alone, so it works on any worker.

A `Posted.address` holds `message`; `thread`, if the answer is in one on the question; and after a
long answer `continued`: the `channel/message` ids of its other parts.
"""

import contextlib
import secrets
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

import discord

from adapters.chat.content import ChatView
from adapters.chat.lookups import NAME_SECONDS, Lookups, names_by_key
from adapters.chat.transport import SentMessage, T, Target
from adapters.discord import layout, reading, wording, writing
from adapters.discord.attachments import Attachments
from adapters.discord.buttons import answer_buttons
from adapters.discord.failures import LACKS_PERMISSION, persistently, refuses_a_thread
from adapters.discord.layout import DiscordPage
from adapters.discord.names import fetch_name
from adapters.discord.permissions import NEEDED, explained
from adapters.discord.place import PLATFORM, DiscordPlace, is_command
from adapters.discord.servers import sees_all_text
from adapters.discord.session import Session
from core.assistant import Posted
from core.desk.messages import Bulletin
from core.knowledge.intent import text_to_transform
from core.question import Audience, File, Origin, Question, Turn
from core.run import Run

_CLOCK_SKEW_SECONDS = 300
_RELATED_WITHIN = 300
"""An amendment reads this many messages after the answer, in its thread and in its channel."""


class DiscordTransport:
    def __init__(self, session: Session, attachments: Attachments) -> None:
        self._session = session
        self._attachments = attachments
        self.known_names = Lookups(partial(fetch_name, session), seconds=NAME_SECONDS)

    async def write_view(
        self,
        target: Target,
        view: ChatView,
        write: Callable[[Target, list[DiscordPage]], Awaitable[T]],
    ) -> T:
        if target.role in ("answer", "continuation"):
            return await write(target, _answer_pages(target, view))
        return await write(target, layout.thread_pages(view, target))

    def fits(self, view: ChatView) -> bool:
        return layout.is_one_page(view)

    def quotes_question(self, question: Question, run: Run) -> bool:
        return is_command(question.origin)

    def placeholder(self, origin: Origin) -> Posted | None:
        """A command's response."""
        return _posted(origin, origin.message) if is_command(origin) else None

    async def post(
        self, target: Target, page: DiscordPage, previous: SentMessage | None
    ) -> SentMessage:
        async with self._session.use() as client:
            if target.role == "call":  # whoever asked the question is not waiting for it
                return await _post(client, target, page, previous)
            async with explained(client, target.question.origin, tell=target.awaited):
                return await _post(client, target, page, previous)

    def record(self, target: Target, sent: Sequence[SentMessage]) -> Posted:
        if target.posted:
            continued = " ".join(f"{part.channel}/{part.id}" for part in sent)
            return target.posted.but(address=target.address | {"continued": continued})
        origin, (answer,) = target.question.origin, sent
        if int(answer.channel) == DiscordPlace.named_by(origin).id:
            return _posted(origin, answer.id)
        address = {"message": answer.id, "thread": answer.channel}
        return Posted(address=address, conversation=answer.channel)

    async def edit_stage(self, target: Target, view: ChatView) -> None:
        page, *rest = layout.answer_pages(view, target.run.id)
        page = replace(page, remark=wording.MORE_TO_COME if rest else "")
        async with self._session.use() as client:
            await _edit_answer(client, target, page)

    async def edit_answer(self, target: Target, page: DiscordPage) -> Posted:
        assert target.posted
        async with (
            self._session.use() as client,
            explained(client, target.question.origin, needs="view_channel", tell=target.awaited),
        ):
            await _edit_answer(client, target, page)
        return target.posted

    async def edit(self, target: Target, sent: SentMessage, page: DiscordPage) -> None:
        buttons = answer_buttons(page.actions, target.run.id)
        async with self._session.use() as client:
            await writing.edit(client, int(sent.channel), int(sent.id), page, buttons)

    async def delete(self, target: Target, sent: SentMessage) -> None:
        async with self._session.use() as client:
            await writing.delete(client, int(sent.channel), int(sent.id))

    async def find(self, target: Target) -> list[SentMessage]:
        mark = f" {layout.run_mark(target.run.id)}"
        found = [
            replace(sent, digest="")  # a run's pages never change, and an edit would drop a remark
            for sent in await self._read(target, limit=None)
            if sent.role == target.role
            and sent.digest.endswith(mark)
            and layout.serial_of(sent.digest) == target.serial
        ]
        return _with_recorded(target, found) if target.role == "continuation" else found

    async def find_leftovers(self, target: Target) -> list[SentMessage]:
        return _with_recorded(target, [])

    async def find_related(self, target: Target) -> list[SentMessage]:
        found = await self._read(replace(target, role="continuation"), limit=_RELATED_WITHIN)
        parts = (sent for sent in found if sent.role == "continuation")
        # Numbered afresh, so that the text stays in order if somebody has deleted a part.
        in_order = [replace(sent, number=number) for number, sent in enumerate(parts)]
        return _with_recorded(target, in_order) + [
            s for s in found if s.role in ("review", "update")
        ]

    async def link(self, question: Question, posted: Posted | None) -> str:
        place, message_id = _place_of(question.origin, posted.address if posted else {})
        async with self._session.use() as client:
            server = (await client.http.get_channel(place.id)).get("guild_id", "@me")
        return f"https://discord.com/channels/{server}/{place.id}/{message_id}"

    def conversation_under(self, sent: SentMessage) -> str:
        return sent.id

    async def announce(
        self, channel: str, bulletin: Bulletin, view: ChatView, *, uncertain: bool
    ) -> None:
        page = layout.bulletin_page(view, bulletin.id)
        since = datetime.fromtimestamp(bulletin.since - _CLOCK_SKEW_SECONDS, UTC)
        async with self._session.use() as client:
            place = client.get_partial_messageable(int(channel))
            with contextlib.suppress(discord.Forbidden):
                async for said in place.history(limit=None if uncertain else 0, after=since):
                    if said.author == client.user and said.content.endswith(page.mark):
                        return
            send = partial(writing.send, place, key=f"{channel} {page.mark}")
            await writing.despite_automod(send, page)

    async def confide(self, origin: Origin, run: Run, view: ChatView) -> bool:
        """By DM, since any server may have customers in it."""
        if origin.private:
            return False
        async with self._session.use() as client:
            try:
                dm = await client.create_dm(discord.Object(int(origin.user)))
                for number, text in enumerate(layout.texts(view)):
                    await writing.send(dm, text, key=f"open {run.id} {number}")
            except discord.Forbidden:
                return False
        return True

    async def notes(self, question: Question) -> tuple[str, ...]:
        """Warn if the question is about other messages, which Discord mostly hides from us."""
        if "replies_to_hidden" in question.origin.address:
            return (f"The message that you replied to was not read. {wording.HIDDEN_HISTORY}",)
        if DiscordPlace.named_by(question.origin).kind == "dm" or text_to_transform(question) != ():
            return ()
        async with self._session.use() as client:
            assert client.application is not None
            return () if sees_all_text(client.application) else (wording.HIDDEN_HISTORY,)

    async def audience(self, origin: Origin) -> Audience:
        return "public"

    async def names(self, ids: Collection[str]) -> Mapping[str, str]:
        return await names_by_key(PLATFORM, ids, self.known_names.some)

    async def history(self, origin: Origin) -> tuple[Turn, ...]:
        async with self._session.use() as client:
            return await persistently(partial(reading.history, client, origin))

    async def download(self, origin: Origin, file: File, *, max_bytes: int) -> bytes:
        async with self._session.use() as client:
            fetch = partial(self._attachments.download, client, origin, file, max_bytes=max_bytes)
            return await persistently(fetch)

    async def _read(self, target: Target, *, limit: int | None) -> list[SentMessage]:
        """Our messages that follow the target's anchor, wherever `_post` may have put them."""
        place, anchor = _anchor(target)
        channels = (anchor, place.id) if _wants_thread(target) else (target.channel or place.id,)
        found = []
        async with self._session.use() as client:
            for channel in (client.get_partial_messageable(int(id)) for id in channels):
                with contextlib.suppress(discord.NotFound, discord.Forbidden):
                    async for said in channel.history(limit=limit, after=discord.Object(anchor)):
                        follows = said.reference.message_id if said.reference else channel.id
                        # Only a search by run id, which has no limit, can trust the mark alone.
                        if said.author == client.user and (not limit or follows == anchor):
                            ids, text = (str(channel.id), str(said.id)), said.content
                            found.append(SentMessage(*ids, *layout.read_mark(text), text))
        return found


async def _post(
    client: discord.Client, target: Target, page: DiscordPage, previous: SentMessage | None
) -> SentMessage:
    """Post in a thread on the anchor, or as a reply to it where there can be none."""
    place, anchor = _anchor(target)
    # Discord would answer a nonce that it still remembers with a part that an amendment deleted.
    salt = secrets.token_hex() if target.role == "continuation" and target.run.amendment else ""

    async def post_in(channel_id: int, page: DiscordPage) -> SentMessage:
        send = partial(
            writing.send,
            client.get_partial_messageable(channel_id),
            key=page.mark + salt,
            reply_to=anchor if channel_id == place.id else None,
            buttons=answer_buttons(page.actions, target.run.id),
            pings=page.pings,
        )
        message_id = await writing.despite_automod(send, page)
        return SentMessage(str(channel_id), str(message_id), *layout.read_mark(page.text))

    if previous or not _wants_thread(target):
        return await post_in(
            int(previous.channel if previous else target.channel or place.id), page
        )
    needs = "create_public_threads"
    try:
        await writing.open_thread(client, place.id, anchor, target.question.text)
        needs = "send_messages_in_threads"
        return await post_in(anchor, page)
    except discord.HTTPException as error:
        if not refuses_a_thread(error):
            raise
        if error.code in LACKS_PERMISSION and target.role != "answer":
            page = replace(page, remark=wording.NO_THREAD.format(permission=NEEDED[needs]))
    return await post_in(place.id, page)


async def _edit_answer(client: discord.Client, target: Target, page: DiscordPage) -> None:
    place, answer_id = _anchor(target)
    buttons = answer_buttons(page.actions, target.run.id)
    await writing.edit(client, place.id, answer_id, page, buttons)


def _answer_pages(target: Target, view: ChatView) -> list[DiscordPage]:
    page, *rest = layout.answer_pages(view, target.run.id)
    if target.posted:  # the message's id is on record, so it needs no mark
        in_thread = _anchor(target)[0].kind == "channel"
        remark = wording.CONTINUED_IN_THREAD if in_thread else wording.CONTINUED_BELOW
        page = replace(page, mark="", remark=remark if rest else "")
    return [page, *rest]


def _anchor(target: Target) -> tuple[DiscordPlace, int]:
    """The place and id of the answer, or of the question while there is no answer."""
    return _place_of(target.question.origin, target.address)


def _place_of(origin: Origin, address: dict[str, str]) -> tuple[DiscordPlace, int]:
    asked, thread = DiscordPlace.named_by(origin), address.get("thread")
    place = DiscordPlace("thread", int(thread), asked.id) if thread else asked
    return place, int(address.get("message", origin.message))


def _wants_thread(target: Target) -> bool:
    # People who help gather in an uninvited question's thread, so its answer goes there too.
    is_reply = target.role == "answer" and not target.question.uninvited
    return _anchor(target)[0].kind == "channel" and not is_reply and not target.channel


def _posted(origin: Origin, message_id: str) -> Posted:
    place = DiscordPlace.named_by(origin)
    conversation = message_id if place.kind == "channel" else str(place.id)
    return Posted(address={"message": message_id}, conversation=conversation)


def _with_recorded(target: Target, found: list[SentMessage]) -> list[SentMessage]:
    """Add the parts that the address lists, so that they go even where we may not read."""
    recorded = (both.split("/") for both in target.address.get("continued", "").split())
    seen = {sent.id for sent in found}
    return found + [SentMessage(c, id, "continuation", -1) for c, id in recorded if id not in seen]
