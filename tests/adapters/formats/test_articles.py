import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.knowledge.document import Skipped
from tests.adapters.formats.reading import cause, document, items, text_of

URL = "https://example.com/7"
BODY = "<p>Thirty days</p>"


@pytest.mark.parametrize(
    "export",
    [
        {"articles": [{"id": 7, "title": "Refunds", "body": BODY, "html_url": URL, "url": "api"}]},
        [{"id": 7, "title": {"rendered": "Refunds"}, "content": {"rendered": BODY}, "link": URL}],
        {
            "results": [
                {"id": 7, "title": "Refunds", "body": {"storage": {"value": BODY}}, "url": URL}
            ]
        },
        {"ID": "7", "Question": "Refunds", "Answer": "Thirty *days*", "URL": URL},
    ],
)
def test_an_article_keeps_its_title_and_link(export):
    read = document("a.json", json.dumps(export, indent=1))
    assert (read.path, read.title, read.url) == ("a.json#7", "Refunds", URL)
    assert text_of(read) == "Thirty days"


def test_a_draft_and_a_broken_line_are_named_and_the_rest_are_read():
    lines = '{"id": 1, "body": "A"}\n{"id": 2, "bo\n{"id": 3, "body": "C", "draft": true}'
    first, draft, broken = items("a.jsonl", lines)
    assert text_of(first) == "A"
    assert draft == Skipped(path="a.jsonl#3", cause="not published")
    assert broken.cause == "not valid JSON at line 2"


def test_an_export_copied_from_a_chat_is_read_without_its_fence():
    assert text_of(document("a.json", '```json\n{"body": "A"}\n```\n')) == "A"


def test_other_json_is_not_taken_for_articles():
    assert "no articles" in cause("package.json", '{"name": "app", "description": "An app"}')


def test_only_a_web_address_becomes_a_link():
    assert document("a.json", '{"body": "A", "url": "javascript:go()"}').url is None


@given(st.lists(st.sampled_from(["a", "a (2)", "", "a\x00", "\ud800"]), min_size=1))
def test_every_article_gets_a_path_of_its_own(titles):
    read = items("a.json", json.dumps([{"title": title, "body": "Text"} for title in titles]))
    assert len({each.path.encode() for each in read}) == len(titles)


def test_a_flag_is_no_body():
    assert "no articles" in cause("flags.json", '{"title": "Shown", "body": true}')
