"""Votes, calls for a person and what staff do, from the click to the modal's submission.

A click is acknowledged at once, and served afterwards: Slack never repeats one.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from adapters.slack import dialogs, markup
from adapters.slack.api import Api, Payload
from adapters.slack.background import Background
from adapters.slack.clicks import Clicks, clicked_run
from adapters.slack.directory import Directory
from adapters.slack.errors import SlackError
from adapters.slack.history import read_history
from adapters.slack.layout import shown_run
from adapters.slack.notices import Notices
from adapters.slack.place import PLATFORM, enclosing_thread
from core.assistant import Refused, Support
from core.desk.approved import Proposal
from core.question import Origin

log = logging.getLogger(__name__)

_NAMES_SECONDS = 2.0
# Slack wants a submission acknowledged within three seconds.
_SUBMISSION_SECONDS = 2.0
_LOADING = "One moment…"
_STILL_SAVING = "This is taking longer than usual. Leave it open: I'll tell you how it went."
_NOT_OPENED = "The dialog didn't open. Please try again."


class SlackDesk:
    def __init__(
        self,
        support: Support,
        api: Api,
        directory: Directory,
        notices: Notices,
        background: Background,
    ) -> None:
        self._support = support
        self._api = api
        self._directory = directory
        self._notices = notices
        self._background = background
        self._clicks = Clicks(directory, notices)

    async def up(self, click: Payload) -> None:
        by = await self._clicks.origin(click)
        await self._tell(by, await self._support.vote(clicked_run(click), by=by, up=True))

    async def down(self, click: Payload) -> None:
        by, run_id = await self._clicks.origin(click), clicked_run(click)
        result, modal = await asyncio.gather(
            self._support.vote(run_id, by=by, up=False),
            self._open(click, dialogs.reason_dialog(run_id, by=by)),
        )
        if not modal:
            await self._tell(by, result)
        elif isinstance(result, Refused):
            refusal = dialogs.notice(dialogs.REASON_TITLE, result.message)
            if not await self._update(modal, refusal):
                await self._tell(by, result)

    async def call(self, click: Payload) -> None:
        by = await self._clicks.origin(click)
        await self._tell(by, await self._support.call_person(clicked_run(click), by=by))

    async def remove(self, click: Payload) -> None:
        """Slack has asked for the confirmation by now."""
        by = await self._named(await self._clicks.origin(click))
        await self._tell(by, await self._support.remove_answer(clicked_run(click), by=by))

    async def correct(self, click: Payload) -> None:
        await self._offer(click, lambda by: self._support.propose(clicked_run(click), by=by))

    async def save_reply(self, shortcut: Payload) -> None:
        message = shortcut["message"]
        is_ours = message.get("user") == (await self._api.identity()).user
        if is_ours and (run_id := shown_run(message)):
            await self._offer(shortcut, lambda by: self._support.propose(run_id, by=by))
            return
        writer = Origin(platform=PLATFORM, user=message["user"]) if "user" in message else None
        await self._offer(shortcut, lambda by: self._propose_reply(message, by), writer=writer)

    async def on_approval(self, submission: Payload) -> Payload:
        by = dialogs.subject_of(submission).by
        saving = self._support.approve(dialogs.approval_of(submission), by=by)
        return await self._submit(submission, by, saving)

    async def on_reason(self, submission: Payload) -> Payload:
        subject, reason = dialogs.subject_of(submission), dialogs.reason_of(submission)
        if not (reason and subject.run_id):
            return {}
        saving = self._support.vote(subject.run_id, by=subject.by, up=False, reason=reason)
        return await self._submit(submission, subject.by, saving)

    async def _propose_reply(self, message: Payload, by: Origin) -> Proposal | Refused:
        text = await self._directory.plain_text(markup.written(message), within=_NAMES_SECONDS)
        proposal = await self._support.propose_reply(text, by=by)
        if isinstance(proposal, Refused) or proposal.question:
            return proposal
        turns = await read_history(self._api, self._directory, by)
        opening = (turn.text for turn in turns if turn.message == enclosing_thread(by))
        return proposal.but(question=next(opening, ""))

    async def _offer(
        self,
        interaction: Payload,
        propose: Callable[[Origin], Awaitable[Proposal | Refused]],
        *,
        writer: Origin | None = None,
    ) -> None:
        """A trigger lapses after three seconds, so the modal opens first and is filled later."""
        title = dialogs.APPROVAL_TITLE
        modal, by = await asyncio.gather(
            self._open(interaction, dialogs.notice(title, _LOADING)),
            self._clicks.origin(interaction),
        )
        if not modal:
            await self._tell(by, _NOT_OPENED)
            return
        by = await self._named(by)
        proposal = await propose(by)
        if isinstance(proposal, Refused):
            if not await self._update(modal, dialogs.notice(title, proposal.message)):
                await self._tell(by, proposal)
            return
        writer = await self._named(writer) if writer else None
        if not await self._update(modal, dialogs.approval_dialog(proposal, by=by, writer=writer)):
            await self._tell(by, _NOT_OPENED)

    async def _submit(
        self, submission: Payload, by: Origin, saving: Awaitable[str | Refused]
    ) -> Payload:
        """The acknowledgement. The modal closes only once what was typed is stored."""
        task = asyncio.ensure_future(saving)
        await asyncio.wait([task], timeout=_SUBMISSION_SECONDS)
        if not task.done():
            self._background.start(self._report_late(submission["view"], by, task))
            return dialogs.kept_open(submission, _STILL_SAVING)
        if isinstance(result := task.result(), Refused):
            return dialogs.kept_open(submission, result.message)
        self._background.start(self._tell(by, result))
        return {}

    async def _report_late(
        self, view: Payload, by: Origin, saving: Awaitable[str | Refused]
    ) -> None:
        if isinstance(result := await saving, str):
            await self._update(view["id"], dialogs.notice(view["title"]["text"], result))
        await self._tell(by, result)

    async def _named(self, person: Origin) -> Origin:
        names = await self._directory.names([person.user], within=_NAMES_SECONDS)
        return person.but(name=names.get(person.user, person.user))

    async def _open(self, interaction: Payload, view: Payload) -> str | None:
        """The modal's id."""
        try:
            reply = await self._api.write(
                "views.open", trigger_id=interaction["trigger_id"], view=view
            )
        except SlackError as error:
            log.warning("A dialog was not opened: %s", error)
            return None
        return str(reply["view"]["id"])

    async def _update(self, modal: str, view: Payload) -> bool:
        """False if the person is left waiting. One who has closed the modal is not."""
        try:
            await self._api.write("views.update", view_id=modal, view=view)
        except SlackError as error:
            if error.code != "not_found":
                log.warning("A dialog was not filled: %s", error)
                return False
        return True

    async def _tell(self, person: Origin, result: str | Refused) -> None:
        words = result.message if isinstance(result, Refused) else result
        await self._notices.whisper(person, words)
