"""What counts as a gap, what is one gap, and what closes it."""

import pytest

from adapters.storage.retention import erase
from core.desk.likeness import Meaning
from core.model import Failure
from tests.bot.desk.office import (
    INVOICE_QUESTION,
    REFUND_ANSWER,
    REFUND_QUESTION,
    REFUNDS,
    gap_wordings,
)
from tests.fakes.chat import origin
from tests.fakes.model import SILENT, matching, noting, wants

SSO, SIGN_ON = "Do you have SSO?", "Is single sign-on supported?"
ENABLE, DISABLE = "How do I enable 2FA?", "How do I disable 2FA?"
SAME_SSO = matching(("SSO", "single sign-on"))


async def missed(office, *questions, **options):
    chat = await office(writer=[SILENT], **options)
    for question in questions:
        await chat.ask(question)
    return chat


@pytest.mark.parametrize("small", [False, True])
async def test_near_misses_stay_apart_and_an_answer_closes_only_its_own(office, small):
    chat = await missed(office, ENABLE, DISABLE, small=small)
    assert await gap_wordings(chat) == [[DISABLE], [ENABLE]]

    await chat.desk.approve(ENABLE, "Under Security.", "default")

    assert await gap_wordings(chat) == [[DISABLE]]
    assert bool(chat.model.prompts("matches")) == (not small)


async def test_a_model_joins_paraphrases_once_and_an_answer_closes_them(office):
    chat = await missed(office, SSO, ENABLE, SIGN_ON, matches=[SAME_SSO])
    assert chat.model.prompts("matches") == []
    assert await gap_wordings(chat) == [[SSO, SIGN_ON], [ENABLE]]

    await chat.ask(SIGN_ON.lower().rstrip("?"))
    assert [gap.count for gap in await chat.desk.gaps(limit=9)] == [3, 1]
    assert len(chat.model.prompts("matches")) == 2

    await chat.desk.approve("Can we log in with SSO?", "Yes, by SAML.", "default")
    assert await gap_wordings(chat) == [[ENABLE]]


async def test_grouping_waits_for_the_model_and_counts_against_the_budget(office, monkeypatch):
    monkeypatch.setattr("bot.background._PAUSE_SECONDS", 0)
    down = Failure(kind="unavailable", reason="Down.")
    chat = await missed(office, SSO, SIGN_ON, matches=[down, SAME_SSO])
    [before] = await chat.desk.days(1)

    await chat.assistant.grouper.group()
    assert len(await chat.desk.ranked_gaps(9)) == 2
    assert await gap_wordings(chat) == [[SSO, SIGN_ON]]
    assert (await chat.desk.days(1))[0].tokens == before.tokens + 100


async def test_an_outage_does_not_embed_every_waiting_question_again(office, monkeypatch):
    down, embedded = Failure(kind="unavailable", reason="Down."), []

    async def meaning_of(text, _embedder):
        embedded.append(text)
        return Meaning()

    monkeypatch.setattr("core.desk.gaps.meaning_of", meaning_of)
    chat = await missed(office, SSO, SIGN_ON, ENABLE, DISABLE, matches=[down])

    await chat.assistant.grouper.group()

    assert embedded == [SSO, SIGN_ON]


async def test_grouping_leaves_the_end_of_the_budget_to_questions(office):
    chat = await missed(office, SSO, SIGN_ON, matches=[SAME_SSO], env={"DAILY_TOKEN_BUDGET": "210"})

    assert await gap_wordings(chat) == [[SSO], [SIGN_ON]]
    assert chat.model.prompts("matches") == []


async def test_a_lead_splits_merges_closes_and_undoes_each(office):
    chat = await missed(office, SSO, SIGN_ON, ENABLE, matches=[SAME_SSO])
    before = await gap_wordings(chat)
    desk, (both, other) = chat.desk, await chat.desk.gaps(limit=9)
    changes = {
        desk.split_gap(both.id, both.wordings[1].id): [[SSO], [ENABLE], [SIGN_ON]],
        desk.merge_gaps(other.id, into=both.id): [[SSO, SIGN_ON, ENABLE]],
        desk.close_gap(both.id): [[ENABLE]],
    }
    for change, after in changes.items():
        undo = await change
        assert await gap_wordings(chat) == after
        assert await desk.undo(undo)
        assert (await gap_wordings(chat), await desk.undo(undo)) == (before, False)


async def test_a_split_lasts_when_the_question_is_asked_again(office):
    chat = await missed(office, SSO, SIGN_ON, matches=[SAME_SSO])
    [gap] = await chat.desk.gaps(limit=9)
    await chat.desk.split_gap(gap.id, gap.wordings[1].id)

    await chat.ask(SIGN_ON)

    assert await gap_wordings(chat) == [[SSO], [SIGN_ON]]


async def test_an_answer_from_a_gap_closes_the_ticked_wordings_for_its_readers(office):
    chat = await missed(office, SSO, SIGN_ON, matches=[SAME_SSO, matching()])
    await chat.ask(SSO, origin(channel="CHR"), documents_only=True)
    [gap] = await chat.desk.gaps(limit=9)

    await chat.desk.approve("Logins?", "Yes.", "default", wordings=[gap.wordings[0].id])

    [left] = await chat.desk.gaps(limit=9)
    assert {(w.question, w.count) for w in left.wordings} == {(SSO, 1), (SIGN_ON, 1)}
    assert "slack:CHR" in left.channels


async def test_a_voted_down_gap_shows_its_answer_and_reason_and_its_answer_follows_the_page(chat):
    run = await chat.ask(REFUND_QUESTION)
    await chat.assistant.vote(run.id, by=origin("U2"), up=False, reason="Only in the EU.")
    [[wording]] = [gap.wordings for gap in await chat.desk.gaps(limit=9)]
    assert (wording.answer, wording.reasons, wording.run_id) == (
        REFUND_ANSWER,
        ("Only in the EU.",),
        run.id,
    )

    await chat.desk.approve(
        "Refunds?", "In the EU, within 30 days.", "default", wordings=[wording.id]
    )
    await chat.index(billing=REFUNDS.replace("30", "14"))

    assert [answer.state for answer in await chat.desk.approved()] == ["suspended"]


async def test_erasing_reaches_an_answer_to_their_gap_under_other_words(office):
    chat = await missed(office, "How does Kim Lee get invoices?")
    [gap] = await chat.desk.gaps(limit=9)
    saved = await chat.desk.approve(
        "Kim Lee's invoices?", "By post.", "default", wordings=[gap.wordings[0].id]
    )

    erase(chat.assistant.services.database, "slack:U1")

    assert [answer.question for answer in await chat.desk.approved()] == [""]
    assert {version.question for version in await chat.desk.history(saved.id)} == {""}


@pytest.mark.parametrize(
    ("question", "writer", "is_gap"),
    [
        (INVOICE_QUESTION, [SILENT, "Usually under Settings."], True),
        (INVOICE_QUESTION, ["Usually under Settings."], True),
        (REFUND_QUESTION, [noting(REFUND_ANSWER, unanswered=["monthly plans"])], True),
        (REFUND_QUESTION, [REFUND_ANSWER], False),
        ("morning all, standup in 5", [wants(general=True), "Good morning!"], False),
    ],
)
async def test_what_the_documents_leave_open_is_a_gap_in_any_channel(
    office, question, writer, is_gap
):
    chat = await office(writer=writer)

    run = await chat.ask(question, origin(channel="COPEN"))

    assert run.outcome == "passed"
    assert await gap_wordings(chat) == [[question]] * is_gap


@pytest.mark.parametrize(("small", "uninvited"), [(False, False), (False, True), (True, True)])
async def test_small_talk_is_no_gap_where_only_documents_count(office, small, uninvited):
    chat = await office(writer=[wants(small_talk=True)], small=small)

    await chat.ask(
        "morning all, standup in 5",
        origin(channel="CHELP" if uninvited else "C1"),
        uninvited=uninvited,
    )

    assert [day.outcomes for day in await chat.desk.days(1)] == [{"declined": 1}]
    assert await gap_wordings(chat) == []
