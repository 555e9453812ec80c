"""A child process that reads files, and the parent's handle on it.

The parent sends a generator function and its arguments. The child sends back each item, pickled,
and then `DONE`.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any

import psutil

Job = tuple[Callable[..., Iterable[Any]], tuple[Any, ...]]

DONE = b""
_NICENESS = 5
"""Behind the process that answers people, but not starved on a busy host."""


class ReaderProcess:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # A library's warning may quote the file.
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
        )
        self._status = psutil.Process(self._process.pid)
        self.output: SimpleQueue[bytes | None] = SimpleQueue()
        """None once the process has ended."""
        arguments = (self._process.stdout, self.output.put, lambda: self.output.put(None))
        threading.Thread(target=_receive, args=arguments, name="reader", daemon=True).start()

    def send(self, job: Job) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):  # It has ended, which `output` will say.
            pickle.dump(job, self._process.stdin)
            self._process.stdin.flush()

    @property
    def memory(self) -> int:
        """Resident bytes. Zero once it has ended."""
        try:
            return self._status.memory_info().rss
        except psutil.Error:
            return 0

    def kill(self) -> None:
        assert self._process.stdin
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()


def _receive(stream: IO[bytes], take: Callable[[Any], None], at_end: Callable[[], None]) -> None:
    try:
        with stream, suppress(EOFError, pickle.UnpicklingError):
            while True:
                take(pickle.load(stream))
    finally:
        at_end()


def _work() -> None:
    # Hosts and terminals signal every process, but the parent decides when a reading ends.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(_NICENESS)
    with suppress(OSError):  # Linux, out of memory, then kills this process and not its parent.
        Path("/proc/self/oom_score_adj").write_text("1000")
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not get among the items.
    jobs: SimpleQueue[Job] = SimpleQueue()
    # Its input ends when the parent does, even in the middle of a job.
    arguments = (sys.stdin.buffer, jobs.put, lambda: os._exit(0))
    threading.Thread(target=_receive, args=arguments, daemon=True).start()
    while True:
        _do(jobs.get(), output)


def _do(job: Job, output: IO[bytes]) -> None:
    function, arguments = job
    for item in function(*arguments):
        pickle.dump(pickle.dumps(item), output)
        output.flush()
    pickle.dump(DONE, output)
    output.flush()


if __name__ == "__main__":
    try:
        _work()
    finally:
        os._exit(1)  # An orderly exit would wait for the input's lock.
