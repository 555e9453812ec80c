"""What the fake Discord holds: servers, channels, messages and interactions."""

import time
from dataclasses import dataclass, field
from typing import Any

EPOCH_MS = 1_420_070_400_000
TEXT, DM, VOICE, NEWS, THREAD, FORUM = 0, 1, 2, 5, 11, 15
SUPPRESS_EMBEDS, EPHEMERAL, LOADING = 1 << 2, 1 << 6, 1 << 7
PERMISSIONS = {
    "add_reactions": 1 << 6,
    "view_channel": 1 << 10,
    "send_messages": 1 << 11,
    "read_message_history": 1 << 16,
    "create_public_threads": 1 << 35,
    "send_messages_in_threads": 1 << 38,
}


def bits(names):
    return sum(PERMISSIONS[name] for name in names)


class ApiError(Exception):
    def __init__(self, status, code, message):
        super().__init__(message)
        self.status, self.code = status, code


@dataclass(eq=False)
class User:
    id: int
    name: str
    bot: bool = False
    accepts_dms: bool = True
    roles: set = field(default_factory=set)
    nick: str | None = None

    @property
    def mention(self):
        return f"<@{self.id}>"


@dataclass(eq=False)
class Guild:
    id: int
    name: str
    bot_role: int
    members: set = field(default_factory=set)
    roles: dict = field(default_factory=dict)
    """Names by id, of the roles that people can have."""
    unmentionable: set = field(default_factory=set)


@dataclass(eq=False)
class Channel:
    id: int
    name: str
    type: int
    guild: Guild | None = None
    parent: "Channel | None" = None
    owner: User | None = None
    """Who opened the thread, or the person in the DM."""
    denied: set = field(default_factory=set)
    """Permissions that the bot lacks here and in this channel's threads."""
    archived: bool = False
    locked: bool = False
    private: bool = False
    """A private thread that the bot has not been added to."""
    messages: dict = field(default_factory=dict, repr=False)

    def allows(self, permission):
        return not {permission, "view_channel"} & (self.parent or self).denied

    @property
    def from_bot(self):
        """The bot's messages that everybody here sees, oldest first."""
        return [m for m in self.messages.values() if m.author.id == World.BOT_ID]


@dataclass(eq=False)
class Message:
    id: int
    channel: Channel = field(repr=False)
    author: User
    content: str = ""
    flags: int = 0
    components: list = field(default_factory=list)
    embeds: list = field(default_factory=list)
    files: dict = field(default_factory=dict, repr=False)
    """Name and bytes, by attachment id."""
    forwards: "Message | None" = field(default=None, repr=False)
    poll: dict | None = None
    reply_to: "Message | None" = field(default=None, repr=False)
    pings_reply: bool = False
    interaction: "Interaction | None" = field(default=None, repr=False)
    thread: Channel | None = field(default=None, repr=False)
    versions: list = field(default_factory=list, repr=False)
    """Every text that the message has had."""
    pinged: set = field(default_factory=set)
    """The mentions that were live in any version."""
    reactions: list = field(default_factory=list)
    deleted: bool = False

    @property
    def buttons(self):
        """Custom ids by label."""
        return {b["label"]: b["custom_id"] for row in self.components for b in row["components"]}

    @property
    def thinking(self):
        return bool(self.flags & LOADING) and not self.deleted


@dataclass(eq=False)
class Interaction:
    id: int
    token: str
    type: int
    data: dict
    user: User
    channel: Channel
    at: float
    clicked: Message | None = None
    acknowledged: bool = False
    response: Message | None = None
    messages: list = field(default_factory=list)
    modal: Any = None
    """The `Modal` that the bot responded with."""

    @property
    def private(self):
        """The texts that only this person sees."""
        return [m.content for m in self.messages if m.flags & EPHEMERAL and m.content]


class World:
    BOT_ID = 900_000_000_000_000_001

    def __init__(self):
        self.token = "fake.discord.token"
        self.url = self.gateway_url = ""
        self.system = User(self.BOT_ID + 1, "Discord")
        self.bot = User(self.BOT_ID, "Redraft", bot=True)
        self.content_intent = False
        """Whether the privileged intent is switched on in the developer portal."""
        self.interactions_url = None
        self.blocked_words = set()
        """What AutoMod refuses, in a message or a thread's name."""
        self.most_threads = 1000
        """Active ones, in one server."""
        self.users, self.guilds, self.channels, self.interactions = {}, {}, {}, {}
        self.commands = []
        self.command_syncs = 0
        self._skipped = 0.0
        self._last_id = 0

    def now(self):
        return time.monotonic() + self._skipped

    def advance(self, seconds):
        """Let nonces, interaction tokens and dropped sessions age."""
        self._skipped += seconds

    def new_id(self):
        self._last_id = max(self._last_id + 1, (int(time.time() * 1000) - EPOCH_MS) << 22)
        return self._last_id

    def add_user(self, name, *guilds, bot=False):
        user = User(self.new_id(), name, bot)
        self.users[user.id] = user
        for guild in guilds:
            guild.members.add(user)
        return user

    def add_guild(self, name):
        guild = Guild(self.new_id(), name, self.new_id(), {self.bot})
        self.guilds[guild.id] = guild
        return guild

    def add_role(self, name, guild, *holders):
        role_id = self.new_id()
        guild.roles[role_id] = name
        for holder in holders:
            holder.roles.add(role_id)
        return role_id

    def add_channel(self, name, guild, *, type=TEXT, id=None, **details):
        channel = Channel(id or self.new_id(), name, type, guild, **details)
        self.channels[channel.id] = channel
        return channel

    def dm_channel(self, user):
        known = (c for c in self.channels.values() if c.type == DM and c.owner is user)
        return next(known, None) or self.add_channel("", None, type=DM, owner=user)
