"""Bring a database to this release's format."""

from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from adapters.storage.database import Database, take_turn
from core.errors import SetupError


def migrate(database: Database) -> None:
    """Blocking. One transaction under a lock, so workers that start together take turns."""
    config = Config()
    folder = Path(__file__).with_name("migrations")
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
    with database.transaction() as connection:
        if _revision(connection, database, known) == known[0]:
            return
    with database.transaction(write=True) as connection:
        take_turn(connection, "migration")
        _revision(connection, database, known)
        config.attributes["connection"] = connection
        command.upgrade(config, "head")


def is_in_use(database: Database) -> bool:
    """Blocking. Whether any release has made its tables there."""
    if database.is_sqlite and not Path(database.name).exists():
        return False
    with database.transaction() as connection:
        return MigrationContext.configure(connection).get_current_revision() is not None


def _revision(connection: sa.Connection, database: Database, known: list[str]) -> str | None:
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision is not None and revision not in known:
        raise SetupError(
            f"The database {database.name} has format {revision}, from a newer Redraft, and was "
            "left untouched. Upgrade Redraft, or point DATA_DIR or DATABASE_URL elsewhere."
        )
    return revision
