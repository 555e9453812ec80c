"""What to search for, given a question and its conversation."""

from core.knowledge.search import Query
from core.knowledge.terms import terms


def weighted_terms(query: Query) -> dict[str, float]:
    earlier = " ".join(turn.text for turn in query.history[-2:] if turn.speaker != "bot")
    return dict.fromkeys(terms(earlier)[:32], 0.4) | dict.fromkeys(terms(query.text)[:64], 1.0)
