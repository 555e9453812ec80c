import asyncio
import hashlib
import json
import sys
from dataclasses import replace
from types import SimpleNamespace

import gguf
import numpy as np
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from huggingface_hub import constants

from adapters.models import conversion, embedded, host, llama
from adapters.models.config import EmbeddedConfig
from adapters.models.embedded import EmbeddedModel
from adapters.models.weights import _progress, obtain
from core.errors import SetupError

COMMIT = "c" * 40
ROWS = np.arange(32, dtype=np.float32).repeat(32).reshape(32, 32)


def checkpoint(model_type="llama"):
    """The files of a tiny model. Each row of its one matrix holds that row's number."""
    data = (ROWS.view(np.uint32) >> 16).astype("<u2").tobytes()
    entry = {"dtype": "BF16", "shape": [32, 32], "data_offsets": [0, len(data)]}
    index = json.dumps({"model.layers.0.self_attn.q_proj.weight": entry}).encode()
    sizes = {"hidden_size": 32, "intermediate_size": 32, "max_position_embeddings": 64}
    counts = {"num_hidden_layers": 1, "num_attention_heads": 4, "num_key_value_heads": 4}
    tokens = {"vocab_size": 2, "bos_token_id": 0, "eos_token_id": 0}
    rest = {"model_type": model_type, "rms_norm_eps": 1e-5, "rope_theta": 1e4}
    tokenizer = {
        "pre_tokenizer": {"pretokenizers": [{"type": "Digits"}, {"type": "ByteLevel"}]},
        "added_tokens": [{"id": 0, "content": "<|end|>"}],
        "model": {"vocab": {"a": 1}, "merges": [["a", "a"]]},
    }
    return {
        "config.json": json.dumps(sizes | counts | tokens | rest).encode(),
        "tokenizer.json": json.dumps(tokenizer).encode(),
        "tokenizer_config.json": b'{"chat_template": "{{ messages }}"}',
        "model.safetensors": len(index).to_bytes(8, "little") + index + data,
    }


@pytest.fixture
async def hub(tmp_path, monkeypatch):
    """A hub on loopback with the one repository `team/model`."""
    state = SimpleNamespace(files={}, fetched=[], refusing=set())

    async def listing(request):
        if request.match_info["name"] != "model":
            return web.Response(status=404, headers={"X-Error-Code": "RepoNotFound"})
        siblings = [{"rfilename": name, "size": len(data)} for name, data in state.files.items()]
        return web.json_response({"id": "team/model", "sha": COMMIT, "siblings": siblings})

    async def file(request):
        name = request.match_info["file"]
        if request.method == "GET":
            if name in state.refusing:
                return web.Response(status=403)
            state.fetched.append(name)
        etag = hashlib.sha256(state.files[name]).hexdigest()
        return web.Response(body=state.files[name], headers={"ETag": etag, "X-Repo-Commit": COMMIT})

    app = web.Application()
    app.router.add_get("/api/models/team/{name}", listing)
    app.router.add_get("/team/model/resolve/{revision}/{file:.+}", file)
    async with TestServer(app, host="127.0.0.1") as state.server:
        # The library reads HF_ENDPOINT and its kin once, on import.
        url = f"http://127.0.0.1:{state.server.port}"
        template = url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        yield state


@pytest.fixture
def get(tmp_path):
    def in_a_thread(name="team/model"):
        config = EmbeddedConfig(model=str(name), folder=tmp_path / "models")
        return asyncio.to_thread(obtain, config)

    return in_a_thread


@pytest.mark.parametrize(
    ("suffix", "fetched"),
    [
        ("", ["m-Q4_K_M.gguf"]),
        (":q8_0", ["m-Q8_0.gguf"]),
        ("/m-Q8_0.gguf", ["m-Q8_0.gguf"]),
        (":F16", ["F16/m-00001-of-00002.gguf", "F16/m-00002-of-00002.gguf"]),
    ],
)
async def test_a_gguf_is_picked_by_hub_name_and_then_works_offline(hub, get, suffix, fetched):
    names = {"m-Q4_K_M.gguf", "m-Q8_0.gguf", "m-BF16.gguf", "mmproj-F16.gguf", *fetched}
    hub.files = {name: name.encode() for name in names}
    path = await get(f"team/model{suffix}")
    await hub.server.close()
    assert await get(f"team/model{suffix}") == path
    assert path.read_text() == fetched[0]
    assert hub.fetched == fetched


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("team/model:Q2", "LOCAL_MODEL must name one of these files: m-Q8_0.gguf"),
        ("team/typo", "check LOCAL_MODEL"),
        ("models/gone.gguf", "no file, folder or hub name"),
        ("llama3", "no file, folder or hub name"),
    ],
)
async def test_a_wrong_name_is_explained(hub, get, name, words):
    hub.files = {"m-Q8_0.gguf": b"x"}
    with pytest.raises(SetupError, match=words):
        await get(name)


async def test_a_hub_out_of_reach_is_explained(hub, get):
    await hub.server.close()
    with pytest.raises(SetupError, match="could not be downloaded"):
        await get()


async def test_two_starts_at_once_convert_a_checkpoint_once(hub, get, capsys):
    hub.files = checkpoint()
    first, second = await asyncio.gather(get(), get())
    [tensor] = gguf.GGUFReader(first).tensors
    rows = gguf.dequantize(tensor.data, tensor.tensor_type)
    assert (first, tensor.name) == (second, "blk.0.attn_q.weight")
    assert rows[:8, 0].round().tolist() == [0, 4, 1, 5, 2, 6, 3, 7]
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("Converting")) == ("", 1)


async def test_a_failed_download_and_an_interrupted_conversion_recover(hub, get, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    hub.files, hub.refusing = checkpoint(), {"model.safetensors"}
    with pytest.raises(SetupError, match="HTTP 403"):
        await get()
    hub.refusing = set()
    with monkeypatch.context() as patch:
        patch.setattr(conversion, "_interleave", full_disk)
        with pytest.raises(SetupError, match="No space left"):
            await get()
    assert gguf.GGUFReader(await get()).tensors
    assert hub.fetched.count("model.safetensors") == 1


async def test_a_folder_is_converted_and_a_truncated_one_is_named(tmp_path, get):
    for name, data in checkpoint().items():
        (tmp_path / name).write_bytes(data)
    assert gguf.GGUFReader(await get(tmp_path)).tensors
    (tmp_path / "model.safetensors").write_bytes(checkpoint()["model.safetensors"][:-9])
    with pytest.raises(SetupError, match="damaged"):
        await get(tmp_path)


@pytest.mark.parametrize("lack", ["memory", "disk", "GGUF"])
async def test_what_cannot_run_is_refused_before_its_weights_are_fetched(
    hub, get, tmp_path, monkeypatch, lack
):
    hub.files = checkpoint("qwen3" if lack == "GGUF" else "llama")
    monkeypatch.setattr(host, "CGROUPS", tmp_path)
    if lack == "memory":
        (tmp_path / "memory.max").write_text("200000000\n")
    if lack == "disk":
        monkeypatch.setattr(host.shutil, "disk_usage", lambda _: SimpleNamespace(free=10))
    with pytest.raises(SetupError, match=f"{lack}.*(INFERENCE_BASE_URL|SmolLM2)"):
        await get()
    assert "model.safetensors" not in hub.fetched


@pytest.mark.parametrize(
    "files",
    [
        {"cpu.max": "max 100000", "app/cpu.max": "50000 100000", "app/memory.max": "512"},
        {
            "cpu/cpu.cfs_quota_us": "100000",
            "cpu/cpu.cfs_period_us": "100000",
            "memory/memory.limit_in_bytes": "512",
        },
    ],
)
def test_a_containers_limits_count(tmp_path, monkeypatch, files):
    for name, text in (files | {"membership": "0::/app/web\n"}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(host, "CGROUPS", tmp_path)
    monkeypatch.setattr(host, "MEMBERSHIP", tmp_path / "membership")
    assert (host.usable_cores(), host.usable_memory()) == (1, 512)


async def test_a_host_without_openmp_is_told_before_anything_is_downloaded(tmp_path, monkeypatch):
    missing = "libgomp.so.1: cannot open shared object file: No such file or directory"
    (tmp_path / "xllamacpp.py").write_text(f"raise ImportError({missing!r})")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "xllamacpp", raising=False)
    monkeypatch.setattr(llama, "obtain", lambda config: pytest.fail("The download began."))
    with pytest.raises(SetupError, match="Install the package libgomp1"):
        llama.Llama(EmbeddedConfig(folder=tmp_path))


async def test_the_model_says_what_it_is_doing_until_it_is_ready(hub, tmp_path, monkeypatch):
    def load(config):
        def note(activity):
            config.report(activity)
            said.append(model.status)

        return obtain(replace(config, report=note))

    said = []
    monkeypatch.setattr(embedded, "_load", load)
    model = EmbeddedModel(EmbeddedConfig(model="team/model", folder=tmp_path / "models"))
    hub.files, hub.refusing = checkpoint(), {"model.safetensors"}
    assert model.status.startswith("The model is starting.")
    with pytest.raises(SetupError):
        await model.prepare()
    assert "could not be downloaded (HTTP 403)" in model.status

    hub.refusing = set()
    await model.prepare()
    assert "being downloaded, this once: 100% of" in said[-2]
    assert "being converted" in said[-1]
    assert model.status == ""


def test_a_download_of_unknown_size_says_how_much_has_come():
    assert _progress(1.2e9, 0).endswith(": 1.2 GB so far.")
