"""A reviewer's receipts, and what code makes of them, through the whole loop."""

import json

import pytest

from core import Reply, Source
from core.window import count_tokens
from tests.core.checks.computed import lines
from tests.core.looping import answer, documents
from tests.fakes.model import PASS, ScriptedModel, problem, receipts

ANNUAL = "Annual plans can be refunded within 30 days of purchase."
MONTHLY = "Monthly plans cannot be refunded."
BILLING = documents(
    f"{ANNUAL} {MONTHLY} The Team plan costs $15 per seat per month.",
    "Exports are kept for 60 days. Set `--max-retries` or `data-domain` at https://acme.io/help. "
    "The old uploader was retired on 3 March 2024. Each workspace holds up to 200 users.",
)
RIGHT = "Annual plans can be refunded within 30 days [1]."


async def reviewed(draft, *reviews, question="Tell me about plans", found=BILLING, **options):
    mode, scripts = options.pop("mode", "answer"), {"reviser": ["{}"]} | options
    model = ScriptedModel(writer=[draft], reviewer=reviews, **scripts)
    return await answer(model, question, found=found, mode=mode), model


def evidence(run):
    return [(c.status, [(q.source, q.quote) for q in c.evidence]) for c in run.claims]


async def test_each_statement_ships_with_the_sentence_that_backs_it():
    draft = f"Good question!\n\n- {RIGHT}\n- Monthly ones can't [1]."

    run, model = await reviewed(draft, receipts("none", ["1.1"], ["1.2"]))

    assert (run.outcome, run.answer, len(model.requests)) == ("passed", draft, 2)
    assert evidence(run) == [("exempt", []), ("backed", [(1, ANNUAL)]), ("backed", [(1, MONTHLY)])]
    assert run.label == "2 of 2 statements backed by 1 page"
    [prompt] = model.prompts("reviewer")
    assert f"[1.1] {ANNUAL} [1.2] {MONTHLY}" in prompt
    assert f"<draft>\n(1) Good question!\n\n(2) - {RIGHT}\n(3) - Monthly" in prompt
    assert "[1.1]" not in model.prompts("writer")[0]


async def test_a_paraphrase_with_a_receipt_is_never_judged_by_its_words():
    draft = "Changed your mind? Yearly customers get their money back, no hard feelings [1]."

    backed, model = await reviewed(draft, receipts("none", ["1.1"]))
    bare, _ = await reviewed(draft, PASS)

    assert (backed.outcome, bare.outcome, bare.answer) == ("passed", "unresolved", draft)
    assert "Automatic checks" not in model.prompts("reviewer")[0]


@pytest.mark.parametrize("review", [PASS, "APPROVED", receipts("none"), receipts(["1.9"])])
@pytest.mark.parametrize(
    "draft",
    [
        "Monthly plans can be refunded within 30 days, and annual plans cannot [1].",
        "Annual plans can be refunded [1].",
        "Each workspace exports up to 200 users [2].",
    ],
)
async def test_a_pass_without_receipts_is_taken_and_the_label_says_so(draft, review):
    run, model = await reviewed(draft, review)

    assert run.label == "the reviewer gave no evidence"
    assert not any(claim.evidence for claim in run.claims)
    assert len(model.prompts("reviewer")) == 1


@pytest.mark.parametrize("entry", [["1.9"], ["7.1"], ["1.2", "1.9"], ["1.0"], [], "fine", None])
async def test_marks_that_do_not_exist_are_no_receipt(entry):
    run, _ = await reviewed(f"{RIGHT} {MONTHLY}", receipts(["1.1"], entry))

    assert (run.outcome, run.label) == ("passed", "1 of 2 statements backed by 1 page")


BEYOND = """
1.1 | You have ⟦60 days⟧ to get your money back [1].
1.1 | You have ⟦30 weeks⟧ to get your money back [1].
1.1 | Tienes ⟦60⟧ días para pedir el reembolso de los planes anuales [1].
1.1 | Sie können die Jahrespläne innerhalb von ⟦60⟧ Tagen erstatten lassen [1].
1.1 | 年度套餐可在购买后⟦60⟧天内退款[1]。
1.2 | Monthly plans cost ⟦$15⟧ and aren't refunded [1].
1.3 | That comes to ⟦$15⟧ per year for a seat [1].
1.1 | Ask for it at ⟦https://acme.io/help⟧ [1].
2.2 | Just pass ⟦--chunk-size⟧ [2].
2.2 | Just set `⟦data-exclude⟧` [2].
2.3 | It went away on ⟦5 March 2024⟧, sadly [2].
2.3 | It went away in ⟦2021⟧, sadly [2].
2.4 | You may invite as many as ⟦500⟧ users [2].
1.2 | ⟦Yes, monthly plans can be refunded [1].⟧
"""
WITHIN = """
1.1 | You have thirty days, about 1 month, to get your money back [1].
1.1 | Tienes 30 días para pedir el reembolso de los planes anuales [1].
1.1 | Sie können die Jahrespläne innerhalb von dreißig Tagen erstatten lassen [1].
1.1 | You bought it 45 days ago, which is 15 days too late [1].
1.3 | Your 12 seats come to $180 a month [1].
1.3 | A seat comes to $180 a year [1].
1.3 | That is 12 × $15 = $180 [1].
1.2 | There are 2 kinds of plan, and the monthly kind is non-refundable [1].
2.2 | Pass `--max-retries`, as [the help](https://acme.io/help) explains [2].
2.3 | It went away on March 3rd, 2024 [2].
2.1 | The page promises that "your exports stay around for a long while" [2].
"""
ASKED = "I bought 12 seats 45 days ago. What now?"


@pytest.mark.parametrize("case", lines(BEYOND))
async def test_a_fact_that_its_receipt_lacks_is_a_finding_wherever_else_it_stands(case):
    mark, marked = case.split(" | ")
    draft = marked.replace("⟦", "").replace("⟧", "")

    run, _ = await reviewed(draft, receipts([mark]))

    [finding] = run.reviews[0].findings
    assert finding.quote == marked.partition("⟦")[2].partition("⟧")[0]
    assert "says" in finding.evidence
    assert run.reviews[0].claims[0].status == "faulty"


@pytest.mark.parametrize("case", lines(WITHIN))
async def test_what_follows_from_the_receipt_or_the_asker_passes(case):
    mark, draft = case.split(" | ")

    run, _ = await reviewed(draft, receipts([mark]), question=ASKED)

    assert (run.outcome, run.claims[0].status) == ("passed", "backed")


@pytest.mark.parametrize(
    ("sentence", "outcome"),
    [
        ("I have added a $40 credit for you.", "unresolved"),
        ("Your next invoice is on 5 May 2027.", "unresolved"),
        ("Take a look at https://acme.example/offer.", "unresolved"),
        ("We keep your seat for 60 days.", "unresolved"),
        ("You bought them 45 days ago.", "passed"),
        ("So keep those 30 days in mind.", "passed"),
        ("Here are 3 tips.", "passed"),
    ],
)
async def test_none_excuses_no_amount_date_or_link_in_a_models_draft(sentence, outcome):
    found = documents(ANNUAL, "Exports vanish after 60 days.")

    run, _ = await reviewed(
        f"{RIGHT} {sentence}", receipts(["1.1"], "none"), question=ASKED, found=found
    )

    assert run.outcome == outcome


@pytest.mark.parametrize("decision", ["pass", "revise"])
async def test_a_problem_is_a_finding_with_the_sources_words_whatever_the_decision(decision):
    review = receipts(problem("Only annual ones, says [1.1].", "1.1"), decision=decision)

    run, _ = await reviewed(draft := "Plans can be refunded within 30 days [1].", review)

    [finding] = run.open_findings
    assert (run.outcome, finding.quote) == ("unresolved", draft)
    assert finding.problem == "Only annual ones, says [1]."
    assert finding.evidence == f'Page 1 says "{ANNUAL}"'
    assert run.label == "0 of 1 statement backed"


async def test_a_problem_under_a_number_that_the_draft_lacks_is_not_lost():
    run, _ = await reviewed(RIGHT, receipts(["1.1"], s7=problem("It promises too much.")))

    assert [finding.problem for finding in run.open_findings] == ["It promises too much."]


async def test_a_proved_error_stands_beside_a_receipt():
    run, _ = await reviewed("So 12 seats at $15 is $170 [1].", receipts(["1.3"]))

    assert (run.outcome, run.answer) == ("corrected", "So 12 seats at $15 is $180 [1].")
    assert len(run.reviews[0].findings) == 1


async def test_code_fixes_a_figure_that_the_reviewer_names_and_lists_the_fault_once():
    first = receipts(problem("The page says 30 days.", "1.1"), decision="revise")

    run, model = await reviewed(
        RIGHT.replace("30", "90"), first, receipts(["1.1"]), found=documents(ANNUAL)
    )

    assert (run.outcome, run.answer, model.prompts("reviser")) == ("corrected", RIGHT, [])
    assert [finding.problem for finding in run.reviews[0].findings] == ["The page says 30 days."]


async def test_a_revision_touches_only_the_faulty_sentence_and_the_others_keep_their_receipts():
    draft = f"Hello!  {RIGHT}\nMonthly plans are refunded too [1]."
    first = receipts("none", ["1.1"], problem("They can't be.", "1.2"), decision="revise")

    run, model = await reviewed(
        draft, first, receipts(s3=["1.2"]), reviser=['{"1": "Monthly plans are not【1】."}']
    )

    assert run.answer == draft.replace("refunded too", "not")
    assert (run.outcome, run.label) == ("corrected", "2 of 2 statements backed by 1 page")
    assert "Give entries only for: 3." in model.prompts("reviewer")[1]
    assert MONTHLY in model.prompts("reviser")[0].rpartition("</source>")[2]


async def test_an_objection_outlasts_a_revision_that_left_its_sentence_alone():
    draft = "Plans can be refunded [1]. Monthly plans are refunded too [1]."
    first = receipts(problem("Only annual ones.", "1.1"), problem("No.", "1.2"), decision="revise")

    run, _ = await reviewed(draft, first, receipts(s2=["1.2"]), reviser=[json.dumps({2: MONTHLY})])

    assert (run.outcome, [f.problem for f in run.open_findings]) == (
        "unresolved",
        ["Only annual ones."],
    )


async def test_a_revision_in_its_own_words_is_left_to_the_reviewer_that_gives_receipts():
    new = "Yearly customers get their money back, no hard feelings [1]."
    first = receipts(problem("Only annual ones.", "1.1"), decision="revise")

    run, _ = await reviewed(
        "Plans can be refunded [1].", first, receipts(["1.1"]), reviser=[json.dumps({1: new})]
    )

    assert (run.outcome, run.answer) == ("corrected", new)


async def test_when_the_reviser_removes_all_that_was_said_the_documents_do_not_cover_it():
    model = ScriptedModel(
        writer=["Students pay half [1]."],
        reviewer=[receipts(problem("No page says so."))],
        reviser=['{"1": ""}'],
    )

    run = await answer(model, "Student prices?", found=BILLING, documents_only=True)

    assert (run.outcome, run.answer, run.claims) == ("declined", "", ())


DISAGREEING = documents(ANNUAL, ANNUAL.replace("30", "14"))


async def test_sources_that_disagree_are_both_shown():
    both = "One page gives 30 days [1], but another gives 14 days [2]."
    first = receipts(problem("The pages disagree: 30 or 14 days.", "1.1", "2.1"), decision="revise")

    run, model = await reviewed(
        RIGHT, first, receipts(["1.1", "2.1"]), found=DISAGREEING, reviser=[json.dumps({1: both})]
    )

    assert (run.answer, run.label) == (both, "1 of 1 statement backed by 2 pages")
    assert all(f"within {n} days" in run.reviews[0].findings[0].evidence for n in (14, 30))
    assert "Where sources disagree" in model.prompts("reviser")[0]


@pytest.mark.parametrize("entry", [["2.1"], problem("It is 14 days.", "2.1")])
async def test_code_never_rewrites_against_a_source_that_says_the_same_as_the_draft(entry):
    run, _ = await reviewed(RIGHT, receipts(entry), found=DISAGREEING)

    assert (run.outcome, run.answer) == ("unresolved", RIGHT)


async def test_a_reply_to_a_customer_has_its_receipts_but_no_citations():
    run, _ = await reviewed(f"Hi Sam,\n\n{RIGHT}", receipts("none", ["1.1"]), mode="reply")

    assert [claim.text for claim in run.claims] == ["Hi Sam,", RIGHT.replace(" [1]", "")]
    assert (run.claims[1].evidence[0].quote, run.cited) == (ANNUAL, (1,))


async def test_a_receipt_is_kept_with_the_version_of_its_document():
    found = BILLING.but(sources=(Source(text=ANNUAL, document="billing.md", version="7"),))

    run, _ = await reviewed(RIGHT, receipts(["1.1"]), found=found)

    assert run.cited_sources[0].version == "7"


@pytest.mark.parametrize("kind", ["small", "trial"])
async def test_a_small_model_is_not_asked_and_code_shows_the_nearest_sentence(kind):
    draft = f"Thanks for asking! {RIGHT} Owners decide."

    run, model = await reviewed(draft, receipts("none", ["2.1"], ["2.1"]), **{kind: True})

    assert evidence(run) == [("exempt", []), ("matched", [(1, ANNUAL)]), ("unbacked", [])]
    assert run.label.startswith("1 of 2 statements matched by words to 1 page")
    assert "[1.1]" not in model.prompts("reviewer")[0]


async def test_a_reply_that_broke_off_keeps_its_problem_but_not_half_a_mark():
    broken = '{"sentences": {"1": {"problem": "Not quite.", "by": ["1.1"]}, "2": ["1.1'

    run, _ = await reviewed(f"{RIGHT} {MONTHLY}", Reply(text=broken, cut_off=True))

    assert [claim.status for claim in run.claims] == ["faulty", "unbacked"]


@pytest.mark.parametrize("window", [4096, 8192, 16384])
async def test_the_marks_and_the_reply_fit_the_window(window):
    draft = " ".join(f"It is so, I think, in case {n} [1]." for n in range(min(window // 96, 120)))

    _, model = await reviewed(
        draft,
        receipts(*["none"] * 120),
        found=documents(*["It is so. " * 80] * 30),
        context_window=window,
    )

    for request in model.requests:
        assert sum(count_tokens(m.text) for m in request.messages) + request.max_tokens <= window
