from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text.sentences import HIDDEN, sentences, without_code

markdown = st.text('aA1 .!?。\n`~#-|>[]"*')


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One [1]. Two. [2][3] Three!", ["One [1].", "Two. [2][3]", "Three!"]),
        (
            "Dr. Lee paid $1.50, e.g. in the U.S. Army.",
            ["Dr. Lee paid $1.50, e.g. in the U.S. Army."],
        ),
        ("John F. Kennedy won. See No. 5.", ["John F. Kennedy won.", "See No. 5."]),
        ('He said "Stop." Then he left.', ['He said "Stop."', "Then he left."]),
        ("# Title\n- One\n2. Two\n> Three", ["Title", "One", "Two", "Three"]),
        ("A line that\nwraps.", ["A line that\nwraps."]),
        ("| A. B | C |\n|---|---|", ["| A. B | C |"]),
        ("Run `a. B` now.\n```sh\nx. Y\n```\nDone.", ["Run `a. B` now.", "x. Y", "Done."]),
        ("可以退款[1]。不能换货。", ["可以退款[1]。", "不能换货。"]),
        ("One.\r\nTwo.\r\n", ["One.", "Two."]),
    ],
)
def test_sentences_end_where_a_reader_would_end_them(text, expected):
    assert [text[start:end] for start, end in sentences(text)] == expected


def test_code_is_hidden_even_if_its_fence_is_never_closed():
    assert without_code("Use `x`.\n```\ny").rstrip("\n") == f"Use {HIDDEN * 3}."


@given(markdown)
def test_spans_are_in_order_and_trimmed(text):
    spans = sentences(text)
    assert all(end <= start for (_, end), (start, _) in pairwise(spans))
    assert all(text[start:end] == text[start:end].strip() != "" for start, end in spans)
    assert len(without_code(text)) == len(text)


@given(st.text("aA .!?。\n#-"))
def test_no_letter_of_prose_is_lost(text):
    kept = "".join(text[start:end] for start, end in sentences(text))
    assert list(filter(str.isalpha, kept)) == list(filter(str.isalpha, text))
