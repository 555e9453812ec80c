"""Translates commands, menus, buttons and submitted dialogs for the dispatch, and responds."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import discord

from adapters.chat import dispatch
from adapters.chat.dispatch import CallReply, Form, PressResult
from adapters.chat.views import verdict_view
from adapters.discord import contents, conversations, dialogs, reading, responses, wording, writing
from adapters.discord.attachments import Attachments
from adapters.discord.buttons import Purpose, buttons
from adapters.discord.failures import FAILURES, persistently
from adapters.discord.layout import DiscordPage, reply_texts, texts, verbatim_texts
from adapters.discord.permissions import missing, to_post
from adapters.discord.place import DiscordPlace, draft_origin, origin_of
from adapters.discord.servers import Servers
from core.assistant import Assistant, Refused
from core.desk.approved import Approval, Proposal
from core.question import Origin, Question

T = TypeVar("T")

_CHECK_DEADLINE = 14 * 60
"""A private response can be edited only with the interaction's token, which lasts 15 minutes."""
_DIALOG_SECONDS = 2.2
"""A dialog can't be deferred, and has to reach Discord within 3 s of the click."""
_LOOKUP_SECONDS = 1.2


@dataclass
class DiscordInteractions:
    assistant: Assistant
    servers: Servers
    attachments: Attachments

    async def ask(self, interaction: discord.Interaction, text: str, mode: str | None) -> None:
        if obstacle := _lacking_permission(interaction):
            return await responses.refuse_at_once(interaction, obstacle)
        if not (response_id := await responses.defer(interaction)):
            return None
        # Only the token is sure to end "thinking…", and the run may go to a worker without it.
        # Once the question is stored, this edit could overwrite that worker's.
        with contextlib.suppress(*FAILURES):
            await responses.fill(interaction, DiscordPage("", wording.RECEIVED).text)
        origin = DiscordPlace.used_in(interaction).origin(
            response_id, user=interaction.user, command=True
        )
        reply = [wording.ASK_AGAIN]
        try:
            text = await reading.typed(interaction, text)
            reply = await self._admit(interaction, Question(text=text, origin=origin, mode=mode))
        finally:
            if reply:
                await responses.retract(interaction)
                await responses.whisper(interaction, reply)
        return None

    async def check(self, interaction: discord.Interaction, message: discord.Message) -> None:
        async def review() -> list[str]:
            text, by = reading.text_of(message, interaction.client.user), origin_of(interaction)
            async with asyncio.timeout(_CHECK_DEADLINE):
                found = await dispatch.check_this(self.assistant, text, by=by)
            return reply_texts(found) if isinstance(found, Refused) else texts(verdict_view(found))

        if await responses.defer(interaction, private=True):
            await self._respond(interaction, review, [dispatch.CHECK_INTERRUPTED])

    async def draft(self, interaction: discord.Interaction, message: discord.Message) -> None:
        if await responses.defer(interaction, private=True):
            start = partial(self._start_draft, interaction, message)
            await self._respond(interaction, start, [dispatch.DRAFT_INTERRUPTED])

    async def save(self, interaction: discord.Interaction, message: discord.Message) -> None:
        if message.author == interaction.client.user:
            await responses.refuse_at_once(interaction, wording.SAVE_OUR_OWN)
        else:
            propose = partial(self._propose_reply, interaction, message)
            await self._offer(interaction, propose, writer=message.author)

    async def send(self, interaction: discord.Interaction, message: discord.Message) -> None:
        me = interaction.client.user
        by = origin_of(interaction, follows=conversations.goes_on_from(message, me))

        async def propose() -> tuple[PressResult, Origin]:
            text = reading.text_of(message, me)
            return await dispatch.reply_to_call(self.assistant, text, by=by), by

        await self._offer(interaction, propose)

    async def click(self, interaction: discord.Interaction) -> None:
        """Serve a button or a submitted dialog."""
        purpose = Purpose.of(interaction)
        # In a channel, an answer's id names its conversation.
        answer_id = int(purpose.conversation or 0) or (interaction.message or interaction).id
        by = origin_of(interaction, follows=answer_id)

        async def propose() -> tuple[PressResult, Origin]:
            return await dispatch.press(self.assistant, purpose.action, purpose.run_id, by), by

        if purpose.action in ("correct", "write", "send"):
            await self._offer(interaction, propose)
        elif purpose.action == "give_reason":
            dialog = dialogs.reason_dialog(purpose._replace(action="reason"))
            await responses.open_dialog(interaction, dialog)
        else:
            await responses.acknowledge(interaction)
            form = dialogs.submitted(interaction)
            act = partial(self._act, interaction, purpose, form, by)
            await self._respond(interaction, act, [wording.TRY_AGAIN, *_typed(form)])

    async def _admit(self, interaction: discord.Interaction, question: Question) -> list[str]:
        """Returns what to tell the asker, which is nothing if the question has a run."""
        if await self.servers.is_outsider(interaction):
            return [wording.MEMBERS_ONLY]
        if await _is_shut_out(interaction):
            return [wording.PRIVATE_THREAD]
        notice = dispatch.notice_for(question, await self.assistant.ask(question))
        return reply_texts(notice.text) if notice else []

    async def _respond(
        self,
        interaction: discord.Interaction,
        work: Callable[[], Awaitable[list[str]]],
        apology: list[str],
    ) -> None:
        """Privately tell the person what `work` returns, or the apology if it is interrupted."""
        reply = apology
        try:
            is_outsider = await self.servers.is_outsider(interaction)
            reply = [wording.MEMBERS_ONLY] if is_outsider else await work()
        finally:
            if interaction.message is None and reply:  # It shows "thinking…".
                await responses.fill(interaction, reply.pop(0))
            await responses.whisper(interaction, reply)

    async def _act(
        self,
        interaction: discord.Interaction,
        purpose: Purpose,
        form: Form | None,
        by: Origin,
    ) -> list[str]:
        """Returns what is left to tell the person."""

        async def offer(texts: list[str], label: str, action: str) -> None:
            button = buttons({label: Purpose(action, purpose.run_id, by.conversation)})
            await responses.whisper(interaction, texts, buttons=button)

        result: PressResult
        if form:
            result = await dispatch.submit(self.assistant, form, by=by)
        else:
            result = await dispatch.press(self.assistant, purpose.action, purpose.run_id, by)
        match purpose.action, result:
            case _, Refused(message=message):
                return [*reply_texts(message), *_typed(form)]
            case "remove", Proposal():
                await offer([wording.CONFIRM], "Remove the answer", "confirm_removal")
            case "down", str(thanks):
                await offer(reply_texts(thanks), "Add a reason", "give_reason")
            case "reason" | "confirm_removal", str(done):
                await responses.fill(interaction, reply_texts(done)[0], view=None)
            case _, str(done):
                return reply_texts(done)
        return []

    async def _start_draft(
        self, interaction: discord.Interaction, message: discord.Message
    ) -> list[str]:
        """Start the draft in the agent's DM, since customers are in the server.

        An ephemeral response would not do: only the interaction's token can edit one, so no other
        worker could finish it, and nobody can reply to it.
        """
        client, text = interaction.client, reading.text_of(message, interaction.client.user)
        if isinstance(post := interaction.channel, discord.Thread) and post.id == message.id:
            text = f"{post.name}\n\n{text}".strip()
        question = dispatch.draft_a_reply(
            self.assistant,
            text,
            contents.files_of(message),
            author=str(message.author.id),
            is_ours=message.author == client.user,
            by=origin_of(interaction),
        )
        if isinstance(question, Refused):
            return reply_texts(question)
        try:
            dm_id, draft_id = await _post_placeholder(interaction)
        except discord.Forbidden:
            return [wording.DMS_CLOSED]
        self.attachments.remember(message)
        origin = draft_origin(interaction, message, DiscordPlace("dm", dm_id, dm_id), draft_id)
        if isinstance(admission := await self.assistant.ask(question.but(origin=origin)), Refused):
            with contextlib.suppress(*FAILURES):
                await persistently(partial(writing.delete, client, dm_id, draft_id))
            return reply_texts(admission)
        return [f"{dispatch.DRAFTING_IN_DM}: https://discord.com/channels/@me/{dm_id}/{draft_id}"]

    async def _offer(
        self,
        interaction: discord.Interaction,
        propose: Callable[[], Awaitable[tuple[PressResult, Origin]]],
        writer: discord.abc.User | None = None,
    ) -> None:
        """Show a dialog for staff, or say why not."""
        proposal: PressResult = wording.TRY_AGAIN
        with contextlib.suppress(*FAILURES):
            async with asyncio.timeout(_DIALOG_SECONDS):
                if await self.servers.is_outsider(interaction):
                    proposal = wording.MEMBERS_ONLY
                else:
                    proposal, by = await propose()
        if isinstance(proposal, Proposal):
            dialog = dialogs.approval_dialog(proposal, by.conversation, writer=writer)
            await responses.open_dialog(interaction, dialog)
        elif isinstance(proposal, CallReply):
            await responses.open_dialog(
                interaction, dialogs.reply_dialog(proposal, by.conversation)
            )
        elif proposal:
            await responses.refuse_at_once(interaction, reply_texts(proposal)[0])

    async def _propose_reply(
        self, interaction: discord.Interaction, message: discord.Message
    ) -> tuple[Proposal | Refused, Origin]:
        client, me = interaction.client, interaction.client.user
        by = origin_of(interaction, follows=conversations.goes_on_from(message, me))
        deadline = asyncio.get_running_loop().time() + _LOOKUP_SECONDS

        async def in_time(look_up: Awaitable[T], otherwise: T) -> T:
            # Without the question the dialog still serves: staff can type it.
            with contextlib.suppress(*FAILURES):
                async with asyncio.timeout_at(deadline):
                    return await look_up
            return otherwise

        return await dispatch.save_as_answer(
            self.assistant,
            reading.text_of(message, me),
            by=by,
            find_conversation=lambda: in_time(conversations.moved(client, by), None),
            find_question=lambda: in_time(
                reading.question_before(client, message, interaction.channel), None
            ),
        )


def _typed(form: Form | None) -> list[str]:
    """Give back what was typed, since Discord closes a submitted dialog and can't reopen it."""
    if form is None:
        return []
    typed = (form.question, form.answer) if isinstance(form, Approval) else (form.text,)
    return [wording.WHAT_YOU_TYPED, *pieces] if (pieces := verbatim_texts(*typed)) else []


async def _post_placeholder(interaction: discord.Interaction) -> tuple[int, int]:
    """Post the message that will show the draft, and return the DM's id and its own.

    Posting it before the run shows closed DMs while the agent can still be told. A repeated
    delivery gets the same message, and so the same run.
    """
    dm = await persistently(partial(interaction.client.create_dm, interaction.user))
    text = DiscordPage("", wording.RECEIVED).text
    return dm.id, await persistently(partial(writing.send, dm, text, key=f"draft {interaction.id}"))


def _lacking_permission(interaction: discord.Interaction) -> str | None:
    """Discord delivers a command even where the bot could neither edit nor follow its response."""
    place = DiscordPlace.used_in(interaction)
    wanted = ("view_channel", to_post(in_thread=place.kind == "thread"))
    if place.kind != "dm" and (lacking := missing(interaction.app_permissions, wanted)):
        return wording.MISSING_PERMISSION.format(permission=lacking[0], channel=place.id)
    return None


async def _is_shut_out(interaction: discord.Interaction) -> bool:
    thread = interaction.channel
    if isinstance(thread, discord.Thread) and thread.is_private():
        try:
            await persistently(partial(interaction.client.fetch_channel, thread.id))
        except discord.Forbidden:
            return True
    return False
