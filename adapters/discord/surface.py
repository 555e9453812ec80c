"""Shows runs in Discord. It uses REST alone, so it works on any worker."""

import logging
from contextlib import AbstractAsyncContextManager
from dataclasses import replace
from functools import partial

import discord

from adapters.chat.pacing import EditPacer
from adapters.chat.recent import Recent
from adapters.chat.views import answer_view, call_view, is_replaced, open_points_view, review_view
from adapters.discord import reading, wording, writing
from adapters.discord.attachments import Attachments
from adapters.discord.buttons import answer_buttons
from adapters.discord.continuations import Sequels
from adapters.discord.failures import delivery_error, forbids_thread, persistently
from adapters.discord.layout import Page, answer_pages, call_pages, is_one_page, review_pages, texts
from adapters.discord.obstacles import explained
from adapters.discord.place import Place, is_command
from adapters.discord.servers import sees_all_text
from adapters.discord.session import Session
from core.assistant import Call, Posted
from core.errors import DeliveryError
from core.knowledge.intent import text_to_transform
from core.question import Audience, File, Origin, Question, Turn
from core.run import Run

logger = logging.getLogger(__name__)

_EDITS_PER_MINUTE = 1200
"""Of the 3,000 requests that Discord allows a bot. The library keeps each channel's own limit."""


class DiscordSurface:
    """A `Posted.address` holds `message`; `thread`, if the answer is in one on the question; and
    after a long answer `continued`: the `channel/message` ids of its other parts."""

    def __init__(self, session: Session, *, show_drafts: bool) -> None:
        self._session = session
        self._show_drafts = show_drafts
        self._pacer = EditPacer(lambda: _EDITS_PER_MINUTE)
        self._finished: Recent[bool] = Recent()
        self.attachments = Attachments()

    async def open(self, question: Question, run: Run, *, uncertain: bool) -> Posted:
        origin, place = question.origin, Place.named_by(question.origin)
        message_id = int(origin.message)
        if is_command(origin):  # its response is already there
            self.show(question, Posted(address={"message": origin.message}, conversation=""), run)
        else:
            pages, buttons = self._layout(question, run)
            async with self._session.use() as client, _explained(client, question):
                post = partial(
                    writing.post,
                    client,
                    page=pages[0],
                    after=message_id,
                    uncertain=uncertain,
                    buttons=buttons,
                )
                if question.uninvited and place.kind == "channel":
                    # People who help gather in the question's thread, so the answer goes there.
                    try:
                        await writing.open_thread(client, place.id, message_id, question.text)
                        answer_id = await post(message_id, as_reply=False)
                    except discord.HTTPException as error:
                        if not forbids_thread(error):
                            raise
                    else:
                        address = {"message": str(answer_id), "thread": origin.message}
                        return Posted(address=address, conversation=origin.message)
                message_id = await post(place.id)
        conversation = message_id if place.kind == "channel" else place.id
        return Posted(address={"message": str(message_id)}, conversation=str(conversation))

    def show(self, question: Question, posted: Posted, run: Run) -> None:
        async def edit() -> None:
            (page, *rest), buttons = self._layout(question, run)
            if rest:
                page = page.remarking(wording.MORE_TO_COME)
            async with self._session.use() as client:
                channel_id = _place(question, posted).id
                await writing.edit(client, channel_id, _answer_id(posted), page, buttons)

        if not self._finished.get(run.id):
            self._pacer.offer(_answer_id(posted), edit)

    async def finish(
        self, question: Question, posted: Posted, run: Run, *, uncertain: bool
    ) -> Posted:
        self._finished.put(run.id, True)
        if await self._asks_for_hidden_text(question):
            run = run.but(notes=(*run.notes, wording.HIDDEN_HISTORY))
        page, rest, buttons = self._final_layout(question, posted, run)
        await self._edit_in_the_end(question, posted, page, buttons, tell=not question.uninvited)
        async with self._session.use() as client, _explained(client, question):
            sequels = _sequels(client, question, posted)
            continued = await sequels.post(rest, uncertain=uncertain)
            # A retry replaces the answer, so the rest of the earlier one goes too.
            await sequels.delete(_continued(posted) - set(continued))
        return posted.but(address=posted.address | {"continued": " ".join(continued)})

    async def post_review(
        self, question: Question, posted: Posted, run: Run, *, uncertain: bool
    ) -> None:
        is_told = await self._confide_open_points(question.origin, run)
        shown = self._show_drafts
        if view := review_view(run, show_drafts=shown, fits=is_one_page, is_agent_told=is_told):
            pages = review_pages(view, run.id)
            async with self._session.use() as client, _explained(client, question):
                await _sequels(client, question, posted).post(pages, uncertain=uncertain)

    async def _confide_open_points(self, origin: Origin, run: Run) -> bool:
        """Customers are in the server. If the agent's DMs are closed, the review must do."""
        if not (view := open_points_view(run)) or origin.private:
            return False
        async with self._session.use() as client:
            try:
                dm = await client.create_dm(discord.Object(int(origin.user)))
                for number, text in enumerate(texts(view)):
                    await writing.send(dm, text, key=f"open {run.id} {number}")
            except discord.Forbidden:
                return False
        return True

    async def amend(self, question: Question, posted: Posted, run: Run) -> Posted:
        self._finished.put(run.id, True)
        page, rest, buttons = self._final_layout(question, posted, run)
        async with self._session.use() as client:
            sequels = _sequels(client, question, posted)
            # First, since the earlier words must go even if somebody has deleted the answer.
            continued = await sequels.rewrite(rest, _continued(posted), purge=is_replaced(run))
            await self._edit_in_the_end(question, posted, page, buttons, tell=False)
            continued += await sequels.post_anew(rest[len(continued) :])
        return posted.but(address=posted.address | {"continued": " ".join(continued)})

    async def call(
        self, question: Question, posted: Posted, run: Run, call: Call, *, uncertain: bool
    ) -> None:
        async with self._session.use() as client:
            sequels = _sequels(client, question, posted)
            if call.channel:
                try:
                    view = call_view(run, call, link=await sequels.link_to_answer())
                    pages = call_pages(view, run.id, call.staff)
                    await sequels.post_in(int(call.channel), pages, uncertain=uncertain)
                    return
                except discord.HTTPException as error:
                    if not (failure := delivery_error(error)).permanent:
                        raise
                    logger.warning("Could not call staff in channel %s: %s", call.channel, failure)
            pages = call_pages(call_view(run, call), run.id, call.staff)
            await sequels.post(pages, uncertain=uncertain)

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
            download = partial(self.attachments.download, client, origin, file, max_bytes=max_bytes)
            return await persistently(download)

    async def close(self) -> None:
        await self._pacer.close()

    def _layout(self, question: Question, run: Run) -> tuple[list[Page], discord.ui.View]:
        quoted = is_command(question.origin)
        view = answer_view(run, show_drafts=self._show_drafts, quote_question=quoted)
        return answer_pages(view, run.id), answer_buttons(view.actions, run.id)

    def _final_layout(
        self, question: Question, posted: Posted, run: Run
    ) -> tuple[Page, list[Page], discord.ui.View]:
        (page, *rest), buttons = self._layout(question, run)
        in_channel = _place(question, posted).kind == "channel"
        remark = wording.CONTINUED_IN_THREAD if in_channel else wording.CONTINUED_BELOW
        # By now the message's id is on record, so it needs no mark.
        return replace(page, mark="", remark=remark if rest else ""), rest, buttons

    async def _asks_for_hidden_text(self, question: Question) -> bool:
        """As "summarise this thread" does, where most of the thread reaches the bot blank."""
        if Place.named_by(question.origin).kind == "dm" or text_to_transform(question) != ():
            return False
        async with self._session.use() as client:
            assert client.application is not None
            return not sees_all_text(client.application)

    async def _edit_in_the_end(
        self,
        question: Question,
        posted: Posted,
        page: Page,
        buttons: discord.ui.View,
        *,
        tell: bool,
    ) -> None:
        async def edit() -> None:
            async with (
                self._session.use() as client,
                explained(client, question.origin, needs="view_channel", tell=tell),
            ):
                channel_id = _place(question, posted).id
                await writing.edit(client, channel_id, _answer_id(posted), page, buttons)

        await self._pacer.final(_answer_id(posted), edit)


def _answer_id(posted: Posted) -> int:
    return int(posted.address["message"])


def _continued(posted: Posted) -> set[str]:
    return set(posted.address.get("continued", "").split())


def _place(question: Question, posted: Posted) -> Place:
    """Where the answer is."""
    asked, thread = Place.named_by(question.origin), posted.address.get("thread")
    return Place("thread", int(thread), asked.id) if thread else asked


def _sequels(client: discord.Client, question: Question, posted: Posted) -> Sequels:
    return Sequels(client, _place(question, posted), _answer_id(posted), question.text)


def _explained(client: discord.Client, question: Question) -> AbstractAsyncContextManager[None]:
    return explained(client, question.origin, tell=not question.uninvited)
