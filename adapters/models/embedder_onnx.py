"""Turn a text into a vector with ONNX Runtime."""

import json
import os
from pathlib import Path

import numpy as np

from adapters.models.embedder_files import POOLING, TOKENIZER, weights_in
from core.errors import SetupError

_MAX_TOKENS = 256
_MAX_CHARACTERS = 16 * _MAX_TOKENS


class Encoder:
    """Blocking, and safe to share between threads."""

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
            tokenizer = Tokenizer.from_file(folder / TOKENIZER)
            tokenizer.padding, tokenizer.truncation = None, Truncation(_MAX_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(
                str(weights_in(folder)), options, providers=["CPUExecutionProvider"]
            )
            self._inputs = [declared.name for declared in self._session.get_inputs()]
            self._by_first_token = _pools_by_first_token(folder)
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


def _pools_by_first_token(folder: Path) -> bool:
    settings = folder / POOLING
    return settings.is_file() and bool(
        json.loads(settings.read_bytes()).get("pooling_mode_cls_token")
    )
