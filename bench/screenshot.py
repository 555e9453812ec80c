"""Take the README's picture: a question on the sample handbook, with its receipts.

    python -m bench.screenshot WORK_FOLDER [--endpoint]

See bench/exchange.py for the model. It needs Chromium, and writes docs/receipts.png.
"""

import argparse
import asyncio
import shutil
import tempfile
from pathlib import Path

from playwright.async_api import async_playwright

from adapters.web.app import listening
from adapters.web.config import WebConfig
from bench.exchange import model_for
from bench.help_centre import Patient
from bot.sample import SampleHandbook
from core.knowledge.access import SAMPLE_COLLECTION
from core.question import Question
from tests.adapters.web.conftest import app_for
from tests.harness import assistant_for
from tests.processes import ROOT

QUESTION = "A customer on the annual plan wants to cancel after three weeks. Do they get a refund?"


async def photograph(url: str) -> None:
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = await browser.new_page(viewport={"width": 820, "height": 640}, device_scale_factor=2)
        await page.goto(url)
        await page.locator("#answer [tabindex]").last.click()
        clip = {"x": 30, "y": 100, "width": 760, "height": 456}
        await page.screenshot(path=ROOT / "docs/receipts.png", clip=clip, animations="disabled")
        await browser.close()


async def main(work: Path, *, endpoint: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with (
            model_for(work, endpoint=endpoint) as model,
            assistant_for(Path(folder), patient := Patient(model)) as bot,
            listening(app_for(bot, WebConfig(port=0)), WebConfig(port=0)) as url,
        ):
            await SampleHandbook(bot.services.knowledge.library).load()
            asked = await bot.ask(Question(text=QUESTION, collections=(SAMPLE_COLLECTION,)))
            await bot.settled()
            if not patient.has_waited:
                await photograph(f"{url}/runs/{asked.run_id}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--endpoint", action="store_true")
    asyncio.run(main(**vars(parser.parse_args())))
