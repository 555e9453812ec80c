"""Time each page of the desk with 100,000 runs stored, and with 1,000.

    python -m bench.desk

Both databases are SQLite, and hold the same 3,000 documents and 300 approved answers. Each time is
the median of whole HTTP requests over loopback, which go to the two servers in turn.
"""

import argparse
import asyncio
import statistics
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path

import aiohttp

from adapters.web.app import listening
from adapters.web.config import WebConfig
from bench.desk_data import DAYS, fill
from core.desk.limits import DAY
from core.desk.overview import RunFilter
from tests.adapters.web.conftest import app_for
from tests.fakes.model import ScriptedModel
from tests.harness import assistant_for

FEW = 1_000
PAGES = {
    "Overview, 30 days": "/desk",
    "Overview, 90 days": "/desk?days=90",
    "Runs": "/desk/runs",
    "Runs, 80 days back": "/desk/runs?before={long_ago}",
    "Runs, a common word": "/desk/runs?q=refund",
    "Runs, a word in none": "/desk/runs?q=zeppelin",
    "Runs, failed and voted down (none)": "/desk/runs?outcome=failed&down=on",
    "A trace": "/desk/runs/{run}",
    "Gaps": "/desk/gaps",
    "Write the answer": "/desk/gaps/{gap}",
    "Calls": "/desk/calls",
    "Approved answers": "/desk/approved",
    "Documents": "/desk/documents",
}


async def serving(stack, runs):
    """A client of a server that holds so many runs, and what the addresses above need."""
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    assistant = await stack.enter_async_context(assistant_for(folder, ScriptedModel()))
    fill(assistant.services.database, runs=runs, documents=3_000, approved=300)
    config = WebConfig(port=0)
    url = await stack.enter_async_context(listening(app_for(assistant, config), config))
    client = await stack.enter_async_context(aiohttp.ClientSession(url, raise_for_status=True))
    (run,) = await assistant.desk.runs(RunFilter(), limit=1)
    (gap,) = await assistant.desk.gaps(limit=1)
    return client, {"run": run.id, "gap": gap.id, "long_ago": time.time() - (DAYS - 10) * DAY}


async def milliseconds(client, url):
    start = time.perf_counter()
    await (await client.get(url)).read()
    return (time.perf_counter() - start) * 1_000


async def measure(runs, repeats):
    async with AsyncExitStack() as stack:
        servers = [await serving(stack, count) for count in (FEW, runs)]
        print(f"| Page | {FEW:,} runs | {runs:,} runs | Ratio |\n|---|--:|--:|--:|")
        for name, url in PAGES.items():
            rounds = [
                [await milliseconds(client, url.format(**known)) for client, known in servers]
                for _ in range(repeats)
            ]
            few, many = map(statistics.median, zip(*rounds, strict=True))
            print(f"| {name} | {few:.0f} ms | {many:.0f} ms | {many / few:.1f} |")
        few, many = [await milliseconds(client, "/desk/export/runs") for client, _ in servers]
        print(f"| CSV of every run, once | {few:,.0f} ms | {many:,.0f} ms | {many / few:.1f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=9)
    arguments = parser.parse_args()
    asyncio.run(measure(arguments.runs, arguments.repeats))
