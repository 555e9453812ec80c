"""Resident memory of `serve` and its children, with both platforms and the AWS pages."""

import asyncio
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

from bench.aws import questions, unpack
from bench.speed.load import AT_ONCE
from bench.speed.scripted import ScriptedModel, burst, resident_bytes, served
from tests.fakes.discord import FakeDiscord
from tests.fakes.slack import FakeSlack
from tests.processes import until

EMBEDDING_SECONDS = 45
RUNS, STRETCH = 10_000, 1_000


def megabytes(worker):
    return round(resident_bytes(worker) / 1e6)


async def _peak_during(worker, work):
    task, peak = asyncio.ensure_future(work), 0
    while not task.done():
        peak = max(peak, megabytes(worker))
        await asyncio.sleep(0.02)
    await task
    return peak


async def _indexing(worker):
    await until(lambda: "Refreshed" in worker.log, timeout=900)
    await asyncio.sleep(EMBEDDING_SECONDS)


@asynccontextmanager
async def _everything(*, index=None, delay=True, **settings):
    async with ScriptedModel(delay=delay) as model, FakeSlack() as slack, FakeDiscord() as discord:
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
        peak = await _peak_during(worker, burst(worker, load))
        print(f"  Peak, {AT_ONCE} questions at once   {peak}")
    with tempfile.TemporaryDirectory() as folder:
        async with _everything(DOCS_DIR=str(unpack(data, Path(folder)))) as worker:
            peak = await _peak_during(worker, _indexing(worker))
            print(f"  Peak while indexing           {peak}")
            peak = await _peak_during(worker, burst(worker, load))
            print(f"  Peak with both together       {peak}")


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
