"""A support lead's day on the page, in Chromium. Screenshots go to the test's folder."""

import pytest
from playwright.async_api import expect

from tests.adapters.web.desk.conftest import TOML
from tests.adapters.web.desk.reading import BILLING, REFUNDS
from tests.adapters.web.test_browser import page
from tests.fakes.chat import Chat, origin
from tests.fakes.model import SILENT, ScriptedModel, matching, problem, receipts
from tests.harness import assistant_for

__all__ = ["page"]

pytestmark = [pytest.mark.slow, pytest.mark.timeout(300)]

SSO, SIGN_ON, OKTA = "Do you have SSO?", "Is single sign-on supported?", "Can we log in with Okta?"
ANSWER = "Annual plans can be refunded within {} days [1]."


@pytest.fixture
async def chat(tmp_path):
    """Four questions have been asked, one has been voted down, and for one a person is called."""
    overturned = receipts(problem("It is 14 days now.", "1.1"), decision="revise")
    model = ScriptedModel(
        writer=[ANSWER.format(30), SILENT, SILENT, SILENT, ANSWER.format(14)],
        reviewer=[receipts("1.1"), overturned, receipts("1.1")],
        matches=[matching(("SSO", "single sign-on"))],
    )
    async with assistant_for(tmp_path, model, toml=TOML) as assistant:
        chat = Chat(assistant)
        chat.known_names["slack:C1"] = "#support"
        await assistant.desk.upload("billing.md", BILLING, "default")
        runs = [
            await chat.ask(text, origin().but(name="Alice"))
            for text in (REFUNDS, SSO, SIGN_ON, OKTA)
        ]
        await assistant.vote(runs[0].id, by=origin("U2"), up=False, reason="Not in Brazil.")
        await assistant.call_person(runs[1].id, by=origin())
        await assistant.settled()
        yield chat


@pytest.fixture
async def go(page, serve, chat):
    url = await serve(assistant=chat.assistant)
    return lambda path: page.goto(f"{url}/desk/{path}")


@pytest.fixture
def sees(page, tmp_path):
    async def sees(text, screenshot=None):
        await expect(page.get_by_text(text).first).to_be_visible()
        if screenshot:
            await page.screenshot(path=tmp_path / f"{screenshot}.png", full_page=True)

    return sees


def press(page, name):
    return page.get_by_role("button", name=name).first.click()


async def test_a_call_is_claimed_answered_and_reopened(page, go, sees, chat):
    await go("calls")
    await page.get_by_label("Your name").fill("Kim")
    await press(page, "Claim")
    await sees("Claimed by Kim", "calls")
    await sees("#support")

    await page.get_by_role("link", name="Reply").click()
    await page.get_by_role("textbox", name="Reply", exact=True).fill("Yes, by SAML.")
    await sees("The question", "reply")
    await press(page, "Send to asker")
    await sees("Nobody is waiting")
    await chat.assistant.settled()
    assert [(reply.by.name, reply.text) for reply in chat.replies] == [("Kim", "Yes, by SAML.")]

    await page.get_by_role("link", name="Handled").click()
    await sees("Handled by Kim")
    await press(page, "Reopen")
    await sees("The call is waiting again.")


async def test_gaps_are_merged_split_restored_and_answered(page, go, sees):
    await go("gaps")
    await sees("Not in Brazil.", "gaps")
    await page.get_by_role("link", name=OKTA, exact=True).click()
    await page.get_by_label("The other gap").select_option(label=SSO)
    await press(page, "Merge")
    await sees("The two gaps are now one.", "merged")

    await page.get_by_role("link", name=SSO, exact=True).click()
    await press(page, f"Split off: {SIGN_ON}")
    await expect(page.locator(".rows > li")).to_have_count(3)
    await press(page, "Undo")
    await sees("That change is undone.")

    await page.get_by_role("link", name=SSO, exact=True).click()
    await page.get_by_role("textbox", name="Answer", exact=True).fill("Yes, by SAML.")
    await page.get_by_role("checkbox", name=OKTA).uncheck()
    await sees("Full members who ask in that channel", "gap")
    await press(page, "Save")
    await sees("The answer is saved")
    await expect(page.locator(".rows .title")).to_have_text([OKTA, REFUNDS])


async def test_a_conflict_is_shown_overruled_and_taken_back(page, go, sees, chat):
    desk, answer = chat.assistant.desk, page.get_by_role("textbox", name="Answer", exact=True)
    saved = await desk.approve(SSO, "Not yet.", "default", author="Ann")
    await go(f"approved/{saved.id}")
    await desk.approve(SSO, "From March.", "default", author="Bo", replaces=saved.id)

    await answer.fill("Yes, by SAML.")
    await press(page, "Save")
    await sees("reads “From March.”", "conflict")
    await press(page, "Save anyway")
    await sees("The answer is saved")

    await go(f"approved/{saved.id}")
    await page.get_by_role("link", name="Restore").first.click()
    await sees("The form shows version 2.", "history")
    await press(page, "Save")
    await sees("The answer is saved")
    assert [(a.answer, a.author) for a in await desk.approved()] == [("From March.", "Ann")]


async def test_a_changed_page_shows_what_it_overturned(page, go, sees, chat):
    await chat.assistant.desk.upload("billing.md", BILLING.replace(b"30", b"14"), "default")
    await chat.assistant.rechecker.recheck_runs()

    await go("changes")
    await sees("refunded within 14 days of purchase", "changes")
    await page.get_by_role("link", name=REFUNDS).click()
    await sees("Corrected answer", "outdated")
