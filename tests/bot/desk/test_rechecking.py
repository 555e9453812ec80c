"""When a page changes, the answers that rested on it are reviewed again."""

import json
import time
from contextlib import suppress

import pytest
import sqlalchemy as sa

from adapters.sources.folder import FolderSource
from adapters.storage.retention import erase, expire
from bot.notifier import Notifier
from core.desk.approved import Approval
from core.errors import ScanError
from core.model import Failure
from core.question import Question
from core.status import headline
from tests.bot.desk.office import REFUND_QUESTION, approve, sources, staff
from tests.fakes.chat import origin
from tests.fakes.model import PASS, backing, problem, receipts, wants

WINDOW = "Annual plans can be refunded within 30 days of purchase."
CARD = "The money goes back to your card."
PAGE = f"# Billing\n\n## Refunds\n\n{WINDOW}\n\n## Payout\n\n{CARD}\n\n## Support\n\nWrite to us."
SHORTER = PAGE.replace("30", "14")
ANSWER = "Annual plans can be refunded within 30 days [1]."
CORRECTED = "Annual plans can be refunded within 14 days [1]."
BACKED = backing("be refunded")
OVERTURNED = receipts(problem("It is 14 days now.", "1.1"), decision="revise")


async def answered(office, *later_reviews, where=None, first=BACKED, **options):
    scripts = {"writer": [ANSWER, CORRECTED], "reviewer": [first, *later_reviews]} | options
    chat = await office(**scripts)
    await chat.index(billing=PAGE)
    chat.asked = where or origin(channel="COPEN")
    chat.run = await chat.ask(REFUND_QUESTION, chat.asked)
    await chat.assistant.rechecker.recheck_runs()
    return chat


async def after_sync(chat, **pages):
    """The run as it is stored, and how many model calls the change cost."""
    before = len(chat.model.requests)
    await chat.index(**pages)
    for _ in range(2):
        await chat.assistant.rechecker.recheck_approved()
        await chat.assistant.rechecker.recheck_runs()
        await chat.assistant.settled()
    record = await chat.assistant.services.runs.get(chat.run.id)
    return record.run, len(chat.model.requests) - before


async def test_an_overturned_answer_is_labelled_and_gets_a_reviewed_correction(office):
    chat = await answered(office, OVERTURNED, BACKED)

    run, calls = await after_sync(chat, billing=SHORTER)

    assert (headline(run), run.answer, calls) == ("Out of date", ANSWER, 3)
    assert [(c.before, c.after) for c in run.outdated.changes] == [
        (WINDOW, WINDOW.replace("30", "14"))
    ]
    assert (run.outdated.correction.answer, run.outdated.announced) == (CORRECTED, True)
    assert chat.shown[chat.asked.message] == run
    assert [each.line.id for each in await chat.desk.outdated(limit=9)] == [run.id]


async def test_a_correction_is_watched_in_its_turn(office):
    again = receipts(problem("It is 7 days now.", "1.1"), decision="revise")
    writer = [ANSWER, CORRECTED, CORRECTED.replace("14", "7")]
    chat = await answered(office, OVERTURNED, BACKED, again, BACKED, writer=writer)
    await after_sync(chat, billing=SHORTER)

    run, _ = await after_sync(chat, billing=PAGE.replace("30", "7"))

    assert run.outdated.correction.answer == writer[2]


@pytest.mark.parametrize(
    "pages",
    [
        {"billing": PAGE.replace("Write to us", "Call us")},
        {"billing": PAGE.replace("30 days", "**30 days**").replace("Annual", "- Annual")},
        {"moved": PAGE},
        {"billing": PAGE.replace("## Refunds", "## Trials\n\nThey are free.\n\n## Refunds")},
    ],
    ids=["another section", "formatting", "a moved file", "a new section"],
)
async def test_a_change_that_leaves_its_section_alone_costs_no_call(office, pages):
    chat = await answered(office, OVERTURNED, BACKED)
    await approve(chat, chat.run, ANSWER.replace(" [1]", ""), "default")

    assert (await after_sync(chat, **pages))[1] == 0
    assert [answer.state for answer in await chat.desk.approved()] == ["active"]


async def test_a_moved_page_is_still_watched(office):
    chat = await answered(office, OVERTURNED, BACKED)

    run, calls = await after_sync(chat, moved=PAGE)
    assert (calls, run.cited_sources[0].document) == (0, "moved.md")
    assert (await after_sync(chat, moved=SHORTER))[0].outdated


async def test_a_new_reader_costs_no_call_even_if_it_reads_other_words(office):
    chat = await answered(office, OVERTURNED)
    with chat.assistant.services.database.transaction(write=True) as connection:
        [old] = connection.scalars(
            sa.text("SELECT fingerprint FROM documents WHERE collection = 'default'")
        )
        terms, _, file = old.split(":", 2)
        connection.execute(
            sa.text("UPDATE documents SET fingerprint = :new"), {"new": f"{terms}:999:{file}"}
        )
        connection.execute(sa.text("UPDATE passages SET text = text || ' A footnote.'"))

    await chat.assistant.rechecker.recheck_runs()

    assert len(chat.model.requests) == 2
    assert ":999:" in (await chat.assistant.run(chat.run.id)).sources[0].version


async def test_only_the_statements_concerned_are_reviewed_and_receipts_renew_silently(office):
    writer = [f"{ANSWER} {CARD[:-1]} [2]."]
    chat = await office(
        writer=writer, reviewer=[backing("be refunded", "your card"), backing("money back")]
    )
    await chat.index(billing=PAGE)
    chat.run = await chat.ask(
        "Can annual plans be refunded, and does the money go to my card?", asked := origin()
    )
    reworded = "You get your money back for an annual plan within 30 days."

    run, calls = await after_sync(chat, billing=PAGE.replace(WINDOW, reworded))

    assert (run.outdated, calls, chat.shown[asked.message]) == (None, 1, chat.run)
    assert (
        "card"
        not in chat.model.prompts("reviewer")[-1].partition("<draft>")[2].partition("</draft>")[0]
    )
    assert [claim.evidence[0].quote for claim in run.claims] == [reworded, CARD]
    assert all(q.quote in run.sources[q.source - 1].text for c in run.claims for q in c.evidence)


async def test_text_added_to_the_section_can_overturn_it(office):
    withdrawn = receipts(problem("It no longer applies.", "1.2"), decision="revise")
    chat = await answered(office, withdrawn, writer=[ANSWER, wants(decline="I found nothing.")])

    run, _ = await after_sync(
        chat, billing=PAGE.replace(WINDOW, f"{WINDOW} This no longer applies.")
    )

    assert [change.sides for change in run.outdated.changes] == [
        [("Added", "This no longer applies.")]
    ]
    assert run.outdated.correction is None


async def test_without_receipts_the_cited_passage_stands_in_and_code_sees_the_figure(office):
    chat = await answered(office, first=PASS)

    assert (await after_sync(chat, billing=SHORTER))[0].outdated.correction.answer == CORRECTED


async def test_a_run_from_the_page_is_marked_without_any_message(office):
    chat = await office(writer=[ANSWER, CORRECTED], reviewer=[BACKED, OVERTURNED, BACKED])
    accepted = await chat.assistant.ask(Question(text=REFUND_QUESTION))
    await chat.assistant.settled()
    chat.run = await chat.assistant.run(accepted.run_id)

    run, _ = await after_sync(chat, billing=SHORTER)

    assert (run.outdated.correction.answer, run.outdated.announced, chat.shown) == (
        CORRECTED,
        False,
        {},
    )


async def test_an_asker_who_has_lost_access_is_told_nothing(office):
    chat = await answered(office, OVERTURNED)
    chat.audiences["U1"] = "external"

    run, calls = await after_sync(chat, billing=SHORTER)

    assert (run.outdated, calls) == (None, 0)


async def test_a_channel_that_has_been_shared_since_is_told_nothing(office):
    chat = await answered(office, OVERTURNED, where=origin(channel="COPEN", shared=False))
    chat.shared_channels.add("COPEN")

    run, calls = await after_sync(chat, billing=SHORTER)

    assert (run.outdated, calls) == (None, 0)


@pytest.mark.parametrize("fault", ["an outage", "an exception"])
async def test_a_run_that_always_fails_holds_up_no_other_and_is_seldom_tried(office, fault):
    tries = []

    async def review(request):
        if "yearly" not in request.model_dump_json():
            return OVERTURNED
        tries.append(fault)
        if fault == "an exception":
            raise RuntimeError
        return Failure(kind="unavailable", reason="It timed out.")

    chat = await answered(office, BACKED, review, writer=[ANSWER, ANSWER, wants(decline="No.")])
    await chat.ask("Can yearly or annual plans be refunded?")
    await chat.index(billing=SHORTER)

    for _ in range(5):
        chat.assistant.services.background._failed = None
        with suppress(RuntimeError):
            await chat.assistant.rechecker.recheck_runs()

    assert ([each.line.id for each in await chat.desk.outdated(limit=9)], len(tries)) == (
        [chat.run.id],
        2,
    )


async def test_staff_follow_ups_and_examples_go_by_the_correction(office):
    chat = await answered(office, OVERTURNED, BACKED)
    await chat.assistant.vote(chat.run.id, by=chat.asked, up=True)
    await after_sync(chat, billing=SHORTER)

    proposal = await chat.assistant.propose(chat.run.id, by=staff("COPEN"))
    await chat.ask("And monthly plans?", origin(channel="COPEN", thread=chat.asked.conversation))

    assert proposal.answer == CORRECTED.replace(" [1]", "")
    assert "30 days" not in chat.model.prompts("writer")[-1].partition(REFUND_QUESTION)[2]
    assert proposal.answer in chat.model.prompts("writer")[-1]
    assert REFUND_QUESTION not in [each.question for each in await chat.desk.examples()]


@pytest.mark.parametrize(
    "options",
    [
        {"env": {"RECHECK_DAYS": "0"}},
        {"env": {"RECHECK_DAYS": "0.000000001"}},
        {"env": {"DAILY_TOKEN_BUDGET": "210"}},
    ],
)
async def test_it_keeps_to_its_days_and_the_budget_and_can_be_turned_off(office, options):
    chat = await answered(office, OVERTURNED, **options)

    run, calls = await after_sync(chat, billing=SHORTER)

    assert (run.outdated, calls) == (None, 0)


async def test_an_outage_of_the_model_delays_the_recheck(office, monkeypatch):
    monkeypatch.setattr("bot.background._PAUSE_SECONDS", 3600)
    chat = await answered(office, Failure(kind="unavailable", reason="Down."), OVERTURNED, BACKED)
    assert (await after_sync(chat, billing=SHORTER))[0].outdated is None

    chat.assistant.services.background._failed = None

    assert (await after_sync(chat, billing=SHORTER))[0].outdated


async def test_a_source_that_is_down_overturns_nothing(office, tmp_path):
    chat = await answered(office, OVERTURNED)
    (tmp_path / "default").rename(tmp_path / "unmounted")

    with suppress(ScanError):
        await chat.assistant.services.knowledge.library.refresh(
            FolderSource(tmp_path / "default"), "default"
        )
    await chat.assistant.rechecker.recheck_runs()

    assert len(chat.model.requests) == 2


async def test_a_mass_change_posts_a_capped_number_and_tells_the_staff(office, monkeypatch):
    monkeypatch.setattr("bot.rechecker.NOTICES_A_DAY", 1)
    reviews = [BACKED, BACKED, OVERTURNED, BACKED, OVERTURNED]
    chat = await answered(office, *reviews, writer=[ANSWER] * 3 + [CORRECTED])
    for user in ("U2", "U3"):
        await chat.ask(REFUND_QUESTION, origin(user, "COPEN"))

    await after_sync(chat, billing=SHORTER)
    await Notifier(chat.assistant.services).send_due()

    assert sorted(run.outdated.announced for run in chat.shown.values()) == [False, False, True]
    assert [item.title for _, each in chat.bulletins for item in each.items] == [
        "Many answers are out of date"
    ]


@pytest.mark.parametrize("how", ["erase", "expire"])
async def test_deleting_a_run_deletes_what_was_kept_for_rechecks(office, how):
    chat = await answered(office, OVERTURNED, BACKED)
    await after_sync(chat, billing=SHORTER)
    database = chat.assistant.services.database

    def rows():
        with database.transaction() as connection:
            return [
                connection.scalar(sa.text(f"SELECT count(*) FROM {t}"))
                for t in ("rests", "outdated")
            ]

    assert rows() == [1, 1]
    erase(database, "slack:U1") if how == "erase" else await expire(database, before=time.time())
    assert rows() == [0, 0]


async def approved_and_changed(office, *reviews, page):
    chat = await answered(office, *reviews, where=origin())
    await approve(chat, chat.run, "Yearly plans are refunded within 30 days.", "default")
    await chat.index(billing=page)
    assert "approved" not in [source.kind for source in await sources(chat, REFUND_QUESTION)]
    [answer] = await chat.desk.approved()
    return chat, answer


async def test_fresh_receipts_keep_an_approved_answer_active(office):
    chat, answer = await approved_and_changed(
        office, BACKED, page=PAGE.replace("of purchase", "of buying")
    )

    assert (answer.state, (await sources(chat, REFUND_QUESTION))[0].kind) == ("active", "approved")


@pytest.mark.parametrize("review", [PASS, Failure(kind="unavailable", reason="Down.")])
async def test_without_receipts_an_approved_answer_is_suspended(office, review):
    _, answer = await approved_and_changed(
        office, review, page=PAGE.replace("of purchase", "of buying")
    )

    assert (answer.state, answer.reason) == ("suspended", "billing.md has changed.")


async def test_a_page_whose_name_an_upload_shares_is_reviewed_once(office):
    chat = await answered(office, BACKED, where=origin())
    await approve(chat, chat.run, "Yearly plans are refunded within 30 days.", "default")
    await chat.desk.upload("billing.md", b"# Parking\n\nUse the back lot.", "default")

    await after_sync(chat, billing=PAGE.replace("of purchase", "of buying"))

    assert await chat.assistant.services.knowledge.approved.outdated() == []
    assert (await sources(chat, REFUND_QUESTION))[0].kind == "approved"


async def test_erasing_an_author_takes_their_answer_out_of_a_proposed_text(office):
    writer = [ANSWER, "Annual plans can be refunded, says Zebra [1]."]
    chat = await answered(office, OVERTURNED, PASS, where=origin(), writer=writer)
    await approve(chat, chat.run, "Yearly plans are refunded within 30 days.", "default")
    other = Approval(
        question="Annual plans: can they be refunded?", answer="Zebra", collection="default"
    )
    await chat.assistant.approve(other, by=origin("UTESS", "COPEN"))
    await chat.index(billing=SHORTER)
    await chat.assistant.rechecker.recheck_approved()
    assert "Zebra" in (await chat.desk.approved())[0].outdated.model_dump_json()

    erase(chat.assistant.services.database, "slack:UTESS")

    assert "Zebra" not in repr(await chat.desk.approved())


async def test_staff_see_what_overturned_an_approved_answer_and_a_proposed_text(office):
    chat, answer = await approved_and_changed(office, OVERTURNED, BACKED, page=SHORTER)
    await Notifier(chat.assistant.services).send_due()

    assert (answer.state, answer.outdated.correction.answer) == ("suspended", CORRECTED)
    [(_, bulletin)] = chat.bulletins
    assert [line.partition(":")[0] for line in bulletin.items[0].lines[2:]] == [
        "Was",
        "Now",
        "Proposed",
    ]


@pytest.mark.parametrize(
    "review",
    [
        json.dumps({"sentences": {"1": "1.1"}, "decision": "pass", "disagree": ["1.1 2.1"]}),
        receipts(problem("The pages disagree.", "1.1", "2.1"), decision="revise"),
    ],
)
async def test_pages_that_disagree_are_listed_until_one_is_fixed(office, review):
    chat = await office(writer=[ANSWER], reviewer=[review], env={"MAX_REVISIONS": "0"})
    other = WINDOW.replace("30", "60")
    await chat.index(billing=f"# Billing\n\n{WINDOW}", faq=f"# FAQ\n\n{other}")
    for _ in range(2):
        await chat.ask(REFUND_QUESTION)

    [pair] = await chat.desk.disagreements(limit=9)
    assert [(side.document, side.text) for side in pair.sides] == [
        ("billing.md", WINDOW),
        ("faq.md", other),
    ]
    await chat.index(billing=f"# Billing\n\n{WINDOW}", faq=f"# FAQ\n\n{WINDOW}")
    assert await chat.desk.disagreements(limit=9) == []
