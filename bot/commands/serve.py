"""`redraft serve`: the process around a worker."""

import asyncio
import os
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from bot.commands.start import start
from bot.config_file import ConfigFile
from bot.environment import read_config
from bot.serving.memory import return_large_blocks
from bot.settings import Settings

_EXIT_SECONDS = 24
"""Heroku kills a process 30 s after SIGTERM."""


class _Loop(asyncio.SelectorEventLoop):
    """Resolves names on its own threads: a database outage fills the default executor."""

    def __init__(self) -> None:
        super().__init__()
        self._resolving = ThreadPoolExecutor(4, thread_name_prefix="dns")

    async def getaddrinfo(self, host: Any, port: Any, **options: int) -> Any:
        look_up = partial(socket.getaddrinfo, host, port, **options)
        return await self.run_in_executor(self._resolving, look_up)


def run(host: str | None) -> None:
    settings, config = start(serving=True), read_config()
    return_large_blocks()
    with asyncio.Runner(loop_factory=_Loop) as runner:
        runner.run(_serve(settings.but(host=host or settings.host), config))


async def _serve(settings: Settings, config: ConfigFile) -> None:
    stop = asyncio.Event()
    loop = asyncio.get_running_loop()

    def on_signal(number: int, _frame: object) -> None:
        if stop.is_set() and number == signal.SIGINT:
            os._exit(128 + number)
        loop.call_soon_threadsafe(stop.set)
        # Whatever hangs then, such as a thread that waits for the database, holds nothing unsaved.
        deadline = threading.Timer(_EXIT_SECONDS, os._exit, [0])
        deadline.daemon = True
        deadline.start()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, on_signal)

    from bot.serving.worker import serve

    await serve(settings, config, stop)
