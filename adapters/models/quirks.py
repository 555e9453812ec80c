"""Writes a request body to suit one model's quirks, and infers those from its refusals."""

import re
from typing import Any, Literal

from adapters.models.config import OPENAI_MODEL, ModelConfig
from adapters.models.faults import Fault
from core.model import Message, Request

Quirk = Literal[
    "new_cap",
    "no_cap",
    "no_temperature",
    "no_schema",
    "no_stream_options",
    "no_stream",
    "no_system",
    "reasons",
    "reasons_unopened",
    "large_window",
    "low_effort",
    "no_effort",
]
Quirks = frozenset[Quirk]

REASONING_ROOM = 8192
LEAST_NEW_CAP = 256  # DigitalOcean refuses a smaller max_completion_tokens.

# A field that we sent, the words by which a server objects to it, and what we do then.
_OBJECTIONS: tuple[tuple[str, str, Quirk], ...] = (
    ("max_tokens", r"max_(completion_)?tokens", "new_cap"),
    ("max_completion_tokens", r"max_(completion_)?tokens", "no_cap"),
    ("reasoning_effort", r"reasoning.?effort", "no_effort"),
    ("temperature", r"temperature", "no_temperature"),
    ("response_format", r"response.?format|schema|grammar|structured output", "no_schema"),
    ("stream_options", r"stream_options|include_usage", "no_stream_options"),
    ("stream", r"\bstream(ing)?\b", "no_stream"),
    ("messages", r"\bsystem\b|developer instruction|roles must alternate", "no_system"),
)


def known_quirks(model: str, provider: str) -> Quirks:
    """What is known of a model before it has replied."""
    if model == OPENAI_MODEL:
        return frozenset(["new_cap", "reasons", "large_window", "low_effort"])
    if provider == "Gemini":
        return frozenset(["reasons", "large_window"])
    return frozenset(["new_cap", "large_window"] if provider == "OpenAI" else [])


def write_body(
    request: Request, config: ModelConfig, model: str, quirks: Quirks, *, stream: bool
) -> dict[str, Any]:
    """A field that doesn't apply is left out, since some servers refuse null."""
    messages = _without_system(request.messages) if "no_system" in quirks else request.messages
    body: dict[str, Any] = {"model": model, "messages": [_message(each) for each in messages]}
    cap = request.max_tokens
    if "reasons" in quirks:
        # vLLM refuses a cap that, with the prompt, exceeds the window.
        spare = config.context_window - cap - estimate_prompt(request) * 3 // 2
        cap += REASONING_ROOM if "large_window" in quirks else max(0, min(REASONING_ROOM, spare))
    # The old name goes first: a server that dislikes it says so, but Ollama ignores the new one.
    if "new_cap" not in quirks:
        body["max_tokens"] = cap
    elif "no_cap" not in quirks:
        body["max_completion_tokens"] = max(cap, LEAST_NEW_CAP)
    if "low_effort" in quirks and "no_effort" not in quirks:
        body["reasoning_effort"] = "low"
    if "no_temperature" not in quirks:
        body["temperature"] = config.temperature
    if request.json_schema and "no_schema" not in quirks:
        schema = {"name": "reply", "schema": request.json_schema}
        strict = {"strict": True} if _is_closed(request.json_schema) else {}
        body["response_format"] = {"type": "json_schema", "json_schema": schema | strict}
    if stream and "no_stream" not in quirks:
        body["stream"] = True
        if "no_stream_options" not in quirks:
            body["stream_options"] = {"include_usage": True}
    return body


def quirk_behind(fault: Fault, body: dict[str, Any]) -> Quirk | None:
    """The quirk that may explain why `body` got no reply, if there is one."""
    if fault.cause == "no_room":
        return "reasons"
    if fault.cause != "rejected":
        return None
    for words in (fault.param, fault.said):
        for field, objection, quirk in _OBJECTIONS:
            if field in body and re.search(objection, words, re.IGNORECASE):
                return quirk
    # The server didn't say what it disliked, so go without what is least often supported.
    if "response_format" in body:
        return "no_schema"
    return "no_stream_options" if "stream_options" in body else None


def estimate_tokens(text: str) -> int:
    """Four bytes a token, which also roughly holds for scripts with longer characters."""
    return -(-len(text.encode(errors="replace")) // 4)


def estimate_prompt(request: Request) -> int:
    return sum(estimate_tokens(message.text) + 4 for message in request.messages)


def _message(message: Message) -> dict[str, Any]:
    # Half an emoji, as a platform's truncation leaves it, can't be sent as UTF-8.
    text = message.text.encode(errors="replace").decode()
    if not message.images:
        return {"role": message.speaker, "content": text}
    urls = (f"data:{image.media_type};base64,{image.base64}" for image in message.images)
    images = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
    return {"role": message.speaker, "content": [{"type": "text", "text": text}, *images]}


def _without_system(messages: tuple[Message, ...]) -> tuple[Message, ...]:
    """Some chat templates take only a user and an assistant, strictly in turn."""
    turns: list[Message] = []
    for message in messages:
        turn = message.but(speaker="user") if message.speaker == "system" else message
        if turns and turns[-1].speaker == turn.speaker:
            last = turns.pop()
            turn = turn.but(text=f"{last.text}\n\n{turn.text}", images=last.images + turn.images)
        turns.append(turn)
    return tuple(turns)


def _is_closed(schema: object) -> bool:
    """OpenAI enforces a schema only if each object requires all its fields and allows no more."""
    if isinstance(schema, list):
        return all(map(_is_closed, schema))
    if not isinstance(schema, dict):
        return True
    if schema.get("type") == "object" and (
        schema.get("additionalProperties") is not False
        or set(schema.get("required", ())) != set(schema.get("properties", ()))
    ):
        return False
    return all(map(_is_closed, schema.values()))
