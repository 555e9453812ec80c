"""Vector search with pgvector and an HNSW index."""

import json
import logging
from collections.abc import Collection, Mapping, Sequence

import sqlalchemy as sa
from pgvector.sqlalchemy import VECTOR
from sqlalchemy.exc import DBAPIError

from adapters.storage import documents
from adapters.storage.passages import PASSAGES, readable_ids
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
        collections: Sequence[str] | None,
        *,
        limit: int,
    ) -> list[int]:
        connection.execute(_SEARCH_WIDELY)
        distance = _distance(f"vector::vector({len(vector)})", vector)
        query = (
            readable_ids(collections)
            .join_from(VECTORS, PASSAGES, PASSAGES.c.digest == VECTORS.c.digest)
            .where(VECTORS.c.model == self._model, sa.text(f"vector_dims(vector) = {len(vector)}"))
        )
        found = list(connection.scalars(query.order_by(distance).limit(limit)))
        connection.exec_driver_sql("SET LOCAL enable_sort TO DEFAULT")
        return found

    def similarities(
        self, connection: sa.Connection, vector: Vector, passages: Collection[int]
    ) -> dict[int, float]:
        rows = connection.execute(
            sa.select(PASSAGES.c.id, _distance("vector", vector))
            .join_from(PASSAGES, VECTORS, PASSAGES.c.digest == VECTORS.c.digest)
            .where(VECTORS.c.model == self._model, PASSAGES.c.id.in_(passages))
        )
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


def _distance(column: str, vector: Vector) -> sa.ColumnElement[float]:
    """The negative inner product."""
    given = sa.cast(sa.literal(_written(vector)), VECTOR())
    return sa.literal_column(column).op("<#>", return_type=sa.Float)(given)


def _written(vector: Vector) -> str:
    return json.dumps([round(float(value), 6) for value in vector])
