"""Shows runs on any chat platform: which view goes in which message, and when."""

import logging
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import Generic

from cachetools import LRUCache

from adapters.chat.content import ChatView
from adapters.chat.desk_views import bulletin_view, call_view, reply_view
from adapters.chat.outdated import outdated_view
from adapters.chat.pacing import EditPacer
from adapters.chat.transport import P, SentMessage, Target, Transport
from adapters.chat.views import answer_view, is_replaced, open_points_view, review_view
from core.assistant import Posted
from core.desk.messages import Bulletin, Call, CallMessage, StaffReply
from core.errors import DeliveryError
from core.question import Question
from core.run import Run

logger = logging.getLogger(__name__)


class Presenter(Generic[P]):
    """Implements `Surface`, which says what each method promises."""

    def __init__(self, transport: Transport[P], pacer: EditPacer, *, show_drafts: bool) -> None:
        self._transport = transport
        self._pacer = pacer
        self._show_drafts = show_drafts
        self._finished: LRUCache[str, bool] = LRUCache(maxsize=4096)
        self.audience = transport.audience
        self.names = transport.names
        self.history = transport.history
        self.download = transport.download
        self.close = pacer.close

    async def open(self, question: Question, run: Run, *, uncertain: bool) -> Posted:
        if posted := self._transport.placeholder(question.origin):
            self.show(question, posted, run)
            return posted
        target = Target(question, run, "answer", None, uncertain, awaited=not question.uninvited)
        return await self._transport.write_view(target, self._view(target), self._write_first)

    def show(self, question: Question, posted: Posted, run: Run) -> None:
        if run.id not in self._finished:
            target = Target(question, run, "answer", posted)
            # The view is built late, so a stage that is overtaken is never rendered.
            self._pacer.offer(
                _answer_key(target), lambda: self._transport.edit_stage(target, self._view(target))
            )

    async def finish(
        self, question: Question, posted: Posted, run: Run, *, uncertain: bool
    ) -> Posted:
        self._finished[run.id] = True
        run = run.but(notes=(*run.notes, *await self._transport.notes(question)))
        target = Target(question, run, "answer", posted, uncertain, awaited=not question.uninvited)
        return await self._transport.write_view(target, self._view(target), self._write_final)

    async def post_review(
        self, question: Question, posted: Posted, run: Run, *, uncertain: bool
    ) -> None:
        points = open_points_view(run)
        is_told = points is not None and await self._transport.confide(question.origin, run, points)
        view = review_view(
            run, show_drafts=self._show_drafts, fits=self._transport.fits, is_agent_told=is_told
        )
        target = Target(question, run, "review", posted, uncertain, awaited=not question.uninvited)
        if view:
            await self._transport.write_view(target, view, self._write_all)

    async def amend(self, question: Question, posted: Posted, run: Run) -> Posted:
        self._finished[run.id] = True
        target = Target(question, run, "answer", posted)
        if not run.outdated:
            return await self._transport.write_view(target, self._view(target), self._write_amended)
        # The label may lengthen the answer, which then continues in one more message.
        again = replace(target, uncertain=True)
        posted = await self._transport.write_view(again, self._view(target), self._write_relabelled)
        if run.outdated.announced:
            update = replace(again, role="update", posted=posted)
            await self._transport.write_view(update, outdated_view(run.outdated), self._rewrite_all)
        return posted

    async def call(
        self, question: Question, posted: Posted, run: Run, call: Call, *, uncertain: bool
    ) -> CallMessage | None:
        # A call of an earlier release has no recorded message, so it is looked for.
        unsure = uncertain or call.is_posted
        pings = call.staff if call.state == "waiting" and not call.is_posted else ()
        in_thread = Target(question, run, "call", posted, unsure, pings=pings, serial=call.number)
        if message := call.message:
            target = replace(in_thread, channel=message.channel if message.conversation else None)
            return await self._show_call(target, call, message.link)
        link = await self.link(question, posted)
        # An earlier attempt may have fallen back to the thread.
        if call.channel and not await self._find_landed(in_thread):
            try:
                return await self._show_call(replace(in_thread, channel=call.channel), call, link)
            except DeliveryError as error:
                if not error.permanent:
                    raise
                logger.warning("A call goes to its thread, not to %s: %s", call.channel, error)
        return await self._show_call(in_thread, call, link)

    async def relay(
        self, question: Question, posted: Posted, run: Run, reply: StaffReply, *, uncertain: bool
    ) -> None:
        target = Target(
            question, run, "reply", posted, uncertain, pings=reply.pings, serial=reply.number
        )
        await self._transport.write_view(target, reply_view(reply), self._write_all)

    async def announce(self, channel: str, bulletin: Bulletin, *, uncertain: bool) -> None:
        view = bulletin_view(bulletin)
        await self._transport.announce(channel, bulletin, view, uncertain=uncertain)

    async def link(self, question: Question, posted: Posted | None) -> str:
        try:
            return await self._transport.link(question, posted)
        except DeliveryError as error:
            if not error.permanent:
                raise
            logger.warning("A message goes without its link: %s", error)
            return ""

    async def _show_call(self, target: Target, call: Call, link: str) -> CallMessage | None:
        async def write(target: Target, pages: list[P]) -> list[SentMessage]:
            if known := call.message:
                found = [SentMessage(known.channel, i, "call", n) for n, i in enumerate(known.ids)]
            elif not (found := await self._find_landed(target)) and call.is_posted:
                return []
            return await self._reconcile(target, pages, found if target.pings else _stale(found))

        view = call_view(target.run, call, link=link if target.channel else "")
        if not (sent := await self._transport.write_view(target, view, write)):
            return None
        return CallMessage(
            channel=sent[0].channel,
            ids=tuple(each.id for each in sent),
            conversation=self._transport.conversation_under(sent[0]) if target.channel else "",
            link=link,
        )

    def _view(self, target: Target) -> ChatView:
        quote = self._transport.quotes_question(target.question, target.run)
        return answer_view(target.run, show_drafts=self._show_drafts, quote_question=quote)

    async def _write_first(self, target: Target, pages: list[P]) -> Posted:
        found = await self._find_landed(target)
        sent = found[0] if found else await self._transport.post(target, pages[0], None)
        return self._transport.record(target, [sent])

    async def _write_final(self, target: Target, pages: list[P]) -> Posted:
        rest = await self._edit_answer(target, pages[0])
        find = self._transport.find if target.uncertain else self._transport.find_leftovers
        sent = await self._reconcile(rest, pages[1:], await find(rest))
        return self._transport.record(rest, sent)

    async def _write_amended(self, target: Target, pages: list[P]) -> Posted:
        try:
            rest = await self._edit_answer(target, pages[0])
        except DeliveryError as error:
            # The earlier words must go even if somebody has deleted the answer.
            if error.permanent and is_replaced(target.run):
                await self._reconcile(target, [], await self._transport.find_related(target))
            raise
        found = await self._transport.find_related(rest)
        parts = [sent for sent in found if sent.role == "continuation"]
        if is_replaced(target.run):
            await self._reconcile(rest, [], [sent for sent in found if sent not in parts])
        elif target.run.amendment:  # staff stand behind it, so it is no longer out of date
            await self._reconcile(rest, [], [sent for sent in found if sent.role == "update"])
        return self._transport.record(rest, await self._reconcile(rest, pages[1:], parts))

    async def _write_relabelled(self, target: Target, pages: list[P]) -> Posted:
        rest = await self._edit_answer(target, pages[0])
        sent = await self._reconcile(rest, pages[1:], _stale(await self._transport.find(rest)))
        return self._transport.record(rest, sent)

    async def _rewrite_all(self, target: Target, pages: list[P]) -> None:
        await self._reconcile(target, pages, _stale(await self._find_landed(target)))

    async def _write_all(self, target: Target, pages: list[P]) -> None:
        await self._reconcile(target, pages, await self._find_landed(target))

    async def _edit_answer(self, target: Target, page: P) -> Target:
        """Edit ahead of every stage, and return the target for the rest of a long answer."""
        edit = partial(self._transport.edit_answer, target, page)
        posted = await self._pacer.final(_answer_key(target), edit)
        return replace(target, role="continuation", posted=posted)

    async def _find_landed(self, target: Target) -> list[SentMessage]:
        return await self._transport.find(target) if target.uncertain else []

    async def _reconcile(
        self, target: Target, pages: Sequence[P], found: Sequence[SentMessage]
    ) -> list[SentMessage]:
        """Leave exactly one message for each page: reuse those found, and post or delete others."""
        oldest = {sent.number: sent for sent in reversed(found)}
        kept: list[SentMessage] = []
        for number, page in enumerate(pages):
            if not (sent := oldest.get(number)):
                sent = await self._transport.post(target, page, kept[-1] if kept else None)
            elif sent.digest and sent.digest != page.digest:
                await self._pacer.final(sent, partial(self._transport.edit, target, sent, page))
            kept.append(sent)
        for sent in found:
            if sent not in kept:
                await self._transport.delete(target, sent)
        return kept


def _answer_key(target: Target) -> Hashable:
    return frozenset(target.address.items())


def _stale(found: Sequence[SentMessage]) -> list[SentMessage]:
    """With a digest that no page has, so that each is edited."""
    return [replace(sent, digest="stale") for sent in found]
