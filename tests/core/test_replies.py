import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.drafts import gives_no_answer, read_replacements, read_rewrite, without_our_frame
from core.knowledge.source import Source
from core.model import Reply
from core.replies import read_review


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
        ("APPROVED. No issues found.", "pass"),
        ("Pass: 2 errors remain in the draft.", None),
        ("Approved - wrong year though.", None),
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
        ('{"1": "corrected sentence 1", "2": "(removed)"}', {1: ""}),
        ('["One.", "Two."]', {0: "One.", 1: "Two."}),
        ('Sentence 1: ""', {0: ""}),
        ('A whole draft, with {"code": 1} in it.', None),
    ],
)
def test_a_revision_is_sentences_or_else_a_whole_draft(text, expected):
    assert read_replacements(Reply(text=text), 2) == expected


@pytest.mark.parametrize(
    ("text", "draft"),
    [
        ("```\nNew.\n```", "New."),
        ('{"draft": "New."}', "New."),
        ("[1] New.", "[1] New."),
        ("New.\n\n<history>\n\nMore.", "New.\n\nMore."),
        ("I'm sorry, I can't help with that.", "Old."),
        ('""', "Old."),
        ("{}", "Old."),
        ('["One.", "Two."]', "Old."),
    ],
)
def test_a_rewrite_that_holds_no_draft_leaves_the_old_one(text, draft):
    assert read_rewrite(Reply(text=text), "Old.") == draft


@pytest.mark.parametrize(
    ("text", "is_none"),
    [
        ("[1] The sources don't say.", True),
        ("I'm sorry, but the sources don't say. Please contact support.", True),
        ("There is no information about this in the sources.", True),
        ("The sources don't say when, but refunds take five days.", False),
        ("The sources don't say when. Refunds take five days.", False),
        ("Please contact support.", False),
    ],
)
def test_a_decline_is_known_in_other_words(text, is_none):
    assert gives_no_answer(text) == is_none


BILLING = [Source(text="Yes.", title="Billing", location="Refunds")]


@pytest.mark.parametrize(
    "frame",
    [
        "[1] Billing › Refunds\n{}",
        "{}\n\n[2] Billing › A heading of its own",
        "1. [1] Billing › Refunds \n\n{}",
        "<draft>\n\n<source>\n[1] Billing › Refunds\n{}\n</source>",
    ],
)
@given(st.from_regex(r"[a-z][a-z .\n]*\.", fullmatch=True))
def test_the_frame_of_the_sources_is_taken_off_a_draft(frame, draft):
    assert without_our_frame(frame.format(draft), BILLING) == draft


@pytest.mark.parametrize(
    "draft",
    [
        "Yes.\n[1] Refunds take five days",
        "Yes.\n[1] Billing › Refunds says so.",
        "Yes.\n[1] Settings › Billing",
        "Write:\n```\n<source>\n```",
        "[1] Billing › Refunds",
    ],
)
def test_a_draft_keeps_what_only_resembles_the_frame_or_is_all_that_it_says(draft):
    assert without_our_frame(draft, BILLING) == draft
