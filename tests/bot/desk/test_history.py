"""Approved answers: nothing is replaced unannounced, and every change can be taken back."""

import pytest

from adapters.storage.retention import erase
from core.desk.approved import Approval, keys_of
from core.desk.approving import as_opened
from core.desk.overview import RunFilter
from core.knowledge.search import Query
from tests.bot.desk.office import (
    INVOICE_ANSWER,
    INVOICE_QUESTION,
    OWN,
    REFUND_QUESTION,
    REFUNDS,
    approve,
    staff,
)
from tests.fakes.chat import origin


def filled(proposal, **changes):
    seen = keys_of(proposal.consequences)
    return Approval(**proposal.model_dump() | {"collection": OWN, "seen": seen} | changes)


async def states(chat):
    return {answer.answer: answer.state for answer in await chat.desk.approved()}


async def test_a_second_reply_saved_in_a_thread_under_another_question_keeps_both(chat):
    await chat.ask(INVOICE_QUESTION, asked := origin())
    await chat.assistant.call_person(chat.shown[asked.message].id, by=asked)
    by = staff(thread=asked.conversation)

    for question, answer in ((INVOICE_QUESTION, INVOICE_ANSWER), ("Who pays VAT?", "You do.")):
        proposal = await chat.assistant.propose_reply(answer, by=by)
        await chat.assistant.approve(filled(proposal, question=question, writer=by), by=by)
    await chat.assistant.settled()

    assert await states(chat) == {INVOICE_ANSWER: "active", "You do.": "active"}
    assert chat.shown[asked.message].answer == INVOICE_ANSWER


async def test_approving_an_old_run_shows_how_its_page_has_changed(chat):
    run = await chat.ask(REFUND_QUESTION)
    before = await chat.assistant.propose(run.id, by=staff())
    await chat.index(billing=REFUNDS.replace("30", "14"))

    refused = await chat.assistant.approve(filled(before), by=staff())
    after = await chat.assistant.propose(run.id, by=staff())

    assert (before.consequences, refused.kind, await states(chat)) == ((), "conflict", {})
    [warning] = after.consequences
    assert (
        "within 30 days of purchase.”, and now says “Annual plans can be refunded within 14"
        in warning.text
    )
    assert (await chat.assistant.approve(filled(after), by=staff())).startswith("Saved")


async def test_a_form_left_open_does_not_undo_a_colleagues_work(chat):
    first = await chat.desk.approve("Q?", "One.", "default", author="Ann")
    await chat.desk.approve("Q?", "Two.", "default", replaces=first.id, seen=as_opened(first))
    await chat.desk.retire(first.id, name="Bo")

    late = {"replaces": first.id, "author": "Cy"}
    conflict = await chat.desk.approve("Q?", "Three.", "default", seen=as_opened(first), **late)

    assert "It is now retired, and reads “Two.”" in conflict.message
    assert await states(chat) == {"Two.": "retired"}
    await chat.desk.approve("Q?", "Three.", "default", seen=conflict.seen, **late)
    assert [(v.answer, v.state, v.by) for v in await chat.desk.history(first.id)] == [
        ("Three.", "active", "Cy"),
        ("Two.", "retired", "Bo"),
        ("Two.", "active", "the support desk"),
        ("One.", "active", "Ann"),
    ]


async def test_two_dialogs_on_one_run_cannot_overwrite_each_other(chat):
    run = await chat.ask(REFUND_QUESTION)
    proposal = await chat.assistant.propose(run.id, by=staff())

    await chat.assistant.approve(filled(proposal, answer="First."), by=staff())
    second = await chat.assistant.approve(filled(proposal, answer="Second."), by=staff())

    assert ("“First.”" in second.message, await states(chat)) == (True, {"First.": "active"})


async def test_writing_or_reinstating_an_existing_question_is_said_beforehand(chat):
    old = await chat.desk.approve("Q?", "Old.", "default")
    await chat.desk.retire(old.id)
    await chat.desk.approve("Q?", "New.", "default", author="Ann")
    [_, old] = await chat.desk.approved()

    written = await chat.desk.approve("q", "Newer.", "default", seen="")
    reinstated = await chat.desk.approve(
        "Q?", "Old.", "default", replaces=old.id, seen=as_opened(old)
    )

    assert all("replace Ann's answer to “Q?”" in each.message for each in (written, reinstated))
    assert await states(chat) == {"New.": "active", "Old.": "retired"}


async def test_the_dialog_says_that_a_correction_suspends_a_shared_answer(chat):
    await chat.desk.approve(
        REFUND_QUESTION, "Annual plans can be refunded within 30 days.", "default"
    )

    proposal = await chat.assistant.propose((await chat.ask(REFUND_QUESTION)).id, by=staff())

    assert any(
        each.text.startswith("Changing the answer suspends") for each in proposal.consequences
    )


@pytest.mark.parametrize(
    ("collection", "shown"), [("default", "Under Billing."), ("hr", INVOICE_ANSWER)]
)
async def test_an_edit_keeps_the_author_and_reaches_a_message_that_may_show_it(
    chat, collection, shown
):
    await approve(chat, await chat.ask(INVOICE_QUESTION, asked := origin()), INVOICE_ANSWER)
    [saved] = await chat.desk.approved()

    edited = await chat.desk.approve(
        saved.question, "Under Billing.", collection, replaces=saved.id, author="Bo"
    )
    await chat.assistant.settled()

    assert (edited.author, chat.shown[asked.message].answer) == ("Name of USTAFF", shown)


async def test_an_answer_returns_with_its_page_and_follows_one_that_was_gone(chat):
    await approve(chat, await chat.ask(REFUND_QUESTION), "Within 30 days.", "default")

    async def after(**pages):
        await chat.index(other="# Other\n\nNothing.", **pages)
        [answer] = await chat.desk.approved()
        return answer

    assert (await after()).reason == "billing.md has gone."
    assert (await after(billing=REFUNDS)).state == "active"
    gone = await after()
    await chat.desk.approve(gone.question, gone.answer, "default", replaces=gone.id)
    assert (await after()).state == "active"
    assert (await after(billing=REFUNDS.replace("30", "14"))).state == "suspended"


async def test_erasing_reaches_a_question_that_never_mentioned_us(chat):
    proposal = await chat.assistant.propose_reply("Yes.", by=staff())
    await chat.assistant.approve(filled(proposal, question="Am I fired?", asker="U7"), by=staff())

    erase(chat.assistant.services.database, "slack:U7")

    assert [(a.question, a.state) for a in await chat.desk.approved()] == [("", "suspended")]


@pytest.mark.parametrize("small", [False, True])
async def test_a_near_miss_is_left_to_a_capable_writer_and_kept_from_a_small_one(office, small):
    chat = await office(small=small)
    await chat.desk.approve("Do you ship to Norway?", "Yes, in five days.", "default")

    found = await chat.assistant.search(Query(text="Do you ship to Sweden?", collections=None))
    await chat.ask("Do you ship to Sweden?")

    assert not found.covered
    told = "".join(chat.model.prompts("writer"))
    assert ("five days" in told, "another country" in told) == (not small, not small)


@pytest.mark.parametrize("typed", ['"annual plans"', "refunded?", "(Annual)"])
async def test_a_search_of_the_runs_ignores_punctuation(chat, typed):
    await chat.ask("Can annual plans be refunded")
    assert len(await chat.desk.runs(RunFilter(text=typed), limit=9)) == 1


async def test_an_answer_that_moves_out_of_a_channels_reach_leaves_its_dialogs(chat):
    await approve(chat, run := await chat.ask(REFUND_QUESTION), "Within 30 days.")
    [answer] = await chat.desk.approved()
    await chat.desk.approve("Who is Zebra?", "Zebra is let go.", "hr", replaces=answer.id)

    proposal = await chat.assistant.propose(run.id, by=staff())

    assert "Zebra" not in proposal.model_dump_json()


async def test_a_dialog_quotes_no_page_that_its_channel_may_no_longer_read(chat):
    run = await chat.ask(REFUND_QUESTION)
    channels = chat.assistant.services.access.channels
    channels["slack:C1"] = channels["slack:C1"].but(collections=("hr",))
    await chat.index(billing=REFUNDS.replace("30", "14"))

    proposal = await chat.assistant.propose(run.id, by=staff())

    assert proposal.consequences == ()
    assert (await chat.assistant.approve(filled(proposal), by=staff())).startswith("Saved")
