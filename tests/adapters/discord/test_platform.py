"""Start-up, and holding, losing and regaining the gateway."""

import asyncio
import logging

import pytest

from adapters.discord.platform import DiscordPlatform
from core.errors import SetupError
from tests.adapters.discord.running import ANSWERED, Held, config_for, replace_platform
from tests.fakes.model import PASS


async def test_start_up_gives_the_invite_link_and_the_servers_but_no_secret(fake, start, caplog):
    caplog.set_level(logging.INFO)
    bot = await start(config={"guild_ids": frozenset()})
    fake.fail("edit_original", "drop_before")

    command = fake.slash("ask", question="Why is the sky blue?")

    assert (await bot.answer_to(command)).content.endswith(ANSWERED)
    assert f"oauth2/authorize?client_id={fake.bot.id}" in caplog.text
    assert f"Acme ({fake.guild.id})" in caplog.text
    assert not [text for text in (fake.token, command.token, "sky") if text in caplog.text]


async def test_a_run_ends_without_the_gateway_and_listening_can_begin_again(fake, start):
    reviewer = Held(PASS)
    bot = await start(reviewer=[reviewer])
    question = fake.mention("Why?")
    await reviewer.reached.wait()

    await bot.stop_listening()
    await fake.until(lambda: not fake.gateway.open_sessions)
    reviewer.released.set()
    assert (await bot.answer_to(question)).content == ANSWERED

    await bot.listen()
    assert (await bot.answer_to(fake.slash("ask", question="How?"))).content.endswith(ANSWERED)
    assert (fake.gateway.most_open, fake.command_syncs) == (1, 1)


async def test_after_a_deploy_during_the_review_the_same_message_is_finished(fake, start):
    reviewer = Held(PASS)
    bot = await start(reviewer=[reviewer])
    command = fake.slash("ask", question="Why?")
    await reviewer.reached.wait()

    await replace_platform(bot)
    reviewer.released.set()

    assert (await bot.answer_to(command)).content == f"> Why?\n\n{ANSWERED}"
    assert fake.general.from_bot == [command.response]


async def test_a_dropped_session_is_resumed_with_what_was_missed(fake, start):
    bot = await start()

    dropping = asyncio.create_task(fake.gateway.drop())
    await asyncio.sleep(0)
    question = fake.mention("Why?")
    await dropping
    await fake.connected()

    assert (await bot.answer_to(question)).content == ANSWERED
    assert (fake.gateway.identifies, fake.gateway.resumes) == (1, 1)


async def test_each_identify_takes_leave_once_and_an_outage_takes_none(fake, start):
    identifies_at_each_leave = []

    async def before_identify():
        identifies_at_each_leave.append(fake.gateway.identifies)

    bot = await start()
    await replace_platform(bot, before_identify=before_identify)
    await bot.listen()

    await fake.gateway.drop(resumable=False)
    await fake.until(lambda: fake.gateway.identifies == 3)
    fake.fail("get_application", "503", None, "503")
    await fake.gateway.drop(resumable=False)
    await fake.until(lambda: fake.gateway.identifies == 4)

    assert identifies_at_each_leave == [1, 2, 3]
    assert (await bot.answer_to(fake.mention("Why?"))).content == ANSWERED


async def test_a_bad_token_ends_listening_with_a_line_that_names_it(fake):
    platform = DiscordPlatform(config_for(fake, token="wrong"), assistant=None)

    with pytest.raises(SetupError, match="Discord refused DISCORD_TOKEN"):
        await platform.listen()
    await platform.close()
