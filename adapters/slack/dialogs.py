"""The desk's modals. Each carries its subject, so any worker can take its submission."""

from collections.abc import Iterator, Sequence

from adapters.chat.dispatch import MOST_CONSEQUENCES, REPLY_ADVICE, CallReply, Form, VoteReason
from adapters.chat.verbatim import pieces
from adapters.slack import fields
from adapters.slack.api import Payload
from adapters.slack.layout import SECTION_LIMIT, plain_text
from core.desk.approved import Approval, Proposal, Scope, keys_of
from core.question import Origin
from core.value import Value

APPROVAL, REASON, REPLY = "approval", "reason", "reply"
"""The `callback_id` of each modal that can be submitted."""
APPROVAL_TITLE, REASON_TITLE, REPLY_TITLE = "Save an answer", "Feedback", "Send to asker"

_QUESTION, _ANSWER, _SCOPE = "question", "answer", "scope"
_MAX_OPTIONS = 100
_MAX_OPTION_LABEL = 75
_MAX_REASON = 1000
_ADVICE = "Others will be given this answer. Take customers' details out of both texts."


class Subject(Value):
    """What a modal is about. Slack keeps it with the modal, where no client can change it."""

    by: Origin
    run_id: str | None = None
    writer: Origin | None = None
    asker: str = ""
    seen: str | None = None


def notice(title: str, text: str) -> Payload:
    return _modal(title, list(_paragraphs(text)), close="Close")


def approval_dialog(proposal: Proposal, *, by: Origin, writer: Origin | None) -> Payload:
    consequences = proposal.consequences[:MOST_CONSEQUENCES]
    blocks = [
        *_paragraphs("\n\n".join([_ADVICE, *(f"⚠ {each.text}" for each in consequences)])),
        *fields.text_inputs(_QUESTION, "Question", proposal.question),
        *fields.text_inputs(_ANSWER, "Answer", proposal.answer),
        *_scope_blocks(proposal.scopes),
    ]
    subject = Subject(
        by=by,
        run_id=proposal.run_id,
        writer=writer,
        asker=proposal.asker,
        seen=keys_of(consequences),
    )
    return _modal(APPROVAL_TITLE, blocks, close="Cancel", submit="Save") | _about(APPROVAL, subject)


def reason_dialog(run_id: str, *, by: Origin) -> Payload:
    blocks = [
        *_paragraphs("Your vote counts with or without a reason. The channel sees neither."),
        fields.text_input(
            fields.first_input(REASON), "What was wrong?", optional=True, limit=_MAX_REASON
        ),
    ]
    subject = Subject(by=by, run_id=run_id)
    return _modal(REASON_TITLE, blocks, close="Skip", submit="Send") | _about(REASON, subject)


def reply_dialog(reply: CallReply, *, by: Origin) -> Payload:
    blocks = [*_paragraphs(REPLY_ADVICE), *fields.text_inputs(_ANSWER, "Reply", reply.text)]
    subject = Subject(by=by, run_id=reply.run_id)
    return _modal(REPLY_TITLE, blocks, close="Cancel", submit="Send") | _about(REPLY, subject)


def submitted(submission: Payload) -> tuple[Origin, Form]:
    """Who submitted a modal, and what they entered."""
    view = submission["view"]
    subject, values = Subject.model_validate_json(view["private_metadata"]), view["state"]["values"]
    by = subject.by.but(user=submission["user"]["id"])
    if view["callback_id"] == REASON:
        return by, VoteReason(subject.run_id or "", fields.entered(REASON, values))
    if view["callback_id"] == REPLY:
        return by, CallReply(subject.run_id or "", fields.entered(_ANSWER, values))
    return by, Approval(
        question=fields.entered(_QUESTION, values),
        answer=fields.entered(_ANSWER, values),
        collection=values[_SCOPE][fields.VALUE]["selected_option"]["value"],
        run_id=subject.run_id,
        writer=subject.writer,
        asker=subject.asker,
        seen=subject.seen,
    )


def kept_open(submission: Payload, message: str) -> Payload:
    """The acknowledgement that leaves a modal as it was typed, with a message under its text."""
    name = REASON if submission["view"]["callback_id"] == REASON else _ANSWER
    return {"response_action": "errors", "errors": {fields.first_input(name): message}}


def _scope_blocks(scopes: Sequence[Scope]) -> list[Payload]:
    offered = scopes[:_MAX_OPTIONS]
    options = [
        {"text": plain_text(scope.label[:_MAX_OPTION_LABEL]), "value": scope.collection}
        for scope in offered
    ]
    menu = {
        "type": "static_select",
        "action_id": fields.VALUE,
        "options": options,
        "initial_option": options[0],
    }
    # An option's description holds 75 characters, too few to name the readers.
    lines = [f"{scope.label}: {scope.readers}" for scope in offered]
    if len(scopes) > len(offered):
        lines.append("Slack's menu is full. The desk in the web page offers every collection.")
    label = plain_text("Who can read it")
    choice = {"type": "input", "block_id": _SCOPE, "label": label, "element": menu}
    return [choice, *_paragraphs("\n\n".join(lines))]


def _paragraphs(text: str) -> Iterator[Payload]:
    return (
        {"type": "section", "text": plain_text(piece)} for _, piece in pieces(text, SECTION_LIMIT)
    )


def _modal(title: str, blocks: list[Payload], **buttons: str) -> Payload:
    labels = {name: plain_text(label) for name, label in buttons.items()}
    return {"type": "modal", "title": plain_text(title), "blocks": blocks, **labels}


def _about(callback_id: str, subject: Subject) -> Payload:
    metadata = subject.model_dump_json(exclude_defaults=True)
    return {"callback_id": callback_id, "private_metadata": metadata}
