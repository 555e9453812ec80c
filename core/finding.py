"""What a review holds against a draft."""

from collections.abc import Iterable
from typing import Literal

from core.knowledge.source import Source
from core.review.claims import Claim
from core.value import Value

REVIEWER = "reviewer"
"""The `check` of a finding by the reviewer model."""

STRONG_DOUBT = 0.5
"""From this strength on, a doubt stands whatever the reviewer model says."""

CORRECTED_TEXT = "Corrected text (not reviewed again)"


class Finding(Value):
    check: str
    """The check that found it, or `reviewer` for the reviewer model."""
    quote: str
    """The draft's exact words. Empty for a finding about the whole draft."""
    problem: str
    evidence: str = ""
    fix: str | None = None
    """Words that can safely replace `quote`, where code knows them."""
    start: int | None = None
    """Where `quote` begins in the draft."""
    grade: Literal["error", "doubt"] = "doubt"
    """An error is proved, and no model can overrule it."""
    strength: float = 1.0
    """From 0 to 1: how sure the check is."""

    @property
    def stands_alone(self) -> bool:
        return self.grade == "error" or self.strength >= STRONG_DOUBT


def feedback_beside(findings: Iterable[Finding], feedback: str) -> str:
    """The feedback to show, or nothing if one of the findings already repeats it."""
    return "" if any(feedback.strip() == finding.problem for finding in findings) else feedback


class Verdict(Value):
    """The review of a text that a person wrote."""

    decision: Literal["pass", "revise"]
    risk: float
    findings: tuple[Finding, ...] = ()
    feedback: str = ""
    sources: tuple[Source, ...] = ()
    claims: tuple[Claim, ...] = ()
    """The text's sentences, with their evidence. Empty without sources."""
    corrected: str | None = None
    """The text with its findings corrected, to copy. It has not been reviewed again."""
    label: str = ""
    """What was really checked."""
    by_model: bool = False
    """False if the reviewer model wasn't asked, or failed. `feedback` then gives the cause."""
    unreviewed: bool = False
    """The model failed and code found nothing, so the `pass` is code's alone."""

    @property
    def headline(self) -> str:
        if self.unreviewed:
            return "Not reviewed"
        return "Passed review" if self.decision == "pass" else "Needs revising"
