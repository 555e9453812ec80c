import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text.diff import word_diff

TEXTS = st.text() | st.lists(st.sampled_from(["a", "b", "1.5", " ", " ", "\n", ".", "日"])).map(
    "".join
)


def marked(before, after):
    forms = {"same": "{}", "removed": "[-{}]", "added": "[+{}]"}
    return "".join(forms[piece.kind].format(piece.text) for piece in word_diff(before, after))


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("within 60 days.", "within 30 days.", "within [-60][+30] days."),
        ("It is $1,170.50.", "It is $1,180.50.", "It is $[-1,170.50][+1,180.50]."),
        ("You can go", "You can't go", "You [-can][+can't] go"),
        ("in June 1916, then", "in July 1914, then", "in [-June 1916][+July 1914], then"),
        ("It is safe", "It is not safe", "It is [+not ]safe"),
        ("六十天内退款", "三十天内退款", "[-六][+三]十天内退款"),
        ("साठ दिनों में", "तीस दिनों में", "[-साठ][+तीस] दिनों में"),
        ("Gone.", "", "[-Gone.]"),
        ("", "", ""),
    ],
)
def test_whole_words_and_figures_change(before, after, expected):
    assert marked(before, after) == expected


@given(TEXTS, TEXTS)
def test_the_pieces_spell_both_texts(before, after):
    pieces = word_diff(before, after)
    assert "".join(piece.text for piece in pieces if piece.kind != "added") == before
    assert "".join(piece.text for piece in pieces if piece.kind != "removed") == after
    assert all(piece.text for piece in pieces)


def test_one_change_is_found_in_a_very_long_text():
    filler = "word " * 20_000
    pieces = word_diff(f"{filler}old {filler}", f"{filler}new {filler}")
    assert [piece.text for piece in pieces if piece.kind != "same"] == ["old", "new"]
