"""What each button, menu entry and dialog does, and what the person is told, on every platform.

An adapter translates its platform's payload, calls one of these functions and shows the result.
"""

from collections.abc import Awaitable, Callable
from typing import Literal, NamedTuple

from core.assistant import Admission, Assistant, CheckRequest, Help, Refused, Thanks
from core.desk.admission import SWITCHED_OFF
from core.desk.approved import Approval, Proposal
from core.finding import Verdict
from core.question import File, Origin, Question

CHECK_INTERRUPTED = "The check didn't finish. Please try again."
DRAFT_INTERRUPTED = "I couldn't start that draft. Please try again."
DRAFTING_IN_DM = "I'm drafting the reply in my DM with you, where only you see it"

_THUMBS_UP = "👍"
_NOTHING_TO_CHECK = "That message has no text to check."
_NOTHING_TO_REPLY_TO = "That message has no text or file to reply to."
_OUR_OWN = "That message is mine. Choose **Draft a reply** on the customer's message."

PressResult = Proposal | Refused | str | None
"""A dialog's content, a refusal, a confirmation, or nothing to say."""


class VoteReason(NamedTuple):
    """What somebody typed into the dialog that follows a 👎."""

    run_id: str
    text: str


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


def words_of(result: Refused | str) -> str:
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
        case "confirm_removal":
            return await assistant.remove_answer(run_id, by=by)
    return None


async def submit(assistant: Assistant, form: Approval | VoteReason, *, by: Origin) -> str | Refused:
    if isinstance(form, Approval):
        return await assistant.approve(form, by=by)
    return await assistant.vote(form.run_id, by=by, up=False, reason=form.text)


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
    find_question: Callable[[], Awaitable[str]],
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
    return proposal.but(question=await find_question()), by
