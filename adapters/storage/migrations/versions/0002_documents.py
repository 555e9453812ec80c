"""Documents, their passages, and the keyword index."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

# Only a column declared INTEGER is SQLite's row id.
_ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "documents",
        sa.Column("id", _ID, primary_key=True),
        sa.Column("collection", sa.Text),
        sa.Column("address", sa.Text, nullable=False),
        sa.Column("shelf", sa.Text, nullable=False),
        sa.Column("path", sa.Text, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("url", sa.Text),
        sa.Column("fingerprint", sa.Text),
        sa.Column("error", sa.Text),
        sa.Column("passages", sa.Integer, nullable=False),
        sa.Column("terms", sa.Integer, nullable=False),
        sa.Column("indexed_at", sa.Double, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("documents_by_address", "documents", ["collection", "address"], unique=True)
    op.create_index("documents_by_collection", "documents", ["collection", "passages", "terms"])
    op.create_table(
        "passages",
        sa.Column("id", _ID, primary_key=True, autoincrement=False),
        sa.Column("document", sa.BigInteger, sa.ForeignKey("documents.id"), nullable=False),
        sa.Column("digest", sa.BigInteger, nullable=False),
        sa.Column("headings", sa.Text, nullable=False),
        sa.Column("place", sa.Text, nullable=False),
        sa.Column("fragment", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
    )
    op.create_index("passages_by_document", "passages", ["document", "digest"])
    op.create_index("passages_by_digest", "passages", ["digest", "document"])
    if op.get_bind().dialect.name == "sqlite":
        _for_sqlite()
    else:
        _for_postgres()


def _for_sqlite() -> None:
    op.execute(
        "CREATE VIRTUAL TABLE keywords USING fts5(heading, body, tokenize=\"ascii tokenchars '_'\")"
    )
    op.create_table(
        "vectors",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("digest", sa.BigInteger, nullable=False),
        sa.Column("vector", sa.LargeBinary, nullable=False),
        sa.UniqueConstraint("model", "digest"),
        sqlite_autoincrement=True,
    )


def _for_postgres() -> None:
    """The table of vectors is made on first use, since pgvector may be installed at any time."""
    op.execute(
        """CREATE TABLE keywords (
            rowid bigint PRIMARY KEY, heading text NOT NULL, body text NOT NULL,
            lexemes tsvector NOT NULL)"""
    )
    op.execute("CREATE INDEX keywords_by_lexeme ON keywords USING gin (lexemes)")
