import asyncio
import gc
import weakref

import pytest

from adapters.chat.pacing import EditPacer
from core.errors import DeliveryError


class Chat:
    """The edits that landed, on a clock that moves only when told to."""

    def __init__(self):
        self.landed = []
        self.now = 1_000.0

    def edit(self, text, *, after=None, error=None):
        async def make():
            if after:
                await after.wait()
            if error:
                raise error
            self.landed.append(text)
            return text

        return make

    async def wait(self, seconds=0.0):
        self.now += seconds
        for _ in range(20):
            await asyncio.sleep(0)


@pytest.fixture
async def chat(monkeypatch):
    chat = Chat()
    monkeypatch.setattr(asyncio.get_running_loop(), "time", lambda: chat.now)
    return chat


@pytest.fixture
async def pacer(chat):
    pacer = EditPacer(lambda: 60)
    yield pacer
    await pacer.close()


async def use_up_stage_edits(pacer, chat):
    for number in range(100):
        pacer.offer(number, chat.edit("stage"))
    await chat.wait()
    count = len(chat.landed)
    chat.landed.clear()
    return count


async def test_a_lone_run_shows_every_stage_at_once(chat):
    pacer = EditPacer(lambda: 5)
    for stage in range(6):
        pacer.offer("a", chat.edit(stage))
        await chat.wait()
    assert await pacer.final("a", chat.edit("end")) == "end"
    assert chat.landed == [0, 1, 2, 3, 4, 5, "end"]


async def test_a_newer_stage_replaces_a_waiting_one(pacer, chat):
    slow = asyncio.Event()
    pacer.offer("a", chat.edit(1, after=slow))
    pacer.offer("a", chat.edit(2))
    pacer.offer("a", chat.edit(3))
    slow.set()
    await chat.wait()
    assert chat.landed == [1, 3]


async def test_no_stage_lands_after_the_final_edit(pacer, chat):
    slow = asyncio.Event()
    pacer.offer("a", chat.edit("in flight", after=slow))
    pacer.offer("a", chat.edit("waiting"))
    final = asyncio.create_task(pacer.final("a", chat.edit("end")))
    await chat.wait()
    pacer.offer("a", chat.edit("late"))
    slow.set()
    await final
    await chat.wait(60)
    assert chat.landed == ["in flight", "end"]


async def test_a_slow_edit_holds_up_no_other_message(pacer, chat):
    pacer.offer("a", chat.edit("never", after=asyncio.Event()))
    pacer.offer("b", chat.edit("stage"))
    await pacer.final("c", chat.edit("end"))
    await chat.wait()
    assert sorted(chat.landed) == ["end", "stage"]


async def test_after_a_burst_stages_go_at_the_allowed_rate(pacer, chat):
    assert await use_up_stage_edits(pacer, chat) == 22
    await chat.wait(10)
    assert len(chat.landed) == 10


async def test_finals_have_a_reserve_and_then_go_first(pacer, chat):
    await use_up_stage_edits(pacer, chat)
    finals = asyncio.gather(*(pacer.final(f"f{n}", chat.edit("end")) for n in range(12)))
    await chat.wait()
    assert chat.landed == ["end"] * 8
    await chat.wait(4)
    await finals
    assert chat.landed == ["end"] * 12


async def test_everything_pauses_when_the_platform_asks_for_it(pacer, chat):
    with pytest.raises(DeliveryError, match="Slow down"):
        await pacer.final("a", chat.edit("", error=DeliveryError("Slow down", retry_after=30)))
    pacer.offer("b", chat.edit("stage"))
    final = asyncio.create_task(pacer.final("a", chat.edit("end")))
    await chat.wait(29)
    assert chat.landed == []
    await chat.wait(2)
    await final
    assert chat.landed == ["end", "stage"]


async def test_a_failed_stage_is_logged_without_its_text(pacer, chat, caplog):
    pacer.offer("a", chat.edit("", error=ValueError("what someone wrote")))
    pacer.offer("a", chat.edit("next"))
    await chat.wait()
    assert chat.landed == ["next"]
    assert "ValueError" in caplog.text
    assert "someone" not in caplog.text


async def test_a_cancelled_final_blocks_nothing(pacer, chat):
    pacer.offer("x", chat.edit("", error=DeliveryError("Slow down", retry_after=5)))
    await chat.wait()
    final = asyncio.create_task(pacer.final("a", chat.edit("cancelled")))
    await chat.wait()
    final.cancel()
    await chat.wait()
    pacer.offer("a", chat.edit("stage"))
    await chat.wait(6)
    assert chat.landed == ["stage"]


async def test_closing_drops_stages_and_lets_finals_go(pacer, chat):
    await use_up_stage_edits(pacer, chat)
    finals = asyncio.gather(*(pacer.final(f"f{n}", chat.edit("end")) for n in range(12)))
    await chat.wait()
    await pacer.close()
    pacer.offer("a", chat.edit("late"))
    await finals
    await chat.wait(60)
    assert chat.landed == ["end"] * 12


async def test_nothing_is_kept_of_a_finished_message(pacer, chat):
    key = frozenset({"channel", "message"})
    pacer.offer(key, chat.edit("stage"))
    await pacer.final(key, chat.edit("end"))
    await chat.wait()
    reference = weakref.ref(key)
    del key
    gc.collect()
    assert reference() is None
