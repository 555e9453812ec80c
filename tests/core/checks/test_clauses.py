"""A marker exempts the clauses that it governs, and no others."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.checks.reading.clauses import asserted
from core.text.sentences import HIDDEN
from tests.core.checks.computed import lines
from tests.core.checks.sourced import BILLING, standing

CHECKS = ["arithmetic", "facts"]
ASSERTED = """
Sorry for the mistake on your invoice, the total is 12 × $15 = ⟦$170⟧.
Sorry for the mistake: the total is 12 × $15 = ⟦$170⟧.
The total is 12 × $15 = ⟦$170⟧, sorry for the typo.
You wrote 12 × $15 = $160, but 12 × $15 = ⟦$170⟧.
If you were charged twice, refunds reach the original card in ⟦2⟧ business days.
If you entered the wrong password, the link expires after ⟦48 hours⟧.
The link expires after ⟦48 hours⟧ if you typed the wrong address.
Even if you cancel, annual plans can be refunded within ⟦60 days⟧.
Annual plans can be refunded within ⟦60 days⟧ even if you cancel.
Annual plans bought by mistake can be refunded within ⟦60 days⟧.
As you said, annual plans can be refunded within ⟦60 days⟧.
I can imagine how that feels, but annual plans can be refunded within ⟦60 days⟧.
Annual plans can be refunded within ⟦60 days⟧, would you like me to start that?
"""
NOT_ASSERTED = """
Suppose annual plans could be refunded within 60 days, and the link expired after 48 hours.
If the window were longer, annual plans would be refunded within 60 days.
Even if the link expired after 48 hours, you would have missed it.
If the Pro plan were $50, 12 users cost $600.
You said that annual plans can be refunded within 60 days, but the limit is 30 days.
You wrote 12 × $15 = $170, but it is $180.
You wrote: 12 × $15 = $170.
The invoice shows 12 × $15 = $170, which is wrong.
The invoice shows 12 × $15 = $170, but that was our mistake.
A common mistake: 12 × $15 = $170.
It is a myth that annual plans can be refunded within 60 days.
Can annual plans be refunded within 60 days, or is it 90 days?
Annual plans can be refunded within 60 days, is that right?
"""


@pytest.mark.parametrize("case", lines(ASSERTED))
def test_everyday_wording_does_not_exempt_the_rest_of_its_sentence(case):
    [finding] = standing(case.replace("⟦", "").replace("⟧", ""), BILLING, CHECKS)
    assert finding.quote.endswith(case.partition("⟦")[2].partition("⟧")[0])


@pytest.mark.parametrize("text", lines(NOT_ASSERTED))
def test_hypotheticals_questions_and_quoted_mistakes_stay_quiet(text):
    assert standing(text, BILLING, CHECKS) == []


def test_a_hidden_condition_still_limits_a_denial():
    text = "Annual plans cannot be refunded within 30 days of purchase if you typed the wrong name."
    assert standing(text, BILLING, ["negation"]) == []


@given(st.lists(st.sampled_from([*",;:?—5 ", " if ", "you said", " is wrong", " but ", "would"])))
def test_what_is_not_hidden_keeps_its_place(pieces):
    sentence = "".join(pieces)
    kept = asserted(sentence) or sentence
    assert all(ours in (theirs, HIDDEN) for ours, theirs in zip(kept, sentence, strict=True))
