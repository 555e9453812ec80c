"""Try the database for real, for `redraft doctor`."""

from contextlib import closing

import sqlalchemy as sa

from adapters.storage.database import Database
from adapters.storage.engine_database import EngineDatabase
from core.diagnosis import Diagnosis


def faults(database: Database) -> list[Diagnosis]:
    """Blocking. Raises `StorageError` if it can't be written, or the engine's file is damaged."""
    with closing(EngineDatabase(database)) as engines:
        engines.open()
    with database.transaction(write=True) as connection:
        connection.execute(sa.text("DELETE FROM identifies WHERE at < 0"))
    with database.transaction() as connection:
        if not database.is_sqlite:
            offered = sa.text("SELECT 1 FROM pg_available_extensions WHERE name = 'vector'")
            return [] if connection.scalar(offered) else [_NO_PGVECTOR]
        verdict = connection.scalar(sa.text("PRAGMA quick_check(1)"))
    if verdict == "ok":
        return []
    detail = f"{database.name} is damaged: {' '.join(verdict.split())}"
    return [
        Diagnosis(subject="Database", state="broken", detail=detail, remedy="Restore a backup.")
    ]


_NO_PGVECTOR = Diagnosis(
    subject="Database",
    state="warning",
    detail="This Postgres has no pgvector, so search uses keywords alone.",
    remedy="Install the extension `vector` on the server.",
)
