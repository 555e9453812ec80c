from contextlib import ExitStack, closing

import pytest
import sqlalchemy as sa

from adapters.storage.database import Database
from adapters.storage.library import Library
from adapters.storage.schema import migrate
from tests.postgres import database_url, postgres, postgres_url  # noqa: F401


@pytest.fixture
def database(database_url):  # noqa: F811
    with closing(Database(database_url)) as database:
        migrate(database)
        yield database


@pytest.fixture
def open_library(database):
    with ExitStack() as stack:
        yield lambda embedder=None: stack.enter_context(closing(Library(database, embedder)))


@pytest.fixture
def library(open_library):
    """Searches by keywords alone."""
    return open_library()


@pytest.fixture
def rows(database):
    def count(table):
        with database.transaction() as connection:
            return connection.scalar(sa.select(sa.func.count()).select_from(sa.table(table)))

    return count
