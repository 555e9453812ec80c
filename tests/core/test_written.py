import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.editing import without_citations
from core.written import MOST_SEARCHES, Written, read_written, words_so_far

SEARCH = Written(search=("cancel plan",), read=(2,))
ASKED = '{"search": ["cancel plan"], "read": [2]}'


@pytest.mark.parametrize(
    "text",
    [
        ASKED,
        f"```json\n{ASKED}\n```",
        '{"Search": "cancel   plan", "read": "[2]"}',
        '{"search": ["cancel plan", "cancel plan", " ", 7], "read": [2, "x", null]}',
        "{'search': ['cancel plan'], 'read': [2],}",
        '{\n  "search": ["cancel plan"],\n  "read": [2]\n}',
        '{"search": ["cancel plan"]}\n{"read": [2]}',
        '{"search": ["cancel plan"], "read": [2], "general": "maybe"}',
        '{"reason": "It is missing.", "search": ["cancel plan"], "read": [2]}',
    ],
)
def test_a_request_is_read_in_any_usual_form(text):
    assert read_written(text) == SEARCH


@pytest.mark.parametrize(
    "ending",
    [
        '\n{"unanswered": ["SCIM"]}',
        ' {"unanswered": "SCIM"}',
        '\n\n---\n```json\n{"unanswered": ["SCIM"]}\n```',
        '\n{"unanswered": ["SCIM"',
    ],
)
def test_the_last_line_is_no_part_of_the_draft(ending):
    assert read_written(f"It is 600 [1].{ending}") == Written(
        draft="It is 600 [1].", unanswered=("SCIM",)
    )


@pytest.mark.parametrize(
    "text",
    [
        'Send this [1]:\n\n```json\n{"search": ["shoes"]}\n```',
        'Send `{"search": "shoes"}` as the body [1].',
        'The body is {"search": "shoes"}, and the reply a list [1].',
        '{"site_id": "example.com", "metrics": ["visitors"]}',
        'Set it to\n{"read": true, "write": false}',
    ],
)
def test_json_that_an_answer_gives_stays_in_it(text):
    assert read_written(text) == Written(draft=text)


def test_an_answer_may_come_inside_the_json():
    text = '{"answer": "It is 600 [1].", "unanswered": ["SCIM"]}'
    assert read_written(text) == Written(draft="It is 600 [1].", unanswered=("SCIM",))


def test_searches_are_bounded():
    search = read_written(json.dumps({"search": [f"{n} {'x' * 900}" for n in range(50)]})).search
    assert (len(search), max(map(len, search)) <= 201) == (MOST_SEARCHES, True)


@pytest.mark.parametrize("reply", [ASKED, f"```json\n{ASKED}", 'Yes [1].\n{"unanswered": ["a"]}'])
def test_no_json_is_shown_while_it_streams(reply):
    assert not [n for n in range(len(reply) + 1) if "{" in words_so_far(reply[:n])]


@given(st.lists(st.sampled_from([*'{}[]":,`\n a1', "search", "read", "given", "```"])).map("".join))
def test_a_draft_is_always_the_start_of_the_reply(text):
    assert text.startswith(read_written(text).draft)
    assert text.startswith(words_so_far(text))


def test_citations_go_with_the_commas_between_them():
    assert without_citations("So it is [1], [2].") == "So it is."
