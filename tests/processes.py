"""Redraft as real processes, with nothing from this machine's own settings."""

import asyncio
import json
import os
import signal
import subprocess
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import aiohttp

from bot.environment import NAMES

ROOT = Path(__file__).parents[1]
NOWHERE = "http://127.0.0.1:9/v1"


def environment(folder, env):
    inherited = {name: value for name, value in os.environ.items() if name not in NAMES}
    return inherited | {
        "PYTHONPATH": str(ROOT),
        "DATA_DIR": str(folder / "data"),
        "INFERENCE_BASE_URL": NOWHERE,
        "SEMANTIC_MODELS": "false",
        "PORT": "0",
        **env,
    }


async def redraft(folder, *arguments, env=None, stdin=""):
    return await asyncio.to_thread(
        subprocess.run,
        [sys.executable, "-m", "bot", *map(str, arguments)],
        cwd=folder,
        env=environment(folder, env or {}),
        input=stdin,
        capture_output=True,
        text=True,
    )


class Worker:
    """One `redraft serve`, which can be killed and started again."""

    def __init__(self, folder, env, *, command=(sys.executable, "-m", "bot", "serve")):
        self.folder, self.env, self.command = folder, env, command
        self.process = self.url = self._reading = None
        self.lines = []

    async def start(self):
        self.url = None
        self.process = await asyncio.create_subprocess_exec(
            *self.command,
            cwd=self.folder,
            env=environment(self.folder, self.env),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            limit=2**22,
        )
        self._reading = asyncio.create_task(self._read(self.process.stdout))
        await until(lambda: self.url or self._reading.done(), timeout=90)
        if not self.url:
            await self.process.wait()
        assert self.url, self.log
        return self

    def send(self, how):
        """`send_signal` would reap a process that has just ended, and lose its exit status."""
        if self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self.process.pid, how)

    async def stop(self, how=signal.SIGTERM):
        self.send(how)
        await self.process.wait()
        await self._reading
        return self.process.returncode

    async def kill(self):
        await self.stop(signal.SIGKILL)

    async def get(self, path):
        async with aiohttp.request("GET", self.url + path) as response:
            return response.status, await response.text()

    async def post(self, path, **body):
        async with aiohttp.request("POST", self.url + path, json=body) as response:
            return await response.json()

    @property
    def log(self):
        return "\n".join(self.lines)

    async def _read(self, stream):
        async for raw in stream:
            self.lines.append(line := raw.decode(errors="replace").rstrip())
            if " is at http://" in line:
                self.url = json.loads(line[line.index("{") :])["message"].split()[-1]


@asynccontextmanager
async def workers(folder, env, count=1):
    started = [Worker(folder, dict(env)) for _ in range(count)]
    try:
        await asyncio.gather(*(worker.start() for worker in started))
        yield started
    finally:
        for worker in started:
            if worker.process:
                await worker.kill()


async def until(condition, *, timeout=60):
    async with asyncio.timeout(timeout):
        while not (result := condition()):
            await asyncio.sleep(0.02)
    return result
