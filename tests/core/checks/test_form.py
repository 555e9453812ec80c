import pytest

from core.checks import form
from core.checks.draft import Draft
from core.text.editing import apply_fixes

SENTENCE = "Annual plans can be refunded within thirty days."


def found(text, **context):
    return list(form.find(Draft(text=text, **context)))


def test_an_empty_draft_is_an_error():
    assert [(f.problem, f.grade) for f in found(" \n")] == [("The answer is empty.", "error")]


def test_a_cut_off_draft_is_an_error_at_its_last_sentence():
    [finding] = found(f"{SENTENCE} Monthly plans", cut_off=True)
    assert (finding.quote, finding.grade) == ("Monthly plans", "error")


@pytest.mark.parametrize("times", [2, 5])
def test_a_sentence_that_follows_itself_is_removed(times):
    text = " ".join([SENTENCE] * times)
    assert apply_fixes(text, found(text)) == (SENTENCE, [])


def test_a_stutter_stands():
    [finding] = found("It is " + "very good and " * 8 + "cheap.")
    assert finding.stands_alone


@pytest.mark.parametrize(
    "text",
    [
        "Yes. Yes.",
        f"On a Mac:\n1. {SENTENCE}\n2. Open the Finder, then a file.\n\nOn Linux:\n1. {SENTENCE}",
        "```\n" + "print('the same line of code again')\n" * 8 + "```",
        "| 0 | 0 | 0 | 0 | 0 | 0 | 0 | 0 |",
        "| Plan | yes | yes | yes | yes | yes | yes | yes |",
    ],
)
def test_steps_code_and_tables_may_repeat(text):
    assert found(text) == []
