"""Builds a reply out of a chat completion, whether it comes whole or in chunks."""

from collections.abc import Callable
from typing import Any

from adapters.models.faults import Fault, read_fault
from adapters.models.quirks import Quirk, Quirks, estimate_prompt, estimate_tokens
from adapters.models.reasoning import unopened_end, visible
from core.model import Reply, Request, Usage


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
        self._usage: dict[str, Any] = {}
        self._fault: Fault | None = None

    def add(self, payload: object) -> None:
        """Take one chunk, or the whole completion."""
        if not isinstance(payload, dict):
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
        if self._refusal or self._finish == "content_filter":
            return Fault("refused", self._refusal)
        if self._finish in ("", "error", "abort"):
            return Fault("down", "the reply broke off")
        cut_off = self._finish == "length"
        text = self._visible(finished=not cut_off)
        if text:
            return Reply(text=text, model=self._model, cut_off=cut_off, usage=self.usage)
        return Fault("no_room") if cut_off else Fault("down", "the reply was empty")

    @property
    def usage(self) -> Usage:
        """Estimated where the server doesn't count, so that a budget still holds."""
        written = estimate_tokens(self._text + self._reasoning)
        return Usage(
            input_tokens=_count(self._usage, "prompt_tokens") or estimate_prompt(self._request),
            output_tokens=_count(self._usage, "completion_tokens") or written,
            calls=1,
        )

    @property
    def seen_quirks(self) -> Quirks:
        """What this reply shows about how the model reasons."""
        seen: set[Quirk] = set()
        hidden = _count(self._usage.get("completion_tokens_details"), "reasoning_tokens")
        if hidden or self._reasoning or visible(self._text) != self._text.strip():
            seen.add("reasons")
        if unopened_end(self._text):
            seen.add("reasons_unopened")
        return frozenset(seen)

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
        if self._on_text:
            shown = self._visible(finished=self._finish == "stop")
            if shown != self._shown:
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
