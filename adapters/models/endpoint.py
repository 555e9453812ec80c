"""A chat model behind any OpenAI-compatible endpoint: its retries, deadline and fallback."""

import asyncio
import logging
import time
from collections.abc import Callable
from random import uniform
from typing import cast, get_args
from urllib.parse import urlsplit

import tenacity

from adapters.models.completion import Completion
from adapters.models.config import OLLAMA_PORT, EndpointConfig
from adapters.models.connection import Connection
from adapters.models.faults import Fault, explain
from adapters.models.quirks import Quirks, known_quirks, quirk_behind, write_body
from core.errors import SetupError
from core.model import Failure, ModelInfo, Reply, Request, Role, Usage

log = logging.getLogger(__name__)

LONGEST_BACKOFF = 8.0
COOLDOWN_SECONDS = 30.0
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
        self.connection = Connection(config)
        self._quirks: dict[str, Quirks] = {}
        self._cooldown_until: dict[str, float] = {}

    async def complete(
        self, request: Request, on_text: Callable[[str], None] | None = None
    ) -> Reply | Failure:
        own = self.info.models[request.role]
        settings = {own: self.setting_for(request.role)}
        if self.config.fallback_model:
            settings.setdefault(self.config.fallback_model, "FALLBACK_MODEL")
        failures: dict[str, Failure] = {}
        for model in sorted(settings, key=self._is_cooling_down):
            result = await self._ask_with_retries(request, model, on_text)
            if isinstance(result, Reply):
                return result
            log.warning("The %s's model %s gave no reply: %s", request.role, model, result.cause)
            failure = explain(result, model=model, setting=settings[model], config=self.config)
            if result.transient:
                self._cooldown_until[model] = time.monotonic() + COOLDOWN_SECONDS
            elif model == own:
                return failure
            failures[model] = failure
        # Report an outage whatever the fallback's fault was: the role's own model may recover.
        reason = " ".join(failures[model].reason for model in settings)
        return Failure(kind="unavailable", reason=reason)

    async def close(self) -> None:
        await self.connection.close()

    def setting_for(self, role: Role) -> str:
        """The name of the setting that chose this role's model."""
        if self.config.router_name:
            return "INFERENCE_ROUTER_NAME"
        return self.config.model_settings.get(role, "DEFAULT_MODEL")

    def _is_cooling_down(self, model: str) -> bool:
        return time.monotonic() < self._cooldown_until.get(model, 0)

    async def _ask_with_retries(
        self, request: Request, model: str, on_text: Callable[[str], None] | None
    ) -> Reply | Fault:
        """Ask one model until it replies, or attempts or time run out."""
        backoff = tenacity.wait_exponential(self.config.backoff, max=LONGEST_BACKOFF)
        retrying = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_result(lambda got: isinstance(got, Fault) and got.transient),
            wait=lambda state: max(_fault(state).retry_after, backoff(state) * uniform(0.75, 1.25)),
            stop=tenacity.stop_after_attempt(self.config.attempts)
            | tenacity.stop_before_delay(self.config.timeout),
            retry_error_callback=_fault,
        )
        try:
            async with asyncio.timeout(self.config.timeout):
                return await retrying(self._negotiate, request, model, on_text)
        except TimeoutError:
            return Fault("down", f"MODEL_TIMEOUT allows {self.config.timeout:g} s")

    async def _negotiate(
        self, request: Request, model: str, on_text: Callable[[str], None] | None
    ) -> Reply | Fault:
        """One attempt. The request is rewritten and sent again while refusals show new quirks."""
        quirks = self._quirks.get(model, known_quirks(model, self.info.provider))
        spent = Usage()
        while True:
            body = write_body(request, self.config, model, quirks, stream=on_text is not None)
            completion = Completion(request, model=model, on_text=on_text, quirks=quirks)
            result = await self.connection.send(body, role=request.role, into=completion)
            seen = completion.seen_quirks
            if isinstance(result, Fault):
                quirk = quirk_behind(result, body)
                if result.cause == "no_room" and result.said:  # Only OpenAI and Azure say so.
                    seen |= {"large_window"}
            else:
                # Remember the quirks only after a reply, which proves that they were the cause.
                self._quirks[model] = self._quirks.get(model, quirks) | quirks | seen
                result = result.but(usage=result.usage + spent)
                quirk = "reasons" if result.cut_off and "reasons" in seen else None
            if quirk is None or {quirk} | (seen & {"large_window"}) <= quirks:
                unexplained = isinstance(result, Fault) and result.cause == "rejected"
                return Fault("no_images") if unexplained and completion.has_images else result
            if quirk == "reasons":
                spent += completion.usage
            quirks |= {quirk} | seen


def _fault(state: tenacity.RetryCallState) -> Fault:
    assert state.outcome
    return cast(Fault, state.outcome.result())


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
