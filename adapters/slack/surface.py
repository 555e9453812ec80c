"""Slack as the workflow sees it: one message for a run, its continuation, and its review."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Self, TypeVar

from adapters.chat.content import View
from adapters.chat.recent import Recent
from adapters.chat.views import answer_view, is_replaced, open_points_view, review_view
from adapters.slack import files
from adapters.slack.api import Api
from adapters.slack.calls import post_call
from adapters.slack.directory import Directory
from adapters.slack.errors import THREAD_GONE, UNEDITABLE, SlackError
from adapters.slack.history import read_history
from adapters.slack.layout import Page, block_pages, is_one_section, write_view
from adapters.slack.messages import Messages, Tag
from adapters.slack.notices import Notices
from adapters.slack.place import Place, answer_place, conversation, is_command, is_dm
from core.assistant import Call, Posted
from core.question import Audience, File, Origin, Question, Turn
from core.run import Run

T = TypeVar("T")

_READERS_SECONDS = 5.0


@dataclass(frozen=True)
class _Answer:
    """What a `Posted` holds."""

    place: Place
    ts: str
    first_run: str
    """The run that posted it. A retry is a new run in the same message, under the same tag."""
    doubtful: bool
    """An earlier attempt to post may have been under way while we looked for it."""

    @classmethod
    def of(cls, posted: Posted) -> Self:
        address = posted.address
        place = Place(address["channel"], address["thread"] or None, address["after"])
        return cls(place, address["ts"], address["run"], bool(address["doubtful"]))

    @property
    def posted(self) -> Posted:
        address = {
            "channel": self.place.channel,
            "thread": self.place.thread or "",
            "after": self.place.after,
            "ts": self.ts,
            "run": self.first_run,
            "doubtful": "yes" if self.doubtful else "",
        }
        thread = conversation(self.place.channel, self.place.thread or self.ts)
        return Posted(address=address, conversation=thread)

    @property
    def tag(self) -> Tag:
        return Tag(self.first_run, "answer")

    @property
    def below(self) -> Place:
        """Threads don't nest: what follows goes in the answer's thread, or starts one on it."""
        return replace(self.place, thread=self.place.thread or self.ts)


class SlackSurface:
    def __init__(
        self,
        api: Api,
        messages: Messages,
        directory: Directory,
        notices: Notices,
        *,
        show_drafts: bool,
    ) -> None:
        self._api = api
        self._messages = messages
        self._directory = directory
        self._notices = notices
        self._show_drafts = show_drafts
        self._finished: Recent[bool] = Recent()

    async def open(self, question: Question, run: Run, *, uncertain: bool) -> Posted:
        place, tag = answer_place(question.origin), Tag(run.id, "answer")

        async def write(pages: list[Page], uncertain: bool) -> Posted:
            found = await self._messages.find(place, tag) if uncertain else []
            ts = found[0].ts if found else await self._messages.post(place, tag, pages[0])
            return _Answer(place, ts, run.id, doubtful=uncertain).posted

        view = self._view(question, run)
        return await self._deliver(question, run, view, write, uncertain=uncertain)

    def show(self, question: Question, posted: Posted, run: Run) -> None:
        if self._finished.get(run.id):
            return
        answer = _Answer.of(posted)
        self._messages.offer_edit(
            answer.place.channel,
            answer.ts,
            lambda: block_pages(self._view(question, run), run_id=run.id)[0],
        )

    async def finish(
        self, question: Question, posted: Posted, run: Run, *, uncertain: bool
    ) -> Posted:
        self._finished.put(run.id, True)
        opened = _Answer.of(posted)

        async def write(pages: list[Page], uncertain: bool) -> Posted:
            answer = await self._rewrite(opened, pages[0], repost=run.outcome != "cancelled")
            await self._continue(answer, pages, look_first=uncertain or run.id != answer.first_run)
            return answer.posted

        view = self._view(question, run)
        return await self._deliver(question, run, view, write, uncertain=uncertain)

    async def post_review(
        self, question: Question, posted: Posted, run: Run, *, uncertain: bool
    ) -> None:
        answer = _Answer.of(posted)
        tag = Tag(answer.first_run, "review", "" if run.id == answer.first_run else run.id)

        async def write(pages: list[Page], uncertain: bool) -> None:
            await self._messages.reconcile(answer.below, tag, pages, look_first=uncertain)

        is_told = await self._confide_open_points(question.origin, run)
        shown = self._show_drafts
        if view := review_view(run, show_drafts=shown, fits=is_one_section, is_agent_told=is_told):
            await self._deliver(question, run, view, write, uncertain=uncertain, what="the review")

    async def amend(self, question: Question, posted: Posted, run: Run) -> Posted:
        self._finished.put(run.id, True)

        async def write(pages: list[Page], uncertain: bool) -> Posted:
            answer = await self._rewrite(_Answer.of(posted), pages[0], repost=True)
            # This raises where we may not look: the earlier words would stay unnoticed.
            ours = await self._messages.tagged(answer.below)
            reviews = (
                sent.ts
                for sent in ours
                if (sent.tag.run_id, sent.tag.role) == (answer.first_run, "review")
            )
            await self._messages.remove(answer.place.channel, reviews if is_replaced(run) else ())
            await self._continue(answer, pages, look_first=True)
            return answer.posted

        return await write_view(self._view(question, run), write, run_id=run.id)

    async def call(
        self, question: Question, posted: Posted, run: Run, call: Call, *, uncertain: bool
    ) -> None:
        answer = _Answer.of(posted)
        await post_call(
            self._api,
            self._messages,
            run,
            call,
            thread=answer.below,
            answer_ts=answer.ts,
            uncertain=uncertain,
        )

    async def audience(self, origin: Origin) -> Audience:
        return await self._directory.audience(origin)

    async def history(self, origin: Origin) -> tuple[Turn, ...]:
        return await read_history(self._api, self._directory, origin)

    async def download(self, origin: Origin, file: File, *, max_bytes: int) -> bytes:
        return await files.download(self._api, file, max_bytes=max_bytes)

    async def _confide_open_points(self, origin: Origin, run: Run) -> bool:
        if not (view := open_points_view(run)) or is_dm(origin.channel):
            return False
        is_internal = await self._directory.is_internal(origin.channel, within=_READERS_SECONDS)
        return not is_internal and await self._notices.confide(origin, view)

    def _view(self, question: Question, run: Run) -> View:
        # Deleting a question cancels its run, and our quotation must not outlive it.
        may_be_deleted = run.outcome == "cancelled" and not is_command(question.origin)
        quote = not (answer_place(question.origin).thread or may_be_deleted)
        return answer_view(run, show_drafts=self._show_drafts, quote_question=quote)

    async def _deliver(
        self,
        question: Question,
        run: Run,
        view: View,
        write: Callable[[list[Page], bool], Awaitable[T]],
        *,
        uncertain: bool,
        what: str = "my answer",
    ) -> T:
        """If writing is forbidden, tell whoever expects an answer why."""
        try:
            return await write_view(view, write, run_id=run.id, uncertain=uncertain)
        except SlackError as error:
            expected = run.outcome != "cancelled" and not question.uninvited
            if error.permanent and error.code not in THREAD_GONE and expected:
                notice = f"I couldn't post {what} where you asked. {error}"
                await self._notices.whisper(question.origin, notice)
            raise

    async def _rewrite(self, answer: _Answer, page: Page, *, repost: bool) -> _Answer:
        try:
            await self._messages.edit(answer.place.channel, answer.ts, answer.tag, page)
        except SlackError as error:
            if error.code not in UNEDITABLE:
                raise
            if repost:
                answer = await self._repost(answer, page)
        if answer.doubtful:
            await self._remove_doubles(answer)
        return answer

    async def _continue(self, answer: _Answer, pages: list[Page], *, look_first: bool) -> None:
        tag = Tag(answer.first_run, "continuation")
        await self._messages.reconcile(answer.below, tag, pages[1:], look_first=look_first)

    async def _repost(self, answer: _Answer, page: Page) -> _Answer:
        found = await self._messages.find(answer.place, answer.tag)
        if earlier := [sent.ts for sent in found if sent.ts != answer.ts]:
            ts = earlier[0]
            await self._messages.edit(answer.place.channel, ts, answer.tag, page)
        else:
            ts = await self._messages.post(answer.place, answer.tag, page)
        return replace(answer, ts=ts, doubtful=True)

    async def _remove_doubles(self, answer: _Answer) -> None:
        found = await self._messages.find(answer.place, answer.tag)
        doubles = (sent.ts for sent in found if sent.ts != answer.ts)
        await self._messages.remove(answer.place.channel, doubles)
