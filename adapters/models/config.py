"""How the chat model is set up. Importing this loads no SDK."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from core.model import Role

OPENAI_MODEL = "gpt-6-luna"
"""What OPENAI_API_KEY alone selects."""
TRIAL_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
IN_EARNEST = (
    "For real use, set OPENAI_API_KEY, or point INFERENCE_BASE_URL at a hosted model "
    "or at an Ollama, vLLM or llama.cpp server with a model of 8B parameters or more."
)
OLLAMA_PORT = 11434


def default_context_window(base_url: str) -> int:
    """Ollama drops whatever exceeds its small default window, and doesn't say so."""
    return 4096 if urlsplit(base_url).port == OLLAMA_PORT else 16384


@dataclass(frozen=True, kw_only=True)
class ModelConfig:
    temperature: float = 0.3
    context_window: int = 4096


@dataclass(frozen=True, kw_only=True)
class EndpointConfig(ModelConfig):
    base_url: str = field(repr=False)
    api_key: str | None = field(default=None, repr=False)
    router_name: str | None = None
    """Sent as the model for every role, exactly as given."""
    models: Mapping[Role, str] = field(default_factory=dict)
    model_settings: Mapping[Role, str] = field(default_factory=dict)
    """The name of the setting that each role's model came from, for messages."""
    key_setting: str = "MODEL_ACCESS_KEY"
    fallback_model: str | None = None
    timeout: float = 60
    """Seconds for all attempts at one model, waits included. The fallback gets its own."""
    attempts: int = 5
    backoff: float = 0.5
    """Seconds before the second attempt. Each later wait is twice as long."""


@dataclass(frozen=True, kw_only=True)
class EmbeddedConfig(ModelConfig):
    model: str | None = None
    """A hub name, a folder or a GGUF file. None is the trial model."""
    folder: Path
    """Where converted models are kept."""
    threads: int | None = None
    """None follows the cores that this process may use."""
    report: Callable[[str], None] = field(default=lambda _: None, compare=False)
    """Is told, from any thread, what is being done to get the model ready."""
