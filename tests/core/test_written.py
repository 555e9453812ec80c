import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text.editing import without_citations
from core.written import MOST_SEARCHES, Written, read_written, words_so_far

SEARCH = Written(has_json=True, search=("cancel plan",), read=(2,))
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
        '{"search": [{"query": "cancel plan"}], "read": 2}',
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
        '\n{"unanswered": ["SCIM"], "confidence": "high"}',
    ],
)
def test_the_last_line_is_no_part_of_the_draft(ending):
    assert read_written(f"It is 600 [1].{ending}") == Written(
        has_json=True, draft="It is 600 [1].", unanswered=("SCIM",)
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


@pytest.mark.parametrize(
    "text",
    [
        'Hello.\n\n```json\n{"was_wrong": true}\n```',
        'Hello.\n```\n{"search": ["Tokyo"]}\n```',
        '{"unanswered": ["SCIM"]}\nHello.',
        "Hello.\n{}",
    ],
)
def test_our_json_is_taken_out_wherever_it_stands(text):
    assert read_written(text).draft == "Hello."


def test_the_signature_may_follow_it():
    assert read_written('Hello.\n{"given": ""}\nRegards').draft == "Hello.\nRegards"


def test_an_answer_may_come_inside_the_json():
    text = '{"answer": "It is 600 [1].", "unanswered": ["SCIM"]}'
    assert read_written(text) == Written(
        has_json=True, draft="It is 600 [1].", unanswered=("SCIM",)
    )


def test_searches_are_bounded():
    search = read_written(json.dumps({"search": [f"{n} {'x' * 900}" for n in range(50)]})).search
    assert (len(search), max(map(len, search)) <= 201) == (MOST_SEARCHES, True)


@pytest.mark.parametrize("reply", [ASKED, f"```json\n{ASKED}", 'Yes [1].\n{"unanswered": ["a"]}'])
def test_no_json_is_shown_while_it_streams(reply):
    assert not [n for n in range(len(reply) + 1) if "{" in words_so_far(reply[:n])]


@given(st.lists(st.sampled_from([*'{}[]":,`\n a1', "search", "read", "given", "```"])).map("".join))
def test_a_reply_is_changed_only_where_it_holds_our_json(text):
    written = read_written(text)
    assert written.has_json or written.draft == text
    assert text.startswith(words_so_far(text))


def test_citations_go_with_the_commas_between_them():
    assert without_citations("So it is [1], [2].") == "So it is."
