"""The figures of docs/performance.md.

    python -m bench.speed DATA_FOLDER WORK_FOLDER [PART ...]

Without a PART, it measures the table. The parts `flatness` and `revision` are long, and run only
by name. It needs the extras `dev` and `bench`. The first time, it indexes pages in WORK_FOLDER.
"""

import asyncio
import os
import subprocess
import sys
from pathlib import Path

from bench.aws import unpack
from bench.speed import latency, load, memory, revision, search

TABLE = {
    "latency": latency.one_at_a_time,
    "load": load.without_documents,
    "documents": load.with_documents,
    "search": search.on_both_databases,
    "memory": memory.peaks,
}
PARTS = TABLE | {"flatness": memory.flatness, "revision": revision.revising}


def main(data, work, *parts):
    data, work = Path(data).absolute(), Path(work).absolute()
    if not (work / "indexed").exists():
        command = [sys.executable, "-m", "bot", "index", unpack(data, work / "pages")]
        subprocess.run(command, env=os.environ | {"DATA_DIR": str(work)}, check=True)
        (work / "indexed").touch()
    for part in parts or TABLE:
        asyncio.run(PARTS[part](data, work / "redraft.db"))
        sys.stdout.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
