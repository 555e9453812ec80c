"""Decide whether a message becomes a run, and in which mode."""

import re
from collections.abc import Mapping

from core.assistant import Help, Refused, Thanks
from core.knowledge.access import Channel
from core.modes.mode import DEFAULT_MODE, Mode
from core.question import MAX_QUESTION_CHARACTERS, Question

SWITCHED_OFF = Refused(kind="forbidden", message="Redraft is switched off in this channel.")
AUDIENCE_UNKNOWN = Refused(
    kind="unavailable",
    message="I couldn't look up who is reading here, so I can't tell which documents I may use. "
    "Please try again.",
)
AUDIENCE_REFUSED = "I used no documents, since I may not look up who is reading here. {}"

_MODE_PREFIX = re.compile(r"(?P<mode>[\w-]+)\s*:(?!//)\s*(?P<text>.*)", re.DOTALL)
_HELP = re.compile(r"(?:help|hi|hello|hey)?[\s!?.,:]*", re.IGNORECASE)
_THANKS = re.compile(
    r"thanks|thank you|thankyou|thx|ty|cheers|danke|dankeschön|vielen dank|merci|gracias|grazie"
    r"|obrigad[oa]|谢谢|ありがとう(?:ございます)?|got it|👍|🙏|:\+1:|:pray:|:thumbsup:",
    re.IGNORECASE,
)
_WITH_THANKS = re.compile(
    r":[\w+-]+:|\b(?:a lot|so much|very much|many|again|ok|okay|great|perfect|cool|awesome|nice"
    r"|that (?:helps|helped|works|worked)|for (?:the|your) help|beaucoup|muchas|schön)\b|[^\w?]",
    re.IGNORECASE,
)
_INVISIBLE = "\u200b\u200c\u200d\u2060\ufeff"


def admit(
    question: Question, modes: Mapping[str, Mode], channel: Channel
) -> Question | Refused | Help | Thanks:
    """The question as it will be stored, or what to say instead."""
    if not channel.enabled:
        return SWITCHED_OFF
    if question.mode is not None and question.mode not in modes:
        message = f"There is no mode “{question.mode[:40]}”. The modes are: {', '.join(modes)}."
        return Refused(kind="invalid", message=message)

    text, mode = storable(question.text), question.mode
    if question.origin.in_chat:
        prefix = _MODE_PREFIX.fullmatch(text)
        if mode is None and prefix and prefix["mode"].lower() in modes:
            text, mode = prefix["text"], prefix["mode"].lower()
        is_for_a_reply = mode is not None and modes[mode].for_customer
        if question.from_customer:
            text = text or "(See the attached file.)" * bool(question.files)
        elif is_for_a_reply and not text:
            text = "Draft a reply to this."
        elif question.files:
            text = text or "Summarise the attached file."
        elif _HELP.fullmatch(text):
            return Help(message=_help(modes, channel.mode or DEFAULT_MODE))
        elif mode is None and _is_thanks(text):
            return Thanks()
    documents_only = question.documents_only or channel.documents_only or question.uninvited
    return refuse_length(text, "question") or question.but(
        text=text, mode=mode, documents_only=documents_only
    )


def storable(text: str) -> str:
    """Strip a text of what databases reject: NUL, and halves of surrogate pairs."""
    text = text.encode(errors="replace").decode().replace("\0", "").strip()
    return text if text.strip(_INVISIBLE + " \t\r\n") else ""


def refuse_length(text: str, noun: str) -> Refused | None:
    if not text:
        return Refused(kind="invalid", message=f"The {noun} is empty.")
    if len(text) > MAX_QUESTION_CHARACTERS:
        return Refused(
            kind="invalid",
            message=f"The {noun} is too long: it has {len(text):,} characters, "
            f"and the limit is {MAX_QUESTION_CHARACTERS:,}.",
        )
    return None


def _is_thanks(text: str) -> bool:
    rest, thanks = _THANKS.subn(" ", text)
    return thanks > 0 and not _WITH_THANKS.sub("", rest)


def _help(modes: Mapping[str, Mode], default: str) -> str:
    listed = "\n".join(
        f"- `{name}:` {mode.description}{' (the default here)' if name == default else ''}"
        for name, mode in modes.items()
    )
    return (
        "Ask me a question: mention me, send me a direct message or use `/ask`. I draft an answer, "
        "review it, revise it if need be, and post the review in the thread.\n\n"
        f"To pick a mode, start with its name, as in `explain: what is RAG`.\n\n{listed}"
    )
