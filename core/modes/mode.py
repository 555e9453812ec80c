"""A mode: how a kind of answer is written and reviewed."""

import tomllib
from importlib.resources import files
from typing import Any

from pydantic import ConfigDict, Field

from core.value import Value

DEFAULT_MODE = "answer"
REPLY_MODE = "reply"


class Rules(Value):
    """What code can hold a draft to."""

    model_config = ConfigDict(extra="forbid")

    min_words: int | None = Field(None, ge=1)
    max_words: int | None = Field(None, ge=1)
    required_phrases: tuple[str, ...] = ()
    forbidden_phrases: tuple[str, ...] = ()


class Mode(Value):
    model_config = ConfigDict(extra="forbid")

    name: str = Field(pattern=r"^[a-z][a-z0-9_-]{0,31}$")
    description: str = ""
    writer: str = Field(min_length=1)
    """The writer's brief."""
    reviewer: str = Field(min_length=1)
    """The reviewer's rules."""
    searches: bool = False
    verifies: bool = False
    """Without sources, ask for the draft's key figures again, apart from the draft."""
    for_customer: bool = False
    """The answer is pasted to a customer, so it shows no citation, and the question is theirs."""
    checks: tuple[str, ...] = ("form", "rules")
    rules: Rules = Rules()
    max_tokens: int = Field(1024, ge=16)


def shipped_modes() -> dict[str, dict[str, Any]]:
    """Every TOML file in this folder, by name. A team's own tables override these."""
    entries = sorted(files("core.modes").iterdir(), key=lambda entry: entry.name)
    return {
        entry.name.removesuffix(".toml"): tomllib.loads(entry.read_text(encoding="utf-8"))
        for entry in entries
        if entry.name.endswith(".toml")
    }
