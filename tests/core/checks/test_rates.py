"""Prices and rates: a right one stands, and code mends only the source's own statement."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.core.checks.computed import lines, mendings
from tests.core.checks.sourced import BILLING, mended, raised, standing

RIGHT = """
The Starter plan costs $180 per user per year [1].
Starter is $180/user/yr, and Pro is $480 a year [1].
The Starter plan costs **$180** annually [1].
With annual billing, the Pro plan costs $32 [1].
With annual billing, the Pro plan costs $384 per user per year [1].
The Pro plan costs $40 per user per month, billed annually [1].
Annual billing saves $8 per user per month on the Pro plan [1].
A year of Starter is $180 per user, or $144 with the discount [1].
Ten users on Starter cost $150 per month [1].
25 users on the Starter plan cost $375 per month [1].
Ten users on Starter cost $1,440 per year with annual billing [1].
The Pro plan costs $120 per user for 3 months [1].
Pro is $25 more per user per month than Starter [1].
"""
WRONG_AND_NOT_PLAIN = """
The Pro plan costs ⟦$40⟧ per user per year [1].
The Pro plan costs ⟦$40⟧/user/week [1].
The Starter plan costs ⟦$170⟧ per user per year [1].
The Starter plan costs ⟦$480⟧ per user per year [1].
With annual billing, the Pro plan costs ⟦$31⟧ [1].
Ten users on Starter cost ⟦$160⟧ per month [1].
For students, the Pro plan costs ⟦$22⟧ per user per month [1].
The Pro plan costs ⟦$22⟧ for the first month [1].
The Pro plan costs ⟦$400⟧ [1].
Even if you cancel, annual plans can be refunded within ⟦60 days⟧ [1].
Refunds reach the original card in ⟦2⟧ business days [1].
Refunds reach the original card in ⟦3⟧ to 5 business days [1].
"""
PLAIN = """
The Pro plan costs ⟦$45|$40⟧ per user per month [1].
The Pro plan costs ⟦$48|$40⟧ per user per month [1].
The Starter plan costs ⟦$40|$15⟧ per user per month [1].
Annual billing gives a ⟦30%|20%⟧ discount [1].
"""
LEADING = "Is the refund window for annual plans 60 days?"


@pytest.mark.parametrize("text", lines(RIGHT))
def test_a_price_that_follows_from_the_source_stands(text):
    assert standing(text, BILLING, ["facts"]) == []


def test_the_count_may_stand_in_the_question():
    text = "The Starter plan costs $1,260 per year [1]."
    assert standing(text, BILLING, question="What do we pay for 7 users?") == []
    assert standing(text, BILLING)


@pytest.mark.parametrize("case", lines(WRONG_AND_NOT_PLAIN))
def test_a_claim_that_is_not_the_sources_statement_gets_no_fix(case):
    quote = case.partition("⟦")[2].partition("⟧")[0]
    [finding] = standing(case.replace("⟦", "").replace("⟧", ""), BILLING, ["facts"])
    assert (finding.quote, finding.fix) == (quote, None)


@pytest.mark.parametrize(("wrong", "right"), mendings(PLAIN))
def test_the_sources_own_statement_is_mended(wrong, right):
    assert mended(wrong, BILLING) == right


def test_a_qualifier_in_the_question_stops_a_fix():
    text, question = "The Pro plan costs $31 [1].", "And with annual billing?"
    [finding] = standing(text, BILLING, ["facts"], question=question)
    assert finding.fix is None


@given(st.integers(2, 500), st.integers(2, 99), st.sampled_from([("month", 1), ("year", 12)]))
def test_any_rightly_worked_price_stands(price, users, period):
    source = [f"The Pro plan costs ${price} per user per month."]
    text = f"For {users} users, the Pro plan costs ${price * users * period[1]:,} per {period[0]}."
    assert standing(text, source, ["facts"]) == []


@pytest.mark.parametrize(
    "text",
    [
        "Yes, annual plans can be refunded within 60 days of purchase [1].",
        "Yes, the refund window for annual plans is 60 days [1].",
        "Yes, 60 days [1].",
        "Annual plans can be refunded within 60 days, but monthly plans cannot [1].",
    ],
)
def test_a_leading_question_does_not_excuse_a_contradiction(text):
    [finding] = standing(text, BILLING, ["facts"], question=LEADING)
    assert (finding.quote, finding.fix) == ("60 days", None)
    assert "30 days" in finding.evidence


@pytest.mark.parametrize(
    ("question", "text"),
    [
        (LEADING, "No, not 60 days: 30 days [1]."),
        (LEADING, "No, annual plans can't be refunded within 60 days [1]."),
        ("I bought an annual plan 45 days ago. Refund?", "You bought it 45 days ago."),
    ],
)
def test_the_askers_figure_may_be_denied_or_repeated(question, text):
    assert raised(text, BILLING, ["facts"], question=question) == ()


def test_the_askers_figure_may_lie_within_the_sources_limit():
    text = "Yes, annual plans can be refunded 20 days from purchase [1]."
    assert standing(text, BILLING, ["facts"], question="Can I refund after 20 days?") == []
