"""What each button, menu entry and dialog does, and what the person is told, on every platform.

An adapter translates its platform's payload, calls one of these functions and shows the result.
"""

from collections.abc import Awaitable, Callable
from typing import Literal, NamedTuple

from core.assistant import Admission, Assistant, CheckRequest, Help, Refused, Thanks
from core.desk.admission import SWITCHED_OFF
from core.desk.approved import Approval, Proposal
from core.finding import Verdict
from core.question import File, Origin, Question, Turn

CHECK_INTERRUPTED = "The check didn't finish. Please try again."
DRAFT_INTERRUPTED = "I couldn't start that draft. Please try again."
DRAFTING_IN_DM = "I'm drafting the reply in my DM with you, where only you see it"

REPLY_ADVICE = "This is posted in the asker's thread under your name, and they are notified."
MOST_CONSEQUENCES = 5
"""A dialog shows no more, and an answer that has more is saved on the desk's page."""
_THUMBS_UP = "👍"
_NOTHING_TO_CHECK = "That message has no text to check."
_NOTHING_TO_REPLY_TO = "That message has no text or file to reply to."
_OUR_OWN = "That message is mine. Choose **Draft a reply** on the customer's message."


class VoteReason(NamedTuple):
    """What somebody typed into the dialog that follows a 👎."""

    run_id: str
    text: str


class CallReply(NamedTuple):
    """What staff are about to send to the asker of a call."""

    run_id: str
    text: str


Form = Approval | VoteReason | CallReply
PressResult = Proposal | CallReply | Refused | str | None
"""A dialog's content, a refusal, a confirmation, or nothing to say."""


class Notice(NamedTuple):
    """A response to a question that starts no run. A command's is always whispered."""

    how: Literal["react", "reply", "whisper"]
    text: str


def notice_for(question: Question, admission: Admission) -> Notice | None:
    match admission:
        case _ if question.uninvited:
            return None
        case Thanks():
            return Notice("react", _THUMBS_UP)
        case Help(message=text):
            return Notice("reply", text)
        case Refused(message=text):
            return Notice("whisper", text)
    return None


def message_of(result: Refused | str) -> str:
    return result.message if isinstance(result, Refused) else result


async def press(assistant: Assistant, action: str, run_id: str, by: Origin) -> PressResult:
    """Carry out a button's `Action`. Removing takes a second step, `confirm_removal`."""
    match action:
        case "stop":
            return await assistant.cancel(run_id, by=by)
        case "retry":
            admission = await assistant.retry(run_id, by=by)
            return admission if isinstance(admission, Refused) else None
        case "up" | "down":
            return await assistant.vote(run_id, by=by, up=action == "up")
        case "call":
            return await assistant.call_person(run_id, by=by)
        case "correct" | "write" | "remove":
            # For `remove`, this refuses whoever isn't staff before they are asked to confirm.
            return await assistant.propose(run_id, by=by)
        case "claim" | "unclaim" | "close" | "reopen":
            return await assistant.work_on_call(run_id, action, by=by)
        case "send":
            return await reply_to_call(assistant, "", by=by, run_id=run_id)
        case "confirm_removal":
            return await assistant.remove_answer(run_id, by=by)
    return None


async def submit(assistant: Assistant, form: Form, *, by: Origin) -> str | Refused:
    if isinstance(form, Approval):
        return await assistant.approve(form, by=by)
    if isinstance(form, CallReply):
        return await assistant.send_to_asker(form.run_id, form.text, by=by)
    return await assistant.vote(form.run_id, by=by, up=False, reason=form.text)


async def reply_to_call(
    assistant: Assistant, text: str, *, by: Origin, run_id: str | None = None
) -> CallReply | Refused:
    """The dialog's content for "Send to asker", on a call or on a message under one."""
    found = await assistant.call_to_answer(run_id, by=by)
    return found if isinstance(found, Refused) else CallReply(found, text)


async def check_this(assistant: Assistant, text: str, *, by: Origin) -> Verdict | Refused:
    if not text:
        return Refused(kind="invalid", message=_NOTHING_TO_CHECK)
    return await assistant.check(CheckRequest(answer=text, origin=by))


def draft_a_reply(
    assistant: Assistant,
    text: str,
    files: tuple[File, ...],
    *,
    author: str,
    is_ours: bool,
    by: Origin,
) -> Question | Refused:
    """Turn a customer's message into a question of whoever chose it.

    Before asking it, the adapter gives it an origin where the customer can't read the draft.
    """
    if is_ours or not (text or files):
        return Refused(kind="invalid", message=_OUR_OWN if is_ours else _NOTHING_TO_REPLY_TO)
    if not (rules := assistant.rules_of(by)).enabled:
        return SWITCHED_OFF
    return Question(
        text=text,
        origin=by,
        mode="reply",
        files=files,
        documents_only=rules.documents_only,
        from_customer=True,
        author=author,
    )


async def save_as_answer(
    assistant: Assistant,
    text: str,
    *,
    by: Origin,
    find_question: Callable[[], Awaitable[Turn | None]],
    find_conversation: Callable[[], Awaitable[Origin | None]] | None = None,
) -> tuple[Proposal | Refused, Origin]:
    """The dialog's content for a colleague's reply, and the conversation that it belongs to.

    If we were never asked in `by`'s conversation, `find_conversation` may name the one in which
    we were. Failing that, `find_question` reads the question from the platform.
    """
    proposal = await assistant.propose_reply(text, by=by)
    if isinstance(proposal, Refused) or proposal.question:
        return proposal, by
    if find_conversation and (other := await find_conversation()):
        return await save_as_answer(assistant, text, by=other, find_question=find_question)
    if asked := await find_question():
        return await assistant.warned(proposal.but(question=asked.text, asker=asked.user)), by
    return proposal, by
