import pytest

from core.checks import rules
from core.checks.draft import Draft
from core.modes.mode import Rules


def found(text, **limits):
    return list(rules.find(Draft(text=text, rules=Rules(**limits))))


@pytest.mark.parametrize(
    "text", ["It's a well-known fact.", "- One two [1]\n- three — four [2].", "年度套餐。"]
)
def test_words_are_counted_without_marks_and_citations(text):
    assert found(text, min_words=4, max_words=4) == []
    assert found(text, max_words=3)[0].evidence == "It has 4 words, and the limit is 3."
    assert found(text, min_words=5)[0].evidence == "It has 4 words, and needs 5."


def test_a_required_phrase_is_found_whatever_its_case_and_spacing():
    assert found("This ISN’T\nlegal advice.", required_phrases=["isn't legal advice"]) == []
    [finding] = found("Sue them.", required_phrases=["isn't legal advice"])
    assert (finding.quote, finding.grade) == ("", "error")


def test_a_forbidden_phrase_counts_as_whole_words_outside_code():
    text = "It is Free. Freedom, carefree and `free` are fine, as is C++."
    assert [(f.quote, f.start) for f in found(text, forbidden_phrases=["free", " "])] == [
        ("Free", 6)
    ]
    assert [f.quote for f in found(text, forbidden_phrases=["c++"])] == ["C++"]
