"""Citations for an answer whose writer gave none."""

from collections.abc import Sequence

from core.checks.support.claims import claims
from core.editing import replace
from core.knowledge.source import Source
from core.knowledge.terms import terms

_FEWEST_WORDS = 3
_ENOUGH = 0.7


def with_citations(answer: str, sources: Sequence[Source]) -> str:
    """A sentence cites the source that holds most of its words and all of its figures."""
    held = {source.number: set(terms(f"{source.name} {source.text}")) for source in sources}
    marks = {}
    for claim in claims(answer):
        sentence = answer[claim.start : claim.end]
        words = set(terms(sentence))
        if len(words) < _FEWEST_WORDS or not sentence.endswith((".", "。")):
            continue
        figures = {word for word in words if word[0].isdigit()}
        shared = {n: len(words & its) for n, its in held.items() if figures <= its}
        best = max(shared, key=lambda number: shared[number], default=None)
        if best is not None and shared[best] >= _ENOUGH * len(words):
            marks[claim.end - 1, claim.end - 1] = f" [{best}]"
    return replace(answer, marks)
