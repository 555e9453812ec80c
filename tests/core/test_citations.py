import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text.citations import citations


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Yes [1].", [(1,)]),
        ("Refunded[1][2].", [(1,), (2,)]),
        ("Yes [1, 3] and [2-4].", [(1, 3), (2, 3, 4)]),
        ("可以退款[2]。", [(2,)]),
        ("Use a[1], my_list[2] or `[3]`.", []),
        ("```\n[1]\n```", []),
        ("See [1](https://a.io).", []),
        ("The interval [0, 1], the list [1, 2] and x = [5].", []),
        ("From [1-100], in [2024].", []),
    ],
)
def test_only_marks_that_cite_are_citations(text, expected):
    assert [citation.numbers for citation in citations(text)] == expected


@given(st.text("[]012,- a`(\n"))
def test_a_citation_is_a_pair_of_brackets_with_numbers_from_one(text):
    for start, end, numbers in citations(text):
        assert text[start] + text[end - 1] == "[]"
        assert min(numbers) >= 1
