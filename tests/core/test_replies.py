import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.model import Reply
from core.replies import read_replacements, read_review


def decision(text, **fields):
    review = read_review(Reply(text=text, **fields))
    return review and review.decision


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"decision": "pass", "feedback": "Fine."}', "pass"),
        ('Here you go:\n```json\n{"Decision": "PASS"}\n```\nAnything else?', "pass"),
        ("{'decision': 'revise', 'feedback': 'Too long',}", "revise"),
        ('{"decision": "revise", "feedback": ["One.", "Two."], "findings": null}', "revise"),
        ('{"decision": "pass"} or rather {"decision": "revise"}', "revise"),
        ("APPROVED", "pass"),
        ("**Approved.** Well paced.", "pass"),
        ("not APPROVED", "revise"),
        ("APPROVED, but the date is wrong", None),
        ("This would be approved if it were shorter.", None),
        ('{"decision": "maybe"}', None),
        ("", None),
    ],
)
def test_a_review_is_read_with_latitude(text, expected):
    assert decision(text) == expected


@given(st.text(), st.data())
def test_a_pass_that_breaks_off_is_no_pass(feedback, data):
    whole = json.dumps({"decision": "pass", "feedback": feedback})

    assert decision(whole[: data.draw(st.integers(0, len(whole) - 1))], cut_off=True) != "pass"


@given(st.text(st.characters(exclude_characters="{}")), st.text(st.characters(codec="utf-8")))
def test_feedback_survives_any_prose_around_it(prose, feedback):
    feedback = feedback.replace("\0", "")
    text = f"{prose}{json.dumps({'decision': 'revise', 'feedback': feedback})}{prose}"

    assert read_review(Reply(text=text)).feedback == feedback.strip()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"1": "New.", "2": ""}', {0: "New.", 1: ""}),
        ('```json\n{"Sentence 2": "New.", "9": "x"}\n```', {1: "New."}),
        ("{}", {}),
        ('A whole draft, with {"code": 1} in it.', None),
    ],
)
def test_a_revision_is_sentences_or_else_a_whole_draft(text, expected):
    assert read_replacements(Reply(text=text), 2) == expected
