"""Who may read what."""

from pydantic import ConfigDict

from core.question import Audience, Origin
from core.value import Value

DEFAULT_COLLECTION = "default"


class Channel(Value):
    """A channel's entry in redraft.toml."""

    model_config = ConfigDict(extra="forbid")

    enabled: bool = True
    collections: tuple[str, ...] | None = None
    documents_only: bool = False
    external: bool = False
    mode: str | None = None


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
