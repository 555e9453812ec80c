"""A call for a person, from the click to the asker's notification."""

import pytest

from adapters.storage.retention import erase
from core.desk.approved import Approval
from core.desk.triage import IncomingMessage
from core.errors import DeliveryError
from tests.bot.desk.office import INVOICE_ANSWER, INVOICE_QUESTION, staff
from tests.fakes.chat import origin
from tests.fakes.model import wants

SAM, TESS = staff("CDESK"), origin("UTESS", "CDESK")


@pytest.fixture
async def called(office):
    chat = await office(writer=[wants(decline="I couldn't find that.")])
    chat.asked = origin(channel="COPEN")
    chat.run_id = (await chat.ask(INVOICE_QUESTION, chat.asked)).id
    await chat.assistant.call_person(chat.run_id, by=chat.asked)
    await chat.assistant.settled()
    return chat


async def shown_after(chat, action):
    said = await action
    await chat.assistant.settled()
    return getattr(said, "message", said), (chat.calls[-1].state, chat.calls[-1].by)


async def test_one_of_the_staff_claims_a_call_and_the_others_see_who(called):
    work = called.assistant.work_on_call
    assert (called.calls[0].asker, called.calls[0].state) == ("Name of U1", "waiting")

    _, shown = await shown_after(called, work(called.run_id, "claim", by=SAM))
    said, _ = await shown_after(called, work(called.run_id, "claim", by=TESS))

    assert shown == ("claimed", "Name of USTAFF")
    assert said == "Name of USTAFF has already claimed this call."
    assert (await shown_after(called, work(called.run_id, "unclaim", by=TESS)))[1][0] == "waiting"
    assert (await work(called.run_id, "claim", by=origin("U2"))).kind == "forbidden"


async def test_send_to_asker_delivers_and_closes_and_the_call_can_be_reopened(called):
    under = TESS.but(conversation=f"under the call for {called.run_id}")
    await called.follows(under)
    assert (called.replies, len(await called.desk.calls(limit=9))) == ([], 1)

    run_id = await called.assistant.call_to_answer(None, by=under)
    _, shown = await shown_after(called, called.assistant.send_to_asker(run_id, "Yes.", by=under))

    assert [(r.text, r.by.name, r.pings) for r in called.replies] == [
        ("Yes.", "Name of UTESS", ("U1",))
    ]
    assert shown == ("handled", "Name of UTESS")
    assert not await called.follows(origin(channel="COPEN", thread=called.asked.conversation))
    assert await called.desk.calls(limit=9) == []
    await shown_after(called, called.assistant.work_on_call(run_id, "reopen", by=SAM))
    assert (len(await called.desk.calls(limit=9)), len(called.replies)) == (1, 1)


async def test_only_staff_send_and_only_under_a_call(called):
    assistant = called.assistant
    refusals = [
        await assistant.call_to_answer(None, by=SAM),
        await assistant.send_to_asker(called.run_id, " ", by=SAM),
        await assistant.send_to_asker(called.run_id, "Yes.", by=origin("U2")),
    ]
    assert [each.kind for each in refusals] == ["invalid", "invalid", "forbidden"]


async def test_staff_who_write_in_the_thread_notify_the_asker_once(called):
    in_thread = staff("COPEN", thread=called.asked.conversation)
    await called.assistant.triage(
        IncomingMessage(origin=in_thread, position="thread", addresses_us=True)
    )
    assert await called.desk.calls(limit=9)

    for _ in range(2):
        _, shown = await shown_after(called, called.follows(in_thread))

    assert [(reply.text, reply.pings) for reply in called.replies] == [("", ("U1",))]
    assert shown == ("handled", "Name of USTAFF")


async def test_a_reply_under_the_call_can_be_saved_as_the_answer(called):
    under = SAM.but(conversation=f"under the call for {called.run_id}")
    proposal = await called.assistant.propose_reply(INVOICE_ANSWER, by=under)
    approval = Approval(collection=proposal.scopes[0].collection, **proposal.model_dump())

    _, shown = await shown_after(called, called.assistant.approve(approval, by=under))

    assert (approval.question, approval.collection) == (INVOICE_QUESTION, "channel:slack:COPEN")
    assert called.shown[called.asked.message].answer == INVOICE_ANSWER
    assert ([reply.pings for reply in called.replies], shown[0]) == ([("U1",)], "handled")


async def test_an_asker_who_calls_again_pings_the_staff_again(called):
    await shown_after(called, called.assistant.work_on_call(called.run_id, "close", by=SAM))
    await shown_after(called, called.assistant.call_person(called.run_id, by=called.asked))

    again = called.calls[-1]
    assert (again.number, again.state, again.is_posted) == (2, "waiting", False)


async def test_a_reply_that_cannot_be_delivered_leaves_the_call_waiting_and_says_why(called):
    called.faults.append(DeliveryError("The channel is archived.", permanent=True))

    await shown_after(called, called.desk.send_to_asker(called.run_id, "Yes.", name="Kim"))

    [listed] = await called.desk.calls(limit=9)
    assert listed.call.replies[0].text == "Yes."
    assert called.calls[-1].problem.endswith("did not reach the asker. The channel is archived.")


async def test_erasing_one_of_the_staff_takes_their_name_and_replies_off_calls(called):
    await shown_after(called, called.assistant.send_to_asker(called.run_id, "Yes.", by=TESS))

    erase(called.assistant.services.database, "slack:UTESS")

    [listed] = await called.desk.calls(limit=9, waiting=False)
    assert ("TESS" in listed.model_dump_json(), listed.call.replies) == (False, ())


async def test_words_of_an_answer_kept_to_one_channel_never_reach_the_staff_channel(office):
    objection = '{"decision": "revise", "findings": [{"quote": "zebra", "problem": "Not zebra."}]}'
    chat = await office(
        writer=["The door code is zebra [1]."], reviewer=[objection], env={"MAX_REVISIONS": "0"}
    )
    await chat.desk.approve("What is the door code?", "It is zebra.", "channel:slack:COPEN")
    run = await chat.ask("What is the door code?", asked := origin(channel="COPEN"))

    await shown_after(chat, chat.assistant.call_person(run.id, by=asked))

    assert "zebra" in run.open_findings[0].quote
    assert "zebra" not in chat.calls[0].model_dump_json()
