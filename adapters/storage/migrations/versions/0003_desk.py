"""The support desk: runs in short, votes, calls, gaps and approved answers."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def _of_run() -> sa.Column[str]:
    owner = sa.ForeignKey("runs.id", ondelete="CASCADE")
    return sa.Column("run_id", sa.Text, owner, primary_key=True)


def _of_approved() -> sa.Column[str]:
    owner = sa.ForeignKey("approved.id", ondelete="CASCADE")
    return sa.Column("approved_id", sa.Text, owner, primary_key=True)


def upgrade() -> None:
    _for_runs()
    _for_approved_answers()


def _for_runs() -> None:
    op.create_table(
        "summaries",
        _of_run(),
        sa.Column("asked_at", sa.Double, nullable=False),
        sa.Column("day", sa.Integer, nullable=False),
        sa.Column("platform", sa.Text, nullable=False),
        sa.Column("channel", sa.Text, nullable=False),
        sa.Column("mode", sa.Text, nullable=False),
        sa.Column("outcome", sa.Text, nullable=False),
        sa.Column("private", sa.Boolean, nullable=False),
        sa.Column("missed", sa.Boolean, nullable=False),
        sa.Column("tokens", sa.Integer, nullable=False),
        sa.Column("seconds", sa.Double, nullable=False),
        sa.Column("ups", sa.Integer, nullable=False),
        sa.Column("downs", sa.Integer, nullable=False),
        sa.Column("question", sa.Text, nullable=False),
        sa.Column("answer", sa.Text, nullable=False),
        sa.Column("words", sa.Text, nullable=False),
    )
    op.create_index("summaries_by_time", "summaries", ["asked_at"])
    op.create_index(
        "summaries_by_day",
        "summaries",
        ["day", "outcome", "private", "mode", "tokens", "seconds", "ups", "downs"],
    )
    op.create_table(
        "votes",
        _of_run(),
        sa.Column("person", sa.Text, primary_key=True),
        sa.Column("up", sa.Boolean, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
    )
    op.create_table(
        "calls",
        _of_run(),
        sa.Column("called_at", sa.Double, nullable=False),
        sa.Column("waiting", sa.Boolean, nullable=False),
        sa.Column("notified", sa.Boolean, nullable=False),
    )
    op.create_table(
        "errands",
        _of_run(),
        sa.Column("part", sa.Text, primary_key=True),
        sa.Column("version", sa.Integer, nullable=False),
    )
    op.create_table(
        "gaps",
        _of_run(),
        sa.Column("gap", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("private", sa.Boolean, nullable=False),
        sa.Column("asked_at", sa.Double, nullable=False),
        sa.Column("collections", sa.Text),
        sa.Column("model", sa.Text),
        sa.Column("vector", sa.LargeBinary),
    )
    op.create_index("gaps_by_gap", "gaps", ["gap", "asked_at", "private", "run_id"])
    op.create_index("gaps_by_state", "gaps", ["state", "asked_at"])


def _for_approved_answers() -> None:
    op.create_table(
        "approved",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("collection", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("approved_at", sa.Double, nullable=False),
        sa.Column("run_id", sa.Text),
        sa.Column("question", sa.Text, nullable=False),
        sa.Column("answer", sa.Text, nullable=False),
        sa.Column("model", sa.Text),
        sa.Column("vector", sa.LargeBinary),
    )
    op.create_index("approved_by_collection", "approved", ["collection", "state"])
    op.create_table(
        "approved_people",
        _of_approved(),
        sa.Column("person", sa.Text, primary_key=True),
        sa.Column("wrote", sa.Text, primary_key=True),
    )
    op.create_table(
        "approved_documents",
        _of_approved(),
        sa.Column("collection", sa.Text, primary_key=True),
        sa.Column("path", sa.Text, primary_key=True),
        sa.Column("stamp", sa.Text, nullable=False),
    )
