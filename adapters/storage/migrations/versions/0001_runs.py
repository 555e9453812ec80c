"""Runs and conversations."""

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
        sa.Column("message", sa.Text, nullable=False),
        sa.Column("asker", sa.Text, nullable=False),
        sa.Column("asked_at", sa.Double, nullable=False),
        sa.Column("question", sa.Text, nullable=False),
        sa.Column("snapshot", sa.Text, nullable=False),
        sa.Column("posted", sa.Text),
        sa.Column("outcome", sa.Text),
        sa.Column("tokens", sa.Integer, nullable=False),
        sa.Column("cancelled", sa.Boolean, nullable=False),
        sa.Column("closed", sa.Boolean, nullable=False),
    )
    op.create_index("runs_by_conversation", "runs", ["platform", "conversation"])
    op.create_index("runs_by_message", "runs", ["platform", "message"])
    op.create_index("runs_by_asker", "runs", ["asker", "asked_at"])
    op.create_index("runs_by_time", "runs", ["asked_at"])
    op.create_index("runs_by_closed", "runs", ["closed"])
    op.create_table(
        "joined_conversations",
        sa.Column("platform", sa.Text, primary_key=True),
        sa.Column("conversation", sa.Text, primary_key=True),
    )
