import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.desk.likeness import wording_key, words_agree
from core.model import Reply
from core.prompts.matching import read_numbers, same_questions


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("How do I change the address on an invoice?", "how do i change the invoice address"),
        ("Can annual plans be refunded?", "Can my annual plan be refunded"),
        ("价格是多少？", "价格是多少"),
    ],
)
def test_words_agree_despite_small_words_and_endings(one, other):
    assert words_agree(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("How do I turn on 2FA?", "How do I turn off 2FA?"),
        ("Switch from monthly to annual", "Switch from annual to monthly"),
        ("When is it charged?", "Why is it charged?"),
        ("Why can I log in?", "Why can't I log in?"),
        ("Is there a C++ client?", "Is there a C# client?"),
        ("Is it $5?", "Is it €5?"),
        ("Can admins remove owners?", "Can owners remove admins?"),
        ("Can I?", "Do you?"),
    ],
)
def test_words_that_change_the_question_keep_it_apart(one, other):
    assert not words_agree(one, other)


@given(st.text(), st.text())
def test_agreement_goes_both_ways_and_a_question_agrees_with_itself(one, other):
    assert words_agree(one, other) == words_agree(other, one)
    assert words_agree(one, one)


@given(st.lists(st.text("abc", min_size=1), min_size=1))
def test_a_wording_ignores_case_spacing_and_punctuation(words):
    assert wording_key(" ".join(words)) == wording_key(f" {',  '.join(words).upper()}?")


@pytest.mark.parametrize(
    ("text", "positions"),
    [
        ('{"same": [2, 9, 0, -1]}', [1]),
        ('Sure: {"Same": ["1"]}', [0]),
        ('{"same": true}', []),
        ("1", []),
    ],
)
def test_only_numbers_that_were_offered_are_read(text, positions):
    assert read_numbers(Reply(text=text), 2) == positions


def test_a_question_cannot_add_a_line_to_the_list():
    prompt = same_questions("New?", ["One?\n2. Two?"]).messages[-1].text
    assert "\n2." not in prompt
