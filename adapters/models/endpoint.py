"""A chat model behind any OpenAI-compatible endpoint: its retries, deadline and fallback."""

import asyncio
import logging
import random
import time
from collections.abc import Callable
from typing import get_args
from urllib.parse import urlsplit

from adapters.models.completion import Completion
from adapters.models.config import OLLAMA_PORT, EndpointConfig
from adapters.models.connection import Connection
from adapters.models.dialect import Dialect, first_dialect, lesson, write_body
from adapters.models.faults import Fault
from adapters.models.wording import explain
from core.errors import SetupError
from core.model import Failure, ModelInfo, Reply, Request, Role, Usage

log = logging.getLogger(__name__)

LONGEST_BACKOFF = 8.0
REST_SECONDS = 30.0
"""For this long after a model stayed down, the fallback is asked first."""

_PROVIDERS = {
    "api.openai.com": "OpenAI",
    "inference.do-ai.run": "DigitalOcean",
    "generativelanguage.googleapis.com": "Gemini",
}


class EndpointModel:
    def __init__(self, config: EndpointConfig) -> None:
        key = config.api_key or ""
        if not (key.isascii() and key.isprintable()):
            raise SetupError(f"{config.key_setting} holds a character that no key has.")
        self.config = config
        self.info = _describe(config)
        self._connection = Connection(config)
        self._dialects: dict[str, Dialect] = {}
        self._resting_until: dict[str, float] = {}

    async def complete(
        self, request: Request, on_text: Callable[[str], None] | None = None
    ) -> Reply | Failure:
        own = self.info.models[request.role]
        settings = {own: self.setting_for(request.role)}
        if self.config.fallback_model:
            settings.setdefault(self.config.fallback_model, "FALLBACK_MODEL")
        failures: dict[str, Failure] = {}
        for model in sorted(settings, key=self._is_resting):
            result = await self._persist(request, model, on_text)
            if isinstance(result, Reply):
                return result
            log.warning("The %s's model %s gave no reply: %s", request.role, model, result.cause)
            failure = explain(result, model=model, setting=settings[model], config=self.config)
            if result.passing:
                self._resting_until[model] = time.monotonic() + REST_SECONDS
            elif model == own:
                return failure
            failures[model] = failure
        # Whatever ails the fallback, the role's own model may yet come back.
        reason = " ".join(failures[model].reason for model in settings)
        return Failure(kind="unavailable", reason=reason)

    async def close(self) -> None:
        await self._connection.close()

    async def shutdown_dates(self) -> dict[str, str]:
        """When the server will retire its models, by their names, as far as it says."""
        return await self._connection.shutdown_dates()

    def setting_for(self, role: Role) -> str:
        """The name of the setting that chose this role's model."""
        if self.config.router_name:
            return "INFERENCE_ROUTER_NAME"
        return self.config.model_settings.get(role, "DEFAULT_MODEL")

    def _is_resting(self, model: str) -> bool:
        return time.monotonic() < self._resting_until.get(model, 0)

    async def _persist(
        self, request: Request, model: str, on_text: Callable[[str], None] | None
    ) -> Reply | Fault:
        """Ask one model until it replies, or attempts or time run out."""
        deadline = asyncio.get_running_loop().time() + self.config.timeout
        attempt, backoff = 1, self.config.backoff
        try:
            async with asyncio.timeout_at(deadline):
                while True:
                    result = await self._negotiate(request, model, on_text)
                    if isinstance(result, Reply) or not result.passing:
                        return result
                    wait = max(result.retry_after, backoff * random.uniform(0.75, 1.25))
                    too_late = asyncio.get_running_loop().time() + wait >= deadline
                    if too_late or attempt >= self.config.attempts:
                        return result
                    await asyncio.sleep(wait)
                    attempt, backoff = attempt + 1, min(backoff * 2, LONGEST_BACKOFF)
        except TimeoutError:
            return Fault("down", f"MODEL_TIMEOUT allows {self.config.timeout:g} s")

    async def _negotiate(
        self, request: Request, model: str, on_text: Callable[[str], None] | None
    ) -> Reply | Fault:
        """One attempt, reworded for as long as each refusal teaches something new."""
        dialect = self._dialects.get(model, first_dialect(model, self.info.provider))
        spent = Usage()
        while True:
            body = write_body(
                request,
                model=model,
                temperature=self.config.temperature,
                context_window=self.config.context_window,
                stream=on_text is not None,
                dialect=dialect,
            )
            completion = Completion(request, model=model, on_text=on_text, dialect=dialect)
            result = await self._connection.send(body, role=request.role, into=completion)
            if isinstance(result, Fault):
                quirk = lesson(result, body)
            else:
                # Only a reply proves that the rewording was the cure, so only now is it kept.
                self._dialects[model] = (
                    self._dialects.get(model, dialect) | dialect | completion.quirks
                )
                result = result.but(usage=result.usage + spent)
                quirk = "reasons" if result.cut_off and "reasons" in completion.quirks else None
            if quirk is None or quirk in dialect:
                unexplained = isinstance(result, Fault) and result.cause == "rejected"
                return Fault("no_images") if unexplained and completion.has_images else result
            if quirk == "reasons":
                spent += completion.usage
            dialect |= {quirk} | completion.quirks


def _describe(config: EndpointConfig) -> ModelInfo:
    url = urlsplit(config.base_url)
    other = "Ollama" if url.port == OLLAMA_PORT else "OpenAI-compatible"
    return ModelInfo(
        provider=_PROVIDERS.get(url.hostname or "", other),
        endpoint=f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path}",
        router_name=config.router_name,
        models={role: config.router_name or config.models[role] for role in get_args(Role)},
        context_window=config.context_window,
    )
