"""`redraft doctor` looks up each Discord channel, person and role in redraft.toml.

`members` is the bot as a member of each server that it serves.
"""

import contextlib
from collections.abc import Sequence

import discord

from adapters.discord.permissions import missing, to_post
from adapters.discord.servers import sees_all_text
from core.diagnosis import Diagnosis, Use

_CORRECT = "Correct the id in redraft.toml."
_GRANT = "Grant that to the bot's role in the channel's settings."

_Place = discord.TextChannel | discord.ForumChannel | discord.VoiceChannel | discord.Thread


async def diagnose_channel(
    client: discord.Client, members: Sequence[discord.Member], use: Use, id: str
) -> Diagnosis:
    assert client.application is not None
    faults, channel = {}, None
    if use == "help channel" and not sees_all_text(client.application):
        faults[
            "Without the Message Content intent, Discord hides questions that have no mention."
        ] = "Switch on Message Content Intent on the developer portal's Bot page, and restart."
    try:
        channel = await client.fetch_channel(int(id))
    except discord.Forbidden:
        faults["The bot lacks View Channel there, or is not in that server"] = _GRANT
    except (discord.NotFound, ValueError):
        faults["No text channel or forum has that id"] = _CORRECT
    else:
        faults |= await _obstacles(client, members, use, channel)
    return Diagnosis.of(f"Discord {use} {id}", faults, f"The bot can post in #{channel}")


async def _obstacles(
    client: discord.Client, members: Sequence[discord.Member], use: Use, channel: object
) -> dict[str, str]:
    if not isinstance(channel, _Place):
        return {"No text channel or forum has that id": _CORRECT}
    if not (me := discord.utils.get(members, guild__id=channel.guild.id)):
        return {"Its server is not served": f"Add {channel.guild.id} to DISCORD_GUILD_IDS."}
    is_forum = isinstance(channel, discord.ForumChannel)
    wanted = [to_post(in_thread=is_forum or isinstance(channel, discord.Thread))]
    if use == "staff channel" and is_forum:
        return {f"#{channel} is a forum, which takes no plain messages": "Name a text channel."}
    if use == "help channel":
        wanted = [to_post(in_thread=True), "read_message_history"]
        if not is_forum:  # A forum's post is a thread already.
            wanted.insert(0, "create_public_threads")
    if isinstance(channel, discord.Thread):
        if use != "staff channel":
            fault = f"{channel} is a thread, which follows its channel's entry"
            return {fault: f"Name its channel, {channel.parent_id}, instead."}
        return _lacking(me, await client.fetch_channel(channel.parent_id), wanted)
    return _lacking(me, channel, wanted)


def _lacking(me: discord.Member, channel: object, wanted: list[str]) -> dict[str, str]:
    assert isinstance(channel, _Place)
    # Permissions are worked out from the server's roles, which a fetched channel lacks.
    channel.guild = me.guild
    lacking = missing(channel.permissions_for(me), wanted)
    return {f"#{channel} lacks {', '.join(lacking)}": _GRANT} if lacking else {}


async def diagnose_staff(members: Sequence[discord.Member], entry: str) -> Diagnosis:
    subject, id = f"Discord staff {entry}", int(entry.removeprefix("role:"))
    for me in members:
        if role := me.guild.get_role(id):
            return _role(subject, entry, role, me)
        if entry.isdecimal():
            with contextlib.suppress(discord.NotFound):
                person = await me.guild.fetch_member(id)
                faults = {f"{person.display_name} is a bot": _CORRECT} if person.bot else {}
                return Diagnosis.of(subject, faults, f"{person.display_name}, in {me.guild.name}")
    what = "member" if entry.isdecimal() else "role"
    return Diagnosis.of(subject, {f"No {what} of a served server has that id": _CORRECT})


def _role(subject: str, entry: str, role: discord.Role, me: discord.Member) -> Diagnosis:
    if role.is_default():
        return Diagnosis.of(subject, {"That is @everyone, which can't be staff": _CORRECT})
    if entry.isdecimal():
        return Diagnosis.of(subject, {f"That is the role {role}": f'Write it as "role:{entry}".'})
    if role.mentionable or me.guild_permissions.mention_everyone:
        return Diagnosis(subject=subject, state="ok", detail=f"The role {role}, in {me.guild.name}")
    detail = f"The role {role} can't be mentioned, so a call notifies nobody in it"
    remedy = "Switch on “Allow anyone to @mention this role” in the role's settings."
    return Diagnosis(subject=subject, state="warning", detail=detail, remedy=remedy)
