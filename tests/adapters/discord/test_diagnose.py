from yarl import URL

from adapters.discord.diagnose import diagnose
from core.diagnosis import Named
from tests.adapters.discord.running import config_for
from tests.fakes.discord_world import PERMISSIONS, bits


async def faults(fake, **changes):
    return [d for d in await diagnose(config_for(fake, **changes)) if d.state != "ok"]


async def test_a_sound_set_up_gets_an_invite_link_with_just_the_permissions_needed(fake):
    found = {d.subject: d for d in await diagnose(config_for(fake))}

    assert {d.state for d in found.values()} == {"ok"}
    assert dict(URL(found["Discord invite link"].detail).query) == {
        "client_id": str(fake.bot.id),
        "scope": "bot applications.commands",
        "permissions": str(bits(PERMISSIONS)),
    }
    assert (fake.gateway.identifies, fake.command_syncs) == (0, 0)


async def test_a_bad_token_is_told_apart_from_an_outage(fake):
    [token] = await faults(fake, token="wrong")
    fake.fail("get_me", "503")
    [outage] = await faults(fake)

    assert "DISCORD_TOKEN" in token.detail
    assert "developer portal" in token.remedy
    assert "DISCORD_API_URL" in outage.remedy


async def test_the_list_of_servers_is_checked(fake):
    [unset] = await faults(fake, guild_ids=frozenset())
    [wrong] = await faults(fake, guild_ids=frozenset({7}))
    fake.guilds.clear()
    [nowhere] = await faults(fake)

    assert (unset.state, unset.remedy) == ("warning", f"Set DISCORD_GUILD_IDS={fake.guild.id}")
    assert wrong.detail == f"The bot is not in 7. It is in Acme ({fake.guild.id})"
    assert "oauth2/authorize" in nowhere.remedy


async def test_a_missing_permission_and_an_interactions_endpoint_are_named(fake):
    fake.general.denied = {"create_public_threads"}
    fake.add_channel("hidden", fake.guild, denied={"view_channel"})
    fake.interactions_url = "https://old.example/discord"

    endpoint, permissions = await faults(fake)

    assert "Interactions Endpoint URL" in endpoint.detail
    assert permissions.detail == "#general lacks Create Public Threads"


async def test_a_help_channel_is_told_the_intent_and_the_permissions_that_it_lacks(fake):
    async def of(*channel_ids):
        named = Named(channels=[("help channel", str(i)) for i in channel_ids])
        found = await diagnose(config_for(fake), named)
        return [d.detail for d in found if "help channel" in d.subject and d.state == "broken"]

    [detail] = await of(fake.forum.id)
    assert "Message Content intent" in detail
    fake.content_intent = True
    assert await of(fake.general.id, fake.forum.id) == []

    fake.general.denied = fake.forum.denied = {"create_public_threads", "send_messages_in_threads"}
    hidden = fake.add_channel("hidden", fake.guild, denied={"view_channel"})
    foreign = fake.add_channel("help", fake.add_guild("Other"))
    assert await of(fake.general.id, fake.forum.id, hidden.id, foreign.id, 7, "help") == [
        "#general lacks Create Public Threads, Send Messages in Threads",
        "#help lacks Send Messages in Threads",
        "The bot lacks View Channel there, or is not in that server",
        "Its server is not served",
        *["No text channel or forum has that id"] * 2,
    ]


async def verdicts(fake, **named):
    found = await diagnose(config_for(fake), Named(**named))
    count = sum(map(len, named.values()))
    return [(d.state, d.detail) for d in found[-count:]]


async def test_each_channel_and_staff_channel_is_tried(fake):
    muted = fake.add_channel("muted", fake.guild, denied={"send_messages"})
    thread = fake.thread("Calls")
    places = [str(place.id) for place in (fake.general, muted, fake.forum, thread)] + ["7"]

    assert await verdicts(fake, channels=[("channel", id) for id in places]) == [
        ("ok", "The bot can post in #general"),
        ("broken", "#muted lacks Send Messages"),
        ("ok", "The bot can post in #help"),
        ("broken", "Calls is a thread, which follows its channel's entry"),
        ("broken", "No text channel or forum has that id"),
    ]
    for_staff = await verdicts(fake, channels=[("staff channel", id) for id in places])
    assert [state for state, _ in for_staff] == ["ok", "broken", "broken", "ok", "broken"]


async def test_each_of_the_staff_is_looked_up(fake):
    support, quiet = (fake.add_role(name, fake.guild) for name in ("Support", "Quiet"))
    fake.guild.unmentionable.add(quiet)
    stranger = fake.add_user("eve").id
    staff = [fake.bob.id, f"role:{support}", f"role:{quiet}", support, stranger, "role:7"]

    assert await verdicts(fake, staff=list(map(str, staff))) == [
        ("ok", "bob, in Acme"),
        ("ok", "The role Support, in Acme"),
        ("warning", "The role Quiet can't be mentioned, so a call notifies nobody in it"),
        ("broken", "That is the role Support"),
        ("broken", "No member of a served server has that id"),
        ("broken", "No role of a served server has that id"),
    ]
