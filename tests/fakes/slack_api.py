"""The fake Slack's Web API methods, with Slack's limits and errors."""

import json

from tests.fakes.slack_faults import Refusal, require
from tests.fakes.slack_workspace import BOT, BOT_ID, TEAM, Private, Version

_SCOPE_PREFIX = {"channel": "channels", "group": "groups", "im": "im", "mpim": "mpim"}


def _decoded(value):
    return json.loads(value) if isinstance(value, str) else value


def _true(value):
    return value in (True, "true", "1")


def _check_block(block):
    if block["type"] == "section":
        require(0 < len(block["text"]["text"]) <= 3000, "invalid_blocks")
    elif block["type"] == "context":
        require(0 < len(block["elements"]) <= 10, "invalid_blocks")
        require(all(0 < len(e["text"]) <= 3000 for e in block["elements"]), "invalid_blocks")
    else:
        require(block["type"] == "actions" and 0 < len(block["elements"]) <= 25, "invalid_blocks")
        ids = [button["action_id"] for button in block["elements"]]
        require(len(ids) == len(set(ids)), "invalid_blocks")


class Methods:
    """`chat.postMessage` is `chat_postMessage`, and so on."""

    def __init__(self, slack):
        self._slack = slack

    def _scope(self, scope):
        if scope not in self._slack.scopes:
            raise Refusal("missing_scope", needed=scope)

    def _channel(self, args, *, joined=True):
        channel = self._slack.channels.get(args.get("channel"))
        require(channel and (channel.joined or channel.kind == "channel"), "channel_not_found")
        require(channel.joined or not joined, "not_in_channel")
        return channel

    def _message(self, args, ts):
        message = self._slack.messages.get((self._channel(args).id, ts))
        require(message and not message.deleted, "message_not_found")
        return message

    def version(self, args):
        text, blocks = args.get("text") or "", _decoded(args.get("blocks")) or []
        require(text or blocks, "no_text")
        require(len(blocks) <= 50 and not (blocks and self._slack.refuse_blocks), "invalid_blocks")
        for block in blocks:
            _check_block(block)
        require(len(json.dumps(blocks, ensure_ascii=False)) <= 13_200, "msg_blocks_too_long")
        link_names = _true(args.get("link_names")) or args.get("parse") == "full"
        return Version(text[:40_000], tuple(blocks), link_names)

    def _metadata(self, args):
        metadata = _decoded(args.get("metadata"))
        if metadata:
            well_formed = "event_payload" in metadata and "." not in metadata.get("event_type", ".")
            require(well_formed, "invalid_metadata_format")
        return metadata

    def auth_test(self, args):
        return {
            "user_id": BOT,
            "bot_id": BOT_ID,
            "team_id": TEAM,
            "team": "Home",
            "user": "redraft",
        }

    def apps_connections_open(self, args):
        return {"url": self._slack.delivery.socket_url(self._slack.url)}

    def chat_postMessage(self, args):
        self._scope("chat:write")
        if args.get("channel") in self._slack.users:
            args = args | {"channel": self._slack.dm_channel(args["channel"])}
        channel = self._channel(args)
        require(not channel.refuses, channel.refuses)
        if thread_ts := args.get("thread_ts"):
            parent = self._slack.messages.get((channel.id, thread_ts))
            require(parent and not parent.thread_ts, "cannot_reply_to_message")
            if parent.deleted and not self._slack.under(channel.id, thread_ts):
                thread_ts = None  # Slack says ok, and posts it in the channel.
        message = self._slack.write(
            channel.id,
            BOT,
            self.version(args),
            thread_ts=thread_ts,
            metadata=self._metadata(args),
            extra={"bot_id": BOT_ID},
            unfurls=any(_true(args.get(key, True)) for key in ("unfurl_links", "unfurl_media")),
        )
        self._slack.echo(message.channel, message.payload())
        return {"channel": channel.id, "ts": message.ts, "message": message.payload()}

    def chat_update(self, args):
        self._scope("chat:write")
        message = self._message(args, args.get("ts"))
        require(message.user == BOT, "cant_update_message")
        require(self._channel(args).refuses != "is_archived", "is_inactive")
        version = self.version(args)
        require(len(version.text.encode()) <= 4000, "msg_too_long")
        message.metadata = self._metadata(args) or message.metadata
        message.versions.append(version)
        changed = {"subtype": "message_changed", "message": message.payload()}
        self._slack.echo(message.channel, changed | {"ts": self._slack.next_ts()})
        return {"channel": message.channel, "ts": message.ts}

    def chat_delete(self, args):
        self._scope("chat:write")
        message = self._message(args, args.get("ts"))
        require(message.user == BOT, "cant_delete_message")
        message.deleted = True
        return {"channel": message.channel, "ts": message.ts}

    def chat_postEphemeral(self, args):
        self._scope("chat:write")
        channel = self._channel(args)
        require(not channel.refuses, channel.refuses)
        require(args.get("user") in self._slack.users, "user_not_in_channel")
        thread_ts, version = args.get("thread_ts"), self.version(args)
        # Slack accepts one for a thread that has no replies yet, and shows it to nobody.
        if not thread_ts or self._slack.under(channel.id, thread_ts):
            private = Private(args["user"], channel.id, "ephemeral", version, thread_ts)
            self._slack.private.append(private)
        return {"message_ts": self._slack.next_ts()}

    def chat_getPermalink(self, args):
        message = self._message(args, args.get("message_ts"))
        path = f"archives/{message.channel}/p{message.ts.replace('.', '')}"
        query = f"?thread_ts={message.thread_ts}&cid={message.channel}" if message.thread_ts else ""
        return {"permalink": f"https://home.slack.example/{path}{query}"}

    def views_open(self, args):
        return {"view": {"id": self._slack.modals.open(args["trigger_id"], args["view"]).id}}

    def views_update(self, args):
        self._slack.modals.update(args["view_id"], args["view"])
        return {}

    def reactions_add(self, args):
        self._scope("reactions:write")
        message = self._message(args, args.get("timestamp"))
        require(args["name"] not in message.reactions, "already_reacted")
        message.reactions.append(args["name"])
        return {}

    def conversations_info(self, args):
        channel = self._channel(args, joined=False)
        self._scope(f"{_SCOPE_PREFIX[channel.kind]}:read")
        info = {"id": channel.id, "is_member": channel.joined, "is_ext_shared": channel.shared}
        if channel.kind != "im":
            info["name"] = (
                channel.name if channel.kind == "mpim" else channel.title or channel.id.lower()
            )
        if channel.refuses == "restricted_action":
            admins = {"type": ["admin"]}
            info["properties"] = {"posting_restricted_to": admins, "threads_restricted_to": admins}
        info |= {"is_private": channel.kind != "channel"}
        info |= {"is_archived": channel.refuses == "is_archived"}
        info |= {"is_read_only": channel.refuses == "restricted_action_read_only_channel"}
        return {"channel": info | {f"is_{channel.kind}": True}}

    def conversations_members(self, args):
        channel = self._channel(args, joined=False)
        self._scope(f"{_SCOPE_PREFIX[channel.kind]}:read")
        return self._members(sorted(channel.members or self._slack.users), args)

    def conversations_open(self, args):
        self._scope("im:write")
        require(args.get("users") in self._slack.users, "user_not_found")
        return {"channel": {"id": self._slack.dm_channel(args["users"])}}

    def conversations_history(self, args):
        channel = self._readable(args)
        return self._page(self._between(self._slack.under(channel.id), args)[::-1], args)

    def conversations_replies(self, args):
        channel = self._readable(args)
        parent = self._slack.messages.get((channel.id, args.get("ts")))
        replies = self._slack.under(channel.id, args.get("ts"))
        require(parent and (replies or not parent.deleted), "thread_not_found")
        return self._page(self._between(replies, args), args, first=[parent])

    def _readable(self, args):
        channel = self._channel(args)
        self._scope(f"{_SCOPE_PREFIX[channel.kind]}:history")
        return channel

    def _between(self, messages, args):
        oldest, latest = float(args.get("oldest", 0)), float(args.get("latest", "inf"))
        return [message for message in messages if oldest < float(message.ts) < latest]

    def _page(self, messages, args, first=()):
        """A thread's parent leads every page, whatever the range."""
        start = int(args.get("cursor") or 0)
        end = start + min(int(args.get("limit", 100)), self._slack.page_size)
        metadata = _true(args.get("include_all_metadata"))
        return {
            "messages": [m.payload(metadata=metadata) for m in (*first, *messages[start:end])],
            "has_more": end < len(messages),
            "response_metadata": {"next_cursor": str(end) if end < len(messages) else ""},
        }

    def _members(self, members, args):
        start = int(args.get("cursor") or 0)
        end = start + min(int(args.get("limit", 100)), self._slack.page_size)
        cursor = str(end) if end < len(members) else ""
        return {"members": members[start:end], "response_metadata": {"next_cursor": cursor}}

    def users_list(self, args):
        self._scope("users:read")
        return self._members([u for u in self._slack.users.values() if u["team_id"] == TEAM], args)

    def users_info(self, args):
        self._scope("users:read")
        require(args.get("user") in self._slack.users, "user_not_found")
        return {"user": self._slack.users[args["user"]]}

    def usergroups_list(self, args):
        self._scope("usergroups:read")
        hidden = () if _true(args.get("include_users")) else ("users",)
        groups = self._slack.groups.values()
        return {"usergroups": [{k: v for k, v in g.items() if k not in hidden} for g in groups]}

    def files_info(self, args):
        self._scope("files:read")
        require(args.get("file") in self._slack.files, "file_not_found")
        return {"file": self._slack.files[args["file"]][0]}
