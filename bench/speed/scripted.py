"""The scripted model, and the processes that are measured against it."""

import asyncio
import random
import re
import shutil
import statistics
import sys
import tempfile
import time
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import aiohttp

from core.text.sentences import sentences
from tests.fakes.model_server import ModelServer
from tests.processes import Worker

FIRST_TOKEN, TOKENS_A_SECOND, DRAFT_TOKENS = 0.3, 50, 200
VERDICT = '{"decision": "pass", "feedback": "The draft is accurate, consistent and complete."}'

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


def model_server(*, delay=True):
    timing = {"first_token_seconds": FIRST_TOKEN, "tokens_per_second": TOKENS_A_SECOND}
    return ModelServer(writer=[_draft], reviewer=[VERDICT], **(timing if delay else {}))


FLOOR = 2 * FIRST_TOKEN + (DRAFT_TOKENS + len(VERDICT.split())) / TOKENS_A_SECOND
"""The model's own seconds for one draft and one review."""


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


async def burst(worker, questions, *, at_once=None):
    """Each question's seconds through `/api/run`."""
    slots = asyncio.Semaphore(at_once or len(questions))

    async def ask(session, topic):
        async with slots:
            began = time.perf_counter()
            async with session.post(f"{worker.url}/api/run", json={"topic": topic}) as response:
                run = await response.json()
            assert run.get("outcome") in ("passed", "corrected", "unresolved"), run
            return time.perf_counter() - began

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        return await asyncio.gather(*(ask(session, topic) for topic in questions))


def spread(values):
    middle = statistics.median(values)
    return f"{middle:.3f}× ({min(values):.3f}–{max(values):.3f}, n={len(values)})"
