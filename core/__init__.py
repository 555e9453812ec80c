"""Every rule of Redraft, with no network, database or chat SDK.

These names are its Python interface: the loop, its values, and the Protocols that it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core.case import Case
    from core.checks.draft import Draft
    from core.checks.registry import run_checks
    from core.finding import Finding
    from core.knowledge.search import Found, Query
    from core.knowledge.source import Source
    from core.loop import run_loop
    from core.model import Failure, ModelInfo, Reply, Request
    from core.modes.mode import Mode
    from core.question import Question
    from core.run import Event, Run
    from core.steps import Steps

__all__ = [
    "Case",
    "Draft",
    "Event",
    "Failure",
    "Finding",
    "Found",
    "Mode",
    "ModelInfo",
    "Query",
    "Question",
    "Reply",
    "Request",
    "Run",
    "Source",
    "Steps",
    "run_checks",
    "run_loop",
]

_HOMES = ("question", "run", "model", "knowledge.search", "case", "checks.registry", "loop")


def __getattr__(name: str) -> object:
    """Imported late, so that `redraft --help` doesn't wait for the checks to compile."""
    if name in __all__:
        for home in _HOMES:
            if found := getattr(import_module(f"core.{home}"), name, None):
                return found
    raise AttributeError(f"module 'core' has no attribute {name!r}")
