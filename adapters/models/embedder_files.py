"""Find an embedding model's files, in a folder, the cache or the Hugging Face hub."""

import os
import zlib
from pathlib import Path

from core.errors import SetupError

TOKENIZER = "tokenizer.json"
POOLING = "1_Pooling/config.json"
# The quantized weights come first: they take a quarter of the memory and rank alike.
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")


def weights_in(folder: Path) -> Path | None:
    return next((folder / name for name in _WEIGHTS if (folder / name).is_file()), None)


def identity(model: str) -> str:
    """What vectors are stored under. Other weights in the same folder make another model."""
    try:
        weights = weights_in(Path(model).expanduser())
        if not weights:
            return model
        size = weights.stat().st_size
        with weights.open("rb") as file:
            file.seek(size // 2)
            return f"{size}-{zlib.crc32(file.read(2**20)):08x}"
    except OSError:
        return model  # Loading it will say why.


def on_disk(model: str) -> Path | None:
    """The model's folder, or None if it has to be downloaded. It uses no network."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        if not weights_in(folder) or not (folder / TOKENIZER).is_file():
            raise SetupError(f"EMBEDDING_MODEL: {folder} must hold model.onnx and {TOKENIZER}.")
        return folder
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import try_to_load_from_cache

    try:
        tokenizer = try_to_load_from_cache(model, TOKENIZER)
    except ValueError as error:
        raise SetupError(f"EMBEDDING_MODEL: {model} is no folder and no hub name.") from error
    if isinstance(tokenizer, str) and weights_in(Path(tokenizer).parent):
        return Path(tokenizer).parent
    return None


def download(model: str) -> None:
    """Blocking. The tokenizer comes last, since `on_disk` takes it as the sign of a whole model."""
    if not any(_fetch(model, name) for name in _WEIGHTS):
        raise SetupError(f"EMBEDDING_MODEL: {model} has no ONNX weights.")
    _fetch(model, POOLING)
    if not _fetch(model, TOKENIZER):
        raise SetupError(f"EMBEDDING_MODEL: {model} has no {TOKENIZER}.")


def _fetch(model: str, name: str) -> bool:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import HfHubHTTPError, RemoteEntryNotFoundError

    try:
        hf_hub_download(model, name)
    except RemoteEntryNotFoundError:
        return False
    except Exception as error:  # the hub's client lets its HTTP library's errors through
        # A mirror's 404 lacks the hub's error code, and so is reported as a failed connection.
        reply = error.__cause__.response if isinstance(error.__cause__, HfHubHTTPError) else None
        if reply is not None and reply.status_code == 404:
            return False
        cause = type(error).__name__
        raise SetupError(f"EMBEDDING_MODEL: {model} could not be downloaded ({cause}).") from error
    return True
