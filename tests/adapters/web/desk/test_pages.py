import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from adapters.web.views.desk.parts import moment
from adapters.web.views.desk.plots import Series, compact, plot
from core.desk.overview import Day
from core.errors import StorageError
from tests.adapters.web.desk.reading import LISTS, SINGLES, link, page_at, texts
from tests.adapters.web.desk.staged import APPROVED, LISTING, NOON

MARKUP = '</textarea>"><blink onclick="x">Hi</blink>'


@pytest.fixture
def desk(assistant):
    return assistant.desk


async def test_every_empty_list_says_what_will_fill_it(client):
    headlines = [
        (await page_at(client, url)).xpath("//*[@class='empty']/h2/text()") for url in LISTS
    ]
    assert [each for (each,) in headlines] == [
        "No questions in these days",
        "No runs yet",
        "No open gaps",
        "Nobody is waiting",
        "No approved answers yet",
        "No answer is out of date",
        "No documents yet",
    ]


async def test_text_stays_text_on_every_page(client, desk):
    desk.fill(MARKUP)
    for url in LISTS[1:] + SINGLES:
        page = await page_at(client, url)
        assert MARKUP in page.text_content()
        assert not page.xpath("//blink | //*[@onclick] | //*[@style]")


async def test_the_overview_gives_its_figures_as_text_too(client, desk):
    desk.counted = {
        0: {"outcomes": {"passed": 2, "declined": 1}, "mean_seconds": 2, "tokens": 1500, "ups": 4},
        6: {"outcomes": {"corrected": 1}, "mean_seconds": 10, "private": 1, "downs": 1},
        7: {"outcomes": {"failed": 50}},
    }
    page = await page_at(client, "/desk?days=7")
    assert page.xpath("//figcaption/span/text()") == [
        "4 questions, 75% passed or corrected",
        "4 up, 1 down",
        "4.0 s on average",
        "1.5k in all",
    ]
    today = dict(
        zip(page.xpath("//thead//text()"), page.xpath("//tbody/tr[1]//text()"), strict=True)
    )
    assert {name: value for name, value in today.items() if value != "0"} == {
        **{"Day": "15 Jan", "Passed": "2", "Declined": "1"},
        **{"Up": "4", "Seconds": "2.0", "Tokens": "1,500"},
    }


@given(st.lists(st.tuples(st.integers(0, 10**9), st.integers(0, 10**9)), min_size=1, max_size=90))
def test_bars_stay_inside_the_plot_and_in_proportion(votes):
    days = [Day(start=0, ups=ups, downs=downs) for ups, downs in votes]
    series = [Series("Up", "solid", lambda d: d.ups), Series("Down", "grid", lambda d: d.downs)]
    bars = html.fromstring(str(plot("Votes", "", days, series))).xpath("//g")
    heights = [sum(float(each[:-1]) for each in bar.xpath("rect/@height")) for bar in bars]
    highest = max(max(map(sum, votes)), 1)
    assert max(heights) <= 100.02
    assert heights == pytest.approx([max(heights) * sum(v) / highest for v in votes], abs=0.03)


@pytest.mark.parametrize(
    ("number", "text"), [(0, "0"), (999, "999"), (1250, "1.25k"), (999_999, "1M"), (2e9, "2B")]
)
def test_large_figures_are_short(number, text):
    assert compact(number) == text


@pytest.mark.parametrize(
    ("age", "text"),
    [(-5, "just now"), (60, "1 minute ago"), (7300, "2 hours ago"), (2e6, "15 Jan 2027")],
)
def test_a_moment_is_told_by_its_age(age, text):
    assert html.fromstring(str(moment(NOON, NOON + age))).text == text


async def test_thousands_of_documents_are_filtered_and_paged_with_errors_first(client, desk):
    desk.listings = [
        LISTING.but(title=f"Page {n}", collection="hr" if n % 100 == 0 else "default")
        for n in range(3000)
    ] + [LISTING.but(title="Scan", state="failed", error="it holds no text")]
    first = await page_at(client, "/desk/documents")
    assert (texts(first, "title")[0], texts(first, "why")) == ("Scan", ["It holds no text"])
    assert texts(first, "pager") == ["1–25 of 3,001Next"]

    filtered = await page_at(client, "/desk/documents?q=PAGE&collection=hr&state=")
    rest = await page_at(client, link(filtered, "Next"))
    assert texts(rest, "title") == [f"Page {n}" for n in range(2500, 3000, 100)]
    assert link(rest, "Next") is None
    past_the_end = await page_at(client, "/desk/documents?collection=hr&page=9")
    assert texts(past_the_end, "title") == texts(rest, "title")
    nothing = await page_at(client, "/desk/documents?state=stale")
    assert "No documents match" in nothing.text_content()


async def test_a_suspended_answer_shows_its_reason_and_retired_ones_come_last(client, desk):
    desk.answers = [
        APPROVED.but(state="suspended", reason="billing.md has changed."),
        APPROVED.but(state="retired"),
        APPROVED,
    ]
    page = await page_at(client, "/desk/approved")
    assert texts(page, "badge") == ["Suspended", "Active", "Retired"]
    assert texts(page, "why") == ["billing.md has changed."]
    assert texts(await page_at(client, "/desk/approved?state=retired"), "badge") == ["Retired"]


@pytest.mark.parametrize(
    ("channels", "chosen"),
    [((), ["default"]), (("slack:C1",), ["channel:slack:C1"]), (("slack:C1", "discord:2"), [])],
)
async def test_an_answer_to_a_gap_is_never_published_by_default(client, desk, channels, chosen):
    desk.fill("Refunds?")
    desk.open_gaps = [desk.open_gaps[0].but(channels=channels)]
    page = await page_at(client, "/desk/gaps/g1")
    assert page.xpath("//input[@type='radio'][@checked]/@value") == chosen
    assert "Readers of default." in page.text_content()


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("/desk?days=0", "number of days"),
        ("/desk/runs?outcome=great", "The outcome should"),
        ("/desk/runs?before=nan", "The time should"),
        ("/desk/runs?q=a%00", "holds a character"),
        ("/desk/documents?page=x", "The page should"),
    ],
)
async def test_a_bad_address_gets_a_page_that_names_the_cause(client, url, cause):
    assert cause in (await page_at(client, url, status=400)).text_content()


@pytest.mark.parametrize("url", SINGLES)
async def test_what_is_gone_gets_a_page_that_says_so(client, url):
    assert "no such" in (await page_at(client, url, status=404)).text_content()


async def test_a_database_out_of_reach_is_told_in_the_page(client, desk):
    async def down():
        raise StorageError("The database is out of reach.")

    desk.approved = down
    assert "out of reach" in (await page_at(client, "/desk", status=503)).text_content()
