"""Receipts in Chromium, by mouse, touch and keyboard."""

import pytest
from playwright.async_api import expect

from tests.adapters.web.example_receipts import ANNUAL, CHECKED, LETTER, RECEIPTED, answered
from tests.adapters.web.example_run import REVIEWING
from tests.adapters.web.test_browser import page

__all__ = ["page"]

pytestmark = pytest.mark.slow

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}


def sentence(page, words):
    return page.locator(".sentence", has_text=words).first


async def expect_in_view_beside(page, pointed):
    await expect(page.get_by_role("dialog")).to_be_in_viewport(ratio=0.99)
    await expect(page.get_by_role("dialog").locator("mark").first).to_be_in_viewport(ratio=0.99)
    await expect(pointed).to_be_in_viewport()
    one, other = await pointed.bounding_box(), await page.get_by_role("dialog").bounding_box()
    upper, lower = sorted((one, other), key=lambda box: box["y"])
    assert 0 <= lower["y"] - upper["y"] - upper["height"] < 20


async def test_pointing_shows_the_source_once_the_run_ends_and_moves_no_text(
    page, serve, assistant
):
    assistant.show(REVIEWING)
    await page.goto(f"{await serve()}/runs/r1")
    await assistant.watched.wait()
    assistant.show(RECEIPTED)
    await expect(page.get_by_text("Point at a sentence")).to_be_visible()
    annual, receipt = sentence(page, "Annual"), page.get_by_role("dialog")
    before = await annual.bounding_box()
    await annual.hover()
    await expect(receipt.locator("mark")).to_have_text(ANNUAL.quote)
    await expect_in_view_beside(page, annual)
    assert await annual.bounding_box() == before

    await receipt.get_by_role("link", name="Open Billing handbook").hover()
    await page.wait_for_timeout(400)
    await expect(receipt).to_be_visible()
    await page.get_by_role("heading", level=1).hover()
    await expect(receipt).to_have_count(0)

    await annual.hover()
    await receipt.get_by_text("Billing handbook › Refunds", exact=True).click()
    await expect(page.locator("#source-1 mark").first).to_be_visible()
    await expect(receipt).to_have_count(0)


async def test_the_keyboard_reaches_each_receipt_and_its_links(page, serve, assistant):
    assistant.show(RECEIPTED)
    await page.goto(f"{await serve()}/runs/r1")
    annual, receipt = sentence(page, "Annual"), page.get_by_role("dialog")
    await page.locator("#status").press("Tab")
    await expect(annual).to_be_focused()
    await expect(annual).to_have_accessible_description(
        f"Backed. The reviewer's evidence. Billing handbook › Refunds: “{ANNUAL.quote}”"
    )
    await expect_in_view_beside(page, annual)
    await page.keyboard.press("Escape")
    await expect(receipt).to_have_count(0)

    for key in ("Enter", "Tab", "Tab"):
        await page.keyboard.press(key)
    await expect(receipt.get_by_role("link", name="Open Billing handbook")).to_be_focused()
    await page.keyboard.press("Escape")
    await expect(annual).to_be_focused()
    await page.wait_for_timeout(100)
    await expect(receipt).to_have_count(0)

    for status in ("Matched by words", "Has a finding", "No evidence given"):
        await page.keyboard.press("Tab")  # to the citation
        await page.keyboard.press("Tab")
        await expect(receipt).to_contain_text(status)
    await page.keyboard.press("Tab")
    await expect(receipt).to_have_count(0)


@pytest.mark.parametrize("page", [PHONE], indirect=True)
async def test_a_tap_shows_the_source_anywhere_in_a_long_answer_on_a_phone(page, serve, assistant):
    steps = "\n".join(f"- Step {n} is refunded within 30 days." for n in range(40))
    code = "```\n" + "refund --plan annual\n" * 60 + "```"
    assistant.show(answered(f"{steps}\n\n|Plan|Days|\n|-|-|\n|Annual|30|\n\n{code}"))
    await page.goto(f"{await serve()}/runs/r1")
    receipt = page.get_by_role("dialog")
    for words, edge in (("Step 9 ", "start"), ("Step 30 ", "end"), ("Annual", "center")):
        pointed = sentence(page, words)
        await pointed.evaluate("(it, block) => it.scrollIntoView({ block })", edge)
        await pointed.tap()
        await expect_in_view_beside(page, pointed)
        await receipt.get_by_role("button", name="Close").tap()
        await expect(receipt).to_have_count(0)

    await sentence(page, "--plan").tap()
    await expect(receipt).to_be_in_viewport(ratio=0.99)
    assert await page.evaluate("document.documentElement.scrollWidth") == 360
    await page.touchscreen.tap(3, 3)
    await expect(receipt).to_have_count(0)


async def test_the_desk_shows_receipts_too(page, serve, assistant):
    assistant.desk.fill("Refunds?")
    assistant.desk.traces["r1"] = assistant.desk.traces["r1"].but(run=RECEIPTED)
    await page.goto(f"{await serve()}/desk/runs/r1")
    await sentence(page, "Annual").hover()
    await expect_in_view_beside(page, sentence(page, "Annual"))


async def test_a_checked_text_has_receipts_and_a_correction_to_copy(page, serve, assistant):
    assistant.verdict = CHECKED
    await page.goto(f"{await serve()}/check")
    await page.get_by_label("Your text").fill(LETTER)
    for _ in range(2):  # The second verdict replaces a receipt that is open.
        await page.get_by_label("Your text").press("Control+Enter")
        await expect(page.get_by_role("heading", name="Needs revising")).to_be_focused()
        await page.keyboard.press("Tab")
        await expect(page.get_by_role("dialog").locator("mark")).to_have_text(ANNUAL.quote)
    await page.get_by_role("button", name="Copy").click()
    await expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert await page.evaluate("navigator.clipboard.readText()") == CHECKED.corrected
