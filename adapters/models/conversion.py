"""Writes a GGUF file from a SmolLM2 checkpoint, a few rows at a time and without PyTorch."""

import json
import math
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Quant
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track

from core.errors import SetupError

SMALL_MODEL = 1_000_000_000
"""Below this many weights, four bits each spoil a model and save little time."""
ROWS_AT_ONCE = 256
_STORED_AS = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}


def require_convertible(folder: Path) -> None:
    """Raises `SetupError` for a model that we can't convert, before its weights are downloaded."""
    config, tokenizer = _json(folder / "config.json"), _json(folder / "tokenizer.json")
    steps = (tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", ())
    if (
        config.get("model_type") != "llama"
        or config.get("rope_scaling")
        or "rope_theta" not in config
        or [step["type"] for step in steps] != ["Digits", "ByteLevel"]
    ):
        raise SetupError(
            "LOCAL_MODEL has no GGUF file, and Redraft converts only SmolLM2 models. "
            "Name a GGUF build of it instead."
        )


def converted_size(checkpoint_size: int) -> int:
    """From the size of 16-bit weights."""
    weights = checkpoint_size // 2
    return int(weights * (1.07 if weights < SMALL_MODEL else 0.6))


def convert(folder: Path, target: Path) -> None:
    """`target` appears whole or not at all. The caller keeps other writers away."""
    require_convertible(folder)
    partial = target.with_suffix(".partial")
    writer = gguf.GGUFWriter(partial, "llama")
    try:
        _write(writer, folder)
        writer.close()
        with partial.open("r+b") as written:
            os.fsync(written.fileno())
        partial.replace(target)
    except (KeyError, ValueError) as error:
        raise SetupError(f"LOCAL_MODEL: the checkpoint in {folder} is damaged.") from error
    finally:
        writer.close()
        partial.unlink(missing_ok=True)


def _write(writer: gguf.GGUFWriter, folder: Path) -> None:
    config = _json(folder / "config.json")
    files = sorted(folder.glob("*.safetensors"))
    tensors = dict(each for file in files for each in SafetensorsLocal(file).tensors.items())
    small = sum(math.prod(tensor.shape) for tensor in tensors.values()) < SMALL_MODEL
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    plan = [(name, each, _precision(name, each, small=small)) for name, each in tensors.items()]
    _add_architecture(writer, config)
    _add_vocabulary(writer, folder, config)
    for name, tensor, quant in plan:
        if not (known_as := names.get_name(name, try_suffixes=(".weight", ".bias"))):
            raise KeyError(name)
        size = math.prod(gguf.quant_shape_to_byte_shape(tensor.shape, quant))
        writer.add_tensor_info(known_as, tensor.shape, np.dtype(np.float32), size, quant)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for name, tensor, quant in track(plan, "Converting the model", console=Console(stderr=True)):
        data = np.concatenate([gguf.quantize(rows, quant) for rows in _rows(tensor)])
        if name.endswith("q_proj.weight"):
            data = _interleave(data, config["num_attention_heads"])
        elif name.endswith("k_proj.weight"):
            data = _interleave(data, config["num_key_value_heads"])
        writer.write_tensor_data(data)


def _precision(name: str, tensor: LocalTensor, *, small: bool) -> Quant:
    if len(tensor.shape) == 1:
        return Quant.F32
    return Quant.Q8_0 if small or ".layers." not in name else Quant.Q4_0


def _rows(tensor: LocalTensor) -> Iterator[NDArray[np.float32]]:
    width = tensor.shape[-1]
    height = math.prod(tensor.shape[:-1])
    with tensor.data_range.filename.open("rb") as stream:
        stream.seek(tensor.data_range.offset)
        for start in range(0, height, ROWS_AT_ONCE):
            count = min(ROWS_AT_ONCE, height - start)
            rows = np.fromfile(stream, _STORED_AS[tensor.dtype], count * width)
            if tensor.dtype == "BF16":  # The upper half of a float32; numpy has no such type.
                rows = (rows.astype(np.uint32) << 16).view(np.float32)
            yield rows.astype(np.float32, copy=False).reshape(count, width)


def _interleave(rows: NDArray[Any], heads: int) -> NDArray[Any]:
    """The checkpoint rotates a head's two halves together; llama.cpp rotates neighbours."""
    return rows.reshape(heads, 2, -1, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)


def _add_architecture(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def _add_vocabulary(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    tokenizer = _json(folder / "tokenizer.json")
    added = {token["id"]: token["content"] for token in tokenizer["added_tokens"]}
    tokens = {number: token for token, number in tokenizer["model"]["vocab"].items()} | added
    numbers = range(config["vocab_size"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([tokens.get(number, f"[PAD{number}]") for number in numbers])
    writer.add_token_types(
        [gguf.TokenType.CONTROL if number in added else gguf.TokenType.NORMAL for number in numbers]
    )
    special = gguf.SpecialVocab(folder, load_merges=True, special_token_types=("bos", "eos"))
    special.add_special_token = {"bos": False}
    special.add_to_gguf(writer)


def _json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError) as error:
        raise SetupError(f"LOCAL_MODEL has no GGUF file, and no readable {path.name}.") from error
