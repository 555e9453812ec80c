"""The words for where a run stands, the same on every platform."""

from core.run import Outcome, Run

_OUTCOMES: dict[Outcome, str] = {
    "passed": "Passed review",
    "corrected": "Corrected",
    "unresolved": "Unresolved",
    "unreviewed": "Not reviewed",
    "declined": "Not in the documents",
    "failed": "Failed",
    "cancelled": "Cancelled",
}


def headline(run: Run) -> str:
    """Such as "Drafting…", "Revising (1 of 2)" or "Corrected once"."""
    if run.amendment:
        return f"{run.amendment.kind.capitalize()} by {run.amendment.by}"
    if run.corrected_by:
        return "Corrected by a later answer"
    if run.clarifying:
        return "Needs more detail"
    if run.outcome == "corrected":
        times = {1: "once", 2: "twice"}.get(run.revisions, f"{run.revisions} times")
        return f"{_OUTCOMES[run.outcome]} {times}"
    if run.outcome:
        return _OUTCOMES[run.outcome]
    if run.stage == "queued":
        return "Queued: other questions are ahead of this one…"
    if run.stage == "generate_draft":
        return "Looking up…" if run.lookups and not run.answer else "Drafting…"
    if run.stage == "revise":
        return f"Revising ({run.revisions + 1} of {run.max_revisions})"
    return "Reviewing…"


def status_line(run: Run) -> str:
    """The line under an answer, such as "Corrected once · checked against 1 source"."""
    if run.outcome:
        detail = run.label
    elif run.answer and run.stage == "review":
        detail = "draft, not yet reviewed"
    else:
        detail = ""
    return " · ".join(part for part in (headline(run), detail) if part)
