"""Runs, what they used, and the workers that carry them out."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "runs",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("delivery", sa.Text, unique=True),
        sa.Column("platform", sa.Text, nullable=False),
        sa.Column("conversation", sa.Text, nullable=False),
        sa.Column("asker", sa.Text, nullable=False),
        sa.Column("asked_at", sa.Double, nullable=False),
        sa.Column("phase", sa.Text, nullable=False),
        sa.Column("priority", sa.Integer, nullable=False),
        sa.Column("cancelled", sa.Boolean, nullable=False),
        sa.Column("retry_of", sa.Text),
        sa.Column("outcome", sa.Text),
        sa.Column("question", sa.Text, nullable=False),
        sa.Column("snapshot", sa.Text, nullable=False),
        sa.Column("posted", sa.Text),
    )
    op.create_index("runs_by_conversation", "runs", ["platform", "conversation"])
    op.create_index("runs_by_time", "runs", ["asked_at"])
    op.create_index("runs_by_phase", "runs", ["phase", "asker"])
    op.create_table(
        "run_authors",
        sa.Column(
            "run_id", sa.Text, sa.ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("person", sa.Text, primary_key=True),
    )
    op.create_index("run_authors_by_person", "run_authors", ["person"])
    op.create_table(
        "joined_conversations",
        sa.Column("platform", sa.Text, primary_key=True),
        sa.Column("conversation", sa.Text, primary_key=True),
        sa.Column("by_staff", sa.Boolean, nullable=False),
    )
    op.create_table(
        "ledger",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("asker", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("tokens", sa.Integer, nullable=False),
    )
    op.create_index("ledger_by_asker", "ledger", ["asker", "at"])
    op.create_index("ledger_by_time", "ledger", ["at", "tokens"])
    op.create_table(
        "workers",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("beat", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "leases",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column(
            "worker", sa.Text, sa.ForeignKey("workers.id", ondelete="CASCADE"), nullable=False
        ),
    )
    op.create_table("identifies", sa.Column("at", sa.Double, primary_key=True))
