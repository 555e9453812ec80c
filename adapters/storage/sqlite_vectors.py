"""Exact vector search for SQLite, in memory, at one byte a dimension."""

import json
import threading
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from adapters.storage.documents import readable_ids
from adapters.storage.passages import PASSAGES, among_ids, given_ids
from adapters.storage.vectors import VECTORS, Vector

_BLOCK = 1024
_MANY = 4 * _BLOCK
_ADD = sa.insert(VECTORS).prefix_with("OR IGNORE")
_NEWEST = sa.select(sa.func.max(VECTORS.c.id))
_STORED = sa.select(
    PASSAGES.c.id,
    sa.select(VECTORS.c.vector)
    .where(VECTORS.c.model == sa.bindparam("model"), VECTORS.c.digest == PASSAGES.c.digest)
    .scalar_subquery(),
).where(among_ids("sqlite"))


@dataclass(frozen=True)
class _Block:
    digests: NDArray[np.int64]
    matrix: NDArray[np.int8]
    lengths: NDArray[np.float32]

    @classmethod
    def of(cls, digests: Sequence[int], blobs: Sequence[bytes]) -> "_Block":
        matrix = np.frombuffer(b"".join(blobs), np.int8).reshape(len(blobs), -1)
        lengths = np.linalg.norm(matrix.astype(np.float32), axis=1).clip(min=1)
        return cls(np.array(digests, np.int64), matrix, lengths)

    def only(self, digests: NDArray[np.int64]) -> "_Block":
        kept = np.isin(self.digests, digests)
        return _Block(self.digests[kept], self.matrix[kept], self.lengths[kept])

    def cosines(self, vector: Vector) -> NDArray[np.float32]:
        # `einsum` converts as it goes, and starts none of BLAS's threads.
        products: NDArray[np.float32] = np.einsum(
            "ij,j->i", self.matrix, np.asarray(vector, np.float32)
        )
        return products / self.lengths


class SqliteVectors:
    def __init__(self, model: str) -> None:
        self._model = model
        self._lock = threading.Lock()
        self._blocks: list[_Block] = []
        self._newest = 0

    def create(self, connection: sa.Connection) -> bool:
        return True

    def add(self, connection: sa.Connection, vectors: Mapping[int, Vector]) -> None:
        rows = [
            {"model": self._model, "digest": digest, "vector": _packed(vector)}
            for digest, vector in vectors.items()
        ]
        connection.execute(_ADD, rows)

    def nearest(
        self,
        connection: sa.Connection,
        vector: Vector,
        collections: tuple[str, ...] | None,
        *,
        limit: int,
        few: bool = False,
    ) -> list[int]:
        """Offers ever more digests to a query that holds the filter, until enough are readable.

        If the readable passages are `few` among many, only theirs are compared and offered.
        """
        blocks = self._load(connection)
        if not blocks:
            return []
        if few and sum(len(block.digests) for block in blocks) > _MANY:
            readable = np.array(connection.scalars(_digests(collections)).all(), np.int64)
            blocks = [block.only(readable) for block in blocks]
        cosines = np.concatenate([block.cosines(vector) for block in blocks])
        digests = np.concatenate([block.digests for block in blocks])[np.argsort(-cosines)]
        found: list[int] = []
        start, step = 0, 2 * limit
        while len(found) < limit and start < len(digests):
            offered = json.dumps(digests[start : start + step].tolist())
            values = {"offered": offered, "limit": limit - len(found)}
            found += connection.scalars(_accepted(collections), values).all()
            start, step = start + step, step * 8
        return found

    def similarities(
        self, connection: sa.Connection, vector: Vector, passages: Collection[int]
    ) -> dict[int, float]:
        values = {"model": self._model} | given_ids("sqlite", passages)
        rows = connection.execute(_STORED, values).all()
        blobs = {passage: blob for passage, blob in rows if blob}
        if not blobs:
            return {}
        cosines = _Block.of(list(blobs), list(blobs.values())).cosines(vector)
        return dict(zip(blobs, cosines.tolist(), strict=True))

    def _load(self, connection: sa.Connection) -> list[_Block]:
        """Catch up with what any process has added. Ids only grow, and vectors never change."""
        with self._lock:
            newest = connection.scalar(_NEWEST) or 0
            if newest > self._newest:
                ours = VECTORS.c.model == self._model
                stored = connection.scalar(sa.select(sa.func.count()).where(ours)) or 0
                if len(self._blocks) > 2 * (stored // _BLOCK) + 32:
                    self._blocks, self._newest = [], 0  # mostly scraps and deleted vectors by now
                rows = connection.execute(
                    sa.select(VECTORS.c.digest, VECTORS.c.vector).where(
                        ours, VECTORS.c.id > self._newest
                    )
                )
                self._blocks = self._blocks + [
                    _Block.of([row.digest for row in part], [row.vector for row in part])
                    for part in rows.partitions(_BLOCK)
                ]
                self._newest = newest
            return self._blocks


@lru_cache
def _digests(collections: tuple[str, ...] | None) -> sa.Select[int]:
    return sa.select(PASSAGES.c.digest).where(PASSAGES.c.document.in_(readable_ids(collections)))


@lru_cache
def _accepted(collections: tuple[str, ...] | None) -> sa.Select[int]:
    """The readable passages that have one of the offered digests, in the order of the offer."""
    each = sa.func.json_each(sa.bindparam("offered")).table_valued("key", "value")
    return (
        sa.select(PASSAGES.c.id)
        .join_from(each, PASSAGES, PASSAGES.c.digest == each.c.value)
        # Adding zero keeps SQLite from trying every document for every digest.
        .where((PASSAGES.c.document + 0).in_(readable_ids(collections)))
        .order_by(each.c.key)
        .limit(sa.bindparam("limit", type_=sa.Integer))
    )


def _packed(vector: Vector) -> bytes:
    """Only the direction counts, so each vector is scaled to fill the byte."""
    values = np.asarray(vector, np.float32)
    return bytes(np.round(values * 127 / (np.abs(values).max() or 1)).astype(np.int8).tobytes())
