"""The page as it is deployed: the real assistant, a token, and a proxy that provides TLS."""

import asyncio
import re
from types import SimpleNamespace

import pytest
from aiohttp import web
from playwright.async_api import expect

from adapters.sources.registry import open_source
from adapters.web import sign_in
from core.desk.overview import RunFilter
from core.model import Failure
from tests.adapters.web.conftest import MODEL
from tests.adapters.web.test_browser import page
from tests.fakes.model import SILENT, ScriptedModel
from tests.fakes.tls_proxy import tls_proxy
from tests.harness import assistant_for

__all__ = ["page"]

pytestmark = pytest.mark.slow

TOKEN = "open-sesame"
RUN = re.compile("/runs/")
PHONE = {"viewport": {"width": 360, "height": 560}, "is_mobile": True, "has_touch": True}


class PausingModel(ScriptedModel):
    """Its writer streams two words, and gives `ending` once `go_on` is set."""

    def __init__(self):
        super().__init__()
        self.ending = "Refunds take five days [1]."
        self.wrote, self.go_on = asyncio.Event(), asyncio.Event()
        self.go_on.set()
        self._scripts["writer"] = [self._write]

    async def complete(self, request, on_text=None):
        if on_text:
            on_text("Refunds take")
        return await super().complete(request)

    async def _write(self, request):
        self.wrote.set()
        await self.go_on.wait()
        return self.ending


@pytest.fixture
async def site(tmp_path, serve, page):
    model, billing = PausingModel(), tmp_path / "billing.md"
    billing.write_text("# Refunds\n\nRefunds take five days.")
    async with assistant_for(tmp_path, model) as assistant:
        await assistant.services.knowledge.library.refresh(open_source(str(billing)), "billing")
        url = await serve(token=TOKEN, assistant=assistant, model=MODEL.but(trial=True))
        async with tls_proxy(url, tmp_path) as proxy:
            await page.goto(proxy.url)
            await type_token(page)
            await expect(page.get_by_label("Your question")).to_be_visible()
            yield SimpleNamespace(url=proxy.url, proxy=proxy, model=model, assistant=assistant)


async def type_token(page):
    await page.get_by_label("Token").fill(TOKEN)
    await page.keyboard.press("Enter")


async def ask(page, question="How long do refunds take?"):
    await page.get_by_label("Your question").fill(question)
    await page.get_by_role("button", name="Ask").click()


async def runs_started(site):
    await site.assistant.settled()
    return len(await site.assistant.desk.runs(RunFilter(), limit=9))


async def test_the_draft_streams_though_the_writer_began_before_the_page_opened(page, site):
    site.model.go_on.clear()
    site.proxy.instead["/page/ask"] = lambda: wait_for(site.model.wrote)
    await ask(page)
    await expect(page.locator("#answer")).to_have_text("Refunds take")
    site.model.go_on.set()
    await page.get_by_role("button", name="Copy", exact=True).click()
    await expect(page.locator("#progress")).to_have_text("Copied")
    assert await page.evaluate("navigator.clipboard.readText()") == "Refunds take five days."


async def wait_for(event):
    await event.wait()


async def test_the_scope_is_shown_and_outlasts_a_follow_up_a_new_tab_and_a_new_question(page, site):
    site.model.ending = SILENT
    await page.get_by_label("Collection").select_option("billing")
    await page.get_by_label("Documents only").check()
    await ask(page, "Do you ship to Mars?")
    scope = "Mode: answer · Collection: billing · Documents only"
    await expect(page.locator("#scope")).to_have_text(scope)
    reword = await page.get_by_role("link", name="Reword the question").get_attribute("href")
    await page.get_by_label("Follow up").fill("And to Venus?")
    await page.keyboard.press("Control+Enter")
    await expect(page.locator("h1")).to_have_text("And to Venus?")
    await expect(page.locator("#scope")).to_have_text(scope)

    tab = await page.context.new_page()
    await tab.goto(site.url)
    await expect(tab.get_by_label("Documents only")).to_be_checked()
    await tab.get_by_label("Documents only").uncheck()
    await tab.goto(site.url + reword)
    await tab.keyboard.type(" Soon.")
    await expect(tab.get_by_label("Your question")).to_have_value("Do you ship to Mars? Soon.")
    await page.get_by_role("link", name="New question").click()
    for each in (tab, page):
        await expect(each.get_by_label("Collection")).to_have_value("billing")
        await expect(each.get_by_label("Documents only")).to_be_checked()


async def test_asking_again_after_a_lost_reply_leads_to_the_first_run(page, site):
    async def time_out():
        return web.Response(status=504)

    site.proxy.instead["/page/ask"] = time_out
    await ask(page)
    await expect(page.get_by_role("alert")).to_have_text("The server answered 504.")
    await ask(page)
    await page.wait_for_url(RUN)
    assert await runs_started(site) == 1

    await page.go_back()
    await ask(page)
    await page.wait_for_url(RUN)
    assert await runs_started(site) == 2


async def test_pressing_ask_while_the_next_page_loads_starts_no_second_run(page, site):
    async def slowly(route):
        await asyncio.sleep(1)
        await route.continue_()

    await page.route(RUN, slowly, times=1)
    await page.get_by_label("Your question").fill("Refunds?")
    await page.evaluate("() => { setInterval(() => document.forms.ask.requestSubmit(), 100) }")
    await page.wait_for_url(RUN)
    assert await runs_started(site) == 1


async def test_a_second_try_again_leads_to_the_run_that_the_first_one_started(page, site):
    answer, site.model.ending = site.model.ending, Failure(kind="unavailable", reason="It is down.")
    await ask(page)
    await page.wait_for_url(RUN)
    failed = page.url
    await expect(page.get_by_role("button", name="Try again")).to_be_visible()
    site.model.ending = answer
    for _ in range(2):
        await page.goto(failed)
        await page.get_by_role("button", name="Try again").click()
        await expect(page.locator("#answer")).to_contain_text("five days")
    assert await runs_started(site) == 2


async def test_an_ended_sign_in_is_named_and_what_was_typed_stays(page, site):
    await page.context.clear_cookies()
    await ask(page)
    await expect(page.get_by_role("alert")).to_contain_text("Your sign-in has ended.")
    async with page.context.expect_page() as opened:
        await page.get_by_role("link", name="Sign in again").click()
    await type_token(tab := await opened.value)
    await expect(tab.get_by_label("Your question")).to_be_visible()
    await page.get_by_role("button", name="Ask").click()
    await expect(page.locator("h1")).to_have_text("How long do refunds take?")


async def test_a_live_run_asks_for_the_token_again_and_then_goes_on(page, site):
    async def after_the_sign_in_ends(route):
        await page.context.clear_cookies()
        await route.fulfill(status=502)

    site.model.go_on.clear()
    await page.route("**/page/runs/*", after_the_sign_in_ends, times=1)
    await ask(page)
    await type_token(page)
    site.model.go_on.set()
    await expect(page.locator("#answer")).to_contain_text("five days")


@pytest.mark.parametrize("path", ["/check?collection=billing", "/desk/runs?q=refunds"])
async def test_signing_out_ends_the_session_and_signing_in_returns_to_the_address(page, site, path):
    [cookie] = await page.context.cookies()
    assert (cookie["name"], cookie["secure"]) == (sign_in.COOKIE, True)
    await page.goto(site.url + path)
    await page.get_by_role("button", name="Sign out").click()
    await page.wait_for_url("**/sign-in")
    await page.goto(site.url + path.replace("?", "/?"))
    await type_token(page)
    await expect(page.get_by_role("navigation", name="Sections")).to_be_visible()
    assert page.url == site.url + path


async def test_a_verdict_goes_when_its_text_or_scope_is_edited(page, site):
    await page.goto(f"{site.url}/check")
    text, verdict = (
        page.get_by_label("Your text"),
        page.get_by_role("heading", name="Passed review"),
    )
    await text.fill("Refunds take five days.")
    await page.keyboard.press("Control+Enter")
    await expect(verdict).to_be_visible()
    await text.fill("Refunds take nine days.")
    await expect(verdict).to_be_hidden()
    await expect(page.get_by_text("Check it again.")).to_be_visible()
    await text.fill("Refunds take five days.")
    await expect(verdict).to_be_visible()
    await page.get_by_label("Collection").select_option("billing")
    await expect(verdict).to_be_hidden()

    site.proxy.instead["/page/check"] = lambda: text.fill("Edited during the check.")
    await page.get_by_role("button", name="Check").click()
    await expect(page.get_by_text("Check it again.")).to_be_visible()
    await expect(verdict).to_be_hidden()


@pytest.mark.parametrize("page", [PHONE], indirect=True)
async def test_on_a_phone_the_button_needs_no_scrolling(page, site):
    for path, name in (("/", "Ask"), ("/check", "Check")):
        await page.goto(site.url + path)
        await expect(page.get_by_role("button", name=name)).to_be_in_viewport(ratio=1)
        assert await page.evaluate("[scrollY, document.body.scrollWidth]") == [0, 360]
