"""Takes in clicks, submitted dialogs, and "Save as answer"."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from functools import partial

import discord

from adapters.discord import conversations, dialogs, reading, responses, wording
from adapters.discord.buttons import Purpose, one_button
from adapters.discord.failures import FAILURES
from adapters.discord.layout import reply_texts, verbatim_texts
from adapters.discord.place import origin_of
from adapters.discord.servers import Servers
from core.assistant import Admission, Assistant, Refused
from core.desk.approved import Proposal
from core.question import Origin

_DIALOG_SECONDS = 2.2
"""A dialog can't be deferred, and has to reach Discord within 3 s of the click."""
_LOOKUP_SECONDS = 1.2


class Clicks:
    def __init__(self, assistant: Assistant, servers: Servers) -> None:
        self._assistant = assistant
        self._servers = servers

    async def receive(self, interaction: discord.Interaction) -> None:
        if not self._servers.serves_place_of(interaction):
            return await responses.refuse_at_once(interaction, wording.NOT_SERVED)
        purpose = Purpose.of(interaction)
        # In a channel, an answer's id names its conversation.
        answer_id = int(purpose.conversation or 0) or (interaction.message or interaction).id
        by = origin_of(interaction, follows=answer_id)
        match purpose.action:
            case "correct" | "write":
                await self._open(interaction, partial(self._dialog_for_run, purpose.run_id, by))
            case "give_reason":
                dialog = dialogs.reason_dialog(purpose._replace(action="reason"))
                await responses.open_dialog(interaction, dialog)
            case _:
                await self._act(interaction, purpose, by)
        return None

    async def save(self, interaction: discord.Interaction, message: discord.Message) -> None:
        if not self._servers.serves_place_of(interaction):
            await responses.refuse_at_once(interaction, wording.NOT_SERVED)
        elif message.author == interaction.client.user:
            await responses.refuse_at_once(interaction, wording.SAVE_OUR_OWN)
        else:
            await self._open(interaction, partial(self._dialog_for_reply, interaction, message))

    async def _act(self, interaction: discord.Interaction, purpose: Purpose, by: Origin) -> None:
        await responses.acknowledge(interaction)
        reply = [wording.TRY_AGAIN, *_typed(interaction, purpose)]
        try:
            if await self._servers.is_outsider(interaction):
                reply = [wording.MEMBERS_ONLY]
            else:
                reply = await self._carry_out(interaction, purpose, by)
        finally:
            if interaction.message is None and reply:
                await responses.fill(interaction, reply.pop(0))
            await responses.whisper(interaction, reply)

    async def _carry_out(
        self, interaction: discord.Interaction, purpose: Purpose, by: Origin
    ) -> list[str]:
        """What is left to tell the person."""

        async def offer(texts: list[str], label: str, action: str) -> None:
            button = one_button(label, Purpose(action, purpose.run_id, by.conversation))
            await responses.whisper(interaction, texts, buttons=button)

        match purpose.action, await self._pass_on(interaction, purpose, by):
            case _, Refused(message=message):
                return [*reply_texts(message), *_typed(interaction, purpose)]
            case _, Proposal():
                await offer([wording.CONFIRM], "Remove the answer", "confirm_removal")
            case "down", str(thanks):
                await offer(reply_texts(thanks), "Add a reason", "give_reason")
            case "reason" | "confirm_removal", str(done):
                await responses.conclude(interaction, reply_texts(done)[0])
            case _, str(done):
                return reply_texts(done)
        return []

    async def _pass_on(
        self, interaction: discord.Interaction, purpose: Purpose, by: Origin
    ) -> Admission | Proposal | str | None:
        assistant, run_id = self._assistant, purpose.run_id
        match purpose.action:
            case "stop":
                return await assistant.cancel(run_id, by=by)
            case "retry":
                return await assistant.retry(run_id, by=by)
            case "call":
                return await assistant.call_person(run_id, by=by)
            case "up" | "down":
                return await assistant.vote(run_id, by=by, up=purpose.action == "up")
            case "reason":
                reason = dialogs.reason_given(interaction)
                return await assistant.vote(run_id, by=by, up=False, reason=reason)
            case "approve":
                return await assistant.approve(dialogs.approval_given(interaction), by=by)
            case "remove":  # Whoever may not amend the answer hears so before any confirming.
                return await assistant.propose(run_id, by=by)
            case "confirm_removal":
                return await assistant.remove_answer(run_id, by=by)
        return None

    async def _open(
        self,
        interaction: discord.Interaction,
        prepare: Callable[[], Awaitable[discord.ui.Modal | Refused]],
    ) -> None:
        dialog: discord.ui.Modal | Refused = Refused(kind="unavailable", message=wording.TRY_AGAIN)
        with contextlib.suppress(*FAILURES):
            async with asyncio.timeout(_DIALOG_SECONDS):
                if await self._servers.is_outsider(interaction):
                    dialog = Refused(kind="forbidden", message=wording.MEMBERS_ONLY)
                else:
                    dialog = await prepare()
        if isinstance(dialog, Refused):
            await responses.refuse_at_once(interaction, reply_texts(dialog.message)[0])
        else:
            await responses.open_dialog(interaction, dialog)

    async def _dialog_for_run(self, run_id: str, by: Origin) -> discord.ui.Modal | Refused:
        proposal = await self._assistant.propose(run_id, by=by)
        if isinstance(proposal, Refused):
            return proposal
        return dialogs.approval_dialog(proposal, by.conversation)

    async def _dialog_for_reply(
        self, interaction: discord.Interaction, message: discord.Message
    ) -> discord.ui.Modal | Refused:
        client = interaction.client
        assert client.user is not None
        text = reading.text_of(message, client.user)
        by = origin_of(interaction, follows=conversations.goes_on_from(message, client.user))
        proposal = await self._assistant.propose_reply(text, by=by)
        # Without the question the dialog still serves: staff can type it.
        with contextlib.suppress(*FAILURES):
            async with asyncio.timeout(_LOOKUP_SECONDS):
                if _lacks_question(proposal) and (moved := await conversations.moved(client, by)):
                    proposal, by = await self._assistant.propose_reply(text, by=moved), moved
                if _lacks_question(proposal):
                    question = await reading.question_before(client, message, interaction.channel)
                    proposal = proposal.but(question=question)
        if isinstance(proposal, Refused):
            return proposal
        return dialogs.approval_dialog(proposal, by.conversation, writer=message.author)


def _lacks_question(proposal: Proposal | Refused) -> bool:
    return isinstance(proposal, Proposal) and not proposal.question


def _typed(interaction: discord.Interaction, purpose: Purpose) -> list[str]:
    """Discord closes a dialog when it is submitted, and lets no other open in response."""
    if purpose.action == "approve":
        approval = dialogs.approval_given(interaction)
        texts = verbatim_texts(approval.question, approval.answer)
    elif purpose.action == "reason":
        texts = verbatim_texts(dialogs.reason_given(interaction))
    else:
        texts = []
    return [wording.WHAT_YOU_TYPED, *texts] if texts else []
