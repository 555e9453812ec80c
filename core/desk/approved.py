"""Answers that staff stand behind, and who may read them."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Literal

from core.knowledge.access import refuse_collection_name
from core.knowledge.source import Source
from core.question import Origin
from core.run import Outdated
from core.value import Value

MAX_QUESTION_CHARACTERS = 2_000
MAX_ANSWER_CHARACTERS = 8_000
MAX_AUTHOR_CHARACTERS = 80
_OF_A_CHANNEL = "channel:"


class Approved(Value):
    id: str
    question: str
    answer: str
    collection: str
    """A collection's name, or `channel:slack:C0123` for that channel only."""
    author: str
    approved_at: float
    """Seconds since the epoch."""
    state: Literal["active", "suspended", "retired"] = "active"
    reason: str = ""
    """Why it is suspended."""
    documents: tuple[str, ...] = ()
    """The paths of the documents behind it."""
    version: int = 1
    """It rises with every change, each of which is kept as an `ApprovedVersion`."""
    run_id: str | None = None
    """The run whose message shows it."""
    outdated: Outdated | None = None
    """If it is suspended for a change to its pages: the change, and a proposed text."""

    def as_source(self) -> Source:
        day = datetime.fromtimestamp(self.approved_at, UTC).date().isoformat()
        return Source(
            kind="approved",
            title=f"Approved answer by {self.author}, {day}",
            document=f"approved:{self.id}",
            collection=self.collection,
            version=str(self.approved_at),
            text=f"Question: {self.question}\nAnswer: {self.answer}",
        )


class ApprovedVersion(Value):
    """An approved answer as one change left it."""

    version: int
    at: float
    by: str
    """A display name. Empty where Redraft itself suspended or reinstated it."""
    question: str
    answer: str
    collection: str
    state: Literal["active", "suspended", "retired"]
    reason: str


class Consequence(Value):
    """Something that saving an answer would undo or overrule, to be told beforehand."""

    key: str
    """Short enough for a dialog to send back. It changes when a colleague changes the subject."""
    text: str


class Scope(Value):
    """A place to keep an approved answer."""

    collection: str
    label: str
    """Such as "This channel only" or "Collection default"."""
    readers: str
    """Who will be able to read it, as a sentence."""


class Proposal(Value):
    """What the dialog opens with."""

    question: str
    answer: str
    scopes: tuple[Scope, ...]
    """The first is the narrowest, and is chosen until staff pick another."""
    run_id: str | None = None
    """The run whose message will show the result."""
    asker: str = ""
    """The id of the user who wrote the question, so that it can be erased with them."""
    consequences: tuple[Consequence, ...] = ()


class Approval(Value):
    """What the dialog sends back."""

    question: str
    answer: str
    collection: str
    run_id: str | None = None
    writer: Origin | None = None
    """The `user` and `name` of the colleague whose reply this was."""
    asker: str = ""
    seen: str | None = None
    """The `keys_of` the consequences that were shown. None saves it whatever they are."""


def keys_of(consequences: Iterable[Consequence]) -> str:
    return "-".join(consequence.key for consequence in consequences)


def channel_collection(platform: str, channel: str) -> str:
    """Where one channel's approved answers are kept. No indexed collection can have this name."""
    return f"{_OF_A_CHANNEL}{platform}:{channel}"


def channel_of(collection: str) -> str | None:
    """Such as "slack:C0123", if only that channel reads the collection."""
    return collection.removeprefix(_OF_A_CHANNEL) if collection.startswith(_OF_A_CHANNEL) else None


def refuse_scope_name(collection: str) -> str | None:
    channel = channel_of(collection)
    return refuse_collection_name(channel.replace(":", "-", 1) if channel else collection)


def refuse_texts(question: str, answer: str) -> str | None:
    problem = refuse_text("question", question, MAX_QUESTION_CHARACTERS)
    return problem or refuse_text("answer", answer, MAX_ANSWER_CHARACTERS)


def refuse_text(noun: str, text: str, limit: int) -> str | None:
    if len(text) > limit:
        return f"The {noun} has {len(text):,} characters, and the limit is {limit:,}."
    return None if text else f"The {noun} is empty."
