import asyncio
import base64
import gzip
import logging
import re
import time
from email.utils import formatdate

import pytest
from aiohttp import web

from adapters.reference import mediawiki
from adapters.reference.api import MAX_BYTES
from tests.adapters.reference.clients import client_for
from tests.fakes.wiki import FakeWiki


@pytest.fixture
async def wiki():
    async with FakeWiki(Tokyo="<p>The capital of Japan.</p>", Kyoto="<p>An old city.</p>") as wiki:
        yield wiki


@pytest.fixture
async def reference(wiki):
    async with client_for(wiki.url) as reference:
        yield reference


@pytest.fixture
def skip(monkeypatch):
    """Moves the client's clock on."""

    class Clock:
        ahead = 0.0

        def monotonic(self):
            return time.monotonic() + self.ahead

        def __call__(self, seconds):
            self.ahead += seconds

    monkeypatch.setattr(mediawiki, "time", clock := Clock())
    return clock


def titles(sources):
    return list(dict.fromkeys(source.title for source in sources))


def redirect(to):
    return web.Response(status=302, headers={"Location": to})


async def test_requests_name_the_operator_and_batch_titles(wiki, reference):
    assert titles(await reference.articles(["Tokyo", "Kyoto", " Tokyo"])) == ["Tokyo", "Kyoto"]

    assert wiki.asked("titles") == ["Tokyo|Kyoto", "Tokyo", "Kyoto"]
    assert wiki.asked("maxlag") == []
    headers = wiki.requests[0].headers
    assert re.fullmatch(r"Redraft/\S+ \(ops@example.com\) aiohttp/\S+", headers["User-Agent"])
    assert headers["Accept-Encoding"] == "gzip"


async def test_without_a_contact_no_address_is_sent(wiki):
    async with client_for(wiki.url, contact=None) as reference:
        await reference.articles(["Tokyo"])

    assert re.fullmatch(r"Redraft/\S+ aiohttp/\S+", wiki.requests[0].headers["User-Agent"])


async def test_requests_go_one_at_a_time(wiki, reference):
    wiki.delay = 0.01

    assert all(await asyncio.gather(*(reference.articles(["Tokyo", "Kyoto"]) for _ in range(5))))
    assert wiki.most_at_once == 1


async def test_only_four_searches_are_used(wiki, reference):
    wiki.extracts = dict.fromkeys("BCDEFG", "<p>A letter.</p>")

    assert titles(await reference.articles(list("BCDEFG"))) == list("BCDE")
    assert wiki.asked("titles")[0] == "B|C|D|E"


async def test_runners_up_take_only_spare_places(wiki, reference):
    wiki.extracts |= {"Osaka": "<p>A port.</p>", "Japan": "<p>Its capital is in Japan.</p>"}
    wiki.extracts["Nara"] = "<p>A park.</p>"

    alone = await reference.articles(["capital of Japan"])
    among = await reference.articles(["capital of Japan", "Kyoto", "Osaka", "Nara"])

    assert titles(alone) == ["Japan", "Tokyo"]
    assert titles(among) == ["Kyoto", "Osaka", "Nara", "Japan"]


async def test_a_search_without_hits_is_tried_once_more_with_fewer_words(wiki, reference):
    assert await reference.articles(["height of Mount Fuji"]) == []
    assert wiki.asked("gsrsearch") == ["height mount fuji", "mount fuji"]


@pytest.mark.parametrize("search", ["", " \n", "C# syntax", "x|tokyo", "\x1fx\ud800", "x" * 300])
async def test_an_odd_search_does_no_harm(reference, search):
    assert await reference.articles([search]) == []
    assert await reference.articles(["Tokyo"])


async def test_an_article_is_fetched_again_once_edited_or_old(wiki, skip, reference):
    async def fetches():
        await reference.articles(["Tokyo"])
        return wiki.asked("prop").count("extracts|info")

    assert [await fetches(), await fetches()] == [1, 1]
    wiki.revision += 1
    assert await fetches() == 2
    skip(mediawiki.CACHE_SECONDS)
    assert await fetches() == 3


async def test_the_cache_is_bounded(wiki, monkeypatch):
    monkeypatch.setattr(mediawiki, "CACHED_ARTICLES", 1)
    async with client_for(wiki.url) as reference:
        for title in ("Tokyo", "Kyoto", "Tokyo"):
            await reference.articles([title])

    assert wiki.asked("prop").count("extracts|info") == 3


@pytest.mark.parametrize(
    ("status", "retry_after", "seconds"),
    [(429, "120", 120), (429, "date", 120), (503, "120", 120), (429, "9", 9), (429, "nan", 30)],
)
async def test_it_stays_away_as_long_as_asked(wiki, reference, skip, status, retry_after, seconds):
    value = formatdate(time.time() + seconds, usegmt=True) if retry_after == "date" else retry_after
    wiki.script = [web.Response(status=status, headers={"Retry-After": value})]

    assert await reference.articles(["Tokyo"]) is None
    skip(seconds - 4)
    assert await reference.articles(["Tokyo"]) is None
    assert len(wiki.requests) == 1
    skip(5)
    assert await reference.articles(["Tokyo"])


@pytest.mark.parametrize(
    "response",
    [
        {"status": 500},
        {"status": 403},
        {"status": 404},
        {"text": "<html>Log in</html>"},
        {"body": b"\xff\x00"},
        {"text": "[]"},
        {"text": "{}"},
        {"text": "[" * 100_000},
        {"text": '{"query": {"pages": [{"title": null}]}}'},
        {"text": '{"error": {"code": "ratelimited"}}'},
        {"text": '{"error": {"code": "internal_api_error_DBConnectionError"}}'},
        {"body": b"not gzip", "headers": {"Content-Encoding": "gzip"}},
    ],
)
async def test_after_an_outage_or_garbage_it_stays_away(wiki, reference, skip, response):
    wiki.script = [web.Response(**response)]

    assert [await reference.articles(["Tokyo"]) for _ in range(2)] == [None, None]
    assert len(wiki.requests) == 1
    skip(mediawiki.OUTAGE_SECONDS)
    assert await reference.articles(["Tokyo"])


async def test_a_wiki_that_has_stopped_is_out_of_reach(wiki, reference):
    await wiki.__aexit__()

    assert await reference.articles(["Tokyo"]) is None


async def test_what_was_fetched_before_a_failure_is_kept(wiki, reference):
    wiki.script = [None, None, web.Response(status=500)]

    assert titles(await reference.articles(["Tokyo", "Kyoto"])) == ["Tokyo"]


async def test_a_failed_search_is_neither_an_outage_nor_nothing_found(wiki, reference):
    wiki.script = [None, web.json_response({"error": {"code": "search-text-disabled"}})]

    assert await reference.articles(["capital"]) is None
    assert await reference.articles(["Tokyo"])


async def test_an_article_that_unpacks_too_large_is_left_out(wiki, reference):
    body = gzip.compress(b'{"batchcomplete": true' + b" " * MAX_BYTES + b"}")
    headers = {"Content-Encoding": "gzip", "Content-Type": "application/json"}
    wiki.script = [None, web.Response(body=body, headers=headers)]

    assert await reference.articles(["Tokyo"]) is None
    assert await reference.articles(["Tokyo"])


async def test_silence_costs_one_call_its_time_and_later_ones_none(wiki, reference, monkeypatch):
    monkeypatch.setattr(mediawiki, "CALL_SECONDS", 0.3)
    wiki.script = [10]
    started = time.monotonic()

    assert [await reference.articles(["Tokyo"]) for _ in range(20)] == [None] * 20
    assert time.monotonic() - started < 2
    assert len(wiki.requests) == 1


async def test_time_lost_in_the_queue_is_no_outage(wiki, reference, monkeypatch):
    monkeypatch.setattr(mediawiki, "CALL_SECONDS", 1.0)
    wiki.delay = 0.1

    burst = await asyncio.gather(*(reference.articles(["Tokyo"]) for _ in range(30)))

    assert burst[0]
    assert burst[-1] is None
    assert await reference.articles(["Tokyo"])


async def test_a_cancelled_call_gives_up_its_turn(wiki, reference):
    wiki.script = [10]
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(reference.articles(["Tokyo"]), 0.1)
    wiki.script = []

    assert await reference.articles(["Tokyo"])


async def test_a_redirect_is_followed_only_on_the_same_site(wiki, reference):
    async with FakeWiki() as other:
        wiki.script = [redirect("/api.php?titles=Tokyo&prop=info")]
        assert await reference.articles(["Tokyo"])

        wiki.script = [redirect(other.url)]
        assert await reference.articles(["Tokyo"]) is None
        assert other.requests == []


async def test_a_login_and_a_query_string_are_sent_but_never_shown(wiki, caplog):
    caplog.set_level(logging.DEBUG, "adapters")
    url = wiki.url.replace("//", "//bot:s%C3%A9same%40@") + "?key=hush&format=xml"
    wiki.site = "https://bot:same@wiki.example"
    wiki.script = [None, None, web.json_response({"error": {"code": "Kyoto", "info": "Kyoto"}})]
    async with client_for(url, contact=None) as reference:
        [source] = await reference.articles(["Tokyo", "Kyoto"])
        wiki.script = [web.Response(status=500, text="Kyoto")]
        await reference.articles(["Kyoto"])

    login = base64.b64encode("bot:sésame@".encode()).decode()
    assert {request.headers["Authorization"] for request in wiki.requests} == {f"Basic {login}"}
    assert (wiki.asked("key"), wiki.asked("format")) == (["hush"] * 4, ["json"] * 4)
    assert source.url == source.document == "https://wiki.example/wiki/Tokyo"
    assert "HTTP 500" in caplog.text
    assert not re.search("same|hush|okyo|yoto", caplog.text)


async def test_a_newer_wikis_anchors_and_formulas_are_read(wiki, reference):
    wiki.extracts["Energy"] = (
        '<h2 data-mw-anchor="Mass_(rest)_2">Mass (rest)</h2>'
        '<p>So <math alttext="{\\displaystyle E=mc^{2}}"><mi>E</mi></math> holds.</p>'
    )

    [source] = await reference.articles(["Energy"])

    assert source.text == "So E=mc^{2} holds."
    assert source.url == "https://wiki.example/wiki/Energy#Mass_%28rest%29_2"


@pytest.mark.parametrize(
    "extract",
    ["", "<b>" * 1500, "<table>" + "<tr><td colspan=999>x<td colspan=999>y" * 3000],
    ids=["empty", "deep", "wide"],
)
async def test_an_article_without_readable_text_is_left_out(wiki, reference, extract):
    wiki.extracts["Odd"] = extract

    assert titles(await reference.articles(["Odd", "Tokyo"])) == ["Tokyo"]


async def test_only_a_web_address_becomes_a_link(wiki, reference):
    wiki.site = "javascript://wiki.example"

    [source] = await reference.articles(["Tokyo"])

    assert (source.url, source.document) == (None, "Tokyo")
