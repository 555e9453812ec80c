"""Reads what went wrong out of the many shapes that servers give an error."""

import math
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any, Literal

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


@dataclass(frozen=True)
class Fault:
    """Why one attempt gave no reply."""

    cause: Cause
    said: str = ""
    """The server's words or ours. They may hold a secret or a person's text."""
    param: str = ""
    retry_after: float = 0.0

    @property
    def passing(self) -> bool:
        return self.cause in ("busy", "down")

    def failure(self, reason: str) -> Failure:
        match self.cause:
            case "too_long" | "no_images" | "refused" as kind:
                return Failure(kind=kind, reason=reason)
        return Failure(kind="unavailable" if self.passing else "setup", reason=reason)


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
    return Fault(
        _cause(status, words, has_images=has_images),
        said,
        param=str(error.get("param") or ""),
        retry_after=_retry_after(headers or {}),
    )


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


def _retry_after(headers: Mapping[str, str]) -> float:
    value = headers.get("retry-after", "0")
    try:
        seconds = float(value)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(value).timestamp() - time.time()
        except ValueError:
            return 0.0
    return max(seconds, 0.0) if math.isfinite(seconds) else 0.0
