"""The names that the desk's page shows."""

import asyncio

from adapters.chat.lookups import Lookups
from tests.adapters.chat import test_contract

chat, surface = test_contract.chat, test_contract.surface


async def test_channels_and_people_are_named_once_and_the_unknown_left_out(chat, surface):
    platform = chat.ask().origin.platform
    channel, sam = f"{platform}:{chat.staff_channel}", f"{platform}:{chat.sam}"
    ids = [channel, sam, f"{platform}:{chat.sam}0", f"other:{chat.sam}", f"{platform}:", "operator"]

    assert await surface.names(ids) == {channel: "#staff", sam: "sam"}
    asked = chat.requests()
    assert await surface.names(ids) == {channel: "#staff", sam: "sam"}
    assert chat.requests() == asked


async def test_a_slow_look_up_is_left_out_and_serves_the_next_caller():
    asked, answer = [], asyncio.Event()

    async def fetch(key):
        asked.append(key)
        await answer.wait()
        return key.upper()

    lookups = Lookups(fetch, seconds=60)
    assert await lookups.some(["a"], within=0.01) == {}
    answer.set()
    assert await lookups.some(["a"], within=10) == {"a": "A"}
    assert asked == ["a"]


async def test_a_failed_look_up_is_tried_again(caplog):
    replies = [ValueError("a secret"), "Ada"]

    async def fetch(key):
        if isinstance(reply := replies.pop(0), Exception):
            raise reply
        return reply

    lookups = Lookups(fetch, seconds=60)
    assert [await lookups.some(["a"], within=10) for _ in range(2)] == [{}, {"a": "Ada"}]
    assert "secret" not in caplog.text
