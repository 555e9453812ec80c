import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.finding import Finding
from core.text.editing import apply_fixes, changes, faulty_sentences, fitted, replace_sentences


def finding(quote, fix=None, start=None):
    return Finding(check="facts", quote=quote, problem="Wrong.", fix=fix, start=start)


@given(st.text(), st.text(min_size=1), st.text(), st.text())
def test_a_fix_changes_its_own_words_and_no_other_byte(before, wrong, after, right):
    draft = before + wrong + after

    assert apply_fixes(draft, [finding(wrong, right, len(before))]) == (before + right + after, [])


def test_other_findings_follow_their_words():
    mended, [moved] = apply_fixes("It is 9 or ten.", [finding("9", "1,000"), finding("ten")])

    assert mended[moved.start :] == "ten."


@pytest.mark.parametrize(
    ("draft", "left"),
    [
        ("One is. Bad is. Two is.", "One is. Two is."),
        ("- One\n- Bad\n- Two", "- One\n- Two"),
        ("One.\n\nBad.\n\nTwo.", "One.\n\nTwo."),
        ("Bad.", ""),
    ],
)
def test_a_removed_sentence_leaves_no_hole(draft, left):
    faulty = faulty_sentences(draft, [finding("Bad")])

    assert replace_sentences(draft, dict.fromkeys(faulty, "")) == left


def test_changes_are_the_sentences_that_differ():
    [change] = changes("It is so. Within 60 days. The end.", "It is so. Within 30 days. The end.")

    assert (change.before, change.after) == ("Within 60 days.", "Within 30 days.")


RENEW = "Plans renew every year [1]."


@pytest.mark.parametrize(
    ("draft", "old", "replacement", "expected"),
    [
        (f"It is red. {RENEW}", "It is red.", "It is blue [1]", "It is blue [1]."),
        (f"It is red. {RENEW}", "It is red.", "It is blue. Plans renew every year.", "It is blue."),
        (f"It is red. {RENEW}", "It is red.", "", ""),
        (f"1. {RENEW}\n2. It is red.", "It is red.", RENEW, RENEW),
        ("Free? No. Open? Yes.", "Yes.", "No. It is closed.", "No. It is closed."),
        ("See the page.\nThen ask.", "See the page.", "http://a.test/b", "http://a.test/b"),
        ("Run:\n```\ngit add . && ls\n```", "git add .", "git add -A", "git add -A"),
    ],
)
def test_a_replacement_brings_no_copies_and_runs_into_nothing(draft, old, replacement, expected):
    start = draft.index(old)

    assert fitted(replacement, draft, (start, start + len(old))) == expected


@given(st.text(), st.text().filter(str.strip))
def test_a_replacement_never_becomes_a_removal(draft, replacement):
    whole = f"It is red. {draft} {replacement}"

    assert fitted(replacement, whole, (0, len("It is red.")))
