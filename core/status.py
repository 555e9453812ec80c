"""The words for where a run stands, the same on every platform."""

from core.run import Lookup, Outcome, Run
from core.text.editing import without_citations
from core.text.sentences import sentence_texts

_OUTCOMES: dict[Outcome, str] = {
    "passed": "Passed review",
    "corrected": "Corrected",
    "unresolved": "Unresolved",
    "unreviewed": "Not reviewed",
    "declined": "Not in the documents",
    "failed": "Failed",
    "cancelled": "Cancelled",
}


LEFT_OPEN = "Not in the documents"
OUT_OF_DATE = "This answer is out of date: the documents have changed since."
NO_CORRECTION = "There is no corrected answer. Please ask again, or read the page."
FOUND_WRONG = "This answer was checked again and found wrong. The correction follows it."


def headline(run: Run) -> str:
    """Such as "Drafting…", "Revising (1 of 2)" or "Corrected once"."""
    if run.outdated:
        return "Out of date"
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
    """The line under an answer, such as "Passed review · 1 of 1 statement backed by 1 page"."""
    if run.outcome:
        detail = "" if run.corrected_by or run.outdated else run.label
    elif run.answer and run.stage == "review":
        detail = "draft, not yet reviewed"
    else:
        detail = ""
    return " · ".join(part for part in (headline(run), detail) if part)


def looked_up_in(lookup: Lookup) -> str:
    """Such as `Searched for "cancel subscription". Read Billing.`"""
    where = "Looked in the reference for" if lookup.in_reference else "Searched for"
    done = {where: [f'"{words}"' for words in lookup.searches], "Read": lookup.pages}
    return " ".join(f"{verb} {', '.join(what)}." for verb, what in done.items() if what)


def left_open(run: Run) -> list[str]:
    """What to show of `unanswered`: all but those that are sentences of the answer itself."""
    said = sentence_texts(without_citations(run.answer)) if run.unanswered else []
    return [part for part in run.unanswered if part not in said]
