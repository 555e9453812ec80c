"""The modes that come with Redraft: every TOML file in this folder."""

import tomllib
from importlib.resources import files
from typing import Any


def shipped_modes() -> dict[str, dict[str, Any]]:
    """Each file's table by its name, for a team's own tables to be laid over."""
    entries = sorted(files("core.modes").iterdir(), key=lambda entry: entry.name)
    return {
        entry.name.removesuffix(".toml"): tomllib.loads(entry.read_text(encoding="utf-8"))
        for entry in entries
        if entry.name.endswith(".toml")
    }
