"""Pairs of pages that a review found to contradict each other."""

import re
from collections.abc import Sequence

from core.knowledge.source import Source
from core.replies import Review
from core.review.marks import quotes_at
from core.run import Disagreement

_SAYS_SO = re.compile(r"disagree|conflict", re.IGNORECASE)
"""The prompt asks for this word in the problem of a draft that gives only one side."""


def disagreements_in(review: Review, sources: Sequence[Source]) -> tuple[Disagreement, ...]:
    """Each side is its source, cut down to the sentence. Marks within one page don't count."""
    pages = {source.number: source for source in sources if source.kind == "document"}
    named = [e.marks for e in review.sentences.values() if _SAYS_SO.search(e.problem)]
    found = []
    for marks in [*review.disagree, *named]:
        sides: dict[tuple[str, str], Source] = {}
        for quote in quotes_at(marks, sources):
            if quote and (page := pages.get(quote.source)):
                sides.setdefault(
                    (page.collection, page.document), page.but(text=quote.quote, number=0)
                )
        if len(sides) > 1:
            one, other, *_ = (sides[key] for key in sorted(sides))
            found.append(Disagreement(one=one, other=other))
    return tuple(dict.fromkeys(found))
