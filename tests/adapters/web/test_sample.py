"""The sample handbook, with the real assistant."""

import pytest
from playwright.async_api import expect

from adapters.web.views.sample import QUESTIONS
from core.knowledge.access import SAMPLE_COLLECTION
from core.knowledge.search import Query
from tests.adapters.web.conftest import MODEL
from tests.adapters.web.test_browser import page
from tests.adapters.web.test_views import parsed, texts
from tests.fakes.model import PASS, SILENT, ScriptedModel, backing
from tests.harness import assistant_for

__all__ = ["page"]

OURS = b"# Refunds\n\nAnnual plans can be refunded within 14 days."


async def front_page(client):
    return parsed(await (await client.get("/")).text())


async def found(assistant, collections, text=QUESTIONS[0]):
    sources = (await assistant.search(Query(text=text, collections=collections))).sources
    return {source.collection for source in sources}


async def test_the_sample_never_mixes_with_a_teams_documents_or_removes_them(tmp_path, connect):
    async with assistant_for(tmp_path, ScriptedModel()) as assistant:
        client, desk = await connect(assistant=assistant), assistant.desk
        assert texts(await front_page(client), "#sample button") == ["Load the sample"]
        for _ in range(2):
            await client.post("/page/sample/load", raise_for_status=True)
        assert texts(await front_page(client), "option[selected]") == ["Sample handbook"]
        assert await found(assistant, (SAMPLE_COLLECTION,)) == {SAMPLE_COLLECTION}
        assert await found(assistant, None) == await found(assistant, ("default",)) == set()

        assert (await desk.upload("ours.md", OURS, SAMPLE_COLLECTION)).kind == "invalid"
        assert (await desk.approve("Why?", "So.", SAMPLE_COLLECTION)).kind == "invalid"
        for collection in ("default", "sample"):
            await desk.upload("billing.md", OURS, collection)
        assert texts(await front_page(client), "option[selected]") == ["All collections"]
        assert SAMPLE_COLLECTION not in await found(assistant, None)
        before = await desk.documents()

        await client.post("/page/sample/remove", raise_for_status=True)
        assert await found(assistant, (SAMPLE_COLLECTION,)) == set()
        assert await desk.documents() == before
        assert [listing.collection for listing in before] == ["default", "sample"]
        assert not (await front_page(client)).select("#sample")


async def test_the_suggested_questions_find_their_page_or_leave_no_gap(tmp_path, connect):
    async with assistant_for(tmp_path, ScriptedModel(writer=[SILENT])) as assistant:
        client = await connect(assistant=assistant)
        await client.post("/page/sample/load")
        nearest = []
        for question in QUESTIONS:
            body = {"topic": question, "collection": SAMPLE_COLLECTION, "documents_only": True}
            run = await (await client.post("/api/run", json=body)).json()
            nearest += [source["location"] for source in run["sources"][:1]]
        assert nearest[:2] == ["Refunds", "Cancelling"]
        assert (run["outcome"], await assistant.desk.gaps(limit=9)) == ("declined", [])


@pytest.mark.slow
async def test_a_newcomer_loads_the_sample_tries_it_and_removes_it(tmp_path, serve, page):
    draft = "Annual plans can be refunded within 30 days of purchase [1]."
    model = ScriptedModel(writer=[draft], reviewer=[backing("30 days"), PASS])
    async with assistant_for(tmp_path, model) as assistant:
        await page.goto(url := await serve(assistant=assistant, model=MODEL.but(trial=True)))
        await expect(page.locator("#sample")).to_be_in_viewport(ratio=1)
        await page.get_by_role("button", name="Load the sample").click()
        await page.get_by_role("link", name=QUESTIONS[0]).click(timeout=60_000)
        await expect(page.get_by_label("Your question")).to_have_value(QUESTIONS[0])
        await page.get_by_role("button", name="Ask").click()
        await expect(page.locator("#status")).to_contain_text("1 of 1 statement backed by 1 page")

        await page.get_by_role("link", name="New question").click()
        await page.get_by_role("link", name="within 60 days").click()
        await page.get_by_role("button", name="Check").click()
        await expect(page.get_by_role("heading", name="Needs revising")).to_be_visible()

        await page.goto(url)
        await page.get_by_role("button", name="Remove the sample").click()
        await expect(page.get_by_role("button", name="Load the sample")).to_be_visible()


@pytest.mark.slow
async def test_the_page_follows_the_model_until_it_is_ready(serve, page):
    states = ["The model is being downloaded."]
    await page.goto(await serve(model=MODEL.but(small=True), model_status=lambda: states[-1]))
    await expect(page.locator("#model")).to_have_text(states[0])
    for state in ("The model is being loaded.", ""):
        states.append(state)
        await expect(page.locator("#model")).to_have_text(state)
