"""The page in Chromium. Any script error or breach of the CSP fails the test."""

import shutil

import pytest
from playwright.async_api import async_playwright, expect

from core.assistant import Refused
from core.run import Outdated
from tests.adapters.web.example_run import (
    CORRECTED,
    REVIEWING,
    REVISING,
    STARTED,
    WRITING,
)
from tests.adapters.web.test_clipboard import CLEAN

pytestmark = pytest.mark.slow


@pytest.fixture
async def page(request):
    """Its parameter, if it has one, describes the device."""
    expect.set_options(timeout=30_000)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        context = await browser.new_context(
            permissions=["clipboard-read", "clipboard-write"],
            ignore_https_errors=True,
            **getattr(request, "param", {}),
        )
        page = await context.new_page()
        faults = []
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line))
        yield page
        await browser.close()
    assert not faults


async def test_ask_by_keyboard_and_watch_each_stage(page, serve, assistant):
    assistant.show(STARTED)
    await page.goto(await serve())
    await expect(page.get_by_label("Your question")).to_be_focused()
    await page.keyboard.type("Can I get a refund?")
    for key in ("Tab", "ArrowDown", "Control+Enter"):
        await page.keyboard.press(key)
    await expect(page.get_by_role("status")).to_have_text("Drafting…")
    assert assistant.received[0].mode == "explain"

    assistant.show(WRITING)
    await expect(page.locator("#answer")).to_have_text("Annual plans can")
    assistant.show(REVIEWING)
    await expect(page.get_by_role("status")).to_contain_text("not yet reviewed")
    await page.reload()
    await page.get_by_role("link", name="Source 1").first.click()
    assistant.show(REVISING)
    await expect(page.get_by_text("The source gives another figure.")).to_be_visible()
    assistant.show(CORRECTED)
    await expect(page.get_by_role("status")).to_contain_text("Corrected once")
    await expect(page.locator("ins")).to_have_text("30")
    await expect(page.locator("#source-1 blockquote")).to_be_visible()


@pytest.mark.parametrize("has_api", [True, False])
async def test_copy_gives_clean_text_and_html_with_or_without_the_clipboard_api(
    page, serve, has_api
):
    await page.goto(f"{await serve()}/runs/r1")
    await page.evaluate("window.board = navigator.clipboard")
    if not has_api:
        await page.evaluate("delete Navigator.prototype.clipboard")
    read = "async (type) => (await (await board.read())[0].getType(type)).text()"
    await page.get_by_role("button", name="Copy", exact=True).click()
    await expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert await page.evaluate(read, "text/plain") == CLEAN
    assert "within 30 days</strong>" in await page.evaluate(read, "text/html")

    await page.get_by_role("button", name="Copy with sources").click()
    await expect(page.get_by_role("button", name="Copy with sources")).to_have_count(0)
    assert "[1] Billing handbook" in await page.evaluate(read, "text/plain")
    await expect(page.get_by_role("button", name="Copy with sources")).to_be_visible()


async def test_stop_and_try_again_without_losing_focus(page, serve, assistant):
    assistant.show(WRITING)
    await page.goto(f"{await serve()}/runs/r1")
    await page.get_by_role("button", name="Stop").focus()
    assistant.show(REVIEWING)
    await expect(page.get_by_role("status")).to_contain_text("Reviewing")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("heading", name="Cancelled").first).to_be_focused()
    await page.get_by_role("button", name="Try again").click()
    await expect(page.get_by_role("status")).to_have_text("Drafting…")


async def test_a_refusal_is_shown_and_the_question_kept(page, serve, assistant):
    assistant.admission = Refused(kind="limit", message="Today's budget is spent.")
    await page.goto(await serve())
    await page.get_by_label("Your question").fill("Refunds?")
    await page.get_by_role("button", name="Ask").click()
    await expect(page.get_by_role("alert")).to_have_text("Today's budget is spent.")
    await expect(page.get_by_label("Your question")).to_have_value("Refunds?")


async def test_check_this_marks_the_words_and_gives_the_evidence(page, serve, assistant):
    await page.goto(f"{await serve()}/check")
    await page.get_by_label("Your text").fill("Ask <b>within 60 days</b>.")
    await page.get_by_role("button", name="Check").click()
    await expect(page.get_by_role("heading", name="Needs revising")).to_be_focused()
    await expect(page.locator("mark")).to_have_text("within 60 days")
    await expect(page.get_by_text('says "within 30 days of purchase"')).to_be_visible()
    assert assistant.received[0].sources is None


async def test_signing_in_leads_on_to_the_run(page, serve):
    await page.goto(f"{await serve(token='sésame')}/runs/r1")
    await page.get_by_label("Token").fill("sésame")
    await page.keyboard.press("Enter")
    await expect(page.locator("#answer")).to_contain_text("within 30 days")
    assert await page.evaluate("document.cookie") == ""


async def test_a_wide_answer_fits_a_phone_and_fetches_nothing(page, serve, assistant):
    url = await serve()
    table = "|" + "column|" * 20 + "\n|" + "--:|" * 20
    answer = f"{'w' * 300}\n\n```\n{'x' * 300}\n```\n\n{table}\n\n![a]({url}/a) <img src={url}/a>"
    assistant.show(CORRECTED.but(topic=f"{url}/a {'q' * 100}", answer=answer))
    fetched = []
    page.on("request", lambda request: fetched.append(request.url.removeprefix(url)))
    await page.set_viewport_size({"width": 320, "height": 640})
    await page.goto(f"{url}/runs/r1")
    assert await page.evaluate("document.documentElement.scrollWidth") == 320
    assert all(path.startswith(("/runs/", "/static/", "/page/")) for path in fetched)


async def test_an_overturned_answer_says_so_in_plain_view(page, serve, assistant):
    assistant.show(CORRECTED.but(outdated=Outdated(at=0, changes=())))
    await page.goto(f"{await serve()}/runs/r1")
    await expect(page.locator(".notice").get_by_text("Out of date")).to_be_visible()
