"""Who may read what."""

import re
from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, ConfigDict, Field

from core.platform import Platform
from core.question import Audience, Origin
from core.value import Value

DEFAULT_COLLECTION = "default"
SAMPLE_COLLECTION = "sample:handbook"
"""The made-up handbook. It is read only when named, and no team's collection can have this name."""

_Id = Annotated[str, BeforeValidator(str)]
"""TOML may give an id as a number. Its form depends on the platform: see `Platform.is_id`."""


Topic = Literal["unanswered", "votes", "suspended", "outdated", "sources", "digest"]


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
    """Ids of users, and of roles as "role:ID"."""
    staff_channel: _Id | None = None
    """Where calls for a person go, instead of the question's thread."""
    notify: Annotated[tuple[Topic, ...], BeforeValidator(_as_list)] = get_args(Topic)
    """What the `staff_channel` is told of, besides calls."""
    unanswered_minutes: float = Field(default=30, ge=0, allow_inf_nan=False)
    """How long a question in a help channel may go unanswered before staff are told."""
    help_channel: bool = False
    """New top-level questions are answered without a mention."""

    def is_staff(self, origin: Origin) -> bool:
        return not {origin.user, *(f"role:{role}" for role in origin.roles)}.isdisjoint(self.staff)


class Access(Value):
    platforms: dict[str, Platform] = {}
    """By name."""
    channels: dict[str, Channel] = {}
    """By "platform:id", each with the defaults filled in."""
    defaults: dict[str, Channel] = {}
    """By platform: what holds in a channel without an entry."""
    public_collections: tuple[str, ...] = ()

    def channel(self, origin: Origin) -> Channel:
        """Staff can't read a DM, so the defaults give it neither staff nor a help channel."""
        channel = self.entry(origin.channel_key)
        if origin.private and origin.channel_key not in self.channels:
            return channel.but(staff=(), staff_channel=None, help_channel=False)
        return channel

    def entry(self, key: str) -> Channel:
        """What holds in the channel "platform:id"."""
        channel = self.channels.get(key) or self.defaults.get(key.partition(":")[0], Channel())
        return channel if channel.staff else channel.but(staff_channel=None)

    def entries(self, platform: str) -> dict[str, Channel]:
        """Those that are switched on, by id. The defaults have an empty id."""
        keys = [f"{platform}:", *(key for key in self.channels if key.startswith(f"{platform}:"))]
        return {key.partition(":")[2]: self.entry(key) for key in keys if self.entry(key).enabled}

    def usual_audience(self, platform: str) -> Audience:
        """Who reads an ordinary channel there."""
        return self.platforms[platform].audience if platform in self.platforms else "member"

    def is_open(self, key: str) -> bool:
        """Whether others than full members are answered in the channel "platform:id"."""
        is_public = self.usual_audience(key.partition(":")[0]) == "public"
        return is_public or self.entry(key).external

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
        entries = (*self.defaults.values(), *self.channels.values())
        listed = (name for channel in entries for name in channel.collections or ())
        return {*self.public_collections, *listed}

    def readers(self, collection: str) -> list[str]:
        """Who can read a collection, in words for the operator."""
        readers = ["the web page, the API and the terminal"]
        for platform in self.platforms.values():
            usual = self.defaults.get(platform.name, Channel())
            if usual.enabled and collection in self.readable(usual, platform.audience):
                is_public = self.is_open(platform.name)
                who = (
                    f"anyone on {platform.title}"
                    if is_public
                    else f"{platform.title}'s full members"
                )
                readers.append(f"{who}, in DMs and in channels without an entry")
        for key, channel in self.channels.items():
            audience = self.usual_audience(key.partition(":")[0])
            if channel.enabled and collection in self.readable(channel, audience):
                readers.append(f"{'anyone' if self.is_open(key) else 'full members'} in {key}")
        return readers


def refuse_collection_name(name: str) -> str | None:
    """Why it can't be a collection's name. Settings list names between commas or spaces."""
    if re.fullmatch(r"\w[\w.-]{0,63}", name):
        return None
    return "A collection's name has 1 to 64 letters, digits, dots, dashes or underscores."
