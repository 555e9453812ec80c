"""Whether the documents seem to be about a question at all."""

from collections.abc import Mapping, Sequence

from core.knowledge.ranking import Candidate, Statistics


def covers(best: Sequence[Candidate], weights: Mapping[str, float], statistics: Statistics) -> bool:
    worth = {term: weight * statistics.rarity(term) for term, weight in weights.items()}
    held = (
        sum(worth[term] for term in worth.keys() & {*c.heading_terms, *c.body_terms}) for c in best
    )
    return max(held, default=0.0) > 0.25 * sum(worth.values())
