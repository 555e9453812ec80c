"""llama.cpp's server inside this process. Everything here blocks."""

import os
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any

from adapters.models import host
from adapters.models.config import IN_EARNEST, EmbeddedConfig
from adapters.models.weights import memory_needed, obtain, size_on_disk
from core.errors import SetupError

# OpenMP's threads spin for 300,000 turns before they sleep. On a shared core that starves the
# very thread they are waiting for.
SPIN_TURNS = "3000"
BATCH_TOKENS = 128
"""A prompt is read in steps of this size, and can be cancelled between them."""
LARGEST_PROMPT_CACHE_MIB = 2048
_INSTALL_OPENMP = "Install the package libgomp1 (Debian, Ubuntu) or libgomp (Fedora, Alpine)."

# DRY penalises only a long run that was just written, so it ends loops. A plain repetition
# penalty would instead push the model off the names and figures that it should copy.
_SAMPLING = {
    "dry_multiplier": 0.8,
    "dry_allowed_length": 12,
    "dry_penalty_last_n": 128,
    "dry_sequence_breakers": ['"'],
}


class Llama:
    def __init__(self, config: EmbeddedConfig) -> None:
        os.environ.setdefault("GOMP_SPINCOUNT", SPIN_TURNS)  # Read once, as the library loads.
        try:  # Before gigabytes are downloaded for it.
            import xllamacpp  # type: ignore[import-untyped, unused-ignore]
        except ImportError as error:
            remedy = _INSTALL_OPENMP if "libgomp" in str(error) else IN_EARNEST
            raise SetupError(f"The embedded model can't run here: {error}. {remedy}") from error
        self.path = obtain(config)
        config.report("The model is being loaded into memory.")
        needed = memory_needed(size_on_disk(self.path), config.context_window)
        host.require_memory(needed)
        params = xllamacpp.CommonParams()
        _configure(params, config, self.path, spare_memory=host.usable_memory() - needed)
        # The library holds the GIL while it loads a model, so wait for the disk beforehand.
        with self.path.open("rb") as file:
            while file.read(2**22):
                pass
        try:
            self._server: Any = xllamacpp.Server(params)
        except RuntimeError as error:
            raise SetupError(
                f"LOCAL_MODEL: {self.path} is damaged or is no GGUF chat model. "
                "If Redraft fetched it, delete it and start again."
            ) from error

    def stream(self, body: dict[str, Any], on_chunk: Callable[[object], bool]) -> None:
        """Stops as soon as `on_chunk` returns True."""

        def each(chunks: object) -> bool:
            return any(map(on_chunk, chunks if isinstance(chunks, list) else [chunks]))

        self._server.handle_chat_completions(body | _SAMPLING | {"return_progress": True}, each)

    def close(self) -> None:
        """Frees the memory and the port."""
        self._server = None


def _configure(params: Any, config: EmbeddedConfig, path: Path, *, spare_memory: int) -> None:
    params.model.path = str(path)
    params.n_ctx = config.context_window
    params.n_parallel = 1
    params.n_batch = params.n_ubatch = BATCH_TOKENS
    for cpu in (params.cpuparams, params.cpuparams_batch):
        cpu.n_threads = config.threads or host.usable_cores()
        cpu.poll = 0
    # Keeps a run's prompt while another run has its turn.
    params.cache_ram_mib = min(LARGEST_PROMPT_CACHE_MIB, spare_memory // 4 // 2**20)
    params.enable_reasoning = 0  # A CPU has no time for it.
    params.warmup = params.fit_params = False
    params.verbosity = -1
    # The library always listens. We call it directly, so nobody needs to know this key.
    params.hostnames = ["127.0.0.1"]
    params.api_keys = [secrets.token_urlsafe()]
    params.n_threads_http = 1
    params.ui = params.endpoint_slots = False
