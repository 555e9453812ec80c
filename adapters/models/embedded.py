"""A chat model in this process, for trying Redraft with no endpoint and no key."""

import asyncio
import re
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, get_args

from adapters.models.completion import Completion
from adapters.models.config import TRIAL_MODEL, EmbeddedConfig
from adapters.models.faults import Fault
from adapters.models.host import in_background
from adapters.models.quirks import Quirks, quirk_behind, write_body
from core.errors import SetupError
from core.model import Failure, ModelInfo, Reply, Request, Role

if TYPE_CHECKING:
    from adapters.models.llama import Llama

_STARTING = "The model is starting."


class EmbeddedModel:
    def __init__(self, config: EmbeddedConfig) -> None:
        name = config.model or TRIAL_MODEL
        self.config = config
        self._name = PurePath(name).name if PurePath(name).is_absolute() else name
        self.info = ModelInfo(
            provider="embedded",
            models=dict.fromkeys(get_args(Role), self._name),
            context_window=config.context_window,
            trial=name == TRIAL_MODEL,
            small=True,
        )
        self._loading: Future[Llama] | None = None
        self._activity = _STARTING
        self._turn = asyncio.Lock()
        self._stop = threading.Event()
        self._generating: Future[None] | None = None

    @property
    def status(self) -> str:
        """A sentence on why the model can't answer yet, or nothing once it can."""
        if not (self._loading and self._loading.done()):
            return f"{self._activity} A question that you ask now waits for it."
        if isinstance(error := self._loading.exception(), SetupError):
            return f"The model could not start. {error}"
        return "The model could not start. Redraft's log has the cause." if error else ""

    async def prepare(self) -> None:
        """Download, convert and load, once. After a SetupError, the next call starts again."""
        if self._loading is None or (self._loading.done() and self._loading.exception()):
            config = replace(self.config, report=partial(setattr, self, "_activity"))
            self._activity = _STARTING
            self._loading = in_background(lambda: _load(config))
        await asyncio.wrap_future(self._loading)

    async def complete(
        self, request: Request, on_text: Callable[[str], None] | None = None
    ) -> Reply | Failure:
        if any(message.images for message in request.messages):
            return Failure(kind="no_images", reason="The embedded model can't read images.")
        try:
            await self.prepare()
        except SetupError as error:
            return Failure(kind="setup", reason=str(error))
        async with self._turn:
            result = await self._negotiate(_escape_special_tokens(request), on_text)
        if isinstance(result, Reply):
            return result.but(model=self._name)
        if result.cause == "too_long":
            return result.failure("That is too long for the embedded model.")
        return result.failure(f"The embedded model gave no reply ({result.said or result.cause}).")

    async def close(self) -> None:
        loading, self._loading = self._loading, None
        self._stop.set()
        await self._idle()
        if loading and loading.done() and not loading.exception():
            loading.result().close()

    async def _idle(self) -> None:
        """Wait for the last generation: a cancelled one goes on until its next chunk."""
        if self._generating:
            with suppress(Exception):
                await asyncio.wrap_future(self._generating)

    async def _negotiate(
        self, request: Request, on_text: Callable[[str], None] | None
    ) -> Reply | Fault:
        quirks: Quirks = frozenset()
        while True:
            # Only a stream can be stopped.
            body = write_body(request, self.config, self._name, quirks, stream=True)
            completion = Completion(request, model=self._name, on_text=on_text)
            await self._generate(body, completion)
            result = completion.result()
            quirk = quirk_behind(result, body) if isinstance(result, Fault) else None
            if quirk not in ("no_schema", "no_system", "reasons") or quirk in quirks:
                return result
            quirks |= {quirk}

    async def _generate(self, body: dict[str, Any], completion: Completion) -> None:
        await self._idle()
        if self._loading is None or not self._loading.done():  # Closed while this call waited.
            return
        llama = self._loading.result()
        loop = asyncio.get_running_loop()
        chunks: asyncio.Queue[object] = asyncio.Queue()
        stop = self._stop = threading.Event()

        def forward(chunk: object) -> bool:
            if not stop.is_set():
                loop.call_soon_threadsafe(chunks.put_nowait, chunk)
            return stop.is_set()

        self._generating = in_background(lambda: llama.stream(body, forward))
        generating = asyncio.wrap_future(self._generating)
        generating.add_done_callback(chunks.put_nowait)
        try:
            while (chunk := await chunks.get()) is not generating:
                completion.add(chunk)
            if error := generating.exception():
                completion.add({"error": {"code": 400, "message": str(error)}})
        finally:
            stop.set()


def _load(config: EmbeddedConfig) -> "Llama":
    from adapters.models.llama import Llama  # Slow to import, so not on the event loop.

    return Llama(config)


def _escape_special_tokens(request: Request) -> Request:
    """Breaks up tokens such as `<|im_end|>`, which llama.cpp would read as the end of the turn."""
    messages = (
        message.but(text=re.sub(r"<\|(?=\w+\|>)", "<| ", message.text))
        for message in request.messages
    )
    return request.but(messages=tuple(messages))
