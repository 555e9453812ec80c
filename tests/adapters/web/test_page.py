"""What the page's routes tell a person."""

import pytest

from adapters.web.views.prefill import scope_line
from core.run import SearchScope
from tests.adapters.web.example_run import CORRECTED, STARTED
from tests.adapters.web.test_views import parsed, texts

BROWSER = {"Accept": "text/html,*/*"}


@pytest.mark.parametrize("path", ["/desk/", "/check/", "/runs/r1/", "/desk/runs/?q=a"])
async def test_a_slash_at_the_end_leads_to_the_page(client, path):
    response = await client.get(path, headers=BROWSER)
    assert (response.status, response.url.path_qs) == (200, path.replace("/?", "?").rstrip("/"))


@pytest.mark.parametrize(
    "path", ["/dsk", "/desk/gap", "/runs", "/runs/r9", "/page/ask", "/sign-in"]
)
async def test_a_mistyped_address_is_a_page_with_a_way_back(client, path):
    response = await client.get(path, headers=BROWSER)
    page = parsed(await response.text())
    assert response.status in (404, 405)
    assert texts(page, "h1")[0].startswith("No such")
    assert page.select("main a[href='/']")


async def test_the_api_answers_even_a_browser_in_json(client):
    assert (await client.get("/api/rn", headers=BROWSER)).content_type == "application/json"


@pytest.mark.parametrize(
    ("path", "body", "error"),
    [
        ("/page/ask", {"topic": " "}, "The question is empty."),
        (
            "/page/ask",
            {"topic": "a" * 16_001},
            "The question is too long: the limit is 16,000 characters.",
        ),
        (
            "/page/ask",
            {"topic": "Why?", "follows": "r9"},
            "There is no run with this id. Old runs are deleted.",
        ),
        ("/page/check", {"answer": "\n"}, "The text is empty."),
        (
            "/page/check",
            {"answer": "Yes.", "sources": ["\0"]},
            "The source holds a character that can't be stored.",
        ),
        ("/desk/approved", {"question": "a", "answer": "b"}, "The collection is empty."),
    ],
)
async def test_a_form_is_refused_in_words_and_not_by_field_names(client, path, body, error):
    assert await (await client.post(path, json=body)).json() == {"error": error}


@pytest.mark.parametrize("path", ["/", "/check"])
async def test_a_collection_that_is_gone_stays_chosen(client, path):
    page = parsed(await (await client.get(path, params={"collection": "gone"})).text())
    assert texts(page, "option") == ["All collections", "default", "gone"]
    assert texts(page, "option[selected]") == ["gone"]


@pytest.mark.parametrize(
    ("scope", "words"),
    [
        (None, ""),
        (SearchScope(), " · All collections"),
        (SearchScope(collections=("a",), documents_only=True), " · Collection: a · Documents only"),
        (SearchScope(collections=("a", "b", "channel:slack:C1")), " · Collections: a, b"),
        (SearchScope(collections=()), " · Collection: none"),
    ],
)
def test_a_run_says_what_it_could_read(scope, words):
    assert scope_line(STARTED.but(scope=scope)) == f"Mode: {CORRECTED.mode}{words}"
