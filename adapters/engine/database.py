"""Where the durable engine records its steps: a SQLite file of its own, or a Postgres schema.

Nothing there is needed once a run is closed, and a run whose records are lost begins again.
"""

import threading
from functools import partial
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from adapters.storage.database import (
    POSTGRES_OPTIONS,
    SQLITE_BUSY_SECONDS,
    Database,
    prepare_sqlite,
    unusable,
)
from core.desk.limits import DAY
from core.errors import StorageError

_CONNECTIONS = 5
_RECONNECT_SECONDS = 0.5
_MAY_USE_SCHEMA = sa.text("""SELECT CASE
    WHEN to_regnamespace('dbos') IS NULL THEN has_database_privilege(current_database(), 'CREATE')
    WHEN NOT has_schema_privilege('dbos', 'USAGE') THEN false
    WHEN to_regclass('dbos.workflow_status') IS NULL THEN has_schema_privilege('dbos', 'CREATE')
    ELSE has_table_privilege('dbos.workflow_status', 'INSERT') END""")


class EngineDatabase:
    def __init__(self, database: Database) -> None:
        self._ours = database
        self._gave_up = threading.Event()
        self._file = Path(database.name).with_suffix(".engine.db") if database.is_sqlite else None
        self._name = str(self._file or database.name)
        create = partial(sa.create_engine, hide_parameters=True, max_overflow=0, pool_timeout=DAY)
        if self._file:
            self.engine = create(
                database.url.set(database=self._name),
                pool_size=1,  # threads queue for it; SQLite would have them sleep and poll
                connect_args={"timeout": SQLITE_BUSY_SECONDS, "isolation_level": "IMMEDIATE"},
            )
            sa.event.listen(self.engine, "connect", prepare_sqlite)
        else:
            self.engine = create(database.url, pool_size=_CONNECTIONS, **POSTGRES_OPTIONS)
            sa.event.listen(self.engine, "do_connect", self._connect_with_retries)
        self.url = self.engine.url.render_as_string(hide_password=False)

    def check(self) -> None:
        """Raise `StorageError` for missing rights, or a damaged file, which DBOS would only log."""
        if not self._file:
            with self._ours.transaction() as connection:
                if not connection.scalar(_MAY_USE_SCHEMA):
                    raise self._ours.lacking_rights("it may not create or use the schema dbos")
        if not self._file or not self._file.exists():
            return
        try:
            with self.engine.connect() as connection:
                is_whole = connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() == "ok"
        except sa.exc.DBAPIError as error:
            if isinstance(error, sa.exc.OperationalError):
                raise self.storage_error(error) from None
            is_whole = False
        if not is_whole:
            raise StorageError(
                f"{self._file} is damaged. Move it and its -wal file away: "
                "unfinished runs then begin again, and nothing else is in it."
            )

    def exists(self) -> bool:
        if self._file and not self._file.exists():
            return False
        schema = None if self._file else "dbos"
        return sa.inspect(self.engine).has_table("workflow_status", schema=schema)

    def storage_error(self, error: sa.exc.DBAPIError) -> StorageError:
        return unusable(self._name, error)

    def stop_waiting(self) -> None:
        self._gave_up.set()

    def close(self) -> None:
        self.engine.dispose()

    def _connect_with_retries(
        self, dialect: sa.Dialect, _record: object, arguments: list[Any], options: dict[str, Any]
    ) -> object:
        """Retry at short intervals. The engine's own pauses grow past a minute."""
        while True:
            try:
                return dialect.connect(*arguments, **options)
            except dialect.loaded_dbapi.OperationalError:
                if self._gave_up.wait(_RECONNECT_SECONDS):
                    raise
