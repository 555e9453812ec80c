"""Votes, calls for a person, and the whole story of a question that the bot could not answer."""

import time

import pytest

from adapters.chat.desk_views import call_view
from adapters.chat.transport import Target
from adapters.discord.layout import thread_pages
from bot.notifier import Notifier
from core.desk.messages import Call
from core.desk.notices import WEEK
from core.desk.overview import RunFilter
from core.run import Run
from tests.adapters.discord.desk import CAR_PARK, NOT_STAFF, PARKING, REFUNDS, all_from_bot
from tests.adapters.discord.running import replace_platform
from tests.fakes.discord_world import FORUM
from tests.fakes.model import SILENT


async def test_a_person_answers_what_the_bot_could_not_and_the_bot_keeps_it(fake, office):
    team = await office("documents_only = true", writer=[SILENT, f"{CAR_PARK[:-1]} [1]."])
    bot, desk = team.bot, team.bot.assistant.desk

    declined = await bot.answer_to(fake.mention(PARKING))
    assert list(declined.buttons) == ["Ask a person", "👍", "👎", "Write the answer"]
    assert [(gap.question, gap.count) for gap in await desk.gaps(limit=9)] == [(PARKING, 1)]

    await team.click(declined, "Ask a person", fake.alice)
    [call] = declined.thread.from_bot
    assert call.pinged == team.pings
    assert [waiting.call.notified for waiting in await desk.calls(limit=9)] == [True]

    reply = fake.say(CAR_PARK, declined.thread, by=team.sam)
    refused = await team.save(reply, fake.bob)
    assert (refused.private, refused.modal) == (NOT_STAFF, None)
    assert await desk.calls(limit=9) == []

    opened = await team.save(reply, team.tess)
    assert (opened.modal["Question"], opened.modal["Answer"]) == (PARKING, CAR_PARK)
    assert (await team.submit(opened)).private[0].startswith("Saved for this channel.")
    assert declined.content.startswith(CAR_PARK)
    assert "tess" in declined.content.splitlines()[-1]

    again = await bot.answer_to(fake.mention("Where do visitors park?", by=fake.bob))
    assert CAR_PARK in bot.prompt()
    assert again.content.startswith(f"{CAR_PARK[:-1]} [1].\n\n[1] Approved answer by sam")
    assert await desk.gaps(limit=9) == []
    _, notification = declined.thread.from_bot
    assert "Sam: Support has answered above." in notification.content
    assert (notification.pinged, "Handled by Sam: Support" in call.content) == (
        {fake.alice.mention},
        True,
    )
    assert [message for message in all_from_bot(fake) if message.pinged] == [call, notification]

    elsewhere = await bot.answer_to(fake.forum_post(PARKING, fake.bot.mention))
    assert "library" not in elsewhere.content


async def test_staff_answer_a_call_from_their_channel_and_get_a_digest_of_the_rest(fake, office):
    theirs = fake.add_channel("staff", fake.guild)
    entry = f"documents_only = true\nstaff_channel = {theirs.id}"
    team = await office(entry, writer=[SILENT], env={"DISCORD_COLLECTIONS": "faq"})
    declined = await team.bot.answer_to(fake.mention(PARKING))
    await team.click(declined, "Ask a person", fake.alice)
    [call] = theirs.from_bot
    assert ("alice asks for a person" in call.content, call.pinged) == (True, team.pings)

    await team.click(call, "Claim", team.tess)
    assert "Claimed by tess" in call.content
    fake.reply(call, "Is that even ours?", by=team.sam, ping=False)
    reply = fake.reply(call, f"{CAR_PARK} @everyone", by=team.tess, ping=False)
    refused = await team.done(fake.context_menu("Send to asker", reply, by=fake.bob))
    await team.submit(await team.done(fake.context_menu("Send to asker", reply, by=team.tess)))

    [sent] = declined.thread.from_bot
    assert (refused.private, CAR_PARK in sent.content, sent.pinged) == (
        NOT_STAFF,
        True,
        {fake.alice.mention},
    )
    assert ("Handled by tess" in call.content, theirs.from_bot) == (True, [call])
    await team.submit(await team.click(call, "Send to asker"), reply="It is free.")
    assert "It is free." in declined.thread.from_bot[1].content

    await team.click(call, "Reopen")
    for _ in range(2):
        await Notifier(team.bot.assistant.services).send_due(time.time() + WEEK)
    _, digest = theirs.from_bot
    assert (digest.content.count(PARKING), digest.pinged) == (2, set())


async def test_a_thumb_down_counts_at_once_and_its_reason_can_follow_a_restart(fake, start):
    bot = await start()
    answer = await bot.answer_to(fake.mention("Why?"))
    assert list(answer.buttons) == ["👍", "👎"]

    async def after(interaction):
        await bot.settled()
        [line] = await bot.assistant.desk.runs(RunFilter(), limit=9)
        trace = await bot.assistant.desk.trace(line.id)
        await replace_platform(bot)
        await bot.listen()
        return interaction, (line.ups, line.downs, trace.reasons)

    fake.click(answer, "👍", by=fake.bob)
    up, votes = await after(fake.click(answer, "👍"))
    assert (up.private, votes) == (["Thanks, your vote is counted."], (2, 0, ()))
    down, votes = await after(fake.click(answer, "👎"))
    assert votes == (1, 1, ())
    [thanks] = down.messages
    opened, _ = await after(fake.click(thanks, "Add a reason"))
    _, votes = await after(fake.submit(opened, {"Reason": "Too short."}))

    assert votes == (1, 1, ("Too short.",))
    assert (down.private, thanks.buttons) == (["Thanks, the team will see your reason."], {})
    assert fake.general.from_bot == [answer]


async def test_a_dm_and_its_vote_are_counted_but_not_shown(fake, start):
    bot = await start()
    answer = await bot.answer_to(fake.dm("Why?"))
    fake.slash("ask", answer.channel, question="How?")
    fake.click(answer, "👎")
    await bot.settled()

    days = await bot.assistant.desk.days(2)
    assert (sum(day.private for day in days), sum(day.downs for day in days)) == (2, 1)
    assert await bot.assistant.desk.runs(RunFilter(), limit=9) == []


async def test_check_this_says_who_asks_and_whether_in_private(fake, office, monkeypatch):
    team, origins = await office(), []
    check = team.bot.assistant.check
    monkeypatch.setattr(team.bot.assistant, "check", lambda r: origins.append(r.origin) or check(r))

    await team.done(fake.context_menu("Check this", fake.say("It is."), by=team.tess))
    await team.done(fake.context_menu("Check this", fake.dm("It is.")))

    assert [(o.name, o.roles, o.private) for o in origins] == [
        ("tess", tuple(map(str, team.tess.roles)), False),
        ("alice", (), True),
    ]


@pytest.mark.parametrize("fault", [None, "drop_after"])
async def test_staff_are_pinged_once_and_nobody_else_ever(fake, office, fault):
    team = await office()
    answer = await team.bot.answer_to(fake.mention(f"{REFUNDS} @everyone {fake.bob.mention}"))
    fake.fail("post_message", fault)

    clicks = [fake.click(answer, "Ask a person", by=by) for by in (fake.alice, fake.bob)]
    await team.bot.settled()

    _, call = answer.thread.from_bot
    assert call.pinged == team.pings
    assert all(words in call.content for words in (REFUNDS, "Searched", "faq", "Still open"))
    assert sorted("already" in click.private[0] for click in clicks) == [False, True]


async def test_a_call_in_the_staffs_channel_links_to_the_answer_and_is_adopted(fake, office):
    theirs = fake.add_channel("staff", fake.guild)
    team = await office(f"staff_channel = {theirs.id}")
    answer = await team.bot.answer_to(fake.mention(REFUNDS))
    await team.click(answer, "Ask a person")
    record = await team.bot.assistant.services.runs.get(answer.buttons["👍"].split(":")[1])
    repeated = Call(staff=(str(team.sam.id),), channel=str(theirs.id), searched="", open_points=())

    fake.advance(3600)
    await team.bot.platform.surface.call(
        record.question, record.posted, record.run, repeated, uncertain=True
    )

    [call] = theirs.from_bot
    assert call.pinged == team.pings
    assert (
        f"(<https://discord.com/channels/{fake.guild.id}/{fake.general.id}/{answer.id}>)"
        in call.content
    )
    assert len(answer.thread.from_bot) == 1


@pytest.mark.parametrize("obstacle", ["view_channel", "send_messages", "forum", "gone"])
async def test_a_call_that_the_staffs_channel_cannot_take_goes_in_the_thread(
    fake, office, obstacle
):
    details = {"type": FORUM} if obstacle == "forum" else {"denied": {obstacle}}
    theirs = 7 if obstacle == "gone" else fake.add_channel("staff", fake.guild, **details).id
    team = await office(f"staff_channel = {theirs}")
    answer = await team.bot.answer_to(fake.mention(REFUNDS))

    await team.click(answer, "Ask a person")

    assert [message.pinged for message in answer.thread.from_bot] == [set(), team.pings]


@pytest.mark.parametrize("to", ["question", "answer"])
async def test_a_reply_by_staff_in_the_channel_answers_the_call_and_can_be_saved(fake, office, to):
    team = await office("documents_only = true")
    question = fake.mention(PARKING)
    declined = await team.bot.answer_to(question)
    await team.click(declined, "Ask a person")

    reply = fake.reply(question if to == "question" else declined, CAR_PARK, by=team.tess)
    await team.bot.settled()
    assert await team.bot.assistant.desk.calls(limit=9) == []
    await team.submit(await team.save(reply))

    assert declined.content.startswith(CAR_PARK)


def test_a_call_names_each_of_very_many_staff_once_and_fits():
    staff = [f"{'role:' * (n % 2)}{10**19 + n}" for n in range(130)]
    call = Call(staff=(), channel=None, searched="*" * 900, open_points=("_" * 900,) * 9)
    view = call_view(run := Run(id="abc", topic="`" * 900, mode="answer"), call)

    pages = thread_pages(view, Target(None, run, "call", pings=staff * 2))

    assert [ping for page in pages for ping in page.pings] == staff
    assert all(len(page.text) <= 2000 for page in pages)
