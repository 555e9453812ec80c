"""Excuse what looks wrong but repeats a source, such as a therapist's "1 hour is 50 minutes"."""

import re

from core.checks.draft import Draft
from core.checks.reading.assertions import sentence_at
from core.checks.support.evidence import evidence_for
from core.checks.support.vocabulary import words
from core.finding import Finding
from core.text.figures import figures, values

_RESULTS_IN = re.compile(r"=|\b(?:is|are|costs?|comes?|totals?|makes?|equals?|only|pay|as)\b", re.I)


def is_a_sources_own(finding: Finding, draft: Draft) -> bool:
    """Whether one sentence of a source has the finding's words, and its sentence's figures."""
    if finding.start is None:
        return False
    stated = values(sentence_at(draft.text, finding.start))
    quote = _squeezed(finding.quote)
    return any(quote in _squeezed(line.text) for line in evidence_for(draft).lines_holding(stated))


def is_worked_out_alike(calculation: str, draft: Draft) -> bool:
    """Whether a source gives the same result for the same figures, in whatever words."""
    stated = [(f.value, f.unit, f.currency) for f in figures(calculation)]
    for line in evidence_for(draft).lines_holding(values(calculation)) if len(stated) > 1 else ():
        held = [f for f in line.figures if (f.value, f.unit, f.currency) in stated]
        is_same = [(f.value, f.unit, f.currency) for f in held] == stated
        if is_same and _RESULTS_IN.search(line.text, held[-2].end, held[-1].start):
            return True
    return False


def may_be_a_sources_unit(conversion: str, draft: Draft) -> bool:
    """Whether a source has a size of its own for the unit: "a lesson hour lasts 45 minutes"."""
    both = figures(conversion)
    if len(both) != 2:
        return False
    evidence = evidence_for(draft)
    for whole, part in (both, both[::-1]):
        name = set(words(conversion[whole.end : whole.label_end]))
        for line in evidence.lines_holding({part.value / whole.value}) if whole.value else ():
            sizes = (f for f in line.figures if f.value * whole.value == part.value)
            is_named = name <= line.words
            if any((is_named and f.unit == part.unit) or not evidence.same_language for f in sizes):
                return True
    return False


def _squeezed(text: str) -> str:
    return re.sub(r"[\s*_`]+", "", text.casefold())
