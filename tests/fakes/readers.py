"""Readers that misbehave, to be run in a child process."""

import os
import signal
import time
from pathlib import Path

from adapters.formats import reading


def hold(megabytes, until=None, started=None):
    """Takes that much memory, and keeps it until the file `until` exists."""
    held = b"x" * (megabytes * 2**20)
    if started:
        with Path(started).open("a") as file:
            file.write(f"{os.getpid()}\n")
    yield "begun"
    while not (until and Path(until).exists()):
        time.sleep(0.01)
    yield len(held) // 2**20


def process_id():
    print("A library's chatter.", flush=True)
    yield os.getpid()


def read_or_misbehave(name, *arguments):
    """As `read_here`, but a file named `crash…`, `greedy…` or `endless…` lives up to its name."""
    for item in _read_here(name, *arguments):
        path = item if isinstance(item, str) else item.path
        if isinstance(item, str):
            yield item
        if "crash" in path:
            os.kill(os.getpid(), signal.SIGKILL)
        if "greedy" in path or "endless" in path:
            list(hold(200 if "greedy" in path else 0))
        if not isinstance(item, str):
            yield item


_read_here = reading.read_here
