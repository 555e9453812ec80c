"""A reply to a customer: which message it answers, and which words are the agent's own."""

import re

from core.case import Case
from core.desk.conversation import for_another_customer
from core.knowledge.intent import after_asking_for_a_reply, is_about_the_last_answer
from core.knowledge.nearest import ATTACHED_PASSAGES, nearest_passages
from core.knowledge.source import Source
from core.question import Turn
from core.review.claims import ASKERS_WORD
from core.text.wording import quotes_from

_RECENT_TURNS = 3
_OPENS_A_TEXT = tuple(':\n"“„«>')
_LONGEST_WISH = 12
"""In words. More than that after "draft a reply" may be the customer's message itself."""


def message_to_answer(case: Case) -> str | None:
    """For a plain "draft a reply to this", the message that is meant, or "" if there is none."""
    question = case.question
    can_reply = case.mode.for_customer or case.may_turn_to_a_reply
    rest = after_asking_for_a_reply(question.text)
    if not can_reply or rest is None or question.from_customer:
        return None
    turns = [turn.text for turn in question.history if turn.speaker != "bot"]
    if turns and len(rest.split()) <= _LONGEST_WISH and not rest.startswith(_OPENS_A_TEXT):
        return max(turns[-_RECENT_TURNS:][::-1], key=len)  # not a colleague's "I'll take this"
    has_more = re.search(r"\w", rest) or question.attachments or question.images
    return question.text if has_more else ""


def as_a_reply(case: Case, message: str | None = None) -> Case:
    """Turn the case into a reply. Attachments join the customer's message, and are no sources."""
    question = case.question
    if message == question.text and question.earlier:
        question = question.but(earlier=for_another_customer(question.earlier))
    text = message if message and case.is_small else question.text
    theirs = [p.text for p in nearest_passages(question.attachments, text, limit=ATTACHED_PASSAGES)]
    if theirs and not question.earlier:
        text = "\n\n".join([text, *theirs])
    elif theirs:  # a follow-up may be all the agent's, so these can't stand in it
        turn = Turn(speaker="other", name="The customer's files", text="\n\n".join(theirs))
        question = question.but(history=(*question.history, turn))
    return case.but(
        mode=case.mode if case.mode.for_customer else case.reply_mode or case.mode,
        question=question.but(text=text, attachments=()),
        sources=tuple(source for source in case.sources if source.kind != "attachment"),
    )


def with_the_askers_word(case: Case, given: str | None) -> Case:
    """Add what the asker vouches for as a source. `given` is the writer's quotation of it."""
    if not (words := _vouched_for(case, given)):
        return case
    source = Source(kind="asker", title=ASKERS_WORD, text=words, number=len(case.sources) + 1)
    return case.but(sources=(*case.sources, source))


def _vouched_for(case: Case, given: str | None) -> str:
    question, earlier = case.question, case.question.earlier
    if question.from_customer or question.from_outsider or case.disputed or case.transforms:
        return ""
    if given is None:
        is_plain = case.is_in_own_words and is_about_the_last_answer(question.text)
        follows_a_reply = case.mode.for_customer and earlier and earlier.for_customer
        goes_on = case.goes_on_with_a_reply or (is_plain and follows_a_reply)
        return question.text if goes_on and case.sources else ""
    if not (case.mode.for_customer or (earlier and case.sources)):
        return ""
    return given if quotes_from(given, question.text) else ""
