"""A sentence-embedding model in this process, fetched and loaded when it is first needed."""

import asyncio
import json
import logging
import os
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np

from adapters.models import embedder_files as files
from adapters.models.host import in_background
from core.errors import SetupError

DEFAULT_EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"

_RETRY_SECONDS = 300
_MAX_TOKENS = 256
_MAX_CHARACTERS = 16 * _MAX_TOKENS

logger = logging.getLogger(__name__)


class Encoder:
    """Turns a text into a vector with ONNX Runtime. Blocking and thread-safe."""

    def __init__(self, folder: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        # With one thread there is no pool to spin, and the chat model keeps the other cores.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        options.log_severity_level = 4
        try:
            tokenizer = Tokenizer.from_file(folder / files.TOKENIZER)
            tokenizer.padding, tokenizer.truncation = None, Truncation(_MAX_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(
                str(files.weights_in(folder)), options, providers=["CPUExecutionProvider"]
            )
            self._inputs = [declared.name for declared in self._session.get_inputs()]
            pooling = folder / files.POOLING
            settings = json.loads(pooling.read_bytes()) if pooling.is_file() else {}
            self._by_first_token = bool(settings.get("pooling_mode_cls_token"))
            self.encode("A model that loads may still take other inputs than ours.")
        except Exception as error:  # neither library has a base class for its errors
            cause = str(error).strip().partition("\n")[0]
            raise SetupError(f"EMBEDDING_MODEL: {folder} can't be loaded: {cause}") from error

    def encode(self, text: str) -> list[float]:
        """One text a call: on a CPU, padding costs more than a batch saves, and a quantized model's
        result would depend on the rest of the batch."""
        clean = text[:_MAX_CHARACTERS].encode(errors="ignore").decode()
        ids = np.array([self._tokenizer.encode(clean).ids], np.int64)
        offered = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        output = self._session.run(None, {name: offered[name] for name in self._inputs})[0][0]
        if output.ndim == 2:
            output = output[0] if self._by_first_token else output.mean(axis=0)
        vector: list[float] = (output / (np.linalg.norm(output) or 1)).tolist()
        return vector


class OnnxEmbedder:
    """`model` is a name on the Hugging Face hub, or a folder."""

    def __init__(self, model: str = DEFAULT_EMBEDDING_MODEL) -> None:
        self.name = files.identity(model)
        self.problem: str | None = None
        """Why the model can't be used, once that has been tried."""
        self._model = model
        # The backfill makes one call at a time, which leaves a thread for questions.
        self._threads = ThreadPoolExecutor(2, thread_name_prefix="embedder")
        self._lock = threading.Lock()
        self._encoder: Encoder | None = None
        self._download: Future[None] | None = None
        self._retry_at = 0.0

    async def embed(self, texts: Sequence[str]) -> list[list[float]] | None:
        """Unit vectors. None while the model is being downloaded or can't be had."""
        return await asyncio.get_running_loop().run_in_executor(self._threads, self._embed, texts)

    async def prepare(self) -> bool:
        """Wait for the download, if one is needed. False if the model can't be used."""
        if await self.embed([]) is None and self._download:
            await asyncio.wrap_future(self._download)
        return await self.embed([]) is not None

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _embed(self, texts: Sequence[str]) -> list[list[float]] | None:
        encoder = self._load()
        return [encoder.encode(text) for text in texts] if encoder else None

    def _load(self) -> Encoder | None:
        with self._lock:
            downloading = self._download and not self._download.done()
            if self._encoder or downloading or time.monotonic() < self._retry_at:
                return self._encoder
            try:
                if folder := files.on_disk(self._model):
                    self._encoder, self.problem = Encoder(folder), None
                else:
                    self._download = in_background(self._fetch)
            except SetupError as error:
                self._give_up(error)
            return self._encoder

    def _fetch(self) -> None:
        try:
            files.download(self._model)
        except SetupError as error:
            self._give_up(error)

    def _give_up(self, error: SetupError) -> None:
        self._retry_at = time.monotonic() + _RETRY_SECONDS
        if self.problem != str(error):
            self.problem = str(error)
            logger.warning("%s Search uses keywords alone.", error)
