"""Every figure of docs/performance.md.

    python -m bench.speed DATA_FOLDER WORK_FOLDER [PART ...]

It needs the extras `dev` and `bench`. The AWS pages are indexed in WORK_FOLDER the first time.
"""

import asyncio
import os
import subprocess
import sys
from pathlib import Path

from bench.aws import unpack
from bench.speed import latency, memory, revision, search

PARTS = {
    "latency": latency.one_at_a_time,
    "load": latency.at_once,
    "memory": memory.peaks,
    "flatness": memory.flatness,
    "revision": revision.revising,
    "search": search.on_both_databases,
}


def main(data, work, *parts):
    data, work = Path(data).absolute(), Path(work).absolute()
    if not (work / "indexed").exists():
        command = [sys.executable, "-m", "bot", "index", unpack(data, work / "pages")]
        subprocess.run(command, env=os.environ | {"DATA_DIR": str(work)}, check=True)
        (work / "indexed").touch()
    for part in parts or PARTS:
        asyncio.run(PARTS[part](data, work / "redraft.db"))
        sys.stdout.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
