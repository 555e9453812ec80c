"""What staff are shown of a run, and where they may publish an answer."""

from core.desk.admission import storable
from core.desk.approved import MAX_AUTHOR_CHARACTERS, Scope, channel_collection
from core.knowledge.access import Access
from core.question import Audience, Origin
from core.run import Run
from core.text.editing import without_citations
from core.text.wording import single_spaced

CHECK_MODE = "check"
"""The `mode` under which a "Check this" text is stored, if the operator wants that."""


def display_name(name: str) -> str:
    """A name to show under an answer: one short line, empty if it has no visible character."""
    return single_spaced(storable(name))[:MAX_AUTHOR_CHARACTERS]


def proposed_answer(run: Run) -> str:
    """What staff start from when they approve or correct it."""
    return "" if run.clarifying else without_citations(run.current_answer)


def collections_for(origin: Origin, audience: Audience, access: Access) -> tuple[str, ...]:
    """What a question in chat may read: its collections, and the channel's own approved answers."""
    channel = access.channel(origin)
    own = (channel_collection(origin.platform, origin.channel),)
    return access.readable(channel, audience) + access.readable(
        channel.but(collections=own), audience
    )


def scopes_in(origin: Origin, access: Access) -> tuple[Scope, ...]:
    """Staff publish only to what their channel reads."""
    names = access.readable(access.channel(origin), access.usual_audience(origin.platform))
    own = channel_scope(origin.channel_key, access)
    return (own.but(label="This channel only"), *(collection_scope(name, access) for name in names))


def channel_scope(key: str, access: Access) -> Scope:
    platform, _, channel = key.partition(":")
    is_open = access.is_open(key)
    who = "Anyone who asks in that channel" if is_open else "Full members who ask in that channel"
    return Scope(
        collection=channel_collection(platform, channel),
        label=f"Only the channel {key}",
        readers=f"{who}, and the operator.",
    )


def collection_scope(name: str, access: Access) -> Scope:
    operator, *in_chat = access.readers(name)
    readers = "; ".join([*in_chat, operator])
    return Scope(
        collection=name, label=f"Collection {name}", readers=f"{readers[0].upper()}{readers[1:]}."
    )
