import asyncio
import json

import aiohttp
import psutil
import pytest

from adapters.models.config import EmbeddedConfig
from adapters.models.diagnose import diagnose
from adapters.models.embedded import EmbeddedModel
from adapters.models.llama import Llama
from core.errors import SetupError
from core.model import Image
from tests.adapters.models.asking import request

SMALLEST = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
async def real(tmp_path_factory):
    folder = tmp_path_factory.getbasetemp() / "models"
    model = EmbeddedModel(EmbeddedConfig(model=SMALLEST, folder=folder, temperature=0))
    yield model
    await model.close()


def listening():
    return {each.laddr for each in psutil.Process().net_connections() if each.status == "LISTEN"}


def test_only_the_default_model_is_a_trial(tmp_path):
    own = EmbeddedModel(EmbeddedConfig(model=str(tmp_path / "own.gguf"), folder=tmp_path)).info
    assert EmbeddedModel(EmbeddedConfig(folder=tmp_path)).info.trial
    assert (own.trial, own.models["writer"]) == (False, "own.gguf")


async def test_an_image_is_declined_without_loading_anything(tmp_path):
    model = EmbeddedModel(EmbeddedConfig(folder=tmp_path))
    image = Image(name="a.png", media_type="image/png", base64="AAAA")
    assert (await model.complete(request(images=(image,)))).kind == "no_images"
    assert list(tmp_path.iterdir()) == []


async def test_a_file_that_is_no_model_is_named_quietly(tmp_path, capfd):
    (tmp_path / "bad.gguf").write_text("<html>")
    model = EmbeddedModel(EmbeddedConfig(model=str(tmp_path / "bad.gguf"), folder=tmp_path))
    with pytest.raises(SetupError, match=r"LOCAL_MODEL.*bad\.gguf"):
        await model.prepare()
    assert (await model.complete(request())).kind == "setup"
    assert capfd.readouterr() == ("", "")


@pytest.mark.slow
async def test_the_real_model_answers_streams_and_keeps_to_a_schema(real, capfd):
    shown = []
    reply = await real.complete(
        request("What is the capital of France?", max_tokens=12), shown.append
    )
    assert "Paris" in reply.text
    assert shown[0] != shown[-1] == reply.text
    schema = {
        "type": "object",
        "properties": {"decision": {"enum": ["pass", "revise"]}},
        "required": ["decision"],
        "additionalProperties": False,
    }
    review = await real.complete(request(role="reviewer", json_schema=schema))
    assert json.loads(review.text)["decision"] in ("pass", "revise")
    assert (await real.complete(request("word " * 5000))).kind == "too_long"
    assert [line.state for line in await diagnose(real)] == ["ok"]
    printed = capfd.readouterr()
    assert printed.out == ""
    assert "llama" not in printed.err


@pytest.mark.slow
async def test_cancelling_stops_generation_and_the_next_call_reuses_the_prompt(real, monkeypatch):
    chunks, stream = [], Llama.stream

    def watched(self, body, on_chunk):
        endless = body | {"ignore_eos": True}
        stream(self, endless, lambda chunk: chunks.append(chunk) or on_chunk(chunk))

    monkeypatch.setattr(Llama, "stream", watched)
    writing = asyncio.Event()
    call = asyncio.create_task(real.complete(request(max_tokens=3000), lambda _: writing.set()))
    await writing.wait()
    call.cancel()
    reply = await real.complete(request(role="reviewer", max_tokens=3))
    assert call.cancelled()
    assert len(chunks) < 1000
    assert chunks[-1]["timings"]["cache_n"] >= reply.usage.input_tokens - 1


@pytest.mark.slow
async def test_the_event_loop_runs_while_the_model_writes(real, monkeypatch):
    stream, loop = Llama.stream, asyncio.get_running_loop()

    def asking_the_loop(self, body, on_chunk):
        def each(chunk):
            asyncio.run_coroutine_threadsafe(asyncio.sleep(0), loop).result(timeout=30)
            return on_chunk(chunk)

        stream(self, body, each)

    monkeypatch.setattr(Llama, "stream", asking_the_loop)
    assert (await real.complete(request(max_tokens=5))).text


@pytest.mark.slow
async def test_a_prompt_is_still_cached_after_another_runs_turn(real, monkeypatch):
    chunks, stream = [], Llama.stream

    def watched(self, body, on_chunk):
        stream(self, body, lambda chunk: chunks.append(chunk) or on_chunk(chunk))

    monkeypatch.setattr(Llama, "stream", watched)
    evidence = " ".join(f"Shelf {n} holds {n * 7} jars." for n in range(20))
    for text in (f"{evidence} Write.", "Something else.", f"{evidence} Review."):
        reply = await real.complete(request(text, max_tokens=3))
    assert chunks[-1]["timings"]["cache_n"] > 0.9 * reply.usage.input_tokens


@pytest.mark.slow
async def test_its_port_is_on_loopback_needs_a_key_and_closes(real):
    before = listening()
    await asyncio.gather(real.prepare(), real.prepare())
    [address] = listening() - before
    assert address.ip == "127.0.0.1"
    url = f"http://127.0.0.1:{address.port}/v1/chat/completions"
    async with aiohttp.ClientSession() as session, session.post(url, json={}) as response:
        assert response.status == 401
    await real.close()
    assert listening() == before
