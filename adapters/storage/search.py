"""Gather a question's candidates from the keyword and vector indexes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import sqlalchemy as sa

from adapters.storage import documents, keywords, passages
from adapters.storage.vectors import Vector, VectorIndex
from core.knowledge.follow_up import Probe
from core.knowledge.ranking import Candidate, Statistics

_MAX_KEYWORDS = 24
_COSTLY = 1000
_MAX_REMEMBERED = 32
_EXACT_UP_TO = 2000
# One snapshot, or a document replaced between two of the queries would be missed in both forms.
# The planner underrates what it costs to match a `tsvector` in every row.
_ON_POSTGRES = """SET TRANSACTION ISOLATION LEVEL REPEATABLE READ;
    SET LOCAL enable_seqscan TO off; SET LOCAL jit TO off;
    SET LOCAL plan_cache_mode TO force_custom_plan"""


class Census:
    """Counting a common keyword is slow, so its count is kept while the size stays the same."""

    def __init__(self) -> None:
        self._common: dict[object, dict[str, int]] = {}

    def take(
        self, connection: sa.Connection, wanted: set[str], collections: Sequence[str] | None
    ) -> Statistics:
        size = documents.size(connection, collections)
        if len(self._common) > _MAX_REMEMBERED:
            self._common.clear()
        common = self._common.setdefault((collections and tuple(collections), size), {})
        known = {keyword: common[keyword] for keyword in wanted if keyword in common}
        counted = keywords.frequencies(connection, wanted - known.keys(), collections)
        common.update({keyword: n for keyword, n in counted.items() if n >= _COSTLY})
        return Statistics(*size, known | counted)


def gather(
    connection: sa.Connection,
    probes: Sequence[Probe],
    collections: Sequence[str] | None,
    *,
    census: Census,
    index: VectorIndex,
    vectors: Sequence[Vector],
    depth: int,
) -> tuple[list[Candidate], Statistics]:
    """It must open its transaction. `vectors` has one for each probe, or none."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(_ON_POSTGRES)
    wanted = {keyword for probe in probes for keyword in probe.keywords}
    statistics = census.take(connection, wanted, collections)
    ids: set[int] = set()
    worth: dict[str, float] = {}
    for probe in probes:  # The question alone, then with its conversation.
        worth = statistics.worth(probe) | worth
        ids.update(keywords.best(connection, _telling(worth, statistics), collections, limit=depth))
    if vectors:
        blend = np.average(vectors, axis=0, weights=[probe.weight for probe in probes]).tolist()
        if statistics.passages > _EXACT_UP_TO:
            ids.update(index.nearest(connection, blend, collections, limit=depth))
        else:  # An index would have to get past every nearer vector of the other collections.
            readable = passages.readable_ids(connection, collections)
            exact = index.similarities(connection, blend, readable)
            ids.update(sorted(exact, key=exact.__getitem__)[-depth:])
    cosines = [index.similarities(connection, vector, ids) for vector in vectors]
    return [
        replace(candidate, similarities=[each[passage] for each in cosines if passage in each])
        for passage, candidate in passages.candidates(connection, ids, collections).items()
    ], statistics


def _telling(worth: dict[str, float], statistics: Statistics) -> dict[str, float]:
    """The keywords to look up. A common one costs the most time, and says the least."""
    best = sorted(worth, key=worth.__getitem__, reverse=True)[:_MAX_KEYWORDS]
    kept = [k for k in best if worth[k] >= 1 or statistics.frequencies[k] < _COSTLY]
    return {keyword: worth[keyword] for keyword in kept or best[:1]}
