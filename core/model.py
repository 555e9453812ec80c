"""What the loop needs from a chat model."""

from collections.abc import Callable
from typing import Any, Literal, Protocol

from core.value import Value

Role = Literal["writer", "reviewer", "reviser"]


class Image(Value):
    name: str
    media_type: str
    base64: str


class Message(Value):
    speaker: Literal["system", "user", "assistant"]
    text: str
    images: tuple[Image, ...] = ()


class Request(Value):
    role: Role
    messages: tuple[Message, ...]
    max_tokens: int
    """Room for the visible reply. An adapter adds what a model needs for its reasoning."""
    json_schema: dict[str, Any] | None = None
    """Enforced where the server can. The prompt asks for the same shape, so it may be dropped."""


class Usage(Value):
    input_tokens: int = 0
    output_tokens: int = 0
    calls: int = 0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            calls=self.calls + other.calls,
        )


class Reply(Value):
    text: str
    """Never holds the model's reasoning."""
    model: str = ""
    cut_off: bool = False
    usage: Usage = Usage(calls=1)


class Failure(Value):
    """A call that gave no reply, after every attempt and the fallback model."""

    kind: Literal["unavailable", "setup", "too_long", "no_images", "refused", "cancelled"]
    """`unavailable` may pass by itself. `setup` is a wrong key, model name or billing state."""
    reason: str
    """One plain sentence for the asker, which names the setting at fault and holds no secret."""


class ModelInfo(Value):
    provider: str
    endpoint: str | None = None
    """Without credentials or a query string."""
    router_name: str | None = None
    models: dict[Role, str]
    context_window: int
    trial: bool = False
    """True for the default embedded model."""
    small: bool = False
    """It runs on this host's CPU: every word of a review takes time, and it seldom cites."""


class ChatModel(Protocol):
    @property
    def info(self) -> ModelInfo: ...

    async def complete(
        self, request: Request, on_text: Callable[[str], None] | None = None
    ) -> Reply | Failure:
        """Stream only if `on_text` is given: it gets the whole visible text so far, each time."""
        ...

    async def close(self) -> None: ...
