import json

import pytest

from core import Failure, Found
from core.assistant import CheckRequest
from core.check_text import check_text
from core.errors import InputError
from core.review.claims import not_checked
from tests.core.looping import MODES, PlainSteps
from tests.fakes.model import PASS, ScriptedModel, problem, receipts

ANNUAL = "Annual plans can be refunded within 30 days of purchase."
OWN = "I've also refunded the duplicate $19 charge from 3 December, ticket #48213."
LOOSE = "Any plan can be refunded."


async def checked(text, model, *, sources=(ANNUAL,), **options):
    request = CheckRequest(answer=text, sources=sources, **options)
    verdict, _ = await check_text(request, MODES["answer"], model.info, PlainSteps(model, Found()))
    return verdict


async def test_a_sound_text_gets_its_receipts_from_one_call():
    model = ScriptedModel(reviewer=[receipts("none", ["1.1"])])

    verdict = await checked(f"Hi Sam! {ANNUAL}", model)

    assert (verdict.decision, verdict.corrected, len(model.requests)) == ("pass", None, 1)
    assert verdict.label == "1 of 1 statement backed by 1 source"
    assert verdict.claims[1].evidence[0].quote == ANNUAL


@pytest.mark.parametrize(
    ("review", "use_model"),
    [(receipts("none", ["1.1"], "none"), True), (PASS, True), (PASS, False)],
)
async def test_the_senders_own_facts_are_listed_as_not_checked(review, use_model):
    model = ScriptedModel(reviewer=[review])

    verdict = await checked(f"Hi Sam! {ANNUAL} {OWN}", model, use_model=use_model)

    assert (verdict.decision, not_checked(verdict.claims)) == ("pass", [OWN])


async def test_a_policy_behind_the_senders_own_words_is_still_checked():
    text = "I've checked and annual plans can be refunded within 60 days."

    verdict = await checked(text, ScriptedModel(), use_model=False)

    assert [finding.quote for finding in verdict.findings] == ["60 days"]


async def test_code_alone_offers_the_text_with_its_own_fixes():
    verdict = await checked(ANNUAL.replace("30", "60"), ScriptedModel(), use_model=False)

    assert (verdict.decision, verdict.corrected) == ("revise", ANNUAL)


async def test_the_corrected_text_changes_only_the_faulty_sentence_and_gains_no_citation():
    model = ScriptedModel(
        reviewer=[receipts("none", problem("Only annual plans.", "1.1"), "none")],
        reviser=['{"1": "Annual plans can be refunded within 30 days [1]."}'],
    )

    verdict = await checked(f"Hi Sam,\n\n{LOOSE}  {OWN}\n", model)

    assert verdict.corrected == f"Hi Sam,\n\nAnnual plans can be refunded within 30 days.  {OWN}"
    assert [request.role for request in model.requests] == ["reviewer", "reviser"]


@pytest.mark.parametrize(
    "reply",
    [
        "{}",
        json.dumps({1: ANNUAL}),
        json.dumps({1: ANNUAL, 2: "Refunds cost $7."}),
        Failure(kind="unavailable", reason="Down."),
    ],
)
async def test_no_text_is_offered_that_keeps_a_fault_or_brings_a_new_one(reply):
    review = receipts(problem("Only annual plans.", "1.1"), problem("No page says so."))
    model = ScriptedModel(reviewer=[review], reviser=[reply])

    verdict = await checked(f"{LOOSE} Refunds are free.", model)

    assert (verdict.decision, verdict.corrected) == ("revise", None)


async def test_a_text_that_the_model_could_not_review_has_not_passed():
    model = ScriptedModel(reviewer=[Failure(kind="setup", reason="The key was refused.")])

    verdict = await checked(ANNUAL, model)

    assert (verdict.headline, verdict.feedback) == ("Not reviewed", "The key was refused.")


@pytest.mark.parametrize("use_model", [True, False])
async def test_a_mistyped_collection_is_named_and_nothing_passes(use_model):
    model = ScriptedModel()

    with pytest.raises(InputError, match="Not reviewed: there is no collection “defalt”"):
        await checked(ANNUAL, model, sources=None, collections=["defalt"], use_model=use_model)

    assert model.requests == []


@pytest.mark.parametrize(
    ("text", "decision"),
    [
        ("We've refunded the duplicate $42 charge from 9 November.", "pass"),
        ("I refunded the duplicate $42 charge.", "pass"),
        ("I have extended your trial by 7 days and refunded the $42.", "pass"),
        ("Your order #7731 for $42 shipped on 9 November.", "pass"),
        ("I have attached our price list, where late invoices cost $99.", "revise"),
        ("I've confirmed late invoices cost $99.", "revise"),
    ],
)
@pytest.mark.parametrize("use_model", [True, False])
async def test_without_receipts_a_deed_is_told_from_a_rule(text, decision, use_model):
    sources = ("Late invoices cost $25.",)

    verdict = await checked(text, ScriptedModel(), sources=sources, use_model=use_model)

    assert verdict.decision == decision


async def test_no_text_is_offered_that_changes_the_senders_own_figures():
    curt = receipts("none", ["1.1"], decision="revise", feedback="Too curt.")
    model = ScriptedModel(reviewer=[curt], reviser=[f"Hello! I've refunded $420. {ANNUAL}"])

    verdict = await checked(f"I've refunded $42. {ANNUAL}", model)

    assert (verdict.decision, verdict.corrected) == ("revise", None)
