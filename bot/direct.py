"""The loop without the engine, for commands that end when their runs do."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Mapping
from dataclasses import replace

from bot.services import Services
from core.assistant import Refused
from core.desk.admission import admit
from core.desk.record import new_record
from core.errors import InputError, StorageError
from core.knowledge.access import Channel
from core.loop import run_loop
from core.modes.mode import Mode
from core.question import Question
from core.run import Run

log = logging.getLogger(__name__)


def admitted(question: Question, modes: Mapping[str, Mode]) -> Question:
    result = admit(question, modes, Channel())
    if isinstance(result, Refused):
        raise InputError(result.message)
    assert isinstance(result, Question), "help and thanks are for chat"
    return result


async def answer(question: Question, services: Services, *, words: bool) -> AsyncIterator[Run]:
    """The run's snapshots; with `words`, also the draft as it is written."""
    limits, now = services.limits.but(unfinished=0), time.time()
    load = await services.runs.operator_load(limits, now)
    if refusal := limits.refusal(load, now):
        raise InputError(refusal.message)

    newest = new_record(question, services.settings.max_revisions).run
    case = services.case_for(question)
    snapshots: asyncio.Queue[Run | None] = asyncio.Queue()

    def on_words(text: str) -> None:
        snapshots.put_nowait(newest.but(answer=text))

    async def loop() -> None:
        nonlocal newest
        steps = replace(services.steps, on_words=on_words if words else None)
        async for run in run_loop(case, newest, steps):
            snapshots.put_nowait(newest := run)

    looping = asyncio.create_task(loop())
    looping.add_done_callback(lambda _: snapshots.put_nowait(None))
    try:
        while run := await snapshots.get():
            yield run
        await looping
    finally:
        looping.cancel()


async def keep(question: Question, run: Run, services: Services) -> None:
    record = new_record(question, run.max_revisions).but(run=run, phase="closed")
    try:
        await services.runs.keep(record)
    except StorageError as error:
        log.warning("The run was not stored. %s", error)
