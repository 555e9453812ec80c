"""Follow-ups in Chromium."""

import pytest
from playwright.async_api import expect

from core.assistant import Accepted, Refused
from tests.adapters.web.example_run import CLARIFYING, CORRECTED, REVIEWING, STARTED
from tests.adapters.web.test_browser import page

__all__ = ["page"]

pytestmark = pytest.mark.slow


async def test_a_run_that_ends_live_is_followed_by_keyboard_despite_a_refusal(
    page, serve, assistant
):
    assistant.show(REVIEWING)
    await page.goto(f"{await serve()}/runs/r1")
    await assistant.watched.wait()
    assistant.show(CORRECTED)
    await page.get_by_role("link", name="New question").press("Tab")
    await expect(page.get_by_label("Follow up")).to_be_focused()
    await page.keyboard.type("Shorter")
    assistant.admission = Refused(kind="limit", message="Today's budget is spent.")
    await page.keyboard.press("Control+Enter")
    await expect(page.locator("#follow-up [role=alert]")).to_have_text("Today's budget is spent.")
    await expect(page.get_by_label("Follow up")).to_have_value("Shorter")

    assistant.admission = Accepted(run_id="r2")
    assistant.others["r2"] = CORRECTED.but(id="r2", topic="Shorter", follows="r1")
    for key in ("Tab", "Enter"):
        await page.keyboard.press(key)
    await expect(page.get_by_role("heading", level=1)).to_have_text("Shorter")
    assert [(asked.text, asked.follows) for asked in assistant.received] == [("Shorter", "r1")] * 2
    await page.get_by_role("link", name=CORRECTED.topic).click()
    await page.wait_for_url("**/runs/r1")


async def test_a_question_back_is_answered_where_it_is_asked(page, serve, assistant):
    assistant.show(STARTED)
    await page.goto(f"{await serve()}/runs/r1")
    await assistant.watched.wait()
    assistant.show(CLARIFYING)
    await expect(page.get_by_label("Your answer")).to_be_focused()
    await expect(page.get_by_label("Your answer")).to_have_accessible_description("Which plan?")
    await page.keyboard.type("Annual")
    async with page.expect_response("**/page/ask"):
        await page.keyboard.press("Control+Enter")
    assert (assistant.received[0].text, assistant.received[0].follows) == ("Annual", "r1")
