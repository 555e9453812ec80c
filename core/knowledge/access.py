"""Who may read what."""

import re
from typing import Annotated

from pydantic import BeforeValidator, ConfigDict, Field

from core.question import Audience, Origin
from core.value import Value

DEFAULT_COLLECTION = "default"


_Id = Annotated[str, BeforeValidator(str), Field(pattern=r"^(?:[A-Z][A-Z0-9]+|(?:role:)?\d+)$")]


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str | int) else value


class Channel(Value):
    """A channel's entry in redraft.toml."""

    model_config = ConfigDict(extra="forbid")

    enabled: bool = True
    collections: tuple[str, ...] | None = None
    documents_only: bool = False
    external: bool = False
    mode: str | None = None
    staff: Annotated[tuple[_Id, ...], BeforeValidator(_as_list)] = ()
    """Ids of users, and on Discord also of roles, as "role:ID"."""
    staff_channel: _Id | None = None
    """Where calls for a person go, instead of the question's thread."""
    help_channel: bool = False
    """New top-level questions are answered without a mention."""

    def is_staff(self, origin: Origin) -> bool:
        return not {origin.user, *(f"role:{role}" for role in origin.roles)}.isdisjoint(self.staff)


class Access(Value):
    channels: dict[str, Channel] = {}
    """By "platform:id"."""
    public_collections: tuple[str, ...] = ()

    def channel(self, origin: Origin) -> Channel:
        return self.channels.get(f"{origin.platform}:{origin.channel}", Channel())

    def readable(self, channel: Channel, audience: Audience) -> tuple[str, ...]:
        """What a question in chat may be answered from."""
        if audience == "public":
            otherwise = self.public_collections
        elif audience == "member" or (audience == "external" and channel.external):
            otherwise = (DEFAULT_COLLECTION,)
        else:
            return ()
        return otherwise if channel.collections is None else channel.collections

    @property
    def named_collections(self) -> set[str]:
        listed = (name for channel in self.channels.values() for name in channel.collections or ())
        return {*self.public_collections, *listed}

    def readers(self, collection: str) -> list[str]:
        """In words, for the operator."""
        readers = ["the web page, the API and the terminal"]
        if collection in self.readable(Channel(), "member"):
            readers.append("Slack's full members, in DMs and in channels without an entry")
        if collection in self.readable(Channel(), "public"):
            readers.append("anyone on Discord, in DMs and in channels without an entry")
        for key, channel in self.channels.items():
            is_public = key.startswith("discord:")
            audience: Audience = "public" if is_public else "member"
            if channel.enabled and collection in self.readable(channel, audience):
                who = "anyone" if is_public or channel.external else "full members"
                readers.append(f"{who} in {key}")
        return readers


def refuse_collection_name(name: str) -> str | None:
    """Why it can't be a collection's name. Settings list names between commas or spaces."""
    if re.fullmatch(r"\w[\w.-]{0,63}", name):
        return None
    return "A collection's name has 1 to 64 letters, digits, dots, dashes or underscores."
