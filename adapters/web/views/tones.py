"""The colour of a run, as a class of the style sheet."""

from core.run import Outcome, Run

TONES: dict[Outcome | None, str] = {
    None: "busy",
    "passed": "good",
    "corrected": "good",
    "unresolved": "warn",
    "unreviewed": "warn",
    "failed": "bad",
}


def tone_of(run: Run) -> str:
    if run.corrected_by:
        return "bad"
    if run.amendment:
        return "calm" if run.amendment.kind == "removed" else "good"
    return TONES.get(run.outcome, "calm")
