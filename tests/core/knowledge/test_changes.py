import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.knowledge.changes import changes_in, narrowed, section_now
from core.knowledge.source import Source
from core.text.sentences import sentence_texts

THEN = Source(text="Refunds take 30 days. Ask support.", title="Billing", location="Refunds")


def changed(text):
    return [(c.before, c.after) for c in changes_in(THEN, THEN.but(text=text))]


@pytest.mark.parametrize(
    "text",
    [
        "- Refunds take **30 days**\n- Ask _support_",
        "Refunds  take 30\u00a0days. Ask support!",
        "Ask support. Refunds take 30 days.",
    ],
)
def test_formatting_and_order_are_no_change(text):
    assert changed(text) == []


@pytest.mark.parametrize(
    ("text", "change"),
    [
        (
            "Refunds take 3.0 days. Ask support.",
            ("Refunds take 30 days.", "Refunds take 3.0 days."),
        ),
        (
            "Refunds take ~~30~~ days. Ask support.",
            ("Refunds take 30 days.", "Refunds take ~~30~~ days."),
        ),
        ("Ask support.", ("Refunds take 30 days.", "")),
        (f"{THEN.text} This no longer applies.", ("", "This no longer applies.")),
    ],
)
def test_a_change_names_only_its_own_sentences(text, change):
    assert changed(text) == [change]


def test_a_section_is_found_by_its_words_or_else_its_heading():
    other, reworded = THEN.but(text="We ship daily.", location="Shipping"), THEN.but(text="Never.")
    renamed = THEN.but(location="Money back")

    assert section_now(THEN, [other, reworded, renamed]) == renamed
    assert section_now(THEN, [other, reworded]) == reworded
    assert section_now(THEN, [other]) is None


SENTENCES = st.lists(st.sampled_from([f"Rule {n} holds." for n in range(8)]), unique=True)


@given(SENTENCES, SENTENCES)
def test_the_changes_hold_exactly_the_sentences_that_differ(old, new):
    changes = changes_in(THEN.but(text=" ".join(old)), THEN.but(text=" ".join(new)))

    def listed(side):
        return [s for change in changes for s in sentence_texts(getattr(change, side))]

    assert listed("before") == [sentence for sentence in old if sentence not in new]
    assert listed("after") == [sentence for sentence in new if sentence not in old]


def test_a_rewritten_passage_is_shown_by_the_sentences_that_concern_the_answer():
    now = "Welcome to billing. We have a new form. A refund now takes 14 days."
    [change] = changes_in(THEN, THEN.but(text=now))

    shown = narrowed(change, "A refund takes 30 days.")

    assert (shown.before, shown.after) == ("Refunds take 30 days.", "A refund now takes 14 days.")
