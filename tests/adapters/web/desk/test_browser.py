"""The desk in Chromium."""

from pathlib import Path

import pytest
from playwright.async_api import expect

from adapters.web.views.desk.documents import MAX_UPLOAD_BYTES
from core.desk.approved import Approval
from tests.adapters.web.desk.reading import BILLING, INVOICE, LISTS, REFUNDS, SINGLES
from tests.adapters.web.desk.staged import LISTING
from tests.adapters.web.test_browser import page
from tests.fakes.chat import origin

__all__ = ["page"]

pytestmark = pytest.mark.slow


@pytest.fixture
async def url(serve, chat):
    return await serve(assistant=chat.assistant)


async def upload(page, data, name="billing.md"):
    await page.get_by_label("File").set_input_files({"name": name, "mimeType": "", "buffer": data})
    await page.get_by_role("button", name="Upload").click()


async def test_a_gap_is_answered_by_keyboard_behind_the_token(page, serve, chat):
    await chat.ask(INVOICE)
    await page.goto(f"{await serve(assistant=chat.assistant, token='sesame')}/desk")
    await page.get_by_label("Token").fill("sesame")
    await page.keyboard.press("Enter")
    await page.get_by_role("link", name="1 Open gap").press("Enter")
    await page.get_by_role("link", name="Write the answer").press("Enter")
    await expect(page.get_by_role("textbox", name="Answer", exact=True)).to_be_focused()
    await expect(page.get_by_label("Full members who ask in that channel")).to_be_checked()
    await page.keyboard.type("Open Settings, then Invoices.")
    for key in ("Tab", "Tab", "ArrowUp", "Tab"):
        await page.keyboard.press(key)
    await page.keyboard.type("Billing team")
    await page.keyboard.press("Control+Enter")
    await expect(page.get_by_text("that it answers are closed")).to_be_focused()
    await expect(page.get_by_role("heading", name="No open gaps")).to_be_visible()
    (saved,) = await chat.assistant.desk.approved()
    assert (saved.question, saved.answer) == (INVOICE, "Open Settings, then Invoices.")
    assert (saved.collection, saved.author) == ("default", "Billing team")


async def test_a_refused_answer_stays_as_it_was_typed(page, url):
    await page.goto(f"{url}/desk/approved/new")
    await page.get_by_label("Question").fill(INVOICE)
    await page.get_by_role("textbox", name="Answer", exact=True).fill("a" * 8001)
    await page.get_by_role("button", name="Save").click()
    await expect(page.get_by_role("alert")).to_contain_text("the limit is 8,000")
    await page.context.set_offline(True)
    await page.get_by_role("button", name="Save").click()
    await expect(page.get_by_role("alert")).to_contain_text("can't be reached")
    await expect(page.get_by_label("Question")).to_have_value(INVOICE)
    await expect(page.get_by_role("textbox", name="Answer", exact=True)).to_have_value("a" * 8001)


async def test_a_changed_document_suspends_an_answer_until_it_is_reinstated(page, url, chat):
    await page.goto(f"{url}/desk/documents")
    await upload(page, BILLING)
    await expect(page.get_by_text("billing.md is added.")).to_be_visible()
    run = await chat.ask(REFUNDS)
    approval = Approval(
        question=REFUNDS, answer="For 30 days.", collection="default", run_id=run.id
    )
    await chat.assistant.approve(approval, by=origin("USTAFF"))
    await upload(page, BILLING.replace(b"30", b"14"))
    await expect(page.get_by_text("billing.md is replaced.")).to_be_visible()

    await page.get_by_role("link", name="Approved").click()
    await expect(page.get_by_text("billing.md has changed.")).to_be_visible()
    await page.get_by_role("link", name="Look again").click()
    await page.get_by_role("textbox", name="Answer", exact=True).fill("For 14 days.")
    await page.get_by_role("button", name="Save and reinstate").click()
    await expect(page.locator(".badge")).to_have_text("Active")
    await expect(page.get_by_text("For 14 days.")).to_be_visible()
    await page.get_by_role("button", name="Retire").click()
    await expect(page.locator(".badge")).to_have_text("Retired")


async def test_a_file_over_the_limit_is_refused_and_removal_asks_first(page, url, tmp_path):
    await page.goto(f"{url}/desk/documents")
    (tmp_path / "large.txt").write_bytes(bytes(MAX_UPLOAD_BYTES + 1))
    await page.get_by_label("Collection", exact=True).fill("hr")
    await page.get_by_label("File").set_input_files(tmp_path / "large.txt")
    await page.get_by_role("button", name="Upload").click()
    await expect(page.get_by_role("alert")).to_contain_text("limit of 25 MB")
    await upload(page, BILLING, "Größe & co.md")
    await expect(page.get_by_text("Collection hr")).to_be_visible()

    page.once("dialog", lambda dialog: dialog.dismiss())
    await page.get_by_role("button", name="Remove").click()
    await page.reload()
    page.once("dialog", lambda dialog: dialog.accept())
    await page.get_by_role("button", name="Remove").click()
    await expect(page.get_by_text("Größe & co.md is removed from hr.")).to_be_visible()
    await expect(page.get_by_role("heading", name="No documents yet")).to_be_visible()


async def test_embedding_turns_to_ready_without_a_reload(page, url, chat, monkeypatch):
    listings = [LISTING.but(state="embedding")]

    async def documents():
        return listings

    monkeypatch.setattr(chat.assistant.desk, "documents", documents)
    await page.goto(f"{url}/desk/documents")
    await expect(page.locator(".badge")).to_have_text("Embedding")
    await page.get_by_label("Collection", exact=True).first.fill("half typed")
    listings[:] = [LISTING]

    await expect(page.locator(".badge")).to_have_text("Ready", timeout=20_000)
    await expect(page.get_by_label("Collection", exact=True).first).to_have_value("half typed")
    page.once("dialog", lambda dialog: dialog.accept())
    await page.get_by_role("button", name="Remove").click()
    await expect(page.get_by_text("billing.md is removed from default.")).to_be_visible()


async def test_a_run_is_found_read_and_exported_and_its_call_and_gap_closed(page, url, chat):
    await chat.assistant.desk.upload("billing.md", BILLING, "default")
    run = await chat.ask(REFUNDS)
    await chat.ask(f"{REFUNDS} Really?")
    await chat.assistant.vote(run.id, by=origin(), up=False, reason="It is 14 days now.")
    await chat.assistant.call_person(run.id, by=origin())
    await page.goto(f"{url}/desk/runs")
    await page.get_by_label("Voted down").check()
    await page.get_by_role("searchbox").fill("annual")
    await page.keyboard.press("Enter")
    await expect(page.locator(".rows > li")).to_have_count(1)
    async with page.expect_download() as download:
        await page.get_by_role("link", name="Export as CSV").click()
    assert Path(await (await download.value).path()).read_text("utf-8").count(REFUNDS) == 1

    await page.get_by_role("link", name=REFUNDS).click()
    await expect(page.get_by_text("It is 14 days now.")).to_be_visible()
    await page.get_by_role("link", name="Source 1").first.click()
    await expect(page.locator("#source-1 blockquote")).to_be_visible()
    for tab, button, left in (
        ("Calls", "Mark as handled", "Nobody is waiting"),
        ("Gaps", "Close", "No open gaps"),
    ):
        await page.get_by_role("link", name=tab).click()
        await page.get_by_role("button", name=button).click()
        await expect(page.get_by_role("heading", name=left)).to_be_visible()


async def test_every_page_fits_a_phone_and_fetches_nothing_else(page, serve, assistant):
    assistant.desk.fill("w" * 300)
    url, fetched = await serve(), []
    page.on("request", lambda request: fetched.append(request.url.removeprefix(url)))
    await page.set_viewport_size({"width": 320, "height": 640})
    for path in LISTS + SINGLES:
        await page.goto(url + path)
        await page.locator("details").evaluate_all("all => all.forEach(d => d.open = true)")
        assert await page.evaluate("document.documentElement.scrollWidth") == 320, path
    assert all(path.startswith(("/desk", "/static/", "/page/")) for path in fetched)
