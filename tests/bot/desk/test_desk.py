import asyncio

import pytest

from adapters.storage.retention import erase, expire
from core.assistant import CheckRequest, Ignored, Refused
from core.desk.approved import Approval
from core.desk.overview import RunFilter
from core.errors import DeliveryError
from tests.bot.desk.office import (
    INVOICE_ANSWER,
    INVOICE_QUESTION,
    OWN,
    REFUND_ANSWER,
    REFUND_QUESTION,
    REFUNDS,
    TOML,
    approve,
    sources,
    staff,
)
from tests.fakes.chat import origin
from tests.fakes.model import ScriptedModel


async def test_an_answer_from_staff_closes_the_gap_and_serves_other_wordings(chat):
    asked = origin()
    declined = await chat.ask(INVOICE_QUESTION, asked)
    await chat.ask("how do i change the invoice address", origin("U2"))
    await chat.assistant.call_person(declined.id, by=asked)
    assert [gap.count for gap in await chat.desk.gaps(limit=9)] == [2]
    assert len(await chat.desk.calls(limit=9)) == 1

    await approve(chat, declined, INVOICE_ANSWER)

    shown = chat.shown[asked.message]
    assert (shown.answer, shown.amendment.by) == (INVOICE_ANSWER, "Name of USTAFF")
    assert await chat.desk.gaps(limit=9) == await chat.desk.calls(limit=9) == []
    later = await chat.ask("Where can I edit my billing address for invoices?", origin("U3"))
    assert "<source>\n[1] Approved answer by Name of USTAFF, 20" in chat.model.prompts("writer")[-1]
    assert "approved" in [source.kind for source in later.sources]


async def test_an_answer_for_one_channel_reaches_no_other_and_no_guest(chat):
    await approve(chat, await chat.ask(INVOICE_QUESTION), INVOICE_ANSWER)
    chat.audiences["UGUEST"] = "external"

    await chat.ask(INVOICE_QUESTION, origin(channel="C2"))
    await chat.ask(INVOICE_QUESTION, origin("UGUEST"))

    assert not any("Settings" in prompt for prompt in chat.model.prompts("writer"))


async def test_a_gap_stays_open_for_channels_that_cannot_read_the_answer(chat):
    await chat.ask(INVOICE_QUESTION, origin(channel="CHELP"), uninvited=True)
    await approve(chat, await chat.ask(INVOICE_QUESTION), INVOICE_ANSWER)

    [gap] = await chat.desk.gaps(limit=9)
    assert (gap.count, gap.channels) == (1, ("slack:CHELP",))


async def test_only_staff_may_act_and_only_on_what_their_channel_reads(chat):
    run = await chat.ask(REFUND_QUESTION)
    member, assistant = origin("U2"), chat.assistant
    approval = Approval(question="Q?", answer="A.", collection=OWN, run_id=run.id)

    replies = [
        await assistant.propose(run.id, by=member),
        await assistant.propose_reply("A.", by=member),
        await assistant.approve(approval, by=member),
        await assistant.remove_answer(run.id, by=member),
        await assistant.approve(approval, by=staff().but(platform="discord")),
        await assistant.approve(approval.but(collection="hr"), by=staff()),
    ]

    assert [reply.kind for reply in replies] == ["forbidden"] * 6
    assert await chat.desk.approved() == []


async def test_staff_are_called_once_however_many_click(chat):
    run = await chat.ask(INVOICE_QUESTION)

    await asyncio.gather(*(chat.assistant.call_person(run.id, by=origin(u)) for u in "ABC"))
    await chat.assistant.settled()

    [call] = chat.calls
    assert call.staff == ("USTAFF",)
    assert "default" in call.searched
    assert (await chat.desk.calls(limit=9))[0].call.notified


async def test_a_call_to_the_staff_channel_names_no_page_that_it_may_not_read(chat):
    await chat.index("hr", layoffs="# Layoff plan\n\nSeverance pay is eight weeks.")
    run = await chat.ask("How much severance pay is there?", origin(channel="CHR"))

    await chat.assistant.call_person(run.id, by=origin(channel="CHR"))
    await chat.assistant.settled()

    assert run.sources
    assert "Layoff" not in chat.calls[0].model_dump_json()


async def test_a_reply_from_staff_answers_the_call(chat):
    run = await chat.ask(INVOICE_QUESTION, asked := origin())
    await chat.assistant.call_person(run.id, by=asked)

    await chat.follows(origin("U2", thread=asked.conversation))
    assert await chat.desk.calls(limit=9)
    await chat.follows(staff(thread=asked.conversation))
    assert not await chat.desk.calls(limit=9)


async def test_a_person_has_one_vote_and_may_change_it(chat):
    run = await chat.ask(REFUND_QUESTION)
    await chat.assistant.vote(run.id, by=origin(), up=False, reason="Out of date")
    await chat.assistant.vote(run.id, by=origin(), up=False)

    trace = await chat.desk.trace(run.id)
    assert (trace.line.downs, trace.reasons) == (1, ("Out of date",))
    assert len(await chat.desk.gaps(limit=9)) == 1

    await chat.assistant.vote(run.id, by=origin(), up=True)

    trace = await chat.desk.trace(run.id)
    assert (trace.line.ups, trace.line.downs, trace.reasons) == (1, 0, ())
    assert await chat.desk.gaps(limit=9) == []


@pytest.mark.parametrize(
    ("pages", "reason"),
    [
        ({"billing": REFUNDS.replace("30", "14")}, "billing.md has changed."),
        ({"other": "# Other\n\nNothing."}, "billing.md has gone."),
    ],
)
async def test_an_answer_is_suspended_with_its_document_until_someone_looks(chat, pages, reason):
    await approve(chat, await chat.ask(REFUND_QUESTION), "Yes, within 30 days.", "default")
    await chat.index(billing=REFUNDS)
    assert (await sources(chat, REFUND_QUESTION))[0].kind == "approved"

    await chat.index(**pages)

    assert "approved" not in [source.kind for source in await sources(chat, REFUND_QUESTION)]
    [answer] = await chat.desk.approved()
    assert (answer.state, answer.reason) == ("suspended", reason)
    await chat.desk.approve(answer.question, "Within 14 days.", "default", replaces=answer.id)
    assert "14 days" in (await sources(chat, REFUND_QUESTION))[0].text


async def test_approving_unchanged_words_keeps_the_citations(chat):
    run = await chat.ask(REFUND_QUESTION, asked := origin())
    proposal = await chat.assistant.propose(run.id, by=staff())

    await approve(chat, run, proposal.answer)

    shown = chat.shown[asked.message]
    assert (shown.amendment.kind, shown.answer, shown.cited) == ("approved", REFUND_ANSWER, (1,))


async def test_removing_an_answer_retires_what_was_saved_from_it(chat):
    run = await chat.ask(REFUND_QUESTION, asked := origin())
    await approve(chat, run, "Never.")

    await chat.assistant.remove_answer(run.id, by=staff())
    await chat.assistant.settled()

    assert chat.shown[asked.message].answer == ""
    assert [answer.state for answer in await chat.desk.approved()] == ["retired"]
    assert len(await chat.desk.gaps(limit=9)) == 1


async def test_a_correction_lands_after_an_outage_of_the_platform(chat):
    run = await chat.ask(REFUND_QUESTION, asked := origin())
    chat.faults.append(DeliveryError("Down."))

    await approve(chat, run, "Within 14 days.")

    assert chat.shown[asked.message].answer == "Within 14 days."


async def test_an_approved_answer_outlives_its_run(chat):
    await approve(chat, run := await chat.ask(INVOICE_QUESTION), INVOICE_ANSWER)

    assert await expire(chat.assistant.services.database, before=2**40) == 1

    assert await chat.assistant.run(run.id) is None
    assert INVOICE_ANSWER in (await sources(chat, INVOICE_QUESTION))[0].text


async def test_erasing_a_person_reaches_approved_answers_and_the_runs_that_cited_them(chat):
    await approve(chat, await chat.ask(INVOICE_QUESTION), INVOICE_ANSWER)
    citing = await chat.ask(INVOICE_QUESTION, origin("U2"))
    database = chat.assistant.services.database

    assert citing.id in erase(database, "slack:U1")
    assert [(a.question, a.state) for a in await chat.desk.approved()] == [("", "suspended")]
    erase(database, "slack:USTAFF")
    assert await chat.desk.approved() == []


async def test_a_help_channel_hears_only_answers_that_passed(chat):
    hit, miss = origin(channel="CHELP"), origin(channel="CHELP")
    assert await chat.overhears(hit)
    assert not await chat.overhears(staff("CHELP"))
    assert not await chat.overhears(origin())

    await chat.ask(REFUND_QUESTION, hit, uninvited=True)
    await chat.ask(INVOICE_QUESTION, miss, uninvited=True)

    assert list(chat.shown) == [hit.message]
    assert [gap.question for gap in await chat.desk.gaps(limit=9)] == [INVOICE_QUESTION]
    assert await chat.follows(origin(channel="CHELP", thread=hit.conversation))
    assert not await chat.follows(origin(channel="CHELP", thread=miss.conversation))
    assert await chat.ask("hello", origin(channel="CHELP"), uninvited=True) == Ignored()


async def test_a_help_channel_is_left_to_staff_who_answer_first(start):
    asked = origin(channel="CHELP")

    async def staff_are_quicker(_request):
        await chat.follows(staff("CHELP", thread=asked.conversation))
        return REFUND_ANSWER

    chat = await start(ScriptedModel(writer=[staff_are_quicker]), toml=TOML)
    await chat.index(billing=REFUNDS)

    await chat.ask(REFUND_QUESTION, asked, uninvited=True)

    assert chat.shown == {}
    assert await chat.assistant.services.runs.unclosed() == []


@pytest.mark.parametrize("shown", [False, True])
async def test_private_texts_are_counted_and_shown_only_on_request(start, shown):
    chat = await start(toml=TOML, env={"DESK_SHOWS_PRIVATE": str(shown)})
    run = await chat.ask("My secret?", origin(private=True))
    await chat.assistant.vote(run.id, by=origin(), up=False)
    await chat.assistant.call_person(run.id, by=origin())
    await chat.assistant.check(CheckRequest(answer="A secret draft.", origin=origin()))

    desk = chat.desk
    places = [
        await desk.runs(RunFilter(text="SECRET"), limit=9),
        [line async for line in desk.export(RunFilter())],
        await desk.trace(run.id),
        await desk.gaps(limit=9),
        await desk.calls(limit=9),
        await desk.examples(),
        await chat.assistant.run(run.id),
    ]

    assert [bool(place) for place in places] == [shown] * len(places)
    assert len(places[0]) == 2 * shown
    [today] = await desk.days(1)
    assert (today.outcomes, today.private, today.checks, today.downs) == ({"declined": 1}, 1, 1, 1)


async def test_an_upload_is_searchable_and_replaces_its_namesake(chat):
    await chat.desk.upload("C:\\fakepath\\vat.md", b"# VAT\n\nThe VAT number is DE1.", "default")
    report = await chat.desk.upload("vat.md", b"# VAT\n\nThe VAT number is DE2.", "default")

    assert report.changed == 1
    assert [s.text for s in await sources(chat, "VAT number")] == ["The VAT number is DE2."]
    assert isinstance(await chat.desk.upload("vat.md", b"x", "no such, name"), Refused)


async def test_an_answer_from_the_page_reaches_the_message_and_closes_the_call(chat):
    run = await chat.ask(long := f"{INVOICE_QUESTION} {'Please! ' * 60}Thanks", asked := origin())
    await chat.assistant.call_person(run.id, by=asked)
    assert (await chat.desk.gaps(limit=9))[0].question == long

    await chat.desk.approve(INVOICE_QUESTION, INVOICE_ANSWER, "default", run_id=run.id)
    await chat.assistant.settled()

    assert chat.shown[asked.message].answer == INVOICE_ANSWER
    assert await chat.desk.calls(limit=9) == await chat.desk.gaps(limit=9) == []


async def test_an_answer_approved_from_an_approved_one_is_suspended_with_it(chat):
    await approve(
        chat, await chat.ask(REFUND_QUESTION), "Annual plans can be refunded within 30 days."
    )
    second = await chat.ask("Is an annual plan refunded?")
    await approve(chat, second, "Annual plans can be refunded within 30 days.")

    await chat.index(billing=REFUNDS.replace("30", "14"))

    assert [answer.state for answer in await chat.desk.approved()] == ["suspended"] * 2


async def test_correcting_an_answer_suspends_what_it_rested_on_and_says_so(chat):
    await chat.desk.approve(
        REFUND_QUESTION, "Annual plans can be refunded within 30 days.", "default"
    )

    reply = await approve(chat, await chat.ask(REFUND_QUESTION), "Within 14 days.")

    states = {answer.collection: answer.state for answer in await chat.desk.approved()}
    assert states == {"default": "suspended", OWN: "active"}
    assert "no longer used" in reply


@pytest.mark.parametrize("action", ["correct", "remove"])
@pytest.mark.parametrize("retired", [False, True])
async def test_staff_hear_of_a_suspension_only_if_there_was_one(chat, action, retired):
    earlier = await chat.desk.approve(
        REFUND_QUESTION, "Annual plans can be refunded within 30 days.", "default"
    )
    run = await chat.ask(REFUND_QUESTION)
    if retired:
        await chat.desk.retire(earlier.id)

    if action == "correct":
        reply = await approve(chat, run, "Within 14 days.")
    else:
        reply = await chat.assistant.remove_answer(run.id, by=staff())

    assert ("no longer used" in reply) == (not retired)


async def test_replacing_the_answer_that_a_run_rested_on_suspends_nothing(chat):
    await chat.desk.approve(REFUND_QUESTION, "Annual plans can be refunded within 30 days.", OWN)

    reply = await approve(chat, await chat.ask(REFUND_QUESTION), "Within 14 days.")

    [answer] = await chat.desk.approved()
    assert (answer.answer, answer.state) == ("Within 14 days.", "active")
    assert "no longer used" not in reply


@pytest.mark.parametrize(
    ("name", "shown"),
    [(" Ann\n Lee ", "Ann Lee"), ("\u200b", "the support desk"), ("a" * 99, "a" * 80)],
)
async def test_an_author_is_named_in_one_short_line(chat, name, shown):
    saved = await chat.desk.approve(INVOICE_QUESTION, INVOICE_ANSWER, "default", author=name)

    assert saved.author == shown


async def test_erasing_reaches_a_question_that_the_page_took_from_a_gap(chat):
    await chat.ask(INVOICE_QUESTION)
    [gap] = await chat.desk.gaps(limit=9)
    await chat.desk.approve(gap.question, INVOICE_ANSWER, "default", wordings=[gap.wordings[0].id])

    erase(chat.assistant.services.database, "slack:U1")

    assert [answer.question for answer in await chat.desk.approved()] == [""]


async def test_a_gap_still_closes_after_its_oldest_run_is_deleted(chat):
    for user in ("U1", "U2"):
        await chat.ask(INVOICE_QUESTION, origin(user))
        await chat.desk.gaps(limit=9)
    erase(chat.assistant.services.database, "slack:U1")

    await chat.desk.approve(INVOICE_QUESTION, INVOICE_ANSWER, "default")

    assert await chat.desk.gaps(limit=9) == []
