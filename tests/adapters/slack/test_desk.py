"""Votes, calls and what staff do, from the click to the desk."""

import asyncio
import time

import pytest

from bot.notifier import Notifier
from core.desk.notices import WEEK
from core.desk.overview import RunFilter
from core.question import Origin
from tests.adapters.slack.flows import REFUNDS, over_both
from tests.fakes.model import SILENT, ScriptedModel
from tests.fakes.slack import ASKER, GENERAL

STAFF, OTHER = "U0STAFF", "U0OTHER"
TOML = f'[channels."slack:{GENERAL}"]\ndocuments_only = true\nstaff = ["{STAFF}"]\n'
NOT_STAFF = "Only this channel's staff can do that."
PARKING = "Where do visitors park their bicycles?"
RACK = "Visitors park their bicycles in the rack behind the north gate."
QUESTION = "Can annual plans be refunded?"
RIGHT = REFUNDS.replace(".", " [1].")


@pytest.fixture(autouse=True)
def staff(slack):
    slack.add_user(STAFF, "Sam <!here>")


@pytest.fixture
async def answered(slack, start):
    """A worker, and its answer from the documents."""
    assistant = await start(
        ScriptedModel(writer=[RIGHT]), transport="http", documents=True, toml=TOML
    )
    await slack.mention(QUESTION)
    await assistant.settled()
    return assistant, slack.posts()[0]


async def told(slack, user, action):
    """What a person is told in private for what they do."""
    before = len(slack.told(user))
    assert await action
    return (await slack.until(lambda: slack.told(user)[before:]))[0]


async def dialog(slack, answer, label="Approve or correct", user=STAFF):
    assert await slack.click(answer, label, user=user)
    return await slack.modal(user)


async def only_run(assistant):
    [line] = await assistant.desk.runs(RunFilter(), limit=9)
    return await assistant.desk.trace(line.id)


@over_both
async def test_a_person_answers_what_the_bot_could_not_and_the_bot_keeps_it(
    slack, start, transport
):
    model = ScriptedModel(writer=[SILENT, RACK.replace(".", " [1].")])
    assistant = await start(model, transport=transport, documents=True, toml=TOML)
    question = await slack.mention(PARKING)
    await assistant.settled()
    [answer] = slack.posts()
    assert answer.shown.endswith("Not in the documents")
    assert list(answer.buttons) == ["Ask a person", "👍", "👎", "Write the answer"]
    assert [gap.question for gap in await assistant.desk.gaps(limit=9)] == [PARKING]

    await told(slack, ASKER, slack.click(answer, "Ask a person"))
    assert "already" in await told(slack, OTHER, slack.click(answer, "Ask a person", user=OTHER))
    await assistant.settled()
    _, call = slack.answers(question)
    assert set(call.versions[0].pings) == {f"<@{STAFF}>"}
    assert PARKING in call.shown
    assert len(await assistant.desk.calls(limit=9)) == 1

    reply = await slack.reply(question, f"Hi <@{ASKER}>! {RACK}", user=STAFF)
    await slack.shortcut(reply, "Save as answer", user=OTHER)
    refused = await slack.modal(OTHER)
    assert (refused.shown, refused.fields) == (NOT_STAFF, {})

    await slack.shortcut(reply, "Save as answer", user=STAFF)
    modal = await slack.modal(STAFF)
    assert modal.fields == {
        "Question": PARKING,
        "Answer": f"Hi @Asker! {RACK}",
        "Who can read it": "This channel only",
    }
    modal.fields["Answer"] = RACK
    assert "Saved for this channel" in await told(slack, STAFF, slack.submit(modal))
    await assistant.settled()
    assert answer.shown == f"{RACK}\nCorrected by Sam <!here>"

    again = await slack.mention("Is there bicycle parking for visitors?", user=OTHER)
    await assistant.settled()
    cited = slack.answers(again)[0].shown
    assert "north gate [1]." in cited
    assert "[1] Approved answer by Sam &lt;!here&gt;, 20" in cited
    assert await assistant.desk.gaps(limit=9) == await assistant.desk.calls(limit=9) == []
    pinging = [m for m in slack.posts() if any(version.pings for version in m.versions)]
    assert [set(m.versions[0].pings) for m in pinging] == [{f"<@{STAFF}>"}, {f"<@{ASKER}>"}]
    assert "has answered above" in pinging[1].shown
    assert call.shown.endswith("Handled by Sam <!here>")


async def test_staff_answer_a_call_from_their_channel_and_get_a_digest_of_the_rest(slack, start):
    slack.add_channel("C0DESK")
    toml = f'{TOML}staff_channel = "C0DESK"'
    assistant = await start(ScriptedModel(writer=[SILENT]), documents=True, toml=toml)

    async def done(user, action):
        said = await told(slack, user, action)
        await assistant.settled()
        return said

    question = await slack.mention(PARKING)
    await assistant.settled()
    await done(ASKER, slack.click(slack.posts()[0], "Ask a person"))
    _, call = slack.posts()
    assert (call.channel, "Asker asks for a person" in call.shown) == ("C0DESK", True)

    assert await done(OTHER, slack.click(call, "Claim", user=OTHER)) == NOT_STAFF
    await done(STAFF, slack.click(call, "Claim", user=STAFF))
    assert call.shown.endswith("Claimed by Sam <!here>")
    await slack.reply(call, "Is that even ours?", user=STAFF)
    await slack.shortcut(await slack.reply(call, RACK, user=STAFF), "Send to asker", user=STAFF)
    await done(STAFF, slack.submit(await slack.modal(STAFF)))

    _, sent = slack.answers(question)
    assert (sent.shown.endswith(RACK), set(sent.versions[0].pings)) == (True, {f"<@{ASKER}>"})
    assert call.shown.endswith("Handled by Sam <!here>")
    modal = await dialog(slack, call, "Send to asker")
    modal.fields["Reply"] = "It is free."
    await done(STAFF, slack.submit(modal))
    assert slack.answers(question)[2].shown.endswith("It is free.")

    await done(STAFF, slack.click(call, "Reopen", user=STAFF))
    for _ in range(2):
        await Notifier(assistant.services).send_due(time.time() + WEEK)
    _, digest = (message for message in slack.posts() if message.channel == "C0DESK")
    assert (digest.shown.count(PARKING), set(digest.versions[0].pings)) == (2, set())


async def test_a_vote_down_counts_at_once_takes_a_reason_and_can_be_changed(slack, answered):
    assistant, answer = answered
    modal = await dialog(slack, answer, "👎", ASKER)
    async with asyncio.timeout(30):
        while not (await only_run(assistant)).line.downs:
            await asyncio.sleep(0.01)
    modal.fields["What was wrong?"] = "It is 14 days."
    await told(slack, ASKER, slack.submit(modal))
    trace = await only_run(assistant)
    assert (trace.line.downs, trace.reasons) == (1, ("It is 14 days.",))

    await told(slack, ASKER, slack.click(answer, "👍"))
    line = (await only_run(assistant)).line
    assert (line.ups, line.downs, len(slack.posts())) == (1, 0, 2)


async def test_a_lapsed_trigger_loses_no_vote_and_is_owned_up_to(slack, answered):
    assistant, answer = answered
    slack.modals.trigger_seconds = 0
    assert "counted" in await told(slack, ASKER, slack.click(answer, "👎"))
    assert (await only_run(assistant)).line.downs == 1
    click = slack.click(answer, "Approve or correct", user=STAFF)
    assert "didn't open" in await told(slack, STAFF, click)


async def test_a_dialog_opened_by_one_worker_is_saved_by_another(slack, start, answered):
    _, answer = answered
    modal = await dialog(slack, answer)
    assert (modal.fields["Question"], modal.fields["Answer"]) == (QUESTION, REFUNDS)
    second = await start(ScriptedModel(), transport="http", toml=TOML)
    first_url = slack.delivery.request_urls.pop(0)
    assert await slack.submit(modal)
    slack.delivery.request_urls.append(first_url)
    await second.settled()
    assert answer.shown.startswith(RIGHT)
    assert answer.shown.endswith("Approved by Sam <!here>")
    assert len(slack.posts()) == 2


async def test_the_dialog_names_the_readers_and_can_publish_to_a_collection(slack, answered):
    assistant, answer = answered
    modal = await dialog(slack, answer)
    by = Origin(platform="slack", channel=GENERAL, user=STAFF)
    here, wider = (await assistant.propose(answer.buttons["Remove"]["value"], by=by)).scopes
    assert f"{here.label}: {here.readers}\n\n{wider.label}: {wider.readers}" in modal.shown
    modal.fields |= {"Answer": "See https://staff.example/a", "Who can read it": wider.label}
    assert await slack.submit(modal)
    await assistant.settled()
    [saved] = await assistant.desk.approved()
    assert saved.collection == "default"
    assert [m.shown for m in slack.posts()] == [
        "See <https://staff.example/a>\nCorrected by Sam <!here>"
    ]


async def test_a_long_reply_is_shown_whole_and_a_refusal_keeps_what_was_typed(slack, answered):
    assistant, _ = answered
    paragraphs = [f"Step {n}: " + "turn " * 57 + "stop." for n in range(30)]
    opening = await slack.say("How do I wind the clock?")
    reply = await slack.reply(opening, "\n\n".join(paragraphs), user=OTHER)
    await slack.shortcut(reply, "Save as answer", user=STAFF)
    modal = await slack.modal(STAFF)
    assert modal.fields["Question"] == "How do I wind the clock?"
    assert not await slack.submit(modal)
    assert modal.errors == {
        "Answer, part 1 of 4": f"The answer has {len(reply.text):,} characters, "
        "and the limit is 8,000."
    }
    dropped, modal.fields["Answer, part 2 of 4"] = modal.fields["Answer, part 2 of 4"], ""
    assert await slack.submit(modal)
    [saved] = await assistant.desk.approved()
    assert saved.answer == reply.text.replace(f"\n\n{dropped}", "")
    assert saved.author == "Colleague"


async def test_a_slow_save_keeps_the_dialog_open_until_it_is_stored(slack, answered, monkeypatch):
    assistant, answer = answered
    monkeypatch.setattr("adapters.slack.interactions._SUBMISSION_SECONDS", 0)
    approve, released = assistant.approve, asyncio.Event()

    async def slowly(approval, *, by):
        await released.wait()
        return await approve(approval, by=by)

    monkeypatch.setattr(assistant, "approve", slowly)
    modal = await dialog(slack, answer)
    assert not await slack.submit(modal)
    assert "longer than usual" in modal.errors["Answer"]
    released.set()
    await slack.until(lambda: modal.shown.startswith("Saved"))
    await assistant.settled()
    assert len(await assistant.desk.approved()) == 1


async def test_only_staff_correct_or_remove_and_removing_takes_a_confirmation(slack, answered):
    assistant, answer = answered
    assert (await dialog(slack, answer, user=OTHER)).shown == NOT_STAFF
    click = slack.click(answer, "Remove", user=OTHER, confirm=True)
    assert await told(slack, OTHER, click) == NOT_STAFF

    await slack.shortcut(answer, "Save as answer", user=STAFF)
    modal = await slack.modal(STAFF)
    assert modal.fields["Answer"] == REFUNDS
    modal.user = OTHER
    assert not await slack.submit(modal)
    assert modal.errors == {"Answer": NOT_STAFF}

    assert not await slack.click(answer, "Remove", user=STAFF)
    assert answer.shown.startswith(RIGHT)
    await told(slack, STAFF, slack.click(answer, "Remove", user=STAFF, confirm=True))
    await assistant.settled()
    assert [m.text for m in slack.posts()] == [
        "This answer was removed.\n\nRemoved by Sam &lt;!here&gt;"
    ]
    assert list(answer.buttons) == ["Ask a person", "Write the answer"]


@pytest.mark.parametrize("kind", ["im", "mpim", "group", "channel"])
async def test_what_is_asked_or_checked_in_a_dm_stays_off_the_desk(slack, start, kind):
    assistant = await start(ScriptedModel(), transport="http")
    check, checked = assistant.check, []
    assistant.check = lambda request: checked.append(request.origin.private) or check(request)
    channel = slack.add_channel("D0PLACE" if kind == "im" else "C0PLACE", kind=kind)
    await slack.slash("What is BM25?", channel=channel)
    question = await slack.mention("What is RAG?", channel=channel)
    await assistant.settled()
    await slack.shortcut(question)
    await slack.until(lambda: slack.told()[1:])
    private = kind in ("im", "mpim")
    assert len(slack.posts()) == 4
    assert len(await assistant.desk.runs(RunFilter(), limit=9)) == (0 if private else 2)
    assert checked == [private]


@pytest.mark.parametrize(
    ("kind", "fault", "listed"),
    [("mpim", None, 0), ("channel", None, 1), ("channel", "missing_scope", 0)],
)
async def test_a_mention_alone_is_private_unless_slack_says_otherwise(
    slack, start, kind, fault, listed
):
    assistant = await start(ScriptedModel(), transport="http")
    slack.events = {"app_mention"}
    slack.faults.plan("conversations.info", fault)
    await slack.mention("What is RAG?", channel=slack.add_channel("C0PLACE", kind=kind))
    await assistant.settled()
    assert slack.posts()
    assert len(await assistant.desk.runs(RunFilter(), limit=9)) == listed
