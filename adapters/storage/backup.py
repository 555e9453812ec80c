"""A consistent copy of the database, without the engine's records, which are made again."""

import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from adapters.storage.database import Database
from core.errors import InputError, SetupError, StorageError


def back_up(database: Database, file: Path) -> None:
    """Blocking. `file` appears only once it is whole, and never replaces another."""
    if file.exists():
        raise InputError(f"{file} exists already. Name a new file.")
    partial = file.with_name(f"{file.name}.partial")
    try:
        partial.touch(mode=0o600)
        (_copy_sqlite if database.is_sqlite else _dump_postgres)(database, partial)
        partial.rename(file)
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise StorageError(f"The backup {file} could not be written: {cause}.") from None
    finally:
        if partial.is_file():
            partial.unlink()


def _copy_sqlite(database: Database, file: Path) -> None:
    with closing(sqlite3.connect(database.name)) as source, closing(sqlite3.connect(file)) as copy:
        source.backup(copy)


def _dump_postgres(database: Database, file: Path) -> None:
    url = database.url.set(drivername="postgresql")._replace(password=None)
    # A password among the arguments would show in the list of processes.
    password = {"PGPASSWORD": database.url.password} if database.url.password else {}
    options = ["--format=custom", "--no-owner", "--exclude-schema=dbos", f"--file={file}"]
    try:
        dump = subprocess.run(
            ["pg_dump", *options, f"--dbname={url.render_as_string()}"],
            env={**os.environ, **password},
            capture_output=True,
            text=True,
        )
    except FileNotFoundError:
        raise SetupError("A backup of Postgres needs pg_dump, which is not on PATH.") from None
    if dump.returncode:
        raise StorageError(f"The backup failed: {' '.join(dump.stderr.split())}")
