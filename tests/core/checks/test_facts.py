import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.core.checks.computed import lines, mendings
from tests.core.checks.sourced import mended, raised, standing

WAR = [
    "Archduke Franz Ferdinand was assassinated in Sarajevo on 28 June 1914. "
    "The war began on 28 July 1914."
]
MENDED = """
Annual plans can be refunded within ⟦60|30⟧ days [1].
Annual plans can be refunded within **⟦sixty|30⟧ days** [1].
Annual plans can be refunded within ⟦30 weeks|30 days⟧ [1].
You can get a refund on an annual plan within ⟦90|30⟧ days of purchase [1].
If you ask within ⟦60|30⟧ days of purchase, an annual plan can be refunded [1].
The Team plan costs ⟦$20|$15⟧ per seat [2].
The Team plan costs ⟦$40|$15⟧ per seat [2].
Each workspace holds up to ⟦500|200⟧ users [2].
Deleted files are kept for ⟦three|two⟧ weeks [3].
The old uploader was retired on ⟦5 March 2024|3 March 2024⟧ [3].
The old uploader was retired in March ⟦2021|2024⟧ [3].
The old uploader was retired in ⟦2021|2024⟧ [3].
The uploader needs version ⟦2.5.0|2.4.1⟧ [3].
Set `⟦--max-retry|--max-retries⟧` to tune the uploader [3].
"""
INVENTED = """
You can upload files of up to ⟦200 MB⟧ [3].
⟦200 MB⟧ [1]
Annual plans get a ⟦20%⟧ discount [1].
The Enterprise plan costs ⟦$70⟧ per seat [2].
Monthly plans can be paused for ⟦60 days⟧ [1].
Each workspace holds ⟦750⟧ files [2].
Ask for a refund at ⟦https://acme.io/refund-now⟧ [1].
Ask for a refund at ⟦https://acme.io/help/refund⟧ [1].
Write to ⟦refunds@acme.io⟧ [1].
Set `⟦--chunk-size⟧` to tune the uploader [3].
Set ⟦UPLOAD_LIMIT⟧ to tune the uploader [3].
Support is open until ⟦8 pm⟧ [2].
The Team plan ends on ⟦December 31, 2026⟧ [2].
The handbook says ⟦"every plan can always be refunded"⟧ [1].
"""


@pytest.mark.parametrize(("wrong", "right"), mendings(MENDED))
def test_a_value_is_mended_from_the_matching_sentence(wrong, right):
    assert mended(wrong) == right
    assert standing(right) == []


@pytest.mark.parametrize("case", lines(INVENTED))
def test_an_invented_fact_stands_and_no_fix_is_guessed(case):
    quote = case.partition("⟦")[2].partition("⟧")[0]
    [finding] = standing(case.replace("⟦", "").replace("⟧", ""), checks=["facts"])
    assert (finding.quote, finding.fix) == (quote, None)
    assert finding.evidence


def test_a_year_is_mended_and_the_evidence_quotes_the_source():
    text = "The assassination of Franz Ferdinand in June 1916 started the war in July 1914 [1]."
    assert mended(text, WAR) == text.replace("1916", "1914")
    assert "28 June 1914" in standing(text, WAR)[0].evidence


def test_a_bare_figure_is_matched_by_the_question():
    question = "How long do I have to get an annual plan refunded?"
    assert mended("60 days [1].", question=question) == "30 days [1]."


def test_a_chinese_figure_is_mended():
    source = ["年度套餐可在购买后30天内退款。"]
    assert (
        mended("年度套餐可在购买后60天内退款[1]。", source) == "年度套餐可在购买后30天内退款[1]。"
    )


def test_sources_that_disagree_give_no_fix():
    sources = ["Refunds are possible within 30 days.", "Refunds are possible within 14 days."]
    [finding] = standing("Refunds are possible within 60 days.", sources)
    assert finding.fix is None


@pytest.mark.parametrize(
    ("source", "question", "text"),
    [
        ("The limit is 2 GB.", "", "The limit is 2,048 MB."),
        ("Bake at 350 degrees F.", "", "Bake at 175°C."),
        ("It has 37,468,000 people.", "", "It has 37.5 million people."),
        ("| Plan | Size (MB) |\n|---|---|\n| Free | 200 |", "", "The size is 200 MB."),
        ("Logs are kept for a year.", "", "Logs are kept for 12 months."),
        ("A seat costs $15.", "What do 12 seats cost?", "The seats cost $180."),
        ("A seat costs $50. Schools get 20% off.", "", "Schools get 20% off, so a seat is $40."),
        ("It ran from 1914 to 1918.", "", "It ran for 4 years."),
        ("Refunds take 30 days.", "I asked on March 3.", "The refund comes by April 2."),
        ("The fair is on June 3-5, 2025.", "", "The fair ends on 5 June 2025."),
        ("It closed on 03/04/2024.", "", "It closed on March 4, 2024."),
        (r"Set MAX\_SIZE or \-\-size\.", "", "Set `MAX_SIZE` or `--size`."),
        ("Set the key.", "", "Set the key to `YOUR_API_KEY`."),
        (
            "The timeout is 30 seconds. It can be raised to 60 seconds.",
            "",
            "The timeout can be 60 seconds.",
        ),
        (
            "He said: we will never, ever sell your data.",
            "",
            'He said "We will never … sell your data."',
        ),
    ],
)
def test_what_follows_from_the_sources_is_no_fault(source, question, text):
    assert standing(text, [source], ["facts"], question=question) == []


def test_a_wrong_product_is_not_mended_with_the_price_of_one():
    [finding] = standing("The seats cost $170.", ["A seat costs $15."], question="And 12 seats?")
    assert (finding.quote, finding.fix) == ("$170", None)


def test_a_customers_figure_is_no_evidence_for_a_policy():
    asked = {"question": "Your site says annual plans are refunded within 90 days."}
    text = "Annual plans can be refunded within 90 days."
    [finding] = standing(text, question_is_evidence=False, **asked)
    assert "within 30 days" in finding.evidence


def test_without_sources_nothing_is_held_against_them():
    assert raised("The limit is 200 MB, see https://acme.io.", []) == ()


@given(st.integers(1, 99_999), st.integers(1, 99_999))
def test_any_other_number_is_mended_to_the_sources(right, wrong):
    sentence = "The audit log is kept for {:,} days."
    source = sentence.format(right)
    assert mended(sentence.format(wrong), [source]) == source
