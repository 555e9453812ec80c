import gzip
import itertools
import time
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from yarl import URL

from adapters.formats import limits, reading
from adapters.sources.registry import open_source
from adapters.sources.site.addresses import is_under, resolve
from core.errors import SetupError
from tests.adapters.formats.reading import Index
from tests.fakes.docs_site import DocsSite, Served, page, redirect

LOGIN = Served('<h1>Welcome</h1><form><input name="user"><input type="PASSWORD"></form>')
TEXTS = {"/": "Home", "/a": "Alpha", "/b": "Beta"}


@pytest.fixture
def site():
    with closing(DocsSite()) as site:
        site.pages = {
            "/": page("Home", links=["a", "/a#top", "a?utm_source=menu"]),
            "/a": page("Alpha", links=["b", "/"]),
            "/b": page("Beta"),
        }
        yield site


@pytest.fixture
def other():
    with closing(DocsSite()) as other:
        other.otherwise = page("Elsewhere")
        yield other


def crawl(site, start="/"):
    return Index(open_source(site.url + start), site.url).refresh()


def sitemap(*urls, kind="url"):
    entries = "".join(f"<{kind}><loc> {url} </loc></{kind}>" for url in urls)
    root = "urlset" if kind == "url" else "sitemapindex"
    xmlns = "http://www.sitemaps.org/schemas/sitemap/0.9"
    return Served(
        f'\n<?xml version="1.0"?><{root} xmlns="{xmlns}">{entries}</{root}>', 200, "text/xml"
    )


def robots(text):
    return Served(text, media_type="text/plain")


def test_links_are_followed_and_each_page_is_fetched_once(site):
    index = crawl(site)
    assert (index.texts, index.skipped, index.error) == (TEXTS, {}, "")
    assert (index["/a"].title, index["/a"].url) == ("Alpha", f"{site.url}/a")
    assert site.requests == ["/robots.txt", "/", "/sitemap.xml", "/a", "/b"]


def test_a_refresh_reads_what_changed_and_drops_what_is_gone(site):
    index = crawl(site)
    site.pages["/"].body += "<script>build = 2</script>"
    assert index.refresh().read == []
    site.pages["/a"] = page("Alpha", "New words")
    del site.pages["/b"]
    assert index.refresh().read == ["/a"]
    assert index.texts == {"/": "Home", "/a": "New words"}


def test_a_page_that_needs_its_scripts_is_reported_and_not_indexed(site):
    site.pages["/b"] = Served('<div id="app">Loading…</div><script src="app.js"></script>')
    index = crawl(site)
    assert (set(index.texts), "scripts" in index.skipped["/b"]) == ({"/", "/a"}, True)
    site.pages["/"] = site.pages["/b"]
    assert "script" in crawl(site).error


def test_a_page_that_needs_its_scripts_loses_only_what_an_older_reader_took(site):
    index = crawl(site)
    site.pages["/b"] = Served('<div id="app">Loading…</div><script src="app.js"></script>')
    path = f"{site.url}/b"

    def scanned(fingerprint):
        [item] = (each for each in index.source.scan({path: fingerprint}) if each.path == path)
        return item

    emptied = scanned("1:older")
    assert emptied.passages == ()
    assert all("scripts" in scanned(held.fingerprint).cause for held in (emptied, index["/b"]))


def test_a_moved_page_is_kept_under_its_new_address_only(site):
    index = crawl(site)
    site.pages |= {"/b": redirect("/c"), "/c": page("Beta")}
    assert set(index.refresh().texts) == {"/", "/a", "/c"}


def test_sitemaps_add_the_pages_that_nothing_links_to(site):
    packed = gzip.compress(sitemap(f"{site.url}/lonely").body.encode())
    site.pages |= {
        "/robots.txt": robots(f"Sitemap: {site.url}/maps.xml"),
        "/maps.xml": sitemap(f"{site.url}/one.xml.gz", f"{site.url}/maps.xml", kind="sitemap"),
        "/one.xml.gz": Served(packed, media_type="application/gzip"),
        "/lonely": page("Lonely"),
    }
    assert crawl(site).texts == TEXTS | {"/lonely": "Lonely"}


def test_a_sitemap_as_the_address_names_exactly_the_pages_to_keep(site):
    site.pages["/map.xml"] = sitemap(f"{site.url}/", f"{site.url}/b")
    index = crawl(site, "/map.xml")
    assert set(index.texts) == {"/", "/b"}
    site.pages["/map.xml"].body = site.pages["/map.xml"].body[:-30]
    assert "not a sitemap" in index.refresh().error
    assert set(index.texts) == {"/", "/b"}
    site.pages["/map.xml"] = sitemap(f"{site.url}/b")
    assert set(index.refresh().texts) == {"/b"}


@pytest.mark.parametrize("start", ["/docs", "/docs/", "/docs/intro", "/old/"])
def test_only_the_folder_of_the_address_is_read(site, start):
    home = page("Docs", links=["/docs/intro", "/docs/more", "/a", "/docs-old/x"])
    site.pages |= {"/docs": home, "/docs/": home, "/docs/more": page("More")}
    site.pages |= {"/docs/intro": page("Intro", links=["./"]), "/old/": redirect("/docs/")}
    assert sorted(crawl(site, start).texts.values()) == ["Docs", "Intro", "More"]
    assert not {"/a", "/docs-old/x"} & set(site.requests)


def test_robots_txt_is_obeyed_also_through_a_redirect(site):
    index = crawl(site)
    site.pages["/robots.txt"] = robots("\ufeffUser-agent: redraft\nDisallow: /b")
    site.pages |= {"/": page("Home", links=["a", "via"]), "/via": redirect("/b")}
    site.requests.clear()
    assert index.refresh().skipped == {"/via": "disallowed by robots.txt"}
    assert "/b" not in site.requests
    assert index.texts["/b"] == ""


@pytest.mark.parametrize(
    ("served", "said"),
    [
        (robots("User-agent: *\nDisallow: /"), "disallowed by robots.txt"),
        (robots("User-agent: *\nCrawl-delay: 86400"), "takes over 60 minutes"),
        (Served(status=500), "HTTP 500"),
    ],
)
def test_robots_txt_can_close_the_whole_site(site, served, said):
    site.pages["/robots.txt"] = served
    assert said in crawl(site).error
    assert site.requests == ["/robots.txt"]


def test_no_link_redirect_or_sitemap_leads_off_the_origin(site, other):
    with_user = other.url.replace("//", f"//{site.url[7:]}@")
    site.pages |= {
        "/robots.txt": robots(f"Sitemap: {other.url}/m.xml\nSitemap: {site.url}/m.xml"),
        "/m.xml": sitemap(f"{other.url}/listed"),
        "/a": page("Alpha", links=[other.url, other.url[5:], with_user, "out", "b", "mailto:a"]),
        "/b": Served(f'<base href="{other.url}"><a href="based">Beta</a>'),
        "/out": redirect(f"{other.url}/there?token=1"),
    }
    index = crawl(site)
    assert index.texts == TEXTS
    assert index.skipped["/out"] == f"leads to another site, {other.url}/there"
    assert f"another site, {other.url}/there" in crawl(site, "/out").error
    assert other.requests == []


@given(st.lists(st.sampled_from([*"/\\@:.?#[]% a\t", "//", "..", "%2e", "http:", "localhost"])))
def test_any_link_is_dropped_or_settles_on_one_address(parts):
    folder = URL("http://localhost/docs/")
    if (url := resolve(folder, "".join(parts))) and is_under(url, folder):
        assert str(url).startswith("http://localhost/docs")
        assert ".." not in url.raw_parts
        assert resolve(folder, str(url)) == url


@pytest.mark.parametrize("wall", [LOGIN, Served(status=401), redirect("/signin?next=a")])
def test_a_login_is_reported_and_the_page_behind_it_is_kept(site, wall):
    index = crawl(site)
    site.pages |= {"/a": wall, "/signin?next=a": page("Continue with your company account")}
    assert index.refresh().skipped == {"/a": "asks for a login"}
    site.pages["/"] = wall
    assert "asks for a login" in index.refresh().error
    assert index.texts == TEXTS


def test_a_page_about_logins_or_with_one_in_its_menu_is_read(site):
    site.pages["/"] = page("Home", links=["login", "a"])
    site.pages["/login"] = page("How to log in")
    site.pages["/a"] = Served(f"<nav>{LOGIN.body}</nav><p>Alpha</p>")
    assert set(crawl(site).texts) == {"/", "/login", "/a"}


@pytest.mark.parametrize(
    "outage",
    [Served(status=503), Served(status=404), page("Back soon"), redirect("/soon"), Served()],
)
@pytest.mark.parametrize("start", ["/", "/map.xml"])
def test_a_site_that_is_down_deletes_nothing(site, outage, start):
    listing = {"/map.xml": sitemap(*(site.url + path for path in TEXTS))}
    site.pages |= listing
    index = crawl(site, start)
    site.pages = listing | {"/robots.txt": robots(""), "/soon": page("Back soon")}
    site.otherwise = outage
    assert index.refresh().error
    assert index.texts == TEXTS


def test_a_site_that_takes_no_connection_deletes_nothing(site):
    index = crawl(site)
    site.close()
    assert "connection refused" in index.refresh().error
    assert index.texts == TEXTS


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (Served(status=502), "HTTP 502 Bad Gateway"),
        (Served("<p>Al", headers={"Content-Length": "99"}), "broke off"),
        (redirect("/a"), "without end"),
        (Served(itertools.repeat(b"x" * 2**16)), "limit of 10 MB"),
        (Served(gzip.compress(b" " * 2**24), headers={"Content-Encoding": "gzip"}), "of 10 MB"),
    ],
)
def test_a_failing_page_is_named_and_kept_with_the_pages_behind_it(site, fault, said):
    index = crawl(site)
    site.pages["/a"] = fault
    assert said in index.refresh().skipped["/a"]
    assert index.texts == TEXTS


def test_a_page_that_trickles_is_given_up(site, monkeypatch):
    monkeypatch.setattr(limits, "MAX_REQUEST_SECONDS", 0.7)
    site.pages["/b"] = Served(time.sleep(0.02) or b"x" for _ in itertools.count())
    assert "no whole answer within" in crawl(site).skipped["/b"]


def test_a_crawl_stops_once_the_site_keeps_failing(site):
    site.pages["/"] = page("Home", links=[f"p{n}" for n in range(50)])
    site.otherwise = Served(status=500)
    site.pages["/robots.txt"] = robots("")
    assert "seems to be down" in crawl(site).error
    assert len(site.requests) < 15


def test_a_request_to_slow_down_is_followed_by_another_try(site):
    site.pages["/b"] = [Served(status=429, headers={"Retry-After": "0"}), page("Beta")]
    assert crawl(site).texts == TEXTS


@pytest.mark.parametrize(("limit", "value"), [("MAX_SITE_PAGES", 2), ("MAX_SITE_BYTES", 100)])
def test_a_limit_is_reported_and_deletes_nothing(site, monkeypatch, limit, value):
    index = crawl(site)
    monkeypatch.setattr(limits, limit, value)
    site.requests.clear()
    assert "the limit of" in index.refresh().error
    assert "/b" not in site.requests
    assert index.texts == TEXTS


def test_linked_files_are_read_and_assets_are_not_fetched(site):
    site.pages |= {
        "/b": page("Beta", links=["logo.png", "all.zip", "prices", "faq.md", "v2.1", "dead"]),
        "/prices": Served("Plan,Price\nPro,9", media_type="text/csv"),
        "/faq.md": Served("# FAQ\n\n*Ask*", media_type="text/plain"),
        "/v2.1": Served("<p>Привет".encode("koi8_r"), media_type="text/html; charset=koi8-r"),
    }
    index = crawl(site)
    assert index.texts == TEXTS | {
        "/prices": "Plan: Pro | Price: 9", "/faq.md": "Ask", "/v2.1": "Привет"
    }  # fmt: skip
    assert index.skipped == {"/dead": "HTTP 404 Not Found"}
    assert not {"/logo.png", "/all.zip"} & set(site.requests)
    assert crawl(site, "/faq.md").texts == {"/faq.md": "Ask"}


def test_a_refresh_tag_is_followed_and_endless_copies_are_not(site):
    site.pages = {"/": Served('<meta http-equiv="Refresh" content="0; url=en/">')}
    site.otherwise = page("Same", links=["deeper/"])
    index = crawl(site)
    assert (index.texts, index.error) == ({"/en/": "Same"}, "")


@pytest.mark.parametrize("address", ["ftp://localhost/", "http://", "http://me:hunter2@localhost/"])
def test_an_unusable_address_is_refused_without_being_quoted(address):
    with pytest.raises(SetupError, match="without a user or password") as caught:
        open_source(address)
    assert "hunter2" not in str(caught.value)


def test_a_page_of_thousands_of_sections_is_read(site):
    site.pages["/b"] = Served("".join(f"<h2>Part {n}</h2><p>Text {n}.</p>" for n in range(2100)))
    assert len(crawl(site)["/b"].passages) == 2100


def test_a_page_past_the_readers_limit_is_named_and_the_others_are_read(site, monkeypatch):
    monkeypatch.setattr(reading.READERS, "memory", 100 * limits.MEGABYTE)
    site.pages["/b"] = Served("<p>x<b>y</b>" * 500_000)
    index = crawl(site)
    assert index.texts.keys() == {"/", "/a"}
    assert "needs more than the limit of 100 MB of memory" in index.skipped["/b"]
