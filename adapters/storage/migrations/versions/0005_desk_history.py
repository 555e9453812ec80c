"""Calls that can be claimed, gaps by wording, the history of approved answers, and notices."""

import hashlib
import time

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("calls", sa.Column("state", sa.Text))
    op.add_column("calls", sa.Column("conversation", sa.Text))
    op.create_index("calls_by_conversation", "calls", ["conversation"])
    _for_gaps()
    _for_approved_answers()
    _for_notices()


def _for_gaps() -> None:
    for name in ("wording", "last_change", "was_in"):
        op.add_column("gaps", sa.Column(name, sa.Text))
    op.execute("UPDATE gaps SET state = 'placed' WHERE state = 'leads'")
    op.execute("UPDATE gaps SET state = 'guessed' WHERE state = 'follows'")
    connection = op.get_bind()
    asked = "SELECT run_id, question FROM gaps JOIN summaries USING (run_id)"
    rows = [{"id": r[0], "key": _wording(*r)} for r in connection.execute(sa.text(asked))]
    if rows:
        connection.execute(sa.text("UPDATE gaps SET wording = :key WHERE run_id = :id"), rows)
    op.create_index("gaps_by_wording", "gaps", ["wording"])
    op.drop_index("gaps_by_gap")
    op.create_index("gaps_by_gap", "gaps", ["gap", "asked_at", "private", "state", "run_id"])


def _wording(run_id: str, question: str) -> str:
    """As `wording_key` has it. A question that its summary cuts short stays apart."""
    words = (
        w.strip("?!.,;:\"'“”‘’()¿¡？！。，") for w in question.casefold().replace("’", "'").split()
    )
    text = run_id if question.endswith("…") else " ".join(filter(None, words))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _for_approved_answers() -> None:
    op.add_column("approved", sa.Column("version", sa.Integer, nullable=False, server_default="1"))
    op.add_column(
        "approved", sa.Column("matched", sa.Boolean, nullable=False, server_default=sa.true())
    )
    texts = ("editor", "question", "answer", "collection", "state", "reason")
    op.create_table(
        "approved_versions",
        sa.Column("approved_id", sa.Text, _owner("approved"), primary_key=True),
        sa.Column("version", sa.Integer, primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in texts),
    )
    op.execute(
        "INSERT INTO approved_versions "
        "SELECT id, 1, approved_at, author, question, answer, collection, state, reason "
        "FROM approved"
    )


def _for_notices() -> None:
    op.create_table(
        "notices",
        sa.Column("event", sa.Text, primary_key=True),
        sa.Column("channel", sa.Text, primary_key=True),
        sa.Column("run_id", sa.Text, _owner("runs"), index=True),
        sa.Column("approved_id", sa.Text, _owner("approved")),
        sa.Column("notice", sa.Text, nullable=False),
        sa.Column("due_at", sa.Double, nullable=False),
        sa.Column("bulletin_at", sa.Double),
        sa.Column("done", sa.Boolean, nullable=False, index=True),
    )
    # Staff are told only of what happens from now on.
    milestones = op.create_table(
        "milestones",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
    )
    op.bulk_insert(milestones, [{"name": "notices", "at": time.time()}])


def _owner(table: str) -> sa.ForeignKey:
    return sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
