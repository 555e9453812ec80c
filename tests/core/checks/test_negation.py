import pytest

from tests.core.checks.computed import mendings
from tests.core.checks.sourced import mended, standing

MENDED = """
Monthly plans ⟦can|cannot⟧ be refunded [1].
Uploads ⟦aren't|are⟧ scanned for viruses [3].
Single sign-on is ⟦|not ⟧available on the Team plan [3].
"""


@pytest.mark.parametrize(("wrong", "right"), mendings(MENDED))
def test_a_sentence_that_differs_only_by_a_not_is_mended(wrong, right):
    assert mended(wrong) == right
    assert standing(right) == []


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("Monthly plans cannot be refunded.", "Yes, monthly plans can be refunded."),
        ("Monthly plans cannot be refunded.", "You can get a refund on a monthly plan."),
        ("Annual plans can be refunded within 30 days.", "Annual plans can't be refunded."),
        ("Backups are encrypted, but logs are not encrypted.", "Logs are encrypted."),
        ("We never sell customer data.", "We sell customer data to partners."),
        ("Die Pläne können nicht erstattet werden.", "Ja, die Pläne können erstattet werden."),
        ("月度套餐不能退款。", "是的，月度套餐可以退款。"),
    ],
)
def test_the_opposite_stands_with_the_source_as_evidence(source, text):
    [finding] = standing(text, [source], ["negation"])
    assert source in finding.evidence
    assert finding.fix is None


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("Plans cannot be refunded after 30 days.", "Plans can be refunded within 30 days."),
        ("Plans cannot be refunded after 30 days.", "Plans can be refunded."),
        ("Plans can be refunded only by an owner.", "Plans can't be refunded by guests."),
        ("Guests cannot edit pages unless invited.", "Invited guests can edit pages."),
        ("Avoid sharing your password.", "Don't share your password."),
        ("Can guests edit pages? No.", "Guests can't edit pages."),
        ("Guests can't edit pages. Members can edit pages.", "Members can edit pages."),
        ("Backups are encrypted, but logs are not encrypted.", "Backups are encrypted."),
        ("If the light is not green, restart.", "If the light is green, you are done."),
        ("It is not only fast but cheap.", "It is fast and cheap."),
        ("You can't delete a locked file.", "You can delete a file."),
        ("The Pro plan includes phone support.", "The plan doesn't include chat support."),
        ("Without a key, the export is not encrypted.", "The export is encrypted."),
    ],
)
def test_sentences_that_differ_by_a_not_may_agree(source, text):
    assert standing(text, [source], ["negation"]) == []
