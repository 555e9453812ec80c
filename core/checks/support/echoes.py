"""A source's own statement stands, however wrong it looks: "1 hour is 50 minutes", in therapy."""

import re

from core.checks.draft import Draft
from core.checks.reading.assertions import prose
from core.checks.reading.figures import figures
from core.checks.support.evidence import evidence_for
from core.finding import Finding


def is_a_sources_own(finding: Finding, draft: Draft) -> bool:
    """Whether one sentence of a source has the finding's words, and its sentence's figures."""
    if not draft.sources or finding.start is None:
        return False
    around = next((s.text for s in prose(draft.text) if s.start <= finding.start < s.end), "")
    quote, stated = _squeezed(finding.quote), {figure.value for figure in figures(around)}
    return any(
        quote in _squeezed(line.text) and stated <= {figure.value for figure in line.figures}
        for line in evidence_for(draft).lines
    )


def has_the_same_figures(calculation: str, draft: Draft) -> bool:
    """Whether one sentence of a source has all of a calculation's figures, in whatever words."""
    stated = {(f.value, f.unit, f.currency) for f in figures(calculation)}
    lines = evidence_for(draft).lines if draft.sources and len(stated) > 1 else ()
    return any(
        stated <= (held := {(f.value, f.unit, f.currency) for f in line.figures})
        and len(held) <= len(stated) + 1
        for line in lines
    )


def _squeezed(text: str) -> str:
    return re.sub(r"[\s*_`]+", "", text.casefold())
