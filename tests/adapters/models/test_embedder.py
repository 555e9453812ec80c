import json
import shutil
import threading
from contextlib import closing

import httpx2
import huggingface_hub
import numpy as np
import pytest
from huggingface_hub import constants
from huggingface_hub.errors import RemoteEntryNotFoundError

from adapters.models import embedder as module
from adapters.models.embedder import OnnxEmbedder

HALF = pytest.approx([0, 0.5**0.5, 0.5**0.5])


def field(number, value):
    """One field of a protocol buffer, of under 16,384 bytes."""
    if isinstance(value, int):
        return bytes([number << 3, value])
    data = value.encode() if isinstance(value, str) else value
    size = [len(data)] if len(data) < 128 else [len(data) & 127 | 128, len(data) >> 7]
    return bytes([number << 3 | 2, *size]) + data


def write_model(folder, *, scale=1):
    """An ONNX model that gives each of three words an axis."""
    table = (scale * np.eye(3, dtype="<f4")).tobytes()
    graph = [
        field(1, field(1, "table") + field(1, "input_ids") + field(2, "out") + field(4, "Gather")),
        field(2, "words"),
        field(5, field(1, 3) * 2 + field(2, 1) + field(8, "table") + field(9, table)),
        field(11, field(1, "input_ids") + field(2, field(1, field(1, 7)))),
        field(12, field(1, "out") + field(2, field(1, field(1, 1)))),
    ]
    vocabulary = {"[UNK]": 0, "refund": 1, "plan": 2}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {
            "type": "WordPiece",
            "vocab": vocabulary,
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
        },
    }
    folder.mkdir(parents=True, exist_ok=True)
    model = field(1, 8) + field(7, b"".join(graph)) + field(8, field(2, 13))
    (folder / "model.onnx").write_bytes(model)
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return folder


class Hub:
    """Stands in for the hub's client, and fills its cache."""

    def __init__(self, files, cache):
        self.reachable = True
        self.answering = threading.Event()
        self.answering.set()
        self.requests = 0
        self._files = files
        self._repository = cache / "models--team--words"

    def download(self, _model, name):
        self.requests += 1
        self.answering.wait()
        if not self.reachable:
            raise ConnectionError
        if not (self._files / name).exists():
            response = httpx2.Response(404, request=httpx2.Request("GET", "http://127.0.0.1"))
            raise RemoteEntryNotFoundError(name, response=response)
        for folder in ("refs", "snapshots/c0"):
            (self._repository / folder).mkdir(parents=True, exist_ok=True)
        (self._repository / "refs/main").write_text("c0")
        shutil.copy(self._files / name, self._repository / "snapshots/c0")


@pytest.fixture
def hub(tmp_path, monkeypatch):
    hub = Hub(write_model(tmp_path / "files"), tmp_path / "cache")
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", hub.download)
    return hub


async def test_a_text_is_the_unit_mean_of_its_tokens_or_the_first(tmp_path):
    with closing(OnnxEmbedder(str(write_model(tmp_path)))) as embedder:
        assert await embedder.embed(["refund plan", "plan\ud800 " * 9000]) == [HALF, [0, 0, 1]]
    (tmp_path / "1_Pooling").mkdir()
    (tmp_path / "1_Pooling/config.json").write_text('{"pooling_mode_cls_token": true}')
    with closing(OnnxEmbedder(str(tmp_path))) as embedder:
        assert await embedder.embed(["refund plan"]) == [[0, 1, 0]]


def test_other_weights_in_the_same_folder_are_another_model(tmp_path):
    names = [OnnxEmbedder(str(write_model(tmp_path, scale=n))).name for n in (1, 1, 2)]
    assert names[0] == names[1] != names[2]


@pytest.mark.parametrize("file", ["model.onnx", "tokenizer.json"])
async def test_a_damaged_model_is_named(tmp_path, file):
    (write_model(tmp_path) / file).write_text("damaged")
    with closing(OnnxEmbedder(str(tmp_path))) as embedder:
        assert await embedder.embed(["refund"]) is None
        assert f"{tmp_path} can't be loaded" in embedder.problem


@pytest.mark.usefixtures("hub")
async def test_a_wrong_folder_is_named(tmp_path):
    for model, problem in ((tmp_path, "must hold model.onnx"), (tmp_path / "typo", "no folder")):
        with closing(OnnxEmbedder(str(model))) as embedder:
            assert not await embedder.prepare()
            assert problem in embedder.problem


async def test_a_question_does_not_wait_for_the_download(hub):
    hub.answering.clear()
    with closing(OnnxEmbedder("team/words")) as embedder:
        assert await embedder.embed(["refund"]) is None
        hub.answering.set()
        assert await embedder.prepare()
        assert await embedder.embed(["refund plan"]) == [HALF]
    hub.reachable = False
    with closing(OnnxEmbedder("team/words")) as later:
        assert await later.embed(["refund plan"]) == [HALF]


async def test_a_hub_out_of_reach_is_left_alone_for_a_while(hub):
    hub.reachable = False
    with closing(OnnxEmbedder("team/words")) as embedder:
        assert not await embedder.prepare()
        assert await embedder.embed(["refund"]) is None
        assert "team/words could not be downloaded" in embedder.problem
    assert hub.requests == 1


async def test_a_hub_that_comes_back_is_used(hub, monkeypatch):
    monkeypatch.setattr(module, "_RETRY_SECONDS", 0)
    hub.reachable = False
    with closing(OnnxEmbedder("team/words")) as embedder:
        assert not await embedder.prepare()
        hub.reachable = True
        assert await embedder.prepare() or await embedder.prepare()  # One may be under way.
        assert embedder.problem is None


@pytest.mark.slow
async def test_the_default_model_is_downloaded_and_knows_a_paraphrase(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with closing(OnnxEmbedder()) as embedder:
        assert await embedder.prepare(), embedder.problem
        question, refunds, shipping, empty = await embedder.embed(
            ["Can I get my money back?", "Annual plans are refundable.", "Parcels go by air.", ""]
        )
    assert np.dot(question, refunds) > np.dot(question, shipping) + 0.1
    assert np.linalg.norm(empty) == pytest.approx(1, abs=1e-3)
