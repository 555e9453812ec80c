import pytest

from core.checks.registry import checked, risk
from tests.core.checks.sourced import draft_of, raised, standing

RIGHT = "Annual plans can be refunded within 30 days of purchase [1]."


@pytest.mark.parametrize(
    "invented",
    [
        "Loyal members also receive a complimentary gift voucher.",
        "Refunds are paid as store credit through PayPal.",
        "Uploads are hosted in Frankfurt.",
        "Your data is hosted in Frankfurt and encrypted at rest.",
    ],
)
def test_an_invented_sentence_stands_and_the_right_one_beside_it_does_not(invented):
    [finding] = standing(f"{RIGHT} {invented}")
    assert (finding.check, finding.quote) == ("support", invented)


def test_the_evidence_is_the_nearest_sentence_and_no_list_of_words():
    [finding] = standing("Uploads are scanned by trained moderators in Dublin.")
    assert finding.evidence == 'The nearest: Source 3 says "Uploads are scanned for viruses."'


@pytest.mark.parametrize(
    "opening", ["I'm sorry, but ", "The sources don't say, but ", "Thanks for asking! "]
)
def test_a_courtesy_does_not_shield_the_claim_after_it(opening):
    claim = "Couriers collect damaged parcels on weekends."
    assert [finding.quote.endswith(claim) for finding in standing(opening + claim)] == [True]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("年度套餐可在购买后30天内退款。", "学生凭证件还将免费获赠礼品卡和优惠券。"),
        (
            "Die Pläne können erstattet werden.",
            "Studenten erhalten zudem eine kostenlose Tasse und Aufkleber von uns.",
        ),
    ],
)
def test_an_invented_sentence_stands_in_other_languages(source, text):
    assert [finding.check for finding in standing(text, [source])] == ["support"]


def test_risk_grows_as_a_draft_strays():
    drafts = [
        RIGHT,
        "Annual plans can be refunded promptly.",
        "Annual plans can be refunded promptly by cheque.",
        "Annual plans can be swapped for vouchers at partner shops in Berlin.",
    ]
    risks = [risk(raised(text)) for text in drafts]
    assert risks == sorted(set(risks))
    assert risks[0] == 0


def test_support_is_not_said_to_be_checked_across_languages():
    names = ["facts", "support"]
    assert len(checked(draft_of(RIGHT), names)) == 2
    assert checked(draft_of("Die Pläne werden nicht erstattet."), names) == ("figures and names",)
