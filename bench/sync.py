"""Requests and memory of syncing a large Confluence space: `python -m bench.sync [--pages N]`.

A real `redraft serve` syncs a fake Confluence Cloud on loopback, by keywords alone. It is restarted
with the embedding model, and syncs the space unchanged while it embeds the pages. Memory is the
peak sum of the resident sizes of the worker and all of its children.
"""

import argparse
import asyncio
import random
import sqlite3
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil

from tests.fakes.services.confluence import ConfluenceCloud
from tests.processes import workers

_LIMIT_MB = 450
_ENDED = "SELECT error, skipped FROM syncs WHERE synced_at > ?"
_WORDS = [f"{a}{b}{c}" for a in "bcdfglmnprst" for b in ("an", "el", "ip", "or") for c in "aeiouy"]


async def synced(
    folder: Path, env: dict[str, str], service: ConfluenceCloud
) -> tuple[float, float]:
    """The seconds that a worker's first sync takes, and its peak in MB."""
    service.requests.clear()
    service.bodies.clear()
    began = time.time()
    async with workers(folder, env) as [worker]:
        start, peak, process = time.monotonic(), 0, psutil.Process(worker.process.pid)

        async def measure() -> None:
            nonlocal peak
            while True:
                with suppress(psutil.NoSuchProcess):
                    family = (process, *process.children(recursive=True))
                    peak = max(peak, sum(each.memory_info().rss for each in family))
                await asyncio.sleep(0.05)

        measuring = asyncio.create_task(measure())
        with closing(sqlite3.connect(folder / "data/redraft.db")) as database:
            while not (ended := database.execute(_ENDED, [began]).fetchall()):
                await asyncio.sleep(0.5)
        if ended != [(None, 0)]:
            raise RuntimeError(worker.log)
        measuring.cancel()
        return time.monotonic() - start, peak / 1024**2


async def run(pages: int) -> bool:
    choose = random.Random(0).choices
    async with ConfluenceCloud() as service:
        service.page_size = 250
        for number in range(pages):
            text = "</p><p>".join(" ".join(choose(_WORDS, k=80)) + "." for _ in range(5))
            service.add(f"Page {number}", text, parent=100 + number // 10 if number > 9 else None)
        with tempfile.TemporaryDirectory() as name:
            (Path(name) / "redraft.toml").write_text(service.entry())
            times, peaks = [], []
            for title, embeds in (("first", "false"), ("unchanged", "true")):
                env = service.env() | {"SEMANTIC_MODELS": embeds}
                seconds, peak = await synced(Path(name), env, service)
                times.append(seconds)
                peaks.append(peak)
                counts = f"{len(service.requests):,} requests, {len(service.bodies):,} page bodies"
                print(f"{title}: {counts}, peak {peak:.0f} MB", flush=True)
        print(f"unchanged / first, by the clock: {times[1] / times[0]:.1%}")
        return not service.bodies and max(peaks) <= _LIMIT_MB


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=10_000)
    options = parser.parse_args()
    if not asyncio.run(run(options.pages)):
        raise SystemExit(f"An unchanged sync fetched a body, or memory passed {_LIMIT_MB} MB.")


if __name__ == "__main__":
    main()
