import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.evaluation.intervals import mean, share
from core.evaluation.scoring import is_among, key_facts, missing_facts


@pytest.mark.parametrize(
    ("fact", "answer", "holds"),
    [
        ("30 days", "Within **thirty** days [1].", True),
        ("30 days", "Within 130 days.", False),
        ("5 degrees", "Down to −5 degrees.", False),
        ("-5 degrees", "Down to −5 degrees.", True),
        ("5 days", "It takes 3-5 days.", True),
        ("1500", "Up to 1,500.", True),
        ("$12.5", "It costs $12.50.", True),
        ("$0.0000002", "It costs $0.0000004.", False),
        ("$0.0000002", "It costs $0.00000020.", True),
        ("9007199254740993", "The id is 9007199254740992.", False),
        ("1.2", "Version 1.25.", False),
        ("1", "See the source [1].", False),
        ("28 June 1914", "On June 28th, 1914.", True),
        ("a month | 30 days", "In 30 days.", True),
        ("no", "Now.", False),
        ("30 days", "A 30-day window.", True),
        ("$40", "It is 40 euros.", False),
        ("$40", "It is forty dollars.", True),
        ("20%", "For 20 seats.", False),
        ("20%", "It is 20 percent.", True),
        ("退款", "可以退款。", True),
    ],
)
def test_a_fact_is_found_however_it_is_written(fact, answer, holds):
    assert (missing_facts(answer, [fact]) == ()) == holds


@given(st.text("0123456789 ,.$%abck`@", max_size=40))
def test_scoring_takes_any_text(answer):
    assert set(missing_facts(answer, facts := key_facts(answer))) <= set(facts)
    assert missing_facts(answer, ["zebra"]) == ("zebra",)


def test_key_facts_are_figures_code_and_addresses():
    answer = "Within 30 days [1], run `refund --all` or write to help@example.com."

    assert key_facts(answer) == ("refund --all", "help@example.com", "30")


def test_a_document_is_named_by_the_end_of_its_path():
    assert is_among(["Billing\\refunds.md"], ["docs/billing/refunds.md"])
    assert not is_among(["funds.md"], ["docs/billing/refunds.md"])


def test_wilsons_interval_has_its_known_values():
    estimate = share([True] * 8 + [False] * 2)

    assert (round(estimate.low, 3), round(estimate.high, 3)) == (0.490, 0.943)
    assert share([]) is mean([]) is None
