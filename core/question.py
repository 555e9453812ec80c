"""A question, where it came from, and what was said before it."""

from typing import Literal

from core.knowledge.source import Source
from core.model import Image
from core.value import Value

MAX_QUESTION_CHARACTERS = 16_000

Audience = Literal["operator", "member", "external", "public", "unknown"]
"""Who will see the answer.

`operator`: the web page, the API or the terminal. `member`: a full member of a private workspace,
in a channel that no other company shares. `external`: a guest, an outside user or a shared channel.
`public`: a platform that anyone may have joined. `unknown`: the look-up failed.
"""


class Origin(Value):
    platform: str
    channel: str = ""
    """The channel whose entry in redraft.toml applies: for a thread, its parent."""
    conversation: str = ""
    """The thread or DM, unique on the platform. Questions that share one are follow-ups."""
    message: str = ""
    """The id of the message or command. One id starts one run, however often it is delivered."""
    user: str = ""
    name: str = ""
    """The user's display name. Needed only where they act as staff."""
    roles: tuple[str, ...] = ()
    """The ids of the user's roles, on a platform that has them."""
    private: bool = False
    """A direct message, to the bot or among a few people."""
    shared: bool | None = None
    """Whether another company shares the channel, if the platform said so with the message."""
    reads_as: str = ""
    """For an answer that goes to a DM: the channel that it was asked for in, if the asker can be
    given that channel's collections there."""
    address: dict[str, str] = {}
    """What else the platform's adapter needs in order to answer. Stored, so never a token."""

    @property
    def written_as(self) -> str:
        """The id of the message that holds the text, which may have been chosen from its menu."""
        return self.address.get("chosen", self.message)

    @property
    def in_chat(self) -> bool:
        return bool(self.channel)

    @property
    def channel_key(self) -> str:
        """Such as "slack:C0123", as in redraft.toml."""
        return f"{self.platform}:{self.channel}"

    @property
    def person(self) -> str:
        """Such as "slack:U0123". Empty for the operator."""
        return f"{self.platform}:{self.user}" if self.user else ""


class File(Value):
    """A file attached to a message, not yet fetched."""

    id: str
    name: str
    size: int = 0
    media_type: str = ""
    holder: str = ""
    """Where the adapter finds it, if it needs that and the file is on another message."""
    unreadable: str = ""
    """Why it can't be fetched, if that is known beforehand."""


class Turn(Value):
    """An earlier message of the conversation."""

    speaker: Literal["asker", "other", "bot"]
    text: str
    name: str = ""
    user: str = ""
    """The author's id on the platform, so that their text can be erased wherever it was read."""
    message: str = ""
    at: float = 0.0
    """Seconds since the epoch."""
    files: tuple[File, ...] = ()


class Answer(Value):
    """One of our answers earlier in the conversation."""

    run_id: str
    text: str
    pages: tuple[Source, ...] = ()
    """A source from each page that it rested on."""


class Earlier(Value):
    """The answer that a question follows."""

    answers: tuple[Answer, ...]
    """It comes last, after a few before it that the asker may also dispute."""
    sources: tuple[Source, ...] = ()
    """Those that it rested on, as they stand now."""
    is_general: bool = False
    """It came from general knowledge."""
    articles: tuple[str, ...] = ()
    """The titles of the reference's articles that it rested on."""
    for_customer: bool = False
    """It was a reply to a customer, and the question doesn't begin a new one."""


class Question(Value):
    """An adapter fills in the first group of fields; the rest is settled before the loop runs."""

    text: str
    origin: Origin = Origin(platform="terminal")
    mode: str | None = None
    """None leaves it to a `mode:` prefix, the conversation, the channel or the default."""
    files: tuple[File, ...] = ()
    collections: tuple[str, ...] | None = None
    """The collections to search, None for all. In chat it is always set from who may read what."""
    documents_only: bool = False
    uninvited: bool = False
    """Asked in a help channel without a mention: nothing is posted unless an answer passes."""
    watched: bool = False
    """The asker will watch the draft being written, though they may not have connected yet."""
    follows: str | None = None
    """Outside chat, the id of the run that this follows. In chat the conversation says so."""
    from_customer: bool = False
    """All of the text is a customer's, so none of it is the instruction of whoever replies."""
    author: str = ""
    """The id of the person who wrote the text, if that isn't the asker, for erasing their words."""

    from_outsider: bool = False
    """The asker may be a customer themselves, so their word backs nothing."""
    history: tuple[Turn, ...] = ()
    earlier: Earlier | None = None
    attachments: tuple[Source, ...] = ()
    images: tuple[Image, ...] = ()
    notes: tuple[str, ...] = ()
    """What the asker should be told about their input, such as a file that was not read."""
