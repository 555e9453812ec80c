"""Shows runs in Discord. It uses REST alone, so it works on any worker."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import discord

from adapters.chat.pacing import EditPacer
from adapters.chat.views import answer_view, review_view
from adapters.discord import reading, wording, writing
from adapters.discord.buttons import button_row
from adapters.discord.failures import Code, persistently
from adapters.discord.layout import Page, answer_pages, review_pages
from adapters.discord.obstacles import explained
from adapters.discord.permissions import NEEDED
from adapters.discord.place import Place, is_command
from adapters.discord.servers import sees_all_text
from adapters.discord.session import Session
from core.assistant import Posted
from core.errors import DeliveryError
from core.knowledge.intent import text_to_transform
from core.question import Audience, File, Origin, Question, Turn
from core.run import Run

logger = logging.getLogger(__name__)

_EDITS_PER_MINUTE = 1200
"""Of the 3,000 requests that Discord allows a bot. The library keeps each channel's own limit."""


class DiscordSurface:
    """A `Posted.address` holds `message`, and after a long answer `continued`: the
    `channel/message` ids of its other parts."""

    def __init__(self, session: Session, *, show_drafts: bool) -> None:
        self._session = session
        self._show_drafts = show_drafts
        self._pacer = EditPacer(lambda: _EDITS_PER_MINUTE)

    async def open(self, question: Question, run: Run, *, uncertain: bool) -> Posted:
        origin, place = question.origin, Place.named_by(question.origin)
        message_id = int(origin.message)
        if is_command(origin):  # its response is already there
            self.show(question, Posted(address={"message": origin.message}, conversation=""), run)
        else:
            pages, buttons = self._layout(question, run)
            async with self._session.use() as client, explained(client, origin):
                message_id = await writing.post(
                    client,
                    place.id,
                    pages[0],
                    after=message_id,
                    uncertain=uncertain,
                    buttons=buttons,
                )
        conversation = message_id if place.kind == "channel" else place.id
        return Posted(address={"message": str(message_id)}, conversation=str(conversation))

    def show(self, question: Question, posted: Posted, run: Run) -> None:
        async def edit() -> None:
            (page, *rest), buttons = self._layout(question, run)
            if rest:
                page = page.remarking(wording.MORE_TO_COME)
            async with self._session.use() as client:
                channel_id = Place.named_by(question.origin).id
                await writing.edit(client, channel_id, _answer_id(posted), page, buttons)

        self._pacer.offer(_answer_id(posted), edit)

    async def finish(
        self, question: Question, posted: Posted, run: Run, *, uncertain: bool
    ) -> Posted:
        if await self._asks_for_hidden_text(question):
            run = run.but(notes=(*run.notes, wording.HIDDEN_HISTORY))
        (page, *rest), buttons = self._layout(question, run)
        in_channel = Place.named_by(question.origin).kind == "channel"
        remark = wording.CONTINUED_IN_THREAD if in_channel else wording.CONTINUED_BELOW
        # By now the message's id is on record, so it needs no mark.
        page = replace(page, mark="", remark=remark if rest else "")
        edit = partial(self._edit_in_the_end, question.origin, posted, page, buttons)
        await self._pacer.final(_answer_id(posted), edit)
        continued = await self._follow(question, posted, rest, uncertain=uncertain)
        async with self._session.use() as client:
            # A retry replaces the answer, so the rest of the earlier one goes too.
            for stale in set(posted.address.get("continued", "").split()) - set(continued):
                await writing.delete(client, *map(int, stale.split("/")))
        address = {"message": posted.address["message"], "continued": " ".join(continued)}
        return posted.but(address=address)

    async def post_review(
        self, question: Question, posted: Posted, run: Run, *, uncertain: bool
    ) -> None:
        if view := review_view(run, show_drafts=self._show_drafts):
            await self._follow(question, posted, review_pages(view, run.id), uncertain=uncertain)

    async def audience(self, origin: Origin) -> Audience:
        return "public"

    async def history(self, origin: Origin) -> tuple[Turn, ...]:
        try:
            async with self._session.use() as client:
                return await persistently(partial(reading.history, client, origin))
        except DeliveryError as error:
            logger.warning("Answering without the earlier messages: %s", error)
            return ()

    async def download(self, origin: Origin, file: File, *, max_bytes: int) -> bytes:
        async with self._session.use() as client:
            download = partial(reading.download, client, origin, file, max_bytes=max_bytes)
            return await persistently(download)

    async def close(self) -> None:
        await self._pacer.close()

    def _layout(self, question: Question, run: Run) -> tuple[list[Page], discord.ui.View]:
        quoted = is_command(question.origin)
        view = answer_view(run, show_drafts=self._show_drafts, quote_question=quoted)
        return answer_pages(view, run.id), button_row(view.actions, run.id)

    async def _asks_for_hidden_text(self, question: Question) -> bool:
        """As "summarise this thread" does, where most of the thread reaches the bot blank."""
        if Place.named_by(question.origin).kind == "dm" or text_to_transform(question) != ():
            return False
        async with self._session.use() as client:
            assert client.application is not None
            return not sees_all_text(client.application)

    async def _edit_in_the_end(
        self, origin: Origin, posted: Posted, page: Page, buttons: discord.ui.View
    ) -> None:
        async with self._session.use() as client, explained(client, origin, needs="view_channel"):
            await writing.edit(client, Place.named_by(origin).id, _answer_id(posted), page, buttons)

    async def _follow(
        self, question: Question, posted: Posted, pages: Sequence[Page], *, uncertain: bool
    ) -> list[str]:
        """Post pages in a thread on the answer, or as replies to it where there can be none."""
        if not pages:
            return []
        place, answer_id = Place.named_by(question.origin), _answer_id(posted)
        async with self._session.use() as client, explained(client, question.origin):

            async def post_all(channel_id: int, pages: Sequence[Page]) -> list[str]:
                post = partial(
                    writing.post, client, channel_id, after=answer_id, uncertain=uncertain
                )
                ids = [await post(page, as_reply=channel_id == place.id) for page in pages]
                return [f"{channel_id}/{message_id}" for message_id in ids]

            if place.kind != "channel":
                return await post_all(place.id, pages)
            needs = "create_public_threads"
            try:
                await writing.open_thread(client, place.id, answer_id, question.text)
                needs = "send_messages_in_threads"
                return await post_all(answer_id, pages)
            except discord.HTTPException as error:
                remark = _why_no_thread(error, needs)
            return await post_all(place.id, [pages[0].remarking(remark), *pages[1:]])


def _answer_id(posted: Posted) -> int:
    return int(posted.address["message"])


def _why_no_thread(error: discord.HTTPException, permission: str) -> str:
    """A remark for the asker. An error that a reply would not get round is raised again."""
    # A voice channel's chat has no threads, a thread may be locked, and its name may be blocked.
    if error.code in (Code.WRONG_CHANNEL_TYPE, Code.THREAD_LOCKED, Code.AUTOMOD):
        return ""
    if isinstance(error, discord.Forbidden):
        return wording.NO_THREAD.format(permission=NEEDED[permission])
    raise error
