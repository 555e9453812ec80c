"""The scripted model, and the processes that are measured against it."""

import asyncio
import json
import random
import re
import shutil
import statistics
import sys
import tempfile
import time
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

import aiohttp
import psutil

from core.text.sentences import sentences
from tests.fakes.model_server import ModelServer
from tests.processes import Worker

FIRST_TOKEN, TOKENS_A_SECOND, DRAFT_TOKENS = 0.3, 50, 200
_PASS = {"decision": "pass", "feedback": "The draft is accurate, consistent and complete."}

_WORDS = [
    "light",
    "air",
    "water",
    "leaves",
    "roots",
    "soil",
    "warmth",
    "clouds",
    "rain",
    "rivers",
    "stones",
    "wind",
]


def _plain(prompt):
    """Other sentences for each question, so that no cache can carry over."""
    draw = random.Random(prompt).sample
    form = "Then {} meets {} and {} slowly changes the {}."
    return [form.format(*draw(_WORDS, 4)) for _ in range(DRAFT_TOKENS // 10)]


async def _draft(body):
    """From the prompt's own sources if it has any, so that there is real text to check."""
    prompt = body["messages"][-1]["content"]
    found = re.findall(r"<source>\n\[(\d+)\][^\n]*\n(.*?)\n</source>", prompt, re.DOTALL)
    cited = {
        sentence[:-1]: number
        for number, text in found
        for sentence in (text[start:end] for start, end in sentences(text))
        if re.fullmatch(r"[A-Z][\w ,()'-]{30,}\.", sentence)
    }
    pool = (
        [f"{sentence} [{number}]." for sentence, number in cited.items()]
        if found
        else _plain(prompt)
    )
    draft = []
    for sentence in pool:
        if len(" ".join([*draft, sentence]).split()) <= DRAFT_TOKENS:
            draft.append(sentence)
    # Bare citations fill it up to its length.
    return " ".join(draft) + " [1]" * (DRAFT_TOKENS - len(" ".join(draft).split()))


def _review(body):
    """A pass. Where the sources are marked, each sentence gets the mark of the one it copies."""
    sources, _, draft = body["messages"][-1]["content"].partition("<draft>\n")
    marked = re.findall(r"\[(\d+\.\d+)\] (.*?)(?= ?\[\d+\.\d+\] |$)", sources, re.MULTILINE)
    if not marked:
        return json.dumps(_PASS)
    marks = {(mark.partition(".")[0], text.strip(" .")): mark for mark, text in marked}
    lines = re.findall(r"^\((\d+)\) (.*?) \[(\d+)\]\.", draft, re.MULTILINE)
    found = {number: marks.get((source, text.strip())) for number, text, source in lines}
    receipts = {number: mark for number, mark in found.items() if mark}
    return json.dumps({"sentences": receipts} | _PASS)


class ScriptedModel(ModelServer):
    def __init__(self, *, delay=True):
        timing = {"first_token_seconds": FIRST_TOKEN, "tokens_per_second": TOKENS_A_SECOND}
        super().__init__(writer=[_draft], reviewer=[self._reviewed], **(timing if delay else {}))
        self._review_tokens = []

    def take_floor(self):
        """Its own seconds for one draft and one review, as a mean of those since the last call."""
        tokens = DRAFT_TOKENS + statistics.mean(self._review_tokens)
        self._review_tokens.clear()
        self.requests.clear()
        return 2 * FIRST_TOKEN + tokens / TOKENS_A_SECOND

    async def _reviewed(self, body):
        self._review_tokens.append(len((review := _review(body)).split()))
        return review


@asynccontextmanager
async def served(env, *, index=None, textbook=False):
    """`index` is a database to start from."""
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (folder / "data").mkdir()
        if index:
            shutil.copy(index, folder / "data/redraft.db")
        module = ["bench.speed.textbook"] if textbook else ["bot", "serve"]
        worker = Worker(folder, env, command=[sys.executable, "-m", *module])
        stack.push_async_callback(worker.kill)
        yield await worker.start()


async def burst(worker, questions, *, at_once=None, runs=None):
    """Each question's seconds through `/api/run`. The replies are added to `runs`."""
    slots = asyncio.Semaphore(at_once or len(questions))

    async def ask(session, topic):
        async with slots:
            began = time.perf_counter()
            async with session.post(f"{worker.url}/api/run", json={"topic": topic}) as response:
                run = await response.json()
            assert run.get("outcome") in ("passed", "corrected", "unresolved"), run
            if runs is not None:
                runs.append(run)
            return time.perf_counter() - began

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        return await asyncio.gather(*(ask(session, topic) for topic in questions))


def resident_bytes(worker):
    """Of the worker and all its children, added up."""
    root, total = psutil.Process(worker.process.pid), 0
    for process in (root, *root.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total


def spread(values):
    middle = statistics.median(values)
    return f"{middle:.3f}× ({min(values):.3f}–{max(values):.3f}, n={len(values)})"
