"""The fake Discord's things as JSON."""

import mimetypes
import re
from datetime import UTC, datetime

from tests.fakes.discord_world import DM, EPOCH_MS, PERMISSIONS, THREAD, bits


def timestamp(snowflake):
    return datetime.fromtimestamp(((snowflake >> 22) + EPOCH_MS) / 1000, UTC).isoformat()


def user(person):
    return {
        "id": str(person.id),
        "username": person.name,
        "global_name": None,
        "discriminator": "0",
        "avatar": None,
        "primary_guild": None,
        "public_flags": 0,
        "flags": 0,
        "bot": person.bot,
    }


def member(person, server):
    return {
        **dict.fromkeys(("avatar", "banner", "premium_since")),
        **dict.fromkeys(("pending", "mute", "deaf"), False),
        "user": user(person),
        "nick": person.nick,
        "roles": [str(server.bot_role)] if person.bot else [str(role) for role in person.roles],
        "joined_at": timestamp(server.id),
        "communication_disabled_until": None,
        "flags": 0,
    }


def application(world):
    flags = 1 << 19 if world.content_intent else 0
    return {
        **dict.fromkeys(("icon", "type", "team", "role_connections_verification_url")),
        "id": str(world.bot.id),
        "name": world.bot.name,
        "description": "",
        "bot_public": False,
        "bot_require_code_grant": False,
        "owner": user(next(iter(world.users.values()))),
        "verify_key": "0" * 64,
        "flags": flags,
        "interactions_endpoint_url": world.interactions_url,
    }


def guild_summary(server):
    return {
        "id": str(server.id),
        "name": server.name,
        "icon": None,
        "banner": None,
        "owner": False,
        "permissions": str(bits(PERMISSIONS)),
        "features": [],
    }


def guild(world, server):
    everyone = {"id": str(server.id), "name": "@everyone", "permissions": "0", "position": 0}
    own = {
        "id": str(server.bot_role),
        "name": world.bot.name,
        "permissions": str(bits(PERMISSIONS)),
        "position": 1,
        "managed": True,
        "tags": {"bot_id": str(world.bot.id)},
    }
    others = [
        everyone | {"id": str(i), "name": name, "mentionable": i not in server.unmentionable}
        for i, name in server.roles.items()
    ]
    roles = [everyone, own, *others]
    return {"id": str(server.id), "name": server.name, "owner_id": "1", "roles": roles}


def guild_create(world, server):
    places = [c for c in world.channels.values() if c.guild is server]
    return guild(world, server) | {
        "unavailable": False,
        "member_count": len(server.members),
        "members": [member(world.bot, server)],
        "channels": [channel(c) for c in places if c.type != THREAD],
        "threads": [channel(c) for c in places if c.type == THREAD and not c.archived],
    }


def channel(place):
    base = {"id": str(place.id), "type": place.type, "flags": 0}
    if place.type == DM:
        return base | {"recipients": [user(place.owner)]}
    base |= {"guild_id": str(place.guild.id), "name": place.name}
    if place.type != THREAD:
        denial = {"id": str(place.guild.bot_role), "type": 0, "allow": "0"}
        overwrites = [denial | {"deny": str(bits(place.denied))}] if place.denied else []
        voice = {"bitrate": 64_000, "user_limit": 0}
        return base | voice | {"position": 0, "permission_overwrites": overwrites}
    return base | {
        "type": 12 if place.private else THREAD,
        "parent_id": str(place.parent.id),
        "owner_id": str(place.owner.id),
        "message_count": len(place.messages),
        "total_message_sent": len(place.messages),
        "member_count": 1,
        "thread_metadata": {
            "archived": place.archived,
            "locked": place.locked,
            "auto_archive_duration": 1440,
            "archive_timestamp": timestamp(place.id),
        },
    }


def _shows_content(world, said):
    """What a bot may read without the message-content intent."""
    replied = said.reply_to if said.pings_reply else None
    return (
        said.channel.type == DM
        or said.author is world.bot
        or world.bot.mention in said.content
        or (replied is not None and replied.author is world.bot and not replied.interaction)
    )


def _attachment(world, said, file_id):
    name, data = said.files[file_id]
    url = f"{world.url}/attachments/{said.channel.id}/{said.id}/{file_id}"
    kind = mimetypes.guess_type(name)[0]
    described = {"id": str(file_id), "filename": name, "size": len(data)}
    return described | {"url": url, "proxy_url": url} | ({"content_type": kind} if kind else {})


def message(world, said, *, privileged, nested=False):
    shown = privileged or _shows_content(world, said)
    known = world.users | {world.bot.id: world.bot} if "<@" in said.content else {}
    mentioned = {known[int(i)] for i in re.findall(r"<@(\d+)>", said.content) if int(i) in known}
    if said.reply_to and said.pings_reply:
        mentioned.add(said.reply_to.author)
    payload = {
        "id": str(said.id),
        "channel_id": str(said.channel.id),
        "type": 20 if said.interaction else 19 if said.reply_to else 0,
        "author": user(said.author),
        "content": said.content if shown else "",
        "attachments": [_attachment(world, said, i) for i in said.files] if shown else [],
        "components": said.components,
        "embeds": said.embeds if shown else [],
        "mentions": [user(person) for person in mentioned],
        "mention_roles": re.findall(r"<@&(\d+)>", said.content),
        "timestamp": timestamp(said.id),
        "edited_timestamp": timestamp(said.id) if len(said.versions) > 1 else None,
        "flags": said.flags,
        **dict.fromkeys(("mention_everyone", "pinned", "tts"), False),
    }
    if said.poll and shown:
        payload["poll"] = said.poll
    if original := said.forwards:
        where = {"channel_id": str(original.channel.id), "message_id": str(original.id)}
        payload["message_reference"] = {"type": 1, **where}
        copy = message(world, original, privileged=True, nested=True)
        kept = {key: value for key, value in copy.items() if key not in ("id", "author")}
        payload["message_snapshots"] = [{"message": kept}] if shown else []
    if replied := said.reply_to:
        payload["message_reference"] = {
            "type": 0,
            "channel_id": str(replied.channel.id),
            "message_id": str(replied.id),
        }
        if replied.channel is not said.channel:
            payload["type"] = 21  # what heads a thread that was opened on a message
        if not nested:
            quoted = message(world, replied, privileged=privileged, nested=True)
            payload["referenced_message"] = None if replied.deleted else quoted
    return payload


def interaction(world, action):
    place = action.channel
    payload = {
        "id": str(action.id),
        "application_id": str(world.bot.id),
        "type": action.type,
        "token": action.token,
        "version": 1,
        "data": action.data,
        "channel": channel(place),
        "channel_id": str(place.id),
        "app_permissions": str(bits(filter(place.allows, PERMISSIONS))),
        "attachment_size_limit": 10 << 20,
    }
    if action.clicked:
        payload["message"] = message(world, action.clicked, privileged=True)
    if place.guild is None:
        return payload | {"user": user(action.user), "context": 1}
    asker = member(action.user, place.guild)
    return payload | {"guild_id": str(place.guild.id), "member": asker, "context": 0}
