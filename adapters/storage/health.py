"""Check the database and its disk, for `redraft doctor` and `serve`."""

import os
from functools import partial
from pathlib import Path

import psutil
import sqlalchemy as sa

from adapters.storage.database import Database
from core.diagnosis import Diagnosis

EPHEMERAL_DISK = (
    "SQLite is on an ephemeral disk: runs and documents are lost when the host replaces it. "
    "Set DATABASE_URL to a Postgres, or put DATA_DIR on a volume."
)
_NO_PGVECTOR = "This Postgres has no pgvector for this role, so search uses keywords alone."
_EPHEMERAL_HOSTS = ("DYNO", "K_SERVICE", "CNB_STACK_ID")
"""Heroku, Cloud Run, and any image made by a buildpack."""
_EPHEMERAL_TYPES = ("overlay", "tmpfs")


def is_ephemeral(file: Path) -> bool:
    """Whether the file will be gone after the next deploy."""
    if any(name in os.environ for name in _EPHEMERAL_HOSTS):
        return True
    mounts = psutil.disk_partitions(all=True)
    above = [mount for mount in mounts if file.resolve().is_relative_to(mount.mountpoint)]
    return bool(above) and max(above, key=lambda m: len(m.mountpoint)).fstype in _EPHEMERAL_TYPES


def diagnose(database: Database) -> Diagnosis:
    """Blocking. Raises `StorageError` if it can't be written."""
    found = partial(Diagnosis, subject="Database")
    with database.transaction(write=True) as connection:
        connection.execute(sa.text("DELETE FROM identifies WHERE at < 0"))
    with database.transaction() as connection:
        if not database.is_sqlite:
            try:
                with connection.begin_nested() as trial:
                    connection.execute(sa.text("CREATE EXTENSION IF NOT EXISTS vector"))
                    trial.rollback()
            except sa.exc.DBAPIError:
                remedy = "Install pgvector, and run CREATE EXTENSION vector there as a superuser."
                return found(state="warning", detail=_NO_PGVECTOR, remedy=remedy)
        elif (verdict := connection.scalar(sa.text("PRAGMA quick_check(1)"))) != "ok":
            detail = f"{database.name} is damaged: {' '.join(verdict.split())}"
            return found(state="broken", detail=detail, remedy="Restore a backup.")
    return found(state="ok", detail=f"{database.name} can be written.")
