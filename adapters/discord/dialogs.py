"""The dialogs, and what comes back from them. All that a submission needs is in its custom ids."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote, unquote

import discord
from discord import ui

from adapters.chat.dispatch import MOST_CONSEQUENCES, REPLY_ADVICE, CallReply, Form, VoteReason
from adapters.chat.verbatim import split
from adapters.discord import wording
from adapters.discord.buttons import Purpose
from adapters.discord.markup import DISCORD
from adapters.discord.place import PLATFORM
from core.desk.approved import (
    MAX_ANSWER_CHARACTERS,
    MAX_QUESTION_CHARACTERS,
    Approval,
    Proposal,
    Scope,
    keys_of,
)
from core.question import Origin
from core.text.wording import shortened

_FIELD_LIMIT = 4000
_REASON_LIMIT = 1000
_MOST_OPTIONS = 25
_OPTION_LIMIT = 100
_WARNINGS_LIMIT = 1600
_READERS_LIMIT = 3400
"""Of the 4,000 characters that a dialog's text may have. The rest is for notes."""


def reason_dialog(purpose: Purpose) -> ui.Modal:
    reason = _field("reason", "", limit=_REASON_LIMIT)
    return _dialog(purpose, "What was wrong?", [ui.Label(text="Reason", component=reason)])


def reply_dialog(reply: CallReply, conversation: str) -> ui.Modal:
    fields, cut = _answer_fields("Reply", "answer", reply.text)
    notes = [REPLY_ADVICE, *[wording.DID_NOT_FIT.format(noun="reply", characters=cut)] * bool(cut)]
    purpose = Purpose("reply", reply.run_id, conversation)
    return _dialog(purpose, "Send to asker", [*fields, ui.TextDisplay("\n".join(notes))])


def approval_dialog(
    proposal: Proposal, conversation: str, *, writer: discord.abc.User | None = None
) -> ui.Modal:
    """It has five parts, which is the most that Discord allows."""
    question, _, cut_question = split(proposal.question, MAX_QUESTION_CHARACTERS)
    consequences = proposal.consequences[:MOST_CONSEQUENCES]
    answer, cut_answer = _answer_fields(
        "Answer", f"answer:{keys_of(consequences)}", proposal.answer
    )
    warnings = [
        shortened(f"⚠ {DISCORD.escape(c.text)}", _WARNINGS_LIMIT // len(consequences))
        for c in consequences
    ]
    scopes = _offered(proposal.scopes, _READERS_LIMIT - DISCORD.measure("\n".join(warnings)))
    notes = [
        wording.DID_NOT_FIT.format(noun=noun, characters=cut)
        for noun, cut in (("question", len(cut_question)), ("answer", cut_answer))
        if cut
    ]
    if left_out := len(proposal.scopes) - len(scopes):
        notes.append(wording.SCOPES_LEFT_OUT.format(left_out))
    choice: ui.Select[Any] = ui.Select(
        custom_id=f"scope:{writer.id}:{writer.display_name}" if writer else "scope",
    )
    for scope in scopes:
        choice.add_option(
            label=scope.label[:_OPTION_LIMIT],
            value=scope.collection,
            description=shortened(scope.readers, _OPTION_LIMIT - 1),
            default=scope is scopes[0],
        )
    parts: list[ui.Item[Any]] = [
        ui.Label(
            text="Question",
            description=wording.TAKE_OUT_DETAILS,
            component=_field(f"question:{proposal.asker}", question, limit=MAX_QUESTION_CHARACTERS),
        ),
        *answer,
        ui.Label(text="Keep it for", component=choice),
        ui.TextDisplay(
            "\n".join([*warnings, *notes, "Who will be able to read it:", *map(_readers, scopes)])
        ),
    ]
    purpose = Purpose("approve", proposal.run_id or "", conversation)
    return _dialog(purpose, "Save an approved answer", parts)


def submitted(interaction: discord.Interaction) -> Form | None:
    """What was entered in a dialog. None for a click on a button."""
    purpose = Purpose.of(interaction)
    if purpose.action == "reason":
        return VoteReason(purpose.run_id, _fields(interaction)["reason"][0])
    if purpose.action == "reply":
        return CallReply(purpose.run_id, _answer_given(_fields(interaction)))
    return approval_given(interaction) if purpose.action == "approve" else None


def approval_given(interaction: discord.Interaction) -> Approval:
    fields = _fields(interaction)
    collection, writer = fields["scope"]
    user, _, name = writer.partition(":")
    return Approval(
        question=fields["question"][0],
        answer=_answer_given(fields),
        asker=fields["question"][1],
        seen=fields["answer"][1],
        collection=collection,
        run_id=Purpose.of(interaction).run_id or None,
        writer=Origin(platform=PLATFORM, user=user, name=name) if user else None,
    )


def _answer_fields(label: str, custom_id: str, text: str) -> tuple[list[ui.Item[Any]], int]:
    """Two fields for a long text, and how many of its characters neither can hold."""
    first, gap, rest, cut = _in_two_fields(text)
    return [
        ui.Label(text=label, component=_field(custom_id, first)),
        ui.Label(
            text=f"{label}, continued",
            description=f"For what goes beyond {_FIELD_LIMIT:,} characters.",
            component=_field(f"rest:{quote(gap)}", rest, required=False),
        ),
    ], len(cut)


def _answer_given(fields: dict[str, tuple[str, str]]) -> str:
    rest, gap = fields["rest"]
    return fields["answer"][0] + (unquote(gap) + rest if rest else "")


def _in_two_fields(text: str) -> tuple[str, str, str, str]:
    """The first field, what joins it to the second, the second, and what neither can hold."""
    # Were the first field cut early at a pleasant break, the second might overflow.
    needed = min(DISCORD.measure(text), MAX_ANSWER_CHARACTERS) - _FIELD_LIMIT
    first, gap, rest = split(text, _FIELD_LIMIT, at_least=needed)
    second, _, cut = split(rest, _FIELD_LIMIT)
    return first, gap if rest else "\n\n", second, cut


def _offered(scopes: Sequence[Scope], room: int) -> list[Scope]:
    """A scope is offered only if there is room to say who reads it."""
    offered: list[Scope] = []
    for scope in scopes:
        text = "\n".join(map(_readers, [*offered, scope]))
        if len(offered) < _MOST_OPTIONS and DISCORD.measure(text) <= room:
            offered.append(scope)
    return offered


def _readers(scope: Scope) -> str:
    return f"- **{DISCORD.escape(scope.label)}**: {DISCORD.escape(scope.readers)}"


def _field(
    custom_id: str, text: str, *, limit: int = _FIELD_LIMIT, required: bool = True
) -> ui.TextInput[Any]:
    return ui.TextInput(
        custom_id=custom_id,
        style=discord.TextStyle.paragraph,
        default=text or None,
        max_length=limit,
        required=required,
    )


def _dialog(purpose: Purpose, title: str, parts: Sequence[ui.Item[Any]]) -> ui.Modal:
    dialog = ui.Modal(title=title, custom_id=purpose.custom_id)
    for part in parts:
        dialog.add_item(part)
    dialog.stop()  # or the library would keep it, and wait for it in this process
    return dialog


def _fields(interaction: discord.Interaction) -> dict[str, tuple[str, str]]:
    """By name: the value, and what follows the name in the custom id."""
    data: dict[str, Any] = dict(interaction.data or {})
    fields = {}
    for field in (part["component"] for part in data["components"] if "component" in part):
        name, _, detail = field["custom_id"].partition(":")
        fields[name] = (field.get("value") or "".join(field.get("values", ())), detail)
    return fields
