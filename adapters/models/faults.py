"""Why a model gave no reply: read from the server's error, and worded for a person."""

import re
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import parse_qsl, unquote, urlsplit

from adapters.http import retry_after
from adapters.models.config import EndpointConfig
from core.model import Failure

Cause = Literal[
    "busy",
    "down",
    "key",
    "billing",
    "model",
    "address",
    "too_long",
    "no_images",
    "refused",
    "rejected",
    "no_room",
]

_BILLING = (
    r"insufficient[_ ](quota|credits?|balance|funds)|credit[_ ]balance|spend[_ ]limit"
    r"|billing_(hard_limit|not_active)"
)
_KEY = r"invalid[_ ]api[_ ]key|api[_ ]key[_ ](is )?(not valid|invalid|expired)|valid api key"
_TOO_LONG = (
    r"context[_ ](length|size|window)|(prompt|input) is too long|input token count.*exceeds"
    r"|maximum model length"
)
_NO_ROOM = r"output limit was reached"
_IMAGES = r"image|vision|multi-?modal|content.* must be a string"
_REFUSED = r"content[_ ](filter|policy|management)|moderation|flagged"
_MODEL = (
    r"model_not_found|(invalid|unknown|no such|not a valid) (model|router)"
    r"|\b(model|router)s?\b.{0,120}(not found|not exist|decommissioned)"
)
SHORTEST_SECRET = 4  # Hiding a placeholder key such as "x" would garble every message.


@dataclass(frozen=True)
class Fault:
    """Why one attempt gave no reply."""

    cause: Cause
    said: str = ""
    """The server's words or ours. They may hold a secret or a person's text."""
    param: str = ""
    retry_after: float = 0.0

    @property
    def transient(self) -> bool:
        return self.cause in ("busy", "down")

    def failure(self, reason: str) -> Failure:
        match self.cause:
            case "too_long" | "no_images" | "refused" as kind:
                return Failure(kind=kind, reason=reason)
        return Failure(kind="unavailable" if self.transient else "setup", reason=reason)


def read_fault(
    body: object,
    *,
    status: int | None = None,
    headers: Mapping[str, str] | None = None,
    has_images: bool = False,
) -> Fault:
    """An error in the middle of a stream has no `status`, but may carry one as its code."""
    error = _unwrap(body)
    said = str(error.get("message") or "")
    code = error.get("code")
    status = status or (code if isinstance(code, int) and 400 <= code < 600 else 500)
    words = f"{error.get('type')} {code} {said}".lower()
    if not said or said.lstrip().startswith("<"):
        said, words = f"HTTP {status}", f"{error.get('type')} {code}"
    cause = _cause(status, words, has_images=has_images)
    return Fault(cause, said, str(error.get("param") or ""), retry_after(headers or {}))


def _unwrap(body: object) -> Mapping[str, Any]:
    match body:
        case [{"loc": [*_, param], "msg": message}, *_]:  # FastAPI's validation errors
            return {"message": f"{param}: {message}", "param": param}
        case [inner, *_] | {"error": dict(inner)} | {"detail": inner}:
            return _unwrap(inner)
        case dict():
            return {"message": body.get("error"), **body}  # Ollama's `error` is the message.
    return {"message": body}


def _cause(status: int, words: str, *, has_images: bool) -> Cause:
    def says(pattern: str) -> bool:
        return re.search(pattern, words) is not None

    in_order: tuple[tuple[Cause, bool], ...] = (
        ("billing", status == 402 or says(_BILLING)),
        ("busy", status == 429),
        ("key", status == 401 or says(_KEY)),
        ("no_room", says(_NO_ROOM)),
        ("too_long", says(_TOO_LONG)),
        ("no_images", has_images and (status == 413 or says(_IMAGES))),
        ("too_long", status == 413),
        ("refused", says(_REFUSED)),
        ("down", status >= 500 or status in (408, 409)),
        ("model", says(_MODEL) or (status in (403, 404) and says(r"\b(model|router)"))),
        ("key", status == 403),
        ("address", status < 400 or status in (404, 405)),
    )
    return next((cause for cause, applies in in_order if applies), "rejected")


def explain(fault: Fault, *, model: str, setting: str, config: EndpointConfig) -> Failure:
    said = textwrap.shorten(_scrub(fault.said, config), 240, placeholder="…").rstrip(".")
    why = f" ({said})" if said else ""
    key = config.key_setting
    reasons: dict[Cause, str] = {
        "busy": f'The model "{model}" is rate limited{why}.',
        "down": f'The model "{model}" didn\'t answer{why}.',
        "too_long": f'That is too long for "{model}"; MODEL_CONTEXT_WINDOW may exceed its window.',
        "no_images": f'The model "{model}" can\'t read that image.',
        "refused": f"The model declined to answer{why}.",
        "no_room": f'The model "{model}" used all its room for reasoning: '
        f"raise MODEL_CONTEXT_WINDOW or change {setting}.",
        # Not in the server's words, which often quote part of the key.
        "key": f"The model server refused the key: check {key}."
        if config.api_key
        else f"The model server needs a key: set {key}.",
        "billing": f"The account behind {key} is out of credit or over its spending limit.",
        "model": f'The model server doesn\'t offer "{model}": check {setting}.',
        "address": f"No chat API answered{why}: check INFERENCE_BASE_URL, "
        f"which usually ends in /v1, and {setting}.",
        "rejected": f'The model server rejected the request for "{model}"{why}: check {setting}.',
    }
    return fault.failure(reasons[fault.cause])


def _scrub(text: str, config: EndpointConfig) -> str:
    url = urlsplit(config.base_url)
    in_query = (value for _, value in parse_qsl(url.query))
    for secret in (config.api_key, url.password, unquote(url.password or ""), url.query, *in_query):
        if secret and len(secret) >= SHORTEST_SECRET:
            text = text.replace(secret, "[hidden]")
    text = re.sub(r"(?i)\b(bearer|basic) \S{12,}|\bsk-[\w*.-]{6,}", "[hidden]", text)
    return text.encode(errors="replace").decode()
