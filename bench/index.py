"""Time and memory of keyword indexing: `python -m bench.index DATA_FOLDER [--times 10]`.

Each measurement has a process of its own. Ratios are of CPU time, which other work on the machine
disturbs less than it does the clock.
"""

import argparse
import asyncio
import multiprocessing
import resource
import shutil
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from adapters.formats.markdown import blocks_of
from adapters.sources.registry import open_source
from bench import aws
from bench.search_sets import opened
from core.knowledge.passages import cut


@dataclass(frozen=True)
class Cost:
    cpu: float
    clock: float
    peak_mb: float

    def __str__(self) -> str:
        return f"{self.cpu:.2f} s CPU, {self.clock:.2f} s on the clock, peak {self.peak_mb:.0f} MB"


def bare(folder: Path, file: Path) -> Cost:
    """Parse, cut and insert, in one transaction."""
    start = _now()
    connection = sqlite3.connect(file)
    connection.execute("CREATE VIRTUAL TABLE t USING fts5(text, tokenize='porter unicode61')")
    for page in folder.rglob("*.md"):
        passages = cut(blocks_of(page.read_text(encoding="utf-8")))
        connection.executemany("INSERT INTO t VALUES (?)", [(p.text,) for p in passages])
    connection.commit()
    return _since(start)


def refresh(folder: Path, file: Path) -> Cost:
    with opened(f"sqlite:///{file}", None) as library:
        start = _now()
        report = asyncio.run(library.refresh(open_source(str(folder)), "default"))
        if report.error or report.skipped:
            raise RuntimeError(report.error or report.skipped)
        return _since(start)


def _now() -> tuple[float, float]:
    return time.process_time(), time.perf_counter()


def _since(start: tuple[float, float]) -> Cost:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return Cost(time.process_time() - start[0], time.perf_counter() - start[1], peak)


def _alone(name: str, work: Callable[[Path, Path], Cost], folder: Path, file: Path) -> Cost:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        cost = process.submit(work, folder, file).result()
    print(f"{name}: {cost}", flush=True)
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--times", type=int, default=10, help="copies in the large corpus")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        pages = aws.unpack(options.data, work / "large" / "0")
        firsts, over_bare, of_first = [], [], []
        for n in range(options.rounds):
            floor = _alone("bare FTS5", bare, pages, work / f"bare{n}.db")
            firsts.append(_alone("first refresh", refresh, pages, work / f"{n}.db"))
            again = _alone("unchanged refresh", refresh, pages, work / f"{n}.db")
            over_bare.append(firsts[-1].cpu / floor.cpu)
            of_first.append(again.cpu / firsts[-1].cpu)
        print(f"first / bare: {statistics.median(over_bare):.2f}")
        print(f"unchanged / first: {statistics.median(of_first):.1%}")
        if options.times > 1:
            for n in range(1, options.times):
                shutil.copytree(pages, work / "large" / str(n))
            large = _alone(f"{options.times} times", refresh, work / "large", work / "large.db")
            cpu = large.cpu / statistics.median(first.cpu for first in firsts)
            print(f"large / first: time {cpu:.1f}, memory {large.peak_mb / firsts[0].peak_mb:.2f}")


if __name__ == "__main__":
    main()
