"""Questions that don't mention the bot."""

import pytest

from tests.adapters.discord.desk import CAR_PARK, PARKING, REFUNDS, THIRTY_DAYS, all_from_bot
from tests.adapters.discord.running import Held
from tests.fakes.model import PASS

HELP = "help_channel = true"


@pytest.mark.parametrize("where", ["channel", "forum"])
async def test_nothing_shows_until_an_answer_has_passed_and_then_it_is_in_the_thread(
    fake, office, where
):
    reviewer = Held(PASS)
    team = await office(HELP, reviewer=[reviewer])
    asked = fake.say(REFUNDS) if where == "channel" else fake.forum_post("Refund window", REFUNDS)
    await reviewer.reached.wait()
    assert (all_from_bot(fake), asked.thread) == ([], None)

    reviewer.released.set()
    await team.bot.settled()
    thread = fake.channels[asked.id]
    answer, review = all_from_bot(fake)
    assert (answer.channel, review.reply_to) == (thread, answer)
    assert all(version.startswith(THIRTY_DAYS) for version in answer.versions)

    assert THIRTY_DAYS in (await team.bot.answer_to(fake.say(REFUNDS, thread))).content
    await team.correct(answer, "Two weeks.")
    assert (answer.content[:10], review.deleted) == ("Two weeks.", True)


async def test_a_miss_is_silent_and_counts_as_a_gap_until_staff_save_a_reply(fake, office):
    team = await office(HELP)
    asked = fake.say(PARKING)
    await team.bot.settled()
    assert [gap.question for gap in await team.bot.assistant.desk.gaps(limit=9)] == [PARKING]

    fake.say("Anyone?", fake.thread("Cars", on=asked))
    await team.submit(await team.save(fake.reply(asked, CAR_PARK, by=team.sam)))

    assert not all_from_bot(fake)
    assert await team.bot.assistant.desk.gaps(limit=9) == []


async def test_what_is_no_new_question_for_us_gets_no_word_and_no_reaction(fake, office):
    team = await office(HELP)
    thanks = fake.say("Thanks!")
    for text in ("hello", "", "why " * 5000, f"{fake.bob.mention} {REFUNDS}"):
        fake.say(text)
    fake.say(REFUNDS, by=team.tess)
    fake.reply(thanks, REFUNDS, ping=False)
    fake.say(REFUNDS, fake.thread("Chat"))
    fake.say(REFUNDS, fake.add_channel("random", fake.guild))
    await team.bot.settled()

    assert (all_from_bot(fake), thanks.reactions, team.bot.model.requests) == ([], [], [])


async def test_without_the_intent_a_help_channel_gets_no_hint(fake, office):
    team = await office(HELP, content_intent=False)
    fake.say(REFUNDS)
    fake.forum_post(REFUNDS, "See the title.")
    await team.bot.settled()

    assert (all_from_bot(fake), team.bot.model.requests) == ([], [])


@pytest.mark.parametrize("how", ["reply", "thread", "forum"])
async def test_where_staff_came_first_the_bot_stays_out_until_it_is_mentioned(fake, office, how):
    reviewer = Held(PASS)
    team = await office(HELP, reviewer=[reviewer])
    asked = fake.forum_post("Refund window", REFUNDS) if how == "forum" else fake.say(REFUNDS)
    await reviewer.reached.wait()

    place = fake.thread("Refunds", on=asked) if how == "thread" else asked.channel
    fake.say("A month.", place, by=team.tess, reply_to=asked if how == "reply" else None)
    await team.bot.heard()
    reviewer.released.set()
    await team.bot.settled()

    assert not all_from_bot(fake)
    assert THIRTY_DAYS in (await team.bot.answer_to(fake.mention(REFUNDS, place))).content


async def test_without_threads_the_answer_is_a_reply_and_without_a_voice_nothing(fake, office):
    team = await office(HELP)
    fake.general.denied = {"create_public_threads"}
    assert THIRTY_DAYS in (await team.bot.answer_to(fake.say(REFUNDS))).content
    said = all_from_bot(fake)

    fake.general.denied.add("send_messages")
    asked = fake.say(REFUNDS)
    await team.bot.settled()

    assert (all_from_bot(fake), asked.reactions) == (said, [])
