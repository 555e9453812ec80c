"""The connection to SQLite or Postgres, and the threads that queries run on."""

import asyncio
import sqlite3
import zlib
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError, ProgrammingError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from tenacity import retry, retry_if_exception, stop_after_delay, wait_fixed

from core.errors import SetupError, StorageError

P = ParamSpec("P")
S = TypeVar("S", bound="Store")
T = TypeVar("T")

_THREADS = 4
SQLITE_BUSY_SECONDS = 30
_TIMEOUTS = {"connect_timeout": 5, "keepalives_idle": 10, "tcp_user_timeout": 10_000}
"""Without these, a connection to a host that has vanished hangs for a quarter of an hour."""
POSTGRES_OPTIONS: dict[str, Any] = {
    "pool_pre_ping": True,
    # A transaction pooler would run a prepared statement on a connection that never prepared it.
    "connect_args": _TIMEOUTS | {"prepare_threshold": None},
}
_LACKS_RIGHTS = ("42501", "3F000")
"""SQLSTATEs: a privilege is missing; the role may use no schema to create tables in."""


class Database:
    """Queries run on threads of our own, since the engine can fill the loop's default executor."""

    def __init__(self, url: str) -> None:
        self.url = sa.make_url(url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        create = partial(sa.create_engine, self.url, hide_parameters=True)
        if self.is_sqlite:
            options = {"timeout": SQLITE_BUSY_SECONDS, "isolation_level": None}
            self.engine = create(connect_args=options)
            sa.event.listen(self.engine, "connect", prepare_sqlite)
        else:
            self.engine = create(pool_size=_THREADS + 1, **POSTGRES_OPTIONS)
        self._threads = ThreadPoolExecutor(_THREADS, thread_name_prefix="database")
        self._writer = ThreadPoolExecutor(1, thread_name_prefix="database-writer")

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sa.Connection]:
        """Blocking. Raises `StorageError` if the database is out of reach, full or damaged."""
        try:
            with self.engine.begin() as connection:
                if self.is_sqlite:
                    # A reader that later writes fails at once instead of waiting for its turn.
                    connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
                yield connection
        except (DataError, IntegrityError, ProgrammingError) as error:
            if getattr(error.orig, "sqlstate", "") in _LACKS_RIGHTS:
                raise self.lacking_rights(_cause(error)) from error
            raise  # a bug of ours, which retrying would not fix
        except (DBAPIError, PoolTimeoutError) as error:
            raise unusable(self.name, error) from error

    def connect_apart(self) -> sa.Connection:
        """Blocking. A connection that may be kept for long, since the pool replaces it."""
        try:
            connection = self.engine.connect()
        except (DBAPIError, PoolTimeoutError) as error:
            raise unusable(self.name, error) from error
        connection.detach()
        return connection

    async def read(self, query: Callable[[sa.Connection], T]) -> T:
        return await self._run(self._threads, query, write=False)

    async def write(self, change: Callable[[sa.Connection], T], *, serial: bool = False) -> T:
        """`serial` changes share one lock, so they queue on one thread and leave the others free.

        On SQLite all changes queue there, since a second writer would sleep and poll for its turn.
        """
        threads = self._writer if serial or self.is_sqlite else self._threads
        return await self._run(threads, change, write=True)

    async def _run(
        self, threads: ThreadPoolExecutor, work: Callable[[sa.Connection], T], *, write: bool
    ) -> T:
        def in_transaction() -> T:
            with self.transaction(write=write) as connection:
                return work(connection)

        return await asyncio.get_running_loop().run_in_executor(threads, in_transaction)

    @property
    def name(self) -> str:
        """Where the database is, without a password."""
        if self.is_sqlite:
            return str(self.url.database)
        return f"{self.url.database} on {self.url.host or 'this host'}"

    def lacking_rights(self, cause: str) -> StorageError:
        role, database = self.url.username or "your_role", self.url.database
        return StorageError(
            f"The role in DATABASE_URL lacks rights in {self.name}: {cause}. "
            "Use the role that owns the database and its tables, or have it run: "
            f'GRANT CREATE ON DATABASE "{database}" TO "{role}"; '
            f'GRANT USAGE, CREATE ON SCHEMA public TO "{role}";'
        )

    def close(self) -> None:
        for threads in (self._threads, self._writer):
            threads.shutdown(cancel_futures=True)
        self.engine.dispose()


def sqlite_url(file: Path) -> str:
    return sa.URL.create("sqlite", database=str(file)).render_as_string()


def driver_url(given: str) -> str:
    """DATABASE_URL as hosts write it, with the driver that we use."""
    with suppress(sa.exc.ArgumentError, ValueError):
        url = sa.make_url(given)
        if url.get_backend_name() in ("postgres", "postgresql"):
            return url.set(drivername="postgresql+psycopg").render_as_string(hide_password=False)
        if url.drivername == "sqlite" and url.database not in (None, "", ":memory:"):
            return given
    raise SetupError("DATABASE_URL must look like postgres://user:password@host:5432/name.")


class Store:
    """A base for classes with `@reads` and `@writes` methods, each of which is one transaction.

    Such a method runs on a database thread. Callers await it, and leave out its `connection`.
    """

    def __init__(self, database: Database) -> None:
        self.database = database


def reads(
    query: Callable[Concatenate[S, sa.Connection, P], T],
) -> Callable[Concatenate[S, P], Coroutine[None, None, T]]:
    async def method(store: S, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await store.database.read(lambda c: query(store, c, *args, **kwargs))

    return method


def writes(
    change: Callable[Concatenate[S, sa.Connection, P], T],
) -> Callable[Concatenate[S, P], Coroutine[None, None, T]]:
    async def method(store: S, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await store.database.write(lambda c: change(store, c, *args, **kwargs))

    return method


def unusable(name: str, error: Exception) -> StorageError:
    return StorageError(f"The database {name} can't be used: {_cause(error)}.")


def _cause(error: Exception) -> str:
    return str(getattr(error, "orig", error)).strip().partition("\n")[0].rstrip(".")


def take_turn(connection: sa.Connection, name: str) -> None:
    """Wait for every other transaction that took this name. SQLite's writers always do."""
    if connection.dialect.name == "postgresql":
        key = zlib.crc32(f"redraft {name}".encode())
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(sa.literal(key, sa.BigInteger))))


def insert_if_new(connection: sa.Connection, table: sa.TableClause, **values: object) -> None:
    connection.execute(_insert_if_new(connection.dialect.name, table), values)


@cache
def _insert_if_new(dialect: str, table: sa.TableClause) -> sa.Insert:
    insert = postgresql.insert if dialect == "postgresql" else sqlite.insert
    return insert(table).on_conflict_do_nothing()


def scrub(engine: sa.Engine) -> None:
    """Truncate SQLite's write-ahead log, in which deleted rows would otherwise remain."""
    if engine.dialect.name == "sqlite":
        with engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


def prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    _switch_to_wal(connection)
    for pragma in ("synchronous=NORMAL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


@retry(
    retry=retry_if_exception(lambda e: getattr(e, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY),
    stop=stop_after_delay(SQLITE_BUSY_SECONDS),
    wait=wait_fixed(0.01),
    reraise=True,
)
def _switch_to_wal(connection: sqlite3.Connection) -> None:
    """Retried, since SQLite ignores its busy timeout when two processes switch a file at once."""
    connection.execute("PRAGMA journal_mode=WAL")
