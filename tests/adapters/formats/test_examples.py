import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.formats.content import UnreadableError
from adapters.formats.examples import read_examples

WORDS = st.text('abcü ,"?', min_size=1, max_size=20).map(lambda text: f"a{text}z")


@given(WORDS, WORDS, st.sampled_from(",;\t"), st.sampled_from(["utf-8-sig", "utf-16"]))
def test_a_spreadsheet_and_json_lines_give_the_same(question, fact, delimiter, encoding):
    csv.writer(table := io.StringIO(), delimiter=delimiter).writerows(
        [["Question", "Expected facts"], [question, f"{fact}; 30 days"]]
    )
    lines = json.dumps({"question": question, "facts": [fact, "30 days"]}) + "\r\n\r\n"

    for text in (table.getvalue(), lines):
        [example] = read_examples(text.encode(encoding))
        assert (example.question, example.facts) == (question, (fact, "30 days"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"question": "Why?"}\n{"question": ', "line 2 is not a whole JSON object"),
        ('{"question": "Why?"}\n{"facts": "So"}', "line 2 has no question"),
        ("query,facts\nWhy?,So", 'a column named "question"'),
        ("question,facts\n", "no question"),
    ],
)
def test_a_bad_file_names_the_place(text, cause):
    with pytest.raises(UnreadableError, match=cause):
        read_examples(text.encode())


def test_null_is_no_fact_and_half_a_surrogate_pair_is_replaced():
    row = {"question": "Why\ud800", "facts": [None, "So\ud800", 30], "id": "a\ud800"}

    [example] = read_examples(json.dumps(row).encode())

    assert (example.question, example.facts, example.name) == ("Why?", ("So?", "30"), "a?")


def test_a_mode_is_understood_however_it_was_typed():
    examples = read_examples("question,mode\nWhy?,Reply.\nHow?,ｒｅｐｌｙ".encode())
    assert [example.mode for example in examples] == ["reply", "reply"]


def test_a_comment_above_json_lines_is_named_by_its_line():
    with pytest.raises(UnreadableError, match="line 1 is not a whole JSON object"):
        read_examples(b'// ours\n{"question": "Why?"}')
