"""The quick looks that spare prose a close reading must never hide anything from it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.checks.draft import Draft
from core.checks.reading.assertions import most_figures, own_words
from core.checks.registry import checked, run_checks
from core.text.figures import figures

PIECES = """1|12|1,5|.5|$|%|½|٣|/|one|Twenty|a dozen|a hundred|often|x|-|.|,| but |if |you said
|"|`|**|[1]|https://a.io|=|×|。"""


@given(st.lists(st.sampled_from(PIECES.replace("\n", "").split("|")), max_size=12), st.booleans())
def test_the_sentences_have_no_more_figures_than_the_bound(pieces, spaced):
    text = (" " * spaced).join(pieces)
    assert sum(len(figures(sentence.text)) for sentence in own_words(text)) <= most_figures(text)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("arithmetic", "There are ninety minutes in an hour."),
        ("arithmetic", "Two plus two equals five."),
        ("arithmetic", "So `2 × 3 = 7`."),
        ("comparisons", "Thirty is twice as much as ten."),
    ],
)
def test_the_barest_calculations_are_still_looked_at(name, text):
    assert checked(Draft(text=text), [name]) == (name,)


@pytest.mark.parametrize("words", ["no ", "and so ", "on and on again "])
def test_the_shortest_stutter_is_found(words):
    found = run_checks(Draft(text=words * 6), ["form"])
    assert [finding.quote for finding in found] == [words * 6]
