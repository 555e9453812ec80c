"""What a message asks for, by English patterns.

A capable model decides that itself. For it, only the plain requests to rework a text or to draft a
reply are read here, to save a call.
"""

import re

from core.knowledge.source import Source
from core.question import Question

_POLITE = r"(?:(?:hi|hey|please|bitte|(?:can|could|would|will) you|kindly)[\s,]+)*"
_VERB = (
    r"(?:summari[sz]e|sum up|recap|tl;?dr|translate|rewrite|reword|rephrase|shorten|proofread"
    r"|(?:give me|write) a summary of|what(?:['’]s| is) the (?:tl;?dr|gist) of|how do (?:you|i) say"
    r"|fasse|übersetze|résume[z]?|tradui(?:s|sez)|traduce|traduz"
    r"|总结|翻译|改写)"
)
_TASK = re.compile(rf"\s*{_POLITE}{_VERB}(?![a-z])(?P<rest>.*)", re.IGNORECASE | re.DOTALL)
_POINTS_AT_TEXT = re.compile(
    r"\W*(?:$|please\b|(?:in)?to\b|in\b(?!.*\b(?:our|the|my)\b(?! (?:thread|following|above)))"
    r"|(?:this|that|it|these|everything|above|below)\b(?! \w+['’]s)"
    r"|(?:the|our|my|your) (?:\w+ )?(?:thread|conversation|discussion|chat|above|following|text"
    r"|messages?|answer|reply|file|attachment|attached)\b"
    r"|(?:das|dies\w*|ce|cet|cette|ceci|est[eoa]|isto)\b|一下|这|此|以下)",
    re.IGNORECASE,
)
_PASTED = re.compile(r"""(?::(?!//)|：|\n|\s(?=["“„«`]))\s*(?P<text>\S.*)""", re.DOTALL)
_NAMES_THREAD = re.compile(r"\b(?:thread|conversation|discussion|chat)\b", re.IGNORECASE)

_HAS_A_SUBJECT = re.compile(r"\W*(?:in|into|to)(?:\s+\S+){3}", re.IGNORECASE)
"""As in "summarise in simple terms how photosynthesis works"."""
_NAMES_FILE = re.compile(r"\b(?:file|attachment|attached|document|pdf)\b", re.IGNORECASE)
_IS_A_WISH = re.compile(
    r"(?:(?:please )?(?:keep|make) it\b|thanks?\b"
    r"|[^\n]{0,30}\b(?:bullets?|sentences|words|formal)\b)[^\n]{0,40}",
    re.IGNORECASE,
)
"""A short line on how to do it, which is not the text to do it to."""

_FOR_A_REPLY = re.compile(
    rf"\s*{_POLITE}(?:draft|write|compose)(?: me| us)? an? (?:\w+ )?(?:reply|response)"
    r"(?: (?:to|for) (?:th(?:is|at|e)(?: (?:customer|email|message|ticket|above|one))?|it|them))?"
    r"(?:,? please)?(?= *(?:$|[\n,.:;?!–—]))[ ?.!]*(?P<rest>.*)",
    re.IGNORECASE | re.DOTALL,
)
_ABOUT_THE_LAST_ANSWER = re.compile(
    rf"\W*(?:(?:no|ok|also|and|now)\W+)*{_POLITE}(?:(?:make|turn|put|say) (?:it|that|this)\b"
    r"|(?:a bit |much )?(?:shorter|longer|warmer|friendlier|simpler|(?:more|less) \w+)"
    r"\W*(?:please)?\W*$"
    r"|in \w+\W*(?:please)?\W*$|(?:add|mention) that\b|(?:offer|tell) (?:them|him|her)\b"
    r"|(?:that|this)(?:['’]s| is) (?:wrong|not right|incorrect))",
    re.IGNORECASE,
)
_VAGUE_WORDS = re.compile(
    r"a|about|an|and|any|anyone|anything|are|broke|broken|can|can't|cannot|could|do|does|doesn't"
    r"|don't|error|errors|fail|failed|failing|fails|fix|for|get|getting|go|going|got|has|have|hello"
    r"|help|hey|hi|how|i|i'm|idea|ideas|is|isn't|issue|it|it's|me|my|need|not|nothing|now|on|one"
    r"|please|problem|question|quick|should|some|something|still|stuff|that|the|there|thing|this"
    r"|to|what|what's|when|where|why|with|won't|work|working|works|wrong"
)


def transforms_the_thread(question: Question) -> bool:
    """Whether it is "summarise this thread" or its kin, which work on the messages alone."""
    task = _TASK.match(question.text)
    return bool(task and _POINTS_AT_TEXT.match(task["rest"]) and _NAMES_THREAD.search(task["rest"]))


def text_to_transform(
    question: Question, *, may_be_an_edit: bool = False
) -> tuple[Source, ...] | None:
    """For "summarise this" and its kin, the text that is meant, which may be missing.

    None for a look-up, such as "summarise our refund policy". With `may_be_an_edit`, also for
    "translate it", which may mean the last answer.
    """
    task = _TASK.match(question.text)
    if not task:
        return None
    pasted = _PASTED.search(task["rest"])
    instruction = task["rest"][: pasted.start()] if pasted else task["rest"]
    if not _POINTS_AT_TEXT.match(instruction):
        return None
    names_thread = _NAMES_THREAD.search(instruction)
    names_other_text = (names_thread and question.history) or (
        question.attachments and _NAMES_FILE.search(instruction)
    )
    has_other_text = question.history or question.attachments
    is_a_wish = pasted and has_other_text and _IS_A_WISH.fullmatch(pasted["text"])
    if pasted and not names_other_text and not is_a_wish:
        return as_pasted(pasted["text"])
    if may_be_an_edit and not names_other_text:
        return None
    if question.attachments and not names_thread:
        return question.attachments
    if not question.history and _HAS_A_SUBJECT.match(instruction):
        return None
    return as_thread(question)


def as_pasted(text: str) -> tuple[Source, ...]:
    return (Source(kind="pasted", title="Your text", text=text),)


def as_thread(question: Question) -> tuple[Source, ...]:
    return tuple(
        Source(kind="thread", title=turn.name or turn.speaker, text=turn.text)
        for turn in question.history
    )


def after_asking_for_a_reply(text: str) -> str | None:
    """What follows "draft a reply to this", or None if the text doesn't open that way."""
    return request["rest"] if (request := _FOR_A_REPLY.match(text)) else None


def is_about_the_last_answer(text: str) -> bool:
    return bool(_ABOUT_THE_LAST_ANSWER.match(text))


def is_vague(question: Question) -> bool:
    """Nothing in it or before it could be searched for, as in "it doesn't work"."""
    if question.history or question.attachments or question.images:
        return False
    words = re.findall(r"[\w']+", question.text.lower().replace("’", "'"))
    return all(_VAGUE_WORDS.fullmatch(word) for word in words)
