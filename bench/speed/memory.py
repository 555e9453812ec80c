"""Resident memory of `serve` with a scripted endpoint, both platforms and the AWS pages. Linux."""

import asyncio
import re
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

from bench.aws import questions, unpack
from bench.speed.latency import AT_ONCE
from bench.speed.scripted import burst, model_server, served
from tests.fakes.discord import FakeDiscord
from tests.fakes.slack import FakeSlack
from tests.processes import until

EMBEDDING_SECONDS = 45
RUNS, STRETCH = 10_000, 1_000


def megabytes(worker, field="VmRSS"):
    status = Path(f"/proc/{worker.process.pid}/status").read_text()
    return round(int(re.search(rf"{field}:\s+(\d+)", status)[1]) * 1024 / 1e6)


@asynccontextmanager
async def _everything(*, index=None, delay=True, **settings):
    async with model_server(delay=delay) as model, FakeSlack() as slack, FakeDiscord() as discord:
        env = slack.env | discord.env | {"INFERENCE_BASE_URL": model.url, "SEMANTIC_MODELS": "true"}
        async with served(env | settings, index=index) as worker:
            await asyncio.gather(slack.connected(), discord.connected())
            worker.model = model
            yield worker


async def peaks(data, index):
    texts = [item["question"] for item in questions(data)]
    load = [f"{texts[n % len(texts)]}{'?' * (n // len(texts))}" for n in range(AT_ONCE)]
    print("Memory in MB")
    async with served({}, textbook=True) as textbook:
        baseline = megabytes(textbook)
    async with _everything(index=index, SEMANTIC_MODELS="false") as worker:
        await burst(worker, texts[:1])
        await asyncio.sleep(5)
        rest = megabytes(worker)
        print(f"  At rest, keywords alone       {rest} ({rest / baseline:.2f}× the textbook's)")
    async with _everything(index=index) as worker:
        await burst(worker, load)
        print(f"  Peak, {AT_ONCE} questions at once   {megabytes(worker, 'VmHWM')}")
    with tempfile.TemporaryDirectory() as folder:
        async with _everything(DOCS_DIR=str(unpack(data, Path(folder)))) as worker:
            await until(lambda: "Refreshed" in worker.log, timeout=900)
            await asyncio.sleep(EMBEDDING_SECONDS)
            print(f"  Peak while indexing           {megabytes(worker, 'VmHWM')}")
            await burst(worker, load)
            print(f"  Peak with both together       {megabytes(worker, 'VmHWM')}")


async def flatness(_data, index):
    async with _everything(index=index, delay=False) as worker:
        sizes = []
        for start in range(0, RUNS, STRETCH):
            texts = [f"Why does valley {n} change?" for n in range(start, start + STRETCH)]
            await burst(worker, texts, at_once=20)
            worker.model.requests.clear()
            sizes.append(megabytes(worker))
    print(f"Memory in MB after each {STRETCH:,} of {RUNS:,} runs: {sizes}")
    print(f"  Last / second                 {sizes[-1] / sizes[1]:.3f}×")
