import asyncio
import json

import pytest
from pydantic import TypeAdapter

from adapters.engine.journal import Journal
from bot.durable.steps import LOOP_VERSION, STABLE_STEPS

TEXT = TypeAdapter(str)
STEPS = ["search", "writer", "check", "reviewer", "last check"]
CALLS = {"writer", "reviewer"}


class Replaying:
    """Gives back its records in order, as the engine does after a crash."""

    def __init__(self, records):
        self.records, self.taken, self.errors = records, 0, []

    async def step(self, name, work):
        self.taken = number = self.taken + 1
        await asyncio.sleep(0)
        if number > len(self.records):
            try:
                self.records.append(json.dumps(await work()))
            except Exception as error:
                self.errors.append(error)
                raise
        return json.loads(self.records[number - 1])


async def attempt(engine, done, *, steps=STEPS, fails_in=None, error=asyncio.CancelledError):
    async def work(name):
        if name == fails_in:
            raise error
        done.append(name)
        return f"{name} {len(done)}"

    async with Journal(engine, version=LOOP_VERSION, stable=STABLE_STEPS) as journal:
        return [
            await journal.step(name, TEXT, lambda name=name: work(name), ends_batch=name in CALLS)
            for name in steps
        ]


@pytest.mark.parametrize("fails_in", STEPS)
async def test_no_finished_model_call_is_repeated_wherever_a_run_breaks_off(fails_in):
    records, done, before = [], [], asyncio.all_tasks()
    with pytest.raises(asyncio.CancelledError):
        await attempt(Replaying(records), done, fails_in=fails_in)
    assert asyncio.all_tasks() == before

    results = await attempt(Replaying(records), done)

    assert [name for name in done if name in CALLS] == ["writer", "reviewer"]
    assert [result.rpartition(" ")[0] for result in results] == STEPS


async def test_a_run_takes_one_record_for_each_model_call_and_replays_up_to_the_last():
    records, again = [], []
    results = await attempt(Replaying(records), [])
    assert len(records) == len(CALLS)

    replayed = await attempt(Replaying(records), again)

    assert (replayed[:-1], again) == (results[:-1], ["last check"])


async def test_a_run_with_one_call_leaves_no_step_of_the_engine_open_and_can_be_continued():
    records, done, before = [], [], asyncio.all_tasks()
    await attempt(engine := Replaying(records), done, steps=STEPS[:2])
    assert (len(records), asyncio.all_tasks()) == (engine.taken, before)

    await attempt(Replaying(records), done)

    assert done == STEPS


async def test_the_engine_hears_of_a_step_that_failed():
    engine, error = Replaying([]), RuntimeError("The executor has shut down.")

    with pytest.raises(RuntimeError, match="shut down"):
        await attempt(engine, [], fails_in="check", error=error)

    assert engine.errors == [error]


async def test_of_an_earlier_loops_pages_only_the_first_draft_is_replayed_however_often():
    earlier = [[{"search": "old"}, {"writer": "old"}], [{"verify": []}], [{"reviewer": "old"}]]
    records, done, again = list(map(json.dumps, earlier)), [], []

    results = await attempt(Replaying(records), done)

    assert (results[:2], done) == (["old", "old"], STEPS[2:])
    assert (await attempt(Replaying(records), again), again) == (results, [])


async def test_an_earlier_versions_page_is_left_where_this_loop_takes_another_step():
    records, done = [json.dumps([{"writer": "an old draft"}])], []

    results = await attempt(Replaying(records), done)

    assert (done, results[1]) == (STEPS, "writer 2")
