"""How the fake Discord's messages and threads change, and what it refuses a bot."""

import re

from tests.fakes import discord_payloads as payloads
from tests.fakes.discord_world import (
    DM,
    EPHEMERAL,
    FORUM,
    LOADING,
    NEWS,
    SUPPRESS_EMBEDS,
    TEXT,
    THREAD,
    ApiError,
    Message,
)

NONCE_SECONDS = 180
_MENTIONS = {"everyone": r"@everyone|@here", "users": r"<@!?\d+>", "roles": r"<@&\d+>"}


def require(channel, permission):
    if channel.private or not channel.allows("view_channel"):
        raise ApiError(403, 50001, "Missing Access")
    if not channel.allows(permission):
        raise ApiError(403, 50013, "Missing Permissions")


def check_form(valid):
    if not valid:
        raise ApiError(400, 50035, "Invalid Form Body")


class Rules:
    def __init__(self, world, gateway):
        self.world, self.gateway = world, gateway
        self._nonces = {}

    def publish(self, message):
        message.versions.append(message.content)
        if not message.flags & EPHEMERAL:
            self.reopen(message.channel)
            message.channel.messages[message.id] = message
            self.gateway.dispatch_message("MESSAGE_CREATE", message)
        return message

    def remove(self, message):
        message.deleted = True
        channel = message.channel
        if channel.messages.pop(message.id, None):
            where = {"guild_id": str(channel.guild.id)} if channel.guild else {}
            gone = {"id": str(message.id), "channel_id": str(channel.id)}
            self.gateway.dispatch("MESSAGE_DELETE", gone | where)

    def reopen(self, channel):
        if channel.archived:
            channel.archived = False
            self.gateway.dispatch("THREAD_UPDATE", payloads.channel(channel))

    def open_thread(self, parent, name, owner, *, on=None):
        thread = self.world.add_channel(
            name, parent.guild, type=THREAD, id=on and on.id, parent=parent, owner=owner
        )
        self.gateway.dispatch("THREAD_CREATE", payloads.channel(thread) | {"newly_created": True})
        if on:
            on.thread = thread
            head = Message(self.world.new_id(), thread, self.world.system, reply_to=on)
            self.publish(head)
        return thread

    def write(self, message, body):
        """Apply what a bot sent, whether it posts or edits."""
        content = body.get("content", message.content) or ""
        components = body.get("components", message.components)
        ids = [button["custom_id"] for row in components for button in row["components"]]
        check_form(len(content) <= 2000 and len(components) <= 5)
        check_form(all(1 <= len(row["components"]) <= 5 for row in components))
        check_form(len(set(ids)) == len(ids) and all(len(i) <= 100 for i in ids))
        if not content.strip() and not components:
            raise ApiError(400, 50006, "Cannot send an empty message")
        if any(word in content for word in self.world.blocked_words):
            raise ApiError(400, 200000, "Message was blocked by automatic moderation")
        # An edit forgets the mentions that were allowed before.
        allowed = body.get("allowed_mentions", {"parse": _MENTIONS})
        for kind in allowed.get("parse", ()):
            message.pinged.update(re.findall(_MENTIONS[kind], content))
        for kind, sign in (("users", ""), ("roles", "&")):
            named = [f"<@{sign}{i}>" for i in allowed.get(kind, ())]
            check_form(len(set(named)) == len(named) <= 100)
            check_form(not (named and kind in allowed.get("parse", ())))
            message.pinged.update(mention for mention in named if mention in content)
        message.content, message.components = content.strip(), components
        if "flags" in body:
            message.flags = message.flags & ~SUPPRESS_EMBEDS | body["flags"] & SUPPRESS_EMBEDS

    def post(self, channel, body):
        require(channel, "send_messages_in_threads" if channel.type == THREAD else "send_messages")
        self.check_unlocked(channel)
        if channel.type == FORUM:
            raise ApiError(400, 50008, "Cannot send messages in a non-text channel")
        if channel.type == DM and not channel.owner.accepts_dms:
            raise ApiError(403, 50007, "Cannot send messages to this user")
        nonce = body.get("nonce")
        check_form(len(str(nonce)) <= 25)
        earlier, at = self._nonces.get(nonce, (None, 0))
        if earlier and body.get("enforce_nonce") and self.world.now() - at < NONCE_SECONDS:
            return earlier
        message = Message(self.world.new_id(), channel, self.world.bot)
        if reference := body.get("message_reference"):
            if not channel.allows("read_message_history"):
                raise ApiError(403, 160002, "Cannot reply without permission to read history")
            message.reply_to = channel.messages.get(int(reference["message_id"]))
            check_form(message.reply_to or not reference.get("fail_if_not_exists", True))
            allowed = body.get("allowed_mentions", {"replied_user": True})
            if message.reply_to and allowed.get("replied_user"):
                message.pinged.add(message.reply_to.author.mention)
        self.write(message, body)
        if nonce:
            self._nonces[nonce] = (message, self.world.now())
        return self.publish(message)

    def edit(self, message, body, *, by_token=True):
        if message.author is not self.world.bot:
            raise ApiError(403, 50005, "Cannot edit a message authored by another user")
        if message.channel.archived:
            raise ApiError(400, 50083, "Thread is archived")
        self.write(message, body)
        if by_token:  # Discord does not say that an edit by id ends "thinking…"
            message.flags &= ~LOADING
        message.versions.append(message.content)
        if not message.flags & EPHEMERAL:
            self.gateway.dispatch_message("MESSAGE_UPDATE", message)
        return message

    def start_thread(self, message, body):
        if message.channel.type not in (TEXT, NEWS):
            raise ApiError(400, 50024, "Cannot execute action on this channel type")
        require(message.channel, "create_public_threads")
        check_form(1 <= len(body["name"].strip()) <= 100)
        if message.thread:
            raise ApiError(400, 160004, "A thread has already been created for this message")
        if any(word in body["name"] for word in self.world.blocked_words):
            raise ApiError(400, 200001, "Title was blocked by automatic moderation")
        active = sum(c.type == THREAD and not c.archived for c in self.world.channels.values())
        if active >= self.world.most_threads:
            code = 160007 if message.channel.type == NEWS else 160006
            raise ApiError(400, code, "Maximum number of active threads reached")
        return self.open_thread(message.channel, body["name"], self.world.bot, on=message)

    @staticmethod
    def check_unlocked(channel):
        if channel.locked:
            raise ApiError(403, 160005, "Thread is locked")
