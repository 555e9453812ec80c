"""Background work never ends unnoticed."""

import asyncio
import threading

import pytest

from bot.serving.tasks import every, running, supervising
from tests.processes import until


@pytest.mark.parametrize("error", [ValueError, asyncio.CancelledError])
async def test_a_task_that_dies_is_logged_and_is_a_fault_and_the_others_go_on(error, caplog):
    async def die():
        raise error

    with supervising() as faults:
        async with running(die(), asyncio.Event().wait()) as (dead, alive):
            await until(lambda: faults)
            assert not alive.done()
        assert faults == {dead}
    assert caplog.text.count("A background task died") == 1


def test_a_thread_that_dies_is_logged_and_is_a_fault(caplog):
    with supervising() as faults:
        (thread := threading.Thread(target=lambda: 1 / 0)).start()
        thread.join()
    assert faults == {thread}
    assert "ZeroDivisionError" in caplog.text


@pytest.mark.parametrize("vital", [True, False])
async def test_only_vital_work_is_a_fault_and_only_while_it_keeps_failing(vital):
    seen = []

    async def work():
        seen.append(bool(faults))
        if len(seen) <= 3:
            raise ValueError

    with supervising() as faults:
        async with running(every(0, work, vital=vital)):
            await until(lambda: len(seen) >= 5)
    assert seen[:5] == [False, False, False, vital, False]
