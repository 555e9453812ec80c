"""What a staff channel is told, when, and what is kept from it."""

import time

import pytest

from bot.notifier import Notifier
from core.desk.notices import BULLETINS_AN_HOUR, WEEK
from core.errors import DeliveryError
from tests.bot.desk.office import INVOICE_QUESTION, REFUND_QUESTION, REFUNDS, TOML, approve, staff
from tests.fakes.chat import origin
from tests.fakes.model import SILENT

MINUTE = 60


@pytest.fixture(autouse=True)
def _no_monday_soon(monkeypatch):
    monkeypatch.setattr("core.desk.notices._FIRST_DIGEST", (time.time() - 3600) % WEEK)


async def told(chat, after=0.0):
    """The text of each new bulletin, that many seconds from now."""
    before = len(chat.bulletins)
    await Notifier(chat.assistant.services).send_due(time.time() + after)
    assert {channel for channel, _ in chat.bulletins} <= {"CDESK"}
    return [
        "\n".join(text for item in bulletin.items for text in (item.title, *item.lines, item.link))
        for _, bulletin in chat.bulletins[before:]
    ]


async def voted_down(chat, where, reason="It is 14 days."):
    run = await chat.ask(REFUND_QUESTION, where)
    await chat.assistant.vote(run.id, by=where, up=False, reason=reason)
    return run


async def test_a_help_channel_question_is_told_once_after_the_set_time(chat):
    asked = origin(channel="CHELP")
    await chat.ask(INVOICE_QUESTION, asked, uninvited=True)

    assert await told(chat, 29 * MINUTE) == []
    [said] = await told(chat, 31 * MINUTE)
    assert said.splitlines()[1:] == [INVOICE_QUESTION, f"https://chat.example/{asked.message}"]
    assert await told(chat, 90 * MINUTE) == []


@pytest.mark.parametrize("meanwhile", ["answered", "deleted"])
async def test_a_question_that_no_longer_waits_is_not_told(chat, meanwhile):
    await chat.ask(INVOICE_QUESTION, asked := origin(channel="CHELP"), uninvited=True)
    await told(chat)

    if meanwhile == "answered":
        await chat.follows(origin("U2", "CHELP", thread=asked.conversation))
    else:
        await chat.assistant.withdraw(asked)

    assert await told(chat, 31 * MINUTE) == []


async def test_a_vote_down_is_told_only_with_a_reason(chat):
    await voted_down(chat, origin(channel="COPEN"), reason="")
    assert await told(chat) == []

    await voted_down(chat, origin(channel="COPEN"))
    [said] = await told(chat)
    assert said.splitlines()[1:3] == [REFUND_QUESTION, "Reason: It is 14 days."]


async def test_nothing_of_a_dm_or_of_a_collection_that_it_may_not_read_is_quoted(chat):
    await voted_down(chat, origin(channel="COPEN", private=True))
    assert await told(chat) == []

    await voted_down(chat, origin(channel="CHR"))
    [said] = await told(chat)
    assert ("14 days" in said, REFUND_QUESTION in said, "voted down" in said) == (
        False,
        False,
        True,
    )


async def test_a_suspended_answer_is_told_with_its_reason(chat):
    await approve(chat, await chat.ask(REFUND_QUESTION), "Within 30 days.", "default")
    await chat.index(other="# Other\n\nNothing.")
    await chat.assistant.rechecker.recheck_approved()

    [said] = await told(chat)

    assert said.splitlines() == [
        "An approved answer was suspended",
        REFUND_QUESTION,
        "billing.md has gone.",
        "Removed: Annual plans can be refunded within 30 days of purchase.",
    ]


async def test_a_failing_source_is_told_once_to_the_staff_of_its_readers(chat):
    for _ in range(2):
        await chat.assistant.services.desk.alert("wiki 401", "The token has expired.", "default")
        await chat.assistant.services.desk.alert("crm 401", "Nobody reads this.", "sales")
        await told(chat)

    assert [item.lines for _, each in chat.bulletins for item in each.items] == [
        ("The token has expired.",)
    ]


async def test_a_flood_makes_few_messages_and_loses_nothing(chat):
    said = []
    for number in range(BULLETINS_AN_HOUR + 7):
        await voted_down(chat, origin(f"U{number}", "COPEN"))
        said += await told(chat, number)

    assert len(said) == BULLETINS_AN_HOUR
    [rest] = await told(chat, 61 * MINUTE)
    assert (rest.count("was voted down"), "3 down-votes" in rest) == (4, True)


async def test_an_outage_delays_a_notice_and_the_next_attempt_looks_for_the_first(chat):
    await voted_down(chat, origin(channel="COPEN"))
    chat.faults.append(DeliveryError("Down."))

    assert await told(chat) == []
    assert len(await told(chat, 5)) == 1
    assert chat.uncertain[-2:] == [False, True]


async def test_the_digest_gives_the_weeks_top_gaps_and_the_waiting_calls(office):
    chat = await office(writer=[SILENT])
    for text, channel in [("SSO?", "COPEN"), *[(INVOICE_QUESTION, "COPEN")] * 2, ("Pay?", "CHR")]:
        run = await chat.ask(text, origin(channel=channel), documents_only=True)
    await chat.ask("My secret?", origin(channel="COPEN", private=True), documents_only=True)
    await chat.assistant.call_person(run.id, by=staff("CHR"))
    assert await told(chat) == []

    [digest] = await told(chat, WEEK)

    assert [line for line in digest.splitlines() if line] == [
        "Weekly digest: 3 open gaps from this week",
        f"2× {INVOICE_QUESTION}",
        "SSO?",
        "1 more on the desk's page.",
        "Weekly digest: 1 call still waiting",
        "1 more on the desk's page.",
    ]
    assert await told(chat, WEEK + MINUTE) == []


async def test_each_kind_can_be_turned_off(office):
    chat = await office(toml=TOML.replace('"CDESK"', '"CDESK"\nnotify = []'))
    await voted_down(chat, origin(channel="COPEN"))
    await chat.ask(INVOICE_QUESTION, origin(channel="CHELP"), uninvited=True)
    await approve(chat, await chat.ask(REFUND_QUESTION), "Within 30 days.", "default")
    await chat.index(billing=REFUNDS.replace("30", "14"))
    await chat.assistant.rechecker.recheck_approved()

    assert await told(chat, WEEK) == []


async def test_a_waiting_notice_never_quotes_what_the_answer_has_become(chat):
    await approve(chat, await chat.ask(REFUND_QUESTION), "Within 30 days.", "default")
    await chat.index(billing=REFUNDS.replace("30", "14"))
    [answer] = await chat.desk.approved()
    await chat.desk.approve("Who is let go?", "Ask Kim.", "hr", replaces=answer.id)
    await chat.index(billing=REFUNDS.replace("30", "7"))
    await chat.assistant.rechecker.recheck_approved()

    [said] = await told(chat)

    assert (said.count("was suspended"), "let go" in said) == (1, False)


async def test_other_notices_never_crowd_out_the_digest(office):
    chat = await office(writer=[SILENT])
    await chat.ask(INVOICE_QUESTION, origin(channel="COPEN"), documents_only=True)
    for number in range(5):
        await chat.assistant.services.desk.alert(str(number), "It is down.", "default")

    [said] = await told(chat, WEEK)

    assert INVOICE_QUESTION in said
