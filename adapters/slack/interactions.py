"""Translates buttons, shortcuts and submitted modals for the dispatch, and shows its results.

Each payload carries all that it needs, so any worker can serve it.
"""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial

from cachetools import FIFOCache

from adapters.chat import dispatch
from adapters.chat.dispatch import CallReply, PressResult, VoteReason
from adapters.chat.views import verdict_view
from adapters.slack import dialogs, files, markup
from adapters.slack.api import Api, Payload
from adapters.slack.background import Background
from adapters.slack.blocks import written
from adapters.slack.directory import Directory
from adapters.slack.errors import SlackError
from adapters.slack.groups import StaffGroups
from adapters.slack.history import read_history
from adapters.slack.layout import shown_run
from adapters.slack.notices import Notices
from adapters.slack.place import PLATFORM, draft_origin, enclosing_thread, message_origin
from core.assistant import Accepted, Assistant, Refused
from core.desk.approved import Proposal
from core.question import Origin, Turn

log = logging.getLogger(__name__)

_PRIVACY_SECONDS = 0.5
_LOOKUP_SECONDS = 2.0
_READERS_SECONDS = 5.0
# Slack wants a submission acknowledged within three seconds.
_SUBMISSION_SECONDS = 2.0
_CHECKING = "Checking that message… Only you will see the result."
_NO_DM = "I drafted nothing: the draft belongs in my DM with you, and I couldn't open that. {error}"
_LOADING = "One moment…"
_STILL_SAVING = "This is taking longer than usual. Leave it open: I'll tell you how it went."
_NOT_OPENED = "The dialog didn't open. Please try again."


@dataclass
class SlackInteractions:
    assistant: Assistant
    api: Api
    directory: Directory
    groups: StaffGroups
    notices: Notices
    background: Background
    _drafted: FIFOCache[str, bool] = field(default_factory=lambda: FIFOCache(4096))

    async def on_click(self, click: Payload) -> bool:
        """Slack never repeats a click, so each is acknowledged, whatever comes of it."""
        button = click["actions"][0]
        action, run_id = button["action_id"], button["value"]
        if action in ("stop", "retry"):
            # These are stored first, so that a shutdown after the acknowledgement can't lose them.
            by = await self._origin(click)
            result = await dispatch.press(self.assistant, action, run_id, by)
            self.background.start(self._tell(by, result))
        else:
            self.background.start(self._serve_click(click, action, run_id))
        return True

    async def on_submission(self, submission: Payload) -> Payload:
        """Returns the acknowledgement. The modal closes only once what was typed is stored."""
        by, form = dialogs.submitted(submission)
        if isinstance(form, VoteReason) and not form.text:
            return {}
        by = await self.groups.with_roles(by)
        saving = asyncio.ensure_future(dispatch.submit(self.assistant, form, by=by))
        await asyncio.wait([saving], timeout=_SUBMISSION_SECONDS)
        if not saving.done():
            self.background.start(self._report_late(submission["view"], by, saving))
            return dialogs.kept_open(submission, _STILL_SAVING)
        if isinstance(result := saving.result(), Refused):
            return dialogs.kept_open(submission, result.message)
        self.background.start(self._tell(by, result))
        return {}

    async def check(self, shortcut: Payload) -> None:
        by = await self._origin(shortcut)
        if text := await self._plain(written(shortcut["message"])):
            await self._tell(by, _CHECKING)
        async with self._if_interrupted(by, dispatch.CHECK_INTERRUPTED):
            result = await dispatch.check_this(self.assistant, text, by=by)
        if isinstance(result, Refused):
            await self._tell(by, result)
        else:
            await self.notices.confide(by, verdict_view(result, about=text))

    async def draft(self, shortcut: Payload) -> None:
        # The store drops a repeat too, but only one for which the same place was chosen.
        if shortcut["trigger_id"] in self._drafted:
            return
        self._drafted[shortcut["trigger_id"]] = True
        by = await self._origin(shortcut)
        async with self._if_interrupted(by, dispatch.DRAFT_INTERRUPTED):
            result = await self._start_draft(shortcut, by)
        await self._tell(by, result)

    async def save(self, shortcut: Payload) -> None:
        message = shortcut["message"]
        is_ours = message.get("user") == (await self.api.identity()).user
        if is_ours and (run_id := shown_run(message)):
            await self._offer(shortcut, partial(dispatch.press, self.assistant, "correct", run_id))
        else:
            await self._offer(shortcut, partial(self._propose_reply, message), message.get("user"))

    async def send(self, shortcut: Payload) -> None:
        async def propose(by: Origin) -> PressResult:
            text = await self._plain(written(shortcut["message"]))
            return await dispatch.reply_to_call(self.assistant, text, by=by)

        await self._offer(shortcut, propose, title=dialogs.REPLY_TITLE)

    async def _serve_click(self, click: Payload, action: str, run_id: str) -> None:
        # Slack has asked for the confirmation by now.
        is_removal = action == "remove"
        press = partial(
            dispatch.press, self.assistant, "confirm_removal" if is_removal else action, run_id
        )
        if action in ("correct", "write"):
            return await self._offer(click, press)
        if action == "send":
            return await self._offer(click, press, title=dialogs.REPLY_TITLE)
        by = await self._origin(click)
        if action != "down":
            return await self._tell(
                by, await press(by if action == "up" else await self._named(by))
            )
        dialog = dialogs.reason_dialog(run_id, by=by)
        result, modal = await asyncio.gather(press(by), self._open(click, dialog))
        if not modal:
            await self._tell(by, result)
        elif isinstance(result, Refused):
            await self._refuse_in(modal, dialogs.REASON_TITLE, by, result)
        return None

    async def _start_draft(self, shortcut: Payload, by: Origin) -> Refused | str | None:
        """Returns what to tell the agent."""
        message, us = shortcut["message"], (await self.api.identity()).user
        question = dispatch.draft_a_reply(
            self.assistant,
            await self._plain(markup.without_address(written(message), us)),
            await files.attached(self.api, message, within=_LOOKUP_SECONDS),
            author=message.get("user") or message.get("bot_id", ""),
            is_ours=message.get("user") == us,
            by=by,
        )
        if isinstance(question, Refused):
            return question
        channel = by.channel
        if not await self.directory.is_internal(channel, within=_READERS_SECONDS):
            try:
                # Safe to repeat, like a read: it returns the DM that is already there.
                opened = await self.api.read("conversations.open", users=by.user)
            except SlackError as error:
                return _NO_DM.format(error=error)
            channel = opened["channel"]["id"]
        origin = draft_origin(by, trigger=shortcut["trigger_id"], channel=channel)
        self.notices.remember(origin, shortcut.get("response_url"))
        admission = await self.assistant.ask(question.but(origin=origin))
        if isinstance(admission, Accepted) and channel != by.channel:
            return f"{dispatch.DRAFTING_IN_DM}."
        return admission if isinstance(admission, Refused) else None

    async def _propose_reply(self, message: Payload, by: Origin) -> Proposal | Refused:
        async def opening() -> Turn | None:
            turns: tuple[Turn, ...] = ()
            with contextlib.suppress(SlackError, TimeoutError):  # Staff can type the question.
                history = read_history(self.api, self.directory, by)
                turns = await asyncio.wait_for(history, _READERS_SECONDS)
            return next((turn for turn in turns if turn.message == enclosing_thread(by)), None)

        text = await self._plain(written(message))
        found, _ = await dispatch.save_as_answer(self.assistant, text, by=by, find_question=opening)
        return found

    async def _offer(
        self,
        interaction: Payload,
        propose: Callable[[Origin], Awaitable[PressResult]],
        writer_id: str | None = None,
        title: str = dialogs.APPROVAL_TITLE,
    ) -> None:
        """Show a modal for staff. A trigger lasts three seconds, so it opens first, empty."""
        modal, by = await asyncio.gather(
            self._open(interaction, dialogs.notice(title, _LOADING)),
            self._origin(interaction),
        )
        if not modal:
            return await self._tell(by, _NOT_OPENED)
        by = await self._named(by)
        if isinstance(proposal := await propose(by), Refused):
            return await self._refuse_in(modal, title, by, proposal)
        writer = await self._named(Origin(platform=PLATFORM, user=writer_id)) if writer_id else None
        if isinstance(proposal, Proposal):
            dialog = dialogs.approval_dialog(proposal, by=by, writer=writer)
        else:
            assert isinstance(proposal, CallReply)
            dialog = dialogs.reply_dialog(proposal, by=by)
        if not await self._update(modal, dialog):
            await self._tell(by, _NOT_OPENED)
        return None

    async def _report_late(
        self, view: Payload, by: Origin, saving: Awaitable[str | Refused]
    ) -> None:
        if isinstance(result := await saving, str):
            await self._update(view["id"], dialogs.notice(view["title"]["text"], result))
        await self._tell(by, result)

    async def _origin(self, interaction: Payload) -> Origin:
        """Who acted, and on which message."""
        channel, message = interaction["channel"], interaction["message"]
        private = await self.directory.is_private(
            channel["id"], name=channel.get("name"), within=_PRIVACY_SECONDS
        )
        user, parent = interaction["user"]["id"], message.get("thread_ts")
        origin = message_origin(channel["id"], message["ts"], user=user, parent=parent)
        self.notices.remember(origin, interaction.get("response_url"))
        return await self.groups.with_roles(origin.but(private=private))

    async def _named(self, person: Origin) -> Origin:
        names = await self.directory.names([person.user], within=_LOOKUP_SECONDS)
        return person.but(name=names.get(person.user, person.user))

    async def _plain(self, text: str) -> str:
        return await self.directory.plain_text(text, within=_LOOKUP_SECONDS)

    async def _open(self, interaction: Payload, view: Payload) -> str | None:
        """Open a modal, and return its id."""
        try:
            reply = await self.api.write(
                "views.open", trigger_id=interaction["trigger_id"], view=view
            )
        except SlackError as error:
            log.warning("A dialog was not opened: %s", error)
            return None
        return str(reply["view"]["id"])

    async def _update(self, modal: str, view: Payload) -> bool:
        """Replace a modal's content. Returns False if that failed and the modal is still open."""
        try:
            await self.api.write("views.update", view_id=modal, view=view)
        except SlackError as error:
            if error.code != "not_found":
                log.warning("A dialog was not filled: %s", error)
                return False
        return True

    async def _refuse_in(self, modal: str, title: str, by: Origin, refusal: Refused) -> None:
        if not await self._update(modal, dialogs.notice(title, refusal.message)):
            await self._tell(by, refusal)

    async def _tell(self, person: Origin, result: PressResult) -> None:
        if isinstance(result, Refused | str):
            await self.notices.whisper(person, dispatch.message_of(result))

    @contextlib.asynccontextmanager
    async def _if_interrupted(self, person: Origin, apology: str) -> AsyncIterator[None]:
        """Apologise if work fails that isn't stored, since no other worker will finish it."""
        try:
            yield
        except (Exception, asyncio.CancelledError):
            await self._tell(person, apology)
            raise
