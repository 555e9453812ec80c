"""Builds a reply out of a chat completion, whether it comes whole or in chunks."""

import re
from collections.abc import Callable
from typing import Any

from adapters.models.faults import Fault, read_fault
from adapters.models.quirks import Quirk, Quirks, estimate_prompt, estimate_tokens
from adapters.models.reasoning import unopened_end, visible
from core.model import Reply, Request, Usage

_LEAST_REPLY_CHARACTERS = 32_000
_CHARACTERS_A_TOKEN = 8
"""Twice the usual, so that only a server that ignores `max_tokens` is ever cut off here."""
_REASONING_CHARACTERS = 250_000

# Finish reasons. Gemini's come bare or after a colon, as in "content_filter: RECITATION".
_FILTERED = r"content_filter|safety|recitation|blocklist|prohibited|spii|refusal|guardrail|language"
_CUT_OFF = r"length|max_(output_)?tokens|context_window"
_BROKEN = r"^$|error|abort|other|malformed|insufficient"


class Completion:
    """What one attempt has received so far."""

    def __init__(
        self,
        request: Request,
        *,
        model: str,
        on_text: Callable[[str], None] | None,
        quirks: Quirks = frozenset(),
    ) -> None:
        self.has_images = any(message.images for message in request.messages)
        self._request = request
        self._model = model
        self._on_text = on_text
        self._starts_reasoning = "reasons_unopened" in quirks
        self._text = self._shown = self._reasoning = self._refusal = self._finish = ""
        self._most = max(_LEAST_REPLY_CHARACTERS, _CHARACTERS_A_TOKEN * request.max_tokens)
        self._looked_at = 0
        self.is_full = False
        """The server has sent more than any reply may hold, and the rest is not to be read."""
        self._usage: dict[str, Any] = {}
        self._fault: Fault | None = None

    def add(self, payload: object) -> None:
        """Take one chunk, or the whole completion."""
        if self.is_full or not isinstance(payload, dict):
            return
        if payload.get("error"):
            self._fault = read_fault(payload, has_images=self.has_images)
        if isinstance(usage := payload.get("usage"), dict):
            self._usage = usage  # Gemini repeats a running total, so only the last counts.
        self._model = str(payload.get("model") or self._model)
        match payload.get("choices"):
            case [{"message": dict(message)} as choice, *_] if not choice.get("delta"):
                self._text = ""
                self._read(message, choice.get("finish_reason") or "stop")
            case [dict(choice), *_]:
                delta = choice.get("delta")
                self._read(delta if isinstance(delta, dict) else {}, choice.get("finish_reason"))

    def result(self) -> Reply | Fault:
        if self._fault:
            return self._fault
        if self._refusal or re.search(_FILTERED, self._finish):
            return Fault("refused", self._refusal or f"the server's reason is {self._finish}")
        if re.search(_BROKEN, self._finish):
            return Fault("down", "the reply broke off")
        cut_off = bool(re.search(_CUT_OFF, self._finish))
        text = self._visible(finished=not cut_off)[: self._most]
        if text:
            return Reply(text=text, model=self._model, cut_off=cut_off, usage=self.usage)
        return Fault("no_room") if cut_off else Fault("down", "the reply was empty")

    @property
    def usage(self) -> Usage:
        """Estimated where the server doesn't count, so that a budget still holds."""
        written = _count(self._usage, "completion_tokens") + self._hidden_tokens
        return Usage(
            input_tokens=_count(self._usage, "prompt_tokens") or estimate_prompt(self._request),
            output_tokens=written or estimate_tokens(self._text + self._reasoning),
            calls=1,
        )

    @property
    def seen_quirks(self) -> Quirks:
        """What this reply shows about how the model reasons."""
        seen: set[Quirk] = set()
        hidden = _count(self._usage.get("completion_tokens_details"), "reasoning_tokens")
        if hidden or self._reasoning or visible(self._text) != self._text.strip():
            seen.add("reasons")
        if self._hidden_tokens:
            seen |= {"reasons", "large_window"}
        if unopened_end(self._text):
            seen.add("reasons_unopened")
        return frozenset(seen)

    @property
    def _hidden_tokens(self) -> int:
        """Gemini's thinking shows only in the total."""
        if not self._usage.keys() >= {"prompt_tokens", "completion_tokens"}:
            return 0
        named = _count(self._usage, "prompt_tokens") + _count(self._usage, "completion_tokens")
        return max(_count(self._usage, "total_tokens") - named, 0)

    def _read(self, message: dict[str, Any], finish: object) -> None:
        self._finish = str(finish or self._finish).lower()
        self._refusal += str(message.get("refusal") or "")
        self._reasoning += str(message.get("reasoning_content") or message.get("reasoning") or "")
        content = message.get("content")
        for part in content if isinstance(content, list) else [content]:
            match part:
                case str(text) | {"type": "text" | "output_text", "text": str(text)}:
                    self._text += text
                case {"type": "refusal", "refusal": str(refusal)}:
                    self._refusal += refusal
                case {"type": "thinking" | "reasoning"}:
                    self._reasoning += str(part)
        received = len(self._text) + len(self._reasoning) + len(self._refusal)
        if received > self._most + _REASONING_CHARACTERS:
            self._text = self._text[: self._most + _REASONING_CHARACTERS]
            self.is_full, self._finish = True, "length"
        # Each look reads the whole text, so a long one is looked at less often.
        if self._finish or len(self._text) > self._looked_at * 1.01:
            self._look()

    def _look(self) -> None:
        self._looked_at = len(self._text)
        shown = self._visible(finished=self._finish == "stop")
        if len(shown) > self._most:
            self.is_full, self._finish, shown = True, "length", shown[: self._most]
        if self._on_text and shown != self._shown:
            self._shown = shown
            self._on_text(shown)

    def _visible(self, *, finished: bool) -> str:
        if self._starts_reasoning and not finished and not unopened_end(self._text):
            return ""
        # JSON can carry the halves of an emoji in separate chunks.
        whole = self._text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        return visible(whole, finished=finished)


def _count(usage: object, name: str) -> int:
    value = usage.get(name) if isinstance(usage, dict) else None
    return max(value, 0) if isinstance(value, int) else 0
