"""Vector search with pgvector and an HNSW index."""

import json
import logging
from collections.abc import Collection, Mapping
from functools import lru_cache

import numpy as np
import sqlalchemy as sa
from pgvector.sqlalchemy import VECTOR
from sqlalchemy.exc import DBAPIError

from adapters.storage import documents
from adapters.storage.passages import PASSAGES, among_ids, given_ids
from adapters.storage.vectors import VECTORS, Vector

_MAX_INDEXED_DIMENSIONS = 2000
_CREATE = """CREATE TABLE IF NOT EXISTS vectors (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, model text NOT NULL,
    digest bigint NOT NULL, vector vector NOT NULL, UNIQUE (model, digest))"""
_ADD = sa.text(
    """INSERT INTO vectors (model, digest, vector)
    VALUES (:model, :digest, CAST(:vector AS vector)) ON CONFLICT DO NOTHING"""
)
# Before 0.8, pgvector can't go on searching when the filter has rejected the nearest.
# The planner expects few rows to match the partial index, and would rather sort them all.
_SEARCH_WIDELY = sa.text(
    """SELECT set_config('hnsw.ef_search', '200', true),
    set_config('enable_sort', 'off', true), (
        SELECT set_config('hnsw.iterative_scan', 'relaxed_order', true) FROM pg_extension
        WHERE extname = 'vector' AND string_to_array(extversion, '.')::int[] >= '{0,8}')"""
)
_GIVEN = sa.cast(sa.bindparam("given", type_=sa.Text), VECTOR())
_WITH_VECTORS = (
    sa.select(PASSAGES.c.id)
    .join_from(VECTORS, PASSAGES, PASSAGES.c.digest == VECTORS.c.digest)
    .where(VECTORS.c.model == sa.bindparam("model"))
)
_DISTANCES = _WITH_VECTORS.where(among_ids("postgresql")).add_columns(
    VECTORS.c.vector.op("<#>", return_type=sa.Float)(_GIVEN)  # the negative inner product
)

logger = logging.getLogger(__name__)


class PostgresVectors:
    def __init__(self, model: str) -> None:
        self._model = model
        self._warned = False

    def create(self, connection: sa.Connection) -> bool:
        """Make room for vectors. False if this database can't hold any."""
        documents.take_turn(connection)
        try:
            with connection.begin_nested():
                connection.exec_driver_sql("CREATE EXTENSION IF NOT EXISTS vector")
        except DBAPIError as error:
            if error.connection_invalidated:
                raise
            if not self._warned:
                self._warned = True
                logger.warning(
                    "Search uses keywords alone. Install pgvector on the Postgres server, and run "
                    "CREATE EXTENSION vector in this database as a superuser."
                )
            return False
        connection.exec_driver_sql(_CREATE)
        return True

    def add(self, connection: sa.Connection, vectors: Mapping[int, Vector]) -> None:
        self._index(connection, len(next(iter(vectors.values()))))
        rows = [
            {"model": self._model, "digest": digest, "vector": _written(vector)}
            for digest, vector in sorted(vectors.items())  # one order, so that none can deadlock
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
        """If the readable passages are `few`, each is compared and the index is left alone."""
        values = {"model": self._model, "given": _written(vector), "limit": limit}
        if few:
            return list(connection.scalars(_nearest(collections, None), values))
        connection.execute(_SEARCH_WIDELY)
        found = list(connection.scalars(_nearest(collections, len(vector)), values))
        connection.exec_driver_sql("SET LOCAL enable_sort TO DEFAULT")
        return found

    def similarities(
        self, connection: sa.Connection, vector: Vector, passages: Collection[int]
    ) -> dict[int, float]:
        values = {"model": self._model, "given": _written(vector)}
        rows = connection.execute(_DISTANCES, values | given_ids("postgresql", passages)).all()
        return {passage: -distance for passage, distance in rows}

    def _index(self, connection: sa.Connection, dimensions: int) -> None:
        """An index takes vectors of one length, which only the model knows."""
        name = f"vectors_of_{dimensions}"
        exists = connection.scalar(sa.select(sa.func.to_regclass(name)))
        if not exists and dimensions <= _MAX_INDEXED_DIMENSIONS:
            documents.take_turn(connection)
            connection.exec_driver_sql(
                f"""CREATE INDEX IF NOT EXISTS {name} ON vectors
                USING hnsw ((vector::vector({dimensions})) vector_ip_ops)
                WHERE vector_dims(vector) = {dimensions}"""
            )


@lru_cache
def _nearest(collections: tuple[str, ...] | None, dimensions: int | None) -> sa.Select[int]:
    """Given `dimensions`, it is worded as the index of that length is, so that it can use it."""
    query = _WITH_VECTORS.where(PASSAGES.c.document.in_(documents.readable_ids(collections)))
    column = "vector"
    if dimensions:
        query = query.where(sa.text(f"vector_dims(vector) = {dimensions}"))
        column = f"vector::vector({dimensions})"
    distance = sa.literal_column(column).op("<#>")(_GIVEN)
    return query.order_by(distance).limit(sa.bindparam("limit", type_=sa.Integer))


def _written(vector: Vector) -> str:
    return json.dumps(np.round(np.asarray(vector, float), 6).tolist())
