import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.checks.comparisons import check
from core.checks.draft import Draft
from tests.core.checks.computed import findings, lines, mended, mendings

TOKYO = (
    "Tokyo's metro area has 37 million people and New York City proper 8 million, "
    "so Tokyo is twice as large."
)

WRONG = mendings("""
    Tokyo has 37 million people and Paris 11 million, so Tokyo is ⟦twice|about 3.4 times⟧ as large.
    Pro costs $30 and Basic costs $10, so Pro is ⟦twice|3 times⟧ as expensive.
    Pro costs $30 [1]. Basic costs $10 [2]. That makes Pro ⟦twice|3 times⟧ the price.
    - Pro: $30⏎- Basic: $10⏎⏎So Pro costs ⟦twice|3 times⟧ as much.
    At $30, Pro costs ⟦twice|3 times⟧ as much as Basic at $10.
    Everest (8,849 m) is ⟦four times|about 6.6 times⟧ as high as Ben Nevis (1,345 m).
    Pro is ⟦five|3⟧ times as expensive as Basic ($30 vs $10).
    $50 is ⟦20|25⟧% more than $40.
    Pro is $50 and Basic is $40, so Basic is **⟦25|20⟧%** cheaper.
    Pro is $50 and Basic is $40, so Pro costs ⟦$15|$10⟧ more.
    The price rose from $40 to $50, a ⟦20|25⟧% increase.
    The price rose by ⟦20|25⟧%, from $40 to $50.
    Tickets fell from 200 in 2023 to 150 in 2024, a drop of ⟦33|25⟧%.
    Sales were up ⟦10|50⟧% to $150 from $100.
    Plus holds 2 TB and Free holds 500 GB, so Plus is ⟦twice|4 times⟧ as large.
    It costs $10 per month or $96 per year, which is ⟦40|20⟧% cheaper.
""")

RIGHT = lines("""
    Tokyo has 37 million people and Delhi 19 million, so Tokyo is about twice as large.
    Tokyo has 37 million people and Paris 11 million, so Tokyo is more than twice as large.
    Tokyo has 37 million people and London 8 million, so Tokyo is nearly five times as large.
    Metro Tokyo has 37 million people and metro New York 19 million, so Tokyo is larger.
    Tokyo's metro area has 37 million people and the city proper 14 million, so the metro is larger.
    Pro costs $30 and Basic $10, so Pro is 200% more expensive.
    Pro costs $30 and Basic $10, so Pro is two times more expensive.
    Pro costs $20 and Basic $10, so Basic is half the price.
    Pro costs $15 and Basic $10, and Pro has twice as much storage.
    Pro costs $15 and Basic $10, so for a little extra you get twice as much storage.
    Pro costs $15 and Basic $10, so Pro is twice as good a deal.
    Pro gives 200 GB for $15 and Basic 100 GB for $10, so Pro is twice as large.
    Tom has 5 apples and Jo has 8, so Ann has twice as many as Tom.
    Tom has 5 apples and Jo has 8. Ann has twice as many.
    Tom has 5 apples, and Jo has 3 more than Ann, who has 9.
    A pen costs $4, which is $1 more than a pencil, and a book costs $9.
    One pizza is 12 inches and the other 17 inches, so it is twice as large.
    The job took 10 seconds and now takes 5 seconds, so it is 50% faster.
    The job took 10 seconds and now takes 5 seconds, so it is 100% faster.
    The rate rose from 10% to 15%, a 5% increase.
    The rate rose from 10% to 15%, a 50% increase.
    Sales grew 10% a year from $100 to $161.
    Sales grew from $100 to $161, a 10% increase per year.
    Sales rose from 2 to 3 million, a 50% increase.
    Prices range from $10 to $50, with a 20% discount for students.
    Prices range from $10 to $50, a 20% discount on the list price.
    Prices rose 5% from 2020 to 2023.
    Errors more than halved, from 100 to 30.
    Users doubled from 500 to 1,020.
    It costs $10 per month or $96 per year, which is 20% cheaper.
    It costs $10 per month or $96 per year, which is $24 less.
    The monthly plan is $10 and the annual plan is $96, so it is 20% cheaper.
    Basic is $10 per user and Team is $40 for the whole team, so Team is 20% cheaper.
    The fee is $5 and the plan is $50, so you pay 10% more.
    The shirt is $20 and shipping is $5, so you pay $5 more.
    If Pro were $30 and Basic $10, Pro would be twice as expensive.
    You said Pro is $30 and Basic $10, so Pro is twice as expensive.
    Pro is $30 and Basic $10, so Pro is not twice as expensive.
    It was 10°C and is now 30°C, so it is twice as warm.
""")

UNLIKE = lines("""
    Greater London has 9 million people and Paris proper 2 million, so London is larger.
    Tokyo's metro area (37 million) is 4.6 times as large as New York City proper (8 million).
    Tokyo has 37 million (metro area). New York has 8 million (city proper). So Tokyo is bigger.
    Tokyo (metro area, 37 million) is 4.6 times as large as New York (city proper, 8 million).
    With 37 million in its metro area, Tokyo is larger than New York proper, which has 8 million.
    Ann earns $90,000 before tax and Bo earns $60,000 after tax, so Ann earns 50% more.
    Acme costs $120 per year and Zed costs $10 per month, so Acme is 12 times as expensive.
""")


@pytest.mark.parametrize(("wrong", "right"), WRONG)
def test_the_ratio_is_mended_from_the_figures(wrong, right):
    assert mended(check, wrong) == right
    assert findings(check, right) == []


@pytest.mark.parametrize("text", RIGHT)
def test_what_is_right_or_about_something_else_raises_nothing(text):
    assert findings(check, text) == []


@pytest.mark.parametrize("text", UNLIKE)
def test_unlike_scopes_stand_without_a_fix(text):
    [finding] = findings(check, text)
    assert finding.problem.startswith("Unlike things")
    assert finding.stands_alone
    assert finding.fix is None


def test_mending_the_ratio_leaves_the_scopes_open():
    ratio, scopes = findings(check, TOKYO)
    assert (ratio.quote, ratio.fix) == ("twice as large", "about 4.6 times as large")
    assert ratio.evidence == "37 million is about 4.6 times 8 million."
    assert scopes.evidence == (
        "37 million is for a metropolitan area, but 8 million is for a city proper."
    )
    assert findings(check, mended(check, TOKYO)) == [scopes]


def test_saying_that_the_scopes_differ_closes_the_finding():
    assert findings(check, mended(check, TOKYO) + " These are not directly comparable.") == []


def test_a_verb_is_left_to_the_reviser():
    [finding] = findings(check, "Users doubled from 500 to 1,500.")
    assert (finding.quote, finding.fix, finding.stands_alone) == ("doubled", None, True)


def test_a_claim_about_the_smaller_one_is_not_given_the_larger_ones_ratio():
    [finding] = findings(check, "Pro is $30 and Basic is $10, so Basic is twice as expensive.")
    assert "wrong way round" in finding.problem
    assert finding.fix is None


def test_what_rounded_figures_may_explain_is_left_to_the_reviewer():
    [finding] = findings(check, "Sales rose from $1.2 million to $1.5 million, a 20% increase.")
    assert not finding.stands_alone


def test_a_comparison_without_figures_is_not_said_to_be_checked():
    assert not check.applies(Draft(text="Pro is twice as fast."))


@given(st.integers(1, 9999), st.integers(1, 9999))
def test_any_true_percentage_passes_and_one_far_off_does_not(old, rise):
    def said(percent):
        return f"The price went from ${old:,} to ${old + rise:,}, an increase of {percent}%."

    assert findings(check, said(round(100 * rise / old))) == []
    assert findings(check, said(round(200 * rise / old) + 5))


@pytest.mark.parametrize("word", ["TWİCE", "twıce", "TRİPLE"])
def test_a_multiple_with_a_turkish_letter_is_left_alone(word):
    assert not findings(check, f"Pro costs $30 and Basic costs $10, so Pro is {word} as expensive.")
