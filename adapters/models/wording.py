"""What a person is told when an endpoint gives no reply."""

import re
import textwrap
from urllib.parse import parse_qsl, unquote, urlsplit

from adapters.models.config import EndpointConfig
from adapters.models.faults import Cause, Fault
from core.model import Failure

SHORTEST_SECRET = 4  # Hiding a placeholder key such as "x" would garble every message.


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
