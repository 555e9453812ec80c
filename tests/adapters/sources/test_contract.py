"""What every connector must do, each against its own fake service and a real index."""

import asyncio
import logging
import time

import pytest
from aiohttp import web

from adapters.sources import connector
from tests.fakes.docs_site import DocsSite
from tests.fakes.services.base import TOKEN
from tests.fakes.services.confluence import ConfluenceCloud, ConfluenceDataCenter
from tests.fakes.services.drive import Drive
from tests.fakes.services.github import GitHub
from tests.fakes.services.notion import Notion
from tests.fakes.services.zendesk import Zendesk

SERVICES = [ConfluenceCloud, ConfluenceDataCenter, Notion, Zendesk, Drive, GitHub]
PAGES = {
    "Refunds": "Annual plans are refunded within 30 days.",
    "Shipping": "Orders leave the warehouse in two days.",
    "Passwords": "A reset link expires in an hour.",
    "Salaries": "Wages are paid monthly.",
    "Holidays": "Everybody has five weeks.",
}


def all_but(*left_out):
    return pytest.mark.parametrize(
        "service", [each for each in SERVICES if each not in left_out], indirect=True
    )


@pytest.fixture(params=SERVICES)
async def service(request):
    async with request.param() as served:
        for title, text in PAGES.items():
            served.add(title, text)
        yield served


def page(service, title):
    return next(each for each in service.pages.values() if each.title == title)


async def test_a_first_sync_cites_each_published_page_by_its_link_and_date(index, service):
    service.add("Unfinished", "Not for anybody yet.", published=False)

    report = await index.sync(service)

    assert (report.error, report.skipped) == (None, ())
    assert await index.titles() == set(PAGES)
    [found] = await index.find("warehouse")
    assert (found.text, found.collection) == (PAGES["Shipping"], "wiki")
    assert (found.url, found.updated) == (service.link(page(service, "Shipping")), "2026-03-09")


async def test_only_an_edited_page_is_fetched_again(index, service):
    await index.sync(service)
    service.bodies.clear()
    unchanged = await index.sync(service)
    assert (service.bodies, unchanged.added, unchanged.changed, unchanged.error) == ([], 0, 0, None)

    service.edit(refunds := page(service, "Refunds"), "Annual plans are refunded in a fortnight.")
    edited = await index.sync(service)

    assert (edited.added, edited.changed, edited.removed) == (0, 1, 0)
    assert set(service.bodies) <= {refunds.id}
    assert [each.text for each in await index.find("annual")] == [refunds.text]


async def test_a_deleted_page_and_a_trashed_one_go(index, service):
    await index.sync(service)
    del service.pages[page(service, "Refunds").id]
    page(service, "Holidays").published = False

    assert (await index.sync(service)).removed == 2
    assert await index.titles() == set(PAGES) - {"Refunds", "Holidays"}


@all_but(GitHub)  # A repository's files all have the same readers.
async def test_a_page_that_becomes_restricted_goes_although_it_was_not_edited(index, service):
    await index.sync(service)
    page(service, "Salaries").restricted = True

    assert (await index.sync(service)).removed == 1
    assert await index.find("wages") == ()


@all_but(GitHub, Notion)  # Notion tells nobody who may read a page.
async def test_restricted_pages_are_counted_and_read_only_when_the_operator_says(index, service):
    page(service, "Salaries").restricted = True

    assert (await index.sync(service)).restricted == 1
    assert page(service, "Salaries").id not in service.bodies
    assert (await index.sync(service, include_restricted=True)).added == 1
    assert (await index.sync(service)).removed == 1


async def test_a_listing_that_breaks_midway_removes_nothing(index, service):
    await index.sync(service)
    del service.pages[page(service, "Refunds").id]
    service.listing_breaks = True

    assert "answered 500" in (await index.sync(service)).error
    assert await index.titles() == set(PAGES)

    service.listing_breaks = False
    assert (await index.sync(service)).removed == 1


@all_but(Zendesk)  # Its listing holds the bodies.
async def test_one_bad_page_fails_alone_and_keeps_its_old_text(index, service):
    await index.sync(service)
    for title in ("Refunds", "Shipping"):
        service.edit(page(service, title), "Ask the ombudsman.")
    del service.pages[page(service, "Holidays").id]
    service.broken = {page(service, "Refunds").id}

    report = await index.sync(service)

    assert (report.error, report.changed, report.removed, len(report.skipped)) == (None, 1, 1, 1)
    assert [each.text for each in await index.find("annual")] == [PAGES["Refunds"]]
    service.broken.clear()
    assert (await index.sync(service)).changed == 1


async def test_a_rate_limit_is_waited_out(index, service):
    service.replies += [web.Response(status=429, headers={"Retry-After": "0.3"})]
    service.replies += [service.throttled(0)]
    start = time.monotonic()
    syncing = asyncio.create_task(index.sync(service))
    while len(service.requests) < 2:
        await asyncio.sleep(0.01)

    assert time.monotonic() - start >= 0.3
    assert (await syncing).error is None
    assert await index.titles() == set(PAGES)


async def test_a_long_rate_limit_ends_the_sync_and_holds_back_the_next(index, service):
    service.replies += [service.throttled(1800)]
    syncer = index.syncer(service.entry(), service.env())

    reports = [await syncer.sync(syncer.entries[0]) for _ in range(2)]

    assert all("rate limit is used up for about 30 min" in each.error for each in reports)
    assert len(service.requests) == 1


async def test_a_bad_token_keeps_the_index_names_its_setting_and_is_never_written(
    index, service, tmp_path, caplog
):
    caplog.set_level(logging.DEBUG, "adapters")
    await index.sync(service)
    service.secret = "a newer one"

    report = await index.sync(service)

    assert service.setting in report.error
    assert await index.titles() == set(PAGES)
    stored = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert report.error.encode() in stored
    assert TOKEN.encode() not in stored + caplog.text.encode()


@pytest.mark.parametrize("reply", ["<h1>Log in</h1>", "{}", "[]", None])
async def test_an_outage_or_a_stranger_in_its_place_keeps_the_index(index, service, reply):
    await index.sync(service)
    service.down = reply is None
    service.replies += [web.Response(text=reply) for _ in range(20)]

    assert (await index.sync(service)).error
    assert await index.titles() == set(PAGES)


async def test_a_redirect_takes_no_credential_to_another_site(index, service):
    other = DocsSite()
    service.replies += [web.Response(status=307, headers={"Location": other.url}) for _ in range(3)]

    report = await index.sync(service)
    other.close()

    assert report.error
    assert other.requests == []


@all_but(Zendesk)
async def test_a_sync_that_is_cut_off_goes_on_where_it_was(index, service, monkeypatch):
    monkeypatch.setattr(connector, "_FETCHED_TOGETHER", 1)
    fetch_body = service.body

    def cut_off(each):
        if len(service.bodies) == 3:
            syncing.cancel()
        return fetch_body(each)

    service.body = cut_off
    syncing = asyncio.create_task(index.sync(service))
    await asyncio.wait([syncing])
    service.body, service.bodies = fetch_body, []

    assert (await index.sync(service)).added == len(set(service.bodies)) == 2
