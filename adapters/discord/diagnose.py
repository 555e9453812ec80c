"""Discord's part of `redraft doctor`. It only reads, and does not touch the gateway."""

from collections.abc import AsyncIterator

import discord

from adapters.discord.config import DiscordConfig
from adapters.discord.diagnose_ids import diagnose_channel, diagnose_staff
from adapters.discord.permissions import invite_link, missing
from adapters.discord.servers import joined, listed, sees_all_text
from adapters.discord.session import Session, TokenRefusedError, prepare_library
from core.diagnosis import Diagnosis, Named
from core.errors import DeliveryError

_CHANNELS_NAMED = 5


async def diagnose(config: DiscordConfig, named: Named | None = None) -> list[Diagnosis]:
    prepare_library(config)
    session = Session(config.token)
    found = []
    try:
        async with session.use() as client:
            async for diagnosis in _examine(client, config, named or Named()):
                found.append(diagnosis)
    except TokenRefusedError as error:
        detail, _, remedy = str(error).partition(". ")
        found.append(Diagnosis.of("Discord token", {detail: remedy}))
    except DeliveryError as error:
        remedy = "Check the network, and DISCORD_API_URL if it is set."
        found.append(Diagnosis(subject="Discord", state="broken", detail=str(error), remedy=remedy))
    finally:
        await session.close()
    return found


async def _examine(
    client: discord.Client, config: DiscordConfig, named: Named
) -> AsyncIterator[Diagnosis]:
    assert client.application is not None
    assert client.user is not None
    link = invite_link(client.application.id)
    yield Diagnosis(subject="Discord token", state="ok", detail=f"Logged in as {client.user.name}")
    yield Diagnosis(subject="Discord invite link", state="ok", detail=link)
    reads_all = sees_all_text(client.application)
    seen = "every message in its channels" if reads_all else "mentions and DMs"
    yield Diagnosis(subject="Discord message text", state="ok", detail=f"The bot can read {seen}")
    if client.application.interactions_endpoint_url:
        detail = "Discord sends commands and clicks to an Interactions Endpoint URL"
        remedy = "Clear that field under General Information in the developer portal."
        yield Diagnosis(subject="Discord commands", state="broken", detail=detail, remedy=remedy)
    guilds = await joined(client)
    yield _servers(guilds, config.guild_ids, link)
    wanted = config.guild_ids
    served = [await client.fetch_guild(g.id) for g in guilds if not wanted or g.id in wanted]
    members = [await guild.fetch_member(client.user.id) for guild in served]
    for me in members:
        yield await _permissions(me, link)
    for use, id in named.channels:
        yield await diagnose_channel(client, members, use, id)
    for id in named.staff:
        yield await diagnose_staff(members, id)


def _servers(guilds: list[discord.Guild], wanted: frozenset[int], link: str) -> Diagnosis:
    subject = "Discord servers"
    if not guilds:
        return Diagnosis.of(subject, {"The bot is in no server": f"Invite it with {link}"})
    if absent := sorted(wanted - {guild.id for guild in guilds}):
        detail = f"The bot is not in {', '.join(map(str, absent))}. It is in {listed(guilds)}"
        remedy = f"Correct DISCORD_GUILD_IDS, or invite the bot with {link}"
        return Diagnosis(subject=subject, state="broken", detail=detail, remedy=remedy)
    if not wanted:
        detail = f"The bot serves every server that it is in: {listed(guilds)}"
        remedy = f"Set DISCORD_GUILD_IDS={','.join(str(guild.id) for guild in guilds)}"
        return Diagnosis(subject=subject, state="warning", detail=detail, remedy=remedy)
    served = [guild for guild in guilds if guild.id in wanted]
    return Diagnosis(subject=subject, state="ok", detail=listed(served))


async def _permissions(me: discord.Member, link: str) -> Diagnosis:
    subject = f"Discord permissions in {me.guild.name}"
    # A channel that is hidden from the bot is meant to be.
    visible = [
        channel
        for channel in await me.guild.fetch_channels()
        if isinstance(channel, discord.TextChannel | discord.ForumChannel)
        and channel.permissions_for(me).view_channel
    ]
    if not visible:
        return Diagnosis.of(subject, {"The bot can see no channel": f"Invite it again with {link}"})
    gaps = [
        f"#{channel.name} lacks {', '.join(lacking)}"
        for channel in visible
        if (lacking := missing(channel.permissions_for(me)))
    ]
    if not gaps:
        return Diagnosis(subject=subject, state="ok", detail="Complete in every channel it sees")
    more = f"; and {len(gaps) - _CHANNELS_NAMED} more" if len(gaps) > _CHANNELS_NAMED else ""
    detail = "; ".join(gaps[:_CHANNELS_NAMED]) + more
    remedy = "Grant them to the bot's role wherever it should answer."
    return Diagnosis(subject=subject, state="warning", detail=detail, remedy=remedy)
