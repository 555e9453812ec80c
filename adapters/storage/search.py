"""Gather a question's candidates from the keyword and vector indexes."""

from collections.abc import Mapping, Sequence

import sqlalchemy as sa

from adapters.storage import documents, keywords, passages
from adapters.storage.vectors import Vector, VectorIndex
from core.knowledge.ranking import Candidate, Statistics


def gather(
    connection: sa.Connection,
    weights: Mapping[str, float],
    collections: Sequence[str] | None,
    *,
    near: tuple[VectorIndex, Vector] | None,
    depth: int,
) -> tuple[list[Candidate], Statistics]:
    count, terms = documents.size(connection, collections)
    frequencies = keywords.frequencies(connection, weights, collections)
    statistics = Statistics(passages=count, terms=terms, frequencies=frequencies)
    worth = {t: weight * statistics.rarity(t) for t, weight in weights.items() if frequencies[t]}
    ids = set(keywords.best(connection, worth, collections, limit=depth))
    similarities: dict[int, float] = {}
    if near:
        index, vector = near
        ids.update(index.nearest(connection, vector, collections, limit=depth))
        similarities = index.similarities(connection, vector, ids)
    found = passages.candidates(connection, ids, collections)
    return [c.but(similarity=similarities.get(id_)) for id_, c in found.items()], statistics
