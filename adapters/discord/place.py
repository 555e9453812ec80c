"""Where a question was asked: to an `Origin`, and back again on any worker."""

from dataclasses import dataclass
from typing import Literal, Self, cast

import discord

from adapters.discord.config import DISCORD_PLATFORM
from core.question import Origin

PLATFORM = DISCORD_PLATFORM.name

Kind = Literal["channel", "thread", "dm"]


@dataclass(frozen=True)
class DiscordPlace:
    kind: Kind
    id: int
    """The channel, thread or DM that holds the message."""
    parent_id: int
    """For a thread its channel or forum, and otherwise `id`."""

    @classmethod
    def of(cls, channel: discord.abc.Snowflake) -> Self:
        if isinstance(channel, discord.Thread):
            return cls("thread", channel.id, channel.parent_id)
        is_dm = isinstance(channel, discord.DMChannel)
        return cls("dm" if is_dm else "channel", channel.id, channel.id)

    @classmethod
    def used_in(cls, interaction: discord.Interaction) -> Self:
        assert interaction.channel is not None
        return cls.of(interaction.channel)

    @classmethod
    def named_by(cls, origin: Origin) -> Self:
        kind = cast(Kind, origin.address["kind"])
        return cls(kind, int(origin.address["channel"]), int(origin.channel))

    def origin(
        self,
        message: int,
        *,
        user: discord.abc.User | None,
        follows: int | None = None,
        command: bool = False,
    ) -> Origin:
        """`follows` is the message that this one replies to. For a command, `message` is the
        response, which quotes the question and will show the answer."""
        # A thread has the id of the message that it was opened on, so in a channel that id names
        # the conversation, whether it goes on by replies or in the thread.
        conversation = (follows or message) if self.kind == "channel" else self.id
        address = {"kind": self.kind, "channel": str(self.id)}
        roles = user.roles if isinstance(user, discord.Member) else []
        return Origin(
            platform=PLATFORM,
            channel=str(self.parent_id),
            conversation=str(conversation),
            message=str(message),
            user=str(user.id) if user else "",
            name=user.display_name if user else "",
            roles=tuple(str(role.id) for role in roles if not role.is_default()),
            private=self.kind == "dm",
            address=address | ({"command": "yes"} if command else {}),
        )


def origin_of(interaction: discord.Interaction, *, follows: int | None = None) -> Origin:
    return DiscordPlace.used_in(interaction).origin(
        interaction.id, user=interaction.user, follows=follows
    )


def draft_origin(
    interaction: discord.Interaction, message: discord.Message, dm: DiscordPlace, draft_id: int
) -> Origin:
    """For "Draft a reply" on `message`: a command in the DM, whose response is `draft_id`."""
    origin = dm.origin(draft_id, user=interaction.user, command=True)
    source = DiscordPlace.used_in(interaction)
    address = {
        "chosen": str(message.id),
        "chosen_kind": source.kind,
        "chosen_channel": str(source.id),
        "chosen_parent": str(source.parent_id),
    }
    # It follows nothing in the DM, where the drafts for other customers are.
    return origin.but(
        conversation=origin.message,
        reads_as=origin_of(interaction).channel,
        address=origin.address | address,
    )


def is_chosen(origin: Origin) -> bool:
    """Whether the question is somebody else's message, chosen from its menu."""
    return "chosen" in origin.address


def written_at(origin: Origin) -> tuple[DiscordPlace, int]:
    """The place and id of the message that has the question's text and files."""
    if not is_chosen(origin):
        return DiscordPlace.named_by(origin), int(origin.message)
    address = origin.address
    kind = cast(Kind, address["chosen_kind"])
    place = DiscordPlace(kind, int(address["chosen_channel"]), int(address["chosen_parent"]))
    return place, int(address["chosen"])


def is_command(origin: Origin) -> bool:
    return "command" in origin.address
