"""Gather a question's candidates from the keyword and vector indexes."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import sqlalchemy as sa

from adapters.storage import keywords, passages
from adapters.storage.keywords import Corpus
from adapters.storage.postgres_vectors import PostgresVectors
from adapters.storage.sqlite_vectors import SqliteVectors
from adapters.storage.vectors import Vector
from core.knowledge.candidates import Candidate, Statistics
from core.knowledge.follow_up import Probe
from core.knowledge.part_numbers import PartNumber
from core.knowledge.respelling import respell

_MAX_KEYWORDS = 24
_COSTLY = 1000
_MAX_SCOPES = 32
_MAX_COUNTS = 2000
_EXACT_UP_TO = 2000
"""So few passages are each compared. An index would first offer other collections' nearer ones."""
_WIDENINGS = (1, 4, 16)
"""Multiples of the depth that an index is asked for, while it proposes mostly copies."""
# One snapshot, or a document replaced between two of the queries would be missed in both forms.
# The planner underrates what it costs to match a `tsvector` in every row.
_ON_POSTGRES = """SET TRANSACTION ISOLATION LEVEL REPEATABLE READ;
    SET LOCAL enable_seqscan TO off; SET LOCAL jit TO off;
    SET LOCAL plan_cache_mode TO force_custom_plan"""


class KeywordCounts:
    """Counts the passages that hold each keyword, and keeps the counts until a document changes."""

    def __init__(self) -> None:
        self._kept: dict[Corpus, dict[str, int]] = {}

    def statistics(self, connection: sa.Connection, wanted: set[str], corpus: Corpus) -> Statistics:
        kept = self._kept.get(corpus, {})
        counts = kept | keywords.frequencies(connection, list(wanted - kept.keys()), corpus)
        if len(self._kept) > _MAX_SCOPES:
            self._kept.clear()
        # Other threads read these, so they are replaced whole. High counts take longest to repeat.
        self._kept[corpus] = (
            dict(Counter(counts).most_common(_MAX_COUNTS // 2))
            if len(counts) > _MAX_COUNTS
            else counts
        )
        return Statistics(corpus.passages, corpus.terms, {k: counts[k] for k in wanted})


@dataclass
class _Pool:
    """The readable passages that the indexes have proposed for one search, by their ids."""

    connection: sa.Connection
    collections: Sequence[str] | None
    depth: int
    drawn: dict[int, Candidate] = field(default_factory=dict)

    def draw(self, propose: Callable[..., Sequence[int]], naming: PartNumber | None = None) -> None:
        """Add `propose(limit=depth)`, or more where over half are copies or don't name the part."""
        loaded = dict(self.drawn)
        for widening in _WIDENINGS:
            limit = widening * self.depth
            proposed = propose(limit=limit)
            if missing := set(proposed) - loaded.keys():
                loaded |= passages.candidates(self.connection, missing, self.collections)
            wordings: set[str] = set()
            for passage in proposed:
                candidate = loaded.get(passage) if len(wordings) < self.depth else None
                if candidate and (naming is None or candidate.names(naming)):
                    self.drawn[passage] = candidate
                    wordings.add(candidate.wording)
            if len(proposed) < limit or 2 * len(wordings) >= self.depth:
                return


def gather(
    connection: sa.Connection,
    probes: Sequence[Probe],
    collections: Sequence[str] | None,
    *,
    counts: KeywordCounts,
    index: SqliteVectors | PostgresVectors,
    vectors: Sequence[Vector],
    depth: int,
) -> tuple[list[Candidate], Statistics]:
    """Must run first in its transaction. `vectors` has one for each probe, or none."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(_ON_POSTGRES)
    wanted = {keyword for probe in probes for keyword in probe.keywords}
    corpus = Corpus.of(connection, collections)
    statistics = counts.statistics(connection, wanted, corpus)
    pool = _Pool(connection, collections, depth)
    worth: dict[str, float] = {}
    for probe in probes:  # The question alone, then with its conversation.
        worth = statistics.worth(probe) | worth
        pool.draw(partial(keywords.best, connection, _worth_looking_up(worth, statistics), corpus))
    parts = [part for probe in probes for part in probe.parts]
    for part in parts:
        for groups in part.lookups():
            pool.draw(partial(keywords.holding, connection, groups, corpus), naming=part)
    if vectors:
        blend = np.average(vectors, axis=0, weights=[probe.weight for probe in probes]).tolist()
        few = corpus.passages <= _EXACT_UP_TO
        pool.draw(partial(index.nearest, connection, blend, corpus.collections, few=few))
    cosines = [index.similarities(connection, vector, list(pool.drawn)) for vector in vectors]
    for passage, candidate in pool.drawn.items():
        candidate.similarities = [each[passage] for each in cosines if passage in each]
    return respell([pool.drawn[passage] for passage in sorted(pool.drawn)], parts, statistics)


def _worth_looking_up(worth: dict[str, float], statistics: Statistics) -> dict[str, float]:
    """The keywords to look up. A common one costs the most time, and says the least."""
    best = sorted(worth, key=worth.__getitem__, reverse=True)[:_MAX_KEYWORDS]
    kept = [k for k in best if worth[k] >= 1 or statistics.frequencies[k] < _COSTLY]
    return {keyword: worth[keyword] for keyword in kept or best[:1]}
