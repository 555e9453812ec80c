"""What the fake Slack holds: people, channels, files, and messages with their edit history."""

import re
import time
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import yaml

TEAM, BOT, BOT_ID = "T0HOME", "U0BOT", "B0BOT"
BOT_TOKEN, APP_TOKEN, SIGNING_SECRET = "xoxb-fake-bot", "xapp-fake-app", "fake-signing-secret"
MANIFEST = Path(__file__).parents[2] / "slack-manifest.yaml"

_PING = re.compile(r"<(?:@[UW]|!channel|!here|!everyone|!subteam)[^>]*>")
_BARE_PING = re.compile(r"@(?:channel|here|everyone)\b")


@dataclass(frozen=True)
class Version:
    """A message's content after one write."""

    text: str
    blocks: tuple = ()
    link_names: bool = False

    def _texts(self):
        for block in self.blocks:
            if block["type"] == "section":
                yield block["text"]
            elif block["type"] == "context":
                yield from block["elements"]

    @property
    def shown(self):
        """What a person reads, as mrkdwn. Beside blocks, `text` is only for notifications."""
        return "\n".join(text["text"] for text in self._texts()) if self.blocks else self.text

    @property
    def buttons(self):
        rows = (block["elements"] for block in self.blocks if block["type"] == "actions")
        return {button["text"]["text"]: button for row in rows for button in row}

    @property
    def pings(self):
        marked = [text for text in self._texts() if text["type"] == "mrkdwn"]
        marked.append({"text": self.text, "verbatim": not self.link_names})
        pings = [ping for text in marked for ping in _PING.findall(text["text"])]
        loose = (text["text"] for text in marked if not text.get("verbatim"))
        return pings + [ping for text in loose for ping in _BARE_PING.findall(text)]


@dataclass
class Message:
    channel: str
    ts: str
    user: str
    versions: list[Version]
    thread_ts: str | None = None
    metadata: dict | None = None
    extra: dict = field(default_factory=dict)
    """Further fields of its payload, such as `files`, `subtype` or `bot_id`."""
    reactions: list[str] = field(default_factory=list)
    unfurls: bool = False
    deleted: bool = False
    acknowledged: bool = False
    """Whether the app acknowledged every event that announced this message."""

    @property
    def text(self):
        return self.versions[-1].text

    @property
    def shown(self):
        return self.versions[-1].shown

    @property
    def buttons(self):
        return self.versions[-1].buttons

    def payload(self, *, metadata=False):
        if self.deleted:
            text = "This message was deleted."
            return {"subtype": "tombstone", "text": text, "user": "USLACKBOT", "ts": self.ts}
        payload = {"type": "message", "user": self.user, "ts": self.ts, "text": self.text}
        if self.thread_ts:
            payload["thread_ts"] = self.thread_ts
        if self.versions[-1].blocks:
            payload["blocks"] = self.versions[-1].blocks
        if self.metadata:
            brief = {"event_type": self.metadata["event_type"]}
            payload["metadata"] = self.metadata if metadata else brief
        return {key: value for key, value in (payload | self.extra).items() if value is not None}


@dataclass
class Channel:
    id: str
    kind: str = "channel"
    """`channel`, `group`, `im` or `mpim`."""
    joined: bool = True
    shared: bool = False
    refuses: str | None = None
    """The error that posting here gives, such as `restricted_action`."""
    members: set[str] | None = None
    """None for everyone in the workspace."""
    title: str = ""

    @property
    def name(self):
        """As a click or a command gives it."""
        names = {"im": "directmessage", "mpim": "mpdm-a--b--c-1", "group": "privategroup"}
        return names.get(self.kind, self.id.lower())


@dataclass(frozen=True)
class Private:
    """A message that only one person sees."""

    user: str
    channel: str
    route: str
    """`ephemeral` or `response_url`."""
    version: Version
    thread_ts: str | None = None


class Workspace:
    """The app is installed from the project's manifest, and gets only what that asks for."""

    def __init__(self):
        manifest = yaml.safe_load(MANIFEST.read_text())
        self.scopes = set(manifest["oauth_config"]["scopes"]["bot"])
        self.events = set(manifest["settings"]["event_subscriptions"]["bot_events"])
        self.features = manifest["features"]
        self.users, self.channels, self.files, self.groups = {}, {}, {}, {}
        self.messages: dict[tuple[str, str], Message] = {}
        self.private: list[Private] = []
        self._threads = defaultdict(list)
        self._clock = 0
        self.add_user(BOT, "Redraft", is_bot=True)
        self.add_user("U0ASKER", "Asker")
        self.add_user("U0OTHER", "Colleague")
        self.add_channel("C0GENERAL")

    def add_user(self, id, name="", **fields):
        profile = {"display_name": name, "real_name": name}
        self.users[id] = {"id": id, "team_id": TEAM, "name": id.lower(), "profile": profile}
        self.users[id] |= fields
        return id

    def add_group(self, id, handle, *users):
        self.groups[id] = {"id": id, "handle": handle, "name": handle.title(), "users": list(users)}
        return id

    def add_channel(self, id, **fields):
        self.channels[id] = Channel(id, **fields)
        return id

    def dm_channel(self, user):
        id = f"D{user[1:]}"
        return id if id in self.channels else self.add_channel(id, kind="im")

    def next_ts(self):
        self._clock = max(self._clock + 1, time.time_ns() // 1000)
        return f"{self._clock // 10**6}.{self._clock % 10**6:06}"

    def write(self, channel, user, version, *, thread_ts=None, **fields):
        message = Message(channel, self.next_ts(), user, [version], thread_ts, **fields)
        self.messages[channel, message.ts] = message
        self._threads[channel, thread_ts].append(message)
        return message

    def under(self, channel, thread_ts=None):
        """A thread's replies, or else the channel's top-level messages, oldest first."""
        return [message for message in self._threads[channel, thread_ts] if not message.deleted]

    def answers(self, parent):
        """What the bot has in the thread that `parent` starts or belongs to."""
        thread = self.under(parent.channel, parent.thread_ts or parent.ts)
        return [message for message in thread if message.user == BOT]

    def posts(self, channel=None):
        """Every message of the bot that is still there, oldest first."""
        ours = (m for m in self.messages.values() if m.user == BOT and not m.deleted)
        return [message for message in ours if channel in (None, message.channel)]

    def told(self, user="U0ASKER"):
        """What was shown to this person alone."""
        return [private.version.shown for private in self.private if private.user == user]
