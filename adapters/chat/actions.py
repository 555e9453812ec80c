"""The buttons under a run's message, and under a call for a person."""

from collections.abc import Mapping
from typing import Literal

from core.desk.messages import Call, CallStep
from core.run import Run

Action = Literal[
    "stop", "retry", "up", "down", "call", "correct", "write", "remove", "send", CallStep
]
"""These stand in messages already posted, so none can be renamed."""

LABELS: Mapping[Action, str] = {
    "stop": "Stop",
    "retry": "Retry",
    "up": "👍",
    "down": "👎",
    "call": "Ask a person",
    "correct": "Approve or correct",
    "write": "Write the answer",
    "remove": "Remove",
    "claim": "Claim",
    "unclaim": "Unclaim",
    "send": "Send to asker",
    "close": "Mark as handled",
    "reopen": "Reopen",
}
FOR_STAFF: frozenset[Action] = frozenset({"correct", "write", "remove"})
"""Everybody sees them: no platform shows a button to some readers only."""


def actions_for(run: Run, *, has_answer: bool) -> tuple[Action, ...]:
    """At most four for everybody, and then at most two for staff."""
    if run.outcome is None:
        return ("stop",)
    retry: tuple[Action, ...] = ("retry",) if run.can_retry else ()
    if run.outcome == "cancelled" and not run.amendment:
        return retry
    removed = run.amendment is not None and run.amendment.kind == "removed"
    common: tuple[Action, ...] = () if removed else (*retry, "up", "down")
    if not run.staffed:
        return common
    for_staff: tuple[Action, ...] = ("correct", "remove") if has_answer else ("write",)
    if run.is_miss and not run.amendment:
        return ("call", *common, *for_staff)
    return (*common, "call", *for_staff)


def call_actions(call: Call) -> tuple[Action, ...]:
    if call.state == "handled":
        return ("reopen", "send")
    return ("claim" if call.state == "waiting" else "unclaim", "send", "close")
