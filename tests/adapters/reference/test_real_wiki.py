"""Against Debian's MediaWiki, with its stock search."""

from urllib.parse import unquote

import aiohttp
import pytest
from lxml import html

from adapters.reference.diagnose import diagnose
from tests.adapters.reference.articles import ARTICLES
from tests.adapters.reference.clients import client_for
from tests.mediawiki import PACKAGES, is_installed, running_wiki

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not is_installed(), reason=f"Install Debian's {PACKAGES}"),
]
MARNE = "First Battle of the Marne"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with running_wiki(tmp_path_factory.mktemp("wiki"), ARTICLES) as url:
        yield url


async def look_up(url, *searches):
    async with client_for(url) as reference:
        return await reference.articles(searches)


@pytest.mark.parametrize(
    ("searches", "titles"),
    [
        (["photosynthesis"], ["Photosynthesis"]),
        (["Edo", "Tokyo", "WWI"], ["Tokyo", "World War I"]),
        (["World War I", MARNE], ["World War I", MARNE]),
        (["first battle of the marne"], [MARNE]),
        (["Marne"], [MARNE]),
        (["Battle of the Marne dates"], [MARNE]),
        (["Tokyo number of inhabitants"], ["Tokyo"]),
        (["WWI casualties"], ["World War I"]),
        (["photosynthesis yearly yield"], ["Photosynthesis"]),
        (["capital of Japan"], ["Tokyo"]),
        (['"Calvin cycle" -stroma*'], ["Photosynthesis"]),
        (["Paris metro lines"], []),
        (["Special:Version", "quasar", "???", "a|b"], []),
    ],
)
async def test_searches_lead_to_their_articles(url, searches, titles):
    sources = await look_up(url, *searches)

    assert list(dict.fromkeys(source.title for source in sources)) == titles


async def test_an_article_comes_by_section_without_its_references(url):
    sources = await look_up(url, "Tokyo")

    assert [source.location for source in sources] == [
        "",
        "History › Edo period",
        "History › Earthquake & war",
        "Population",
        "Sport",
    ]
    assert sources[0].text.endswith("on the island of Honshu.")
    assert sources[0].url == sources[0].document == url.replace("api.php", "index.php/Tokyo")
    assert all(source.kind == "reference" and source.version.isdecimal() for source in sources)


async def test_each_link_leads_to_an_anchor_on_the_page(url):
    _, *sections = await look_up(url, "Tokyo")
    async with aiohttp.ClientSession() as session, session.get(sections[0].document) as page:
        anchors = html.fromstring(await page.text()).xpath("//@id")

    assert {unquote(source.url.partition("#")[2]) for source in sections} <= set(anchors)


async def test_figures_keep_their_meaning(url):
    text = " ".join(source.text for source in await look_up(url, "Photosynthesis", MARNE))

    assert "10^11 tonnes" in text
    assert "6 CO2 + 6 H2O → C6H12O6 + 6 O2" in text
    assert "5 to 12 September 1914" in text


async def test_doctor_tells_the_api_from_a_page(url):
    [api] = await diagnose(url, contact=None)
    [page] = await diagnose(url.replace("api.php", "index.php/Tokyo"), contact=None)

    assert (api.state, page.state) == ("ok", "broken")
    assert "api.php" in page.remedy


@pytest.mark.parametrize(
    ("options", "remedy"),
    [({"extracts": False}, "TextExtracts"), ({"private": True}, "without logging in")],
)
async def test_a_wiki_that_gives_no_text_is_out_of_reach(tmp_path, options, remedy):
    with running_wiki(tmp_path, ARTICLES, **options) as url:
        [diagnosis] = await diagnose(url, contact=None)

        assert await look_up(url, "Tokyo") is None
    assert diagnosis.state == "broken"
    assert remedy in diagnosis.remedy
