"""How each source's last sync went, and the date on which a document last changed."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("documents", sa.Column("updated", sa.Text))
    counts = ("added", "changed", "unchanged", "removed", "restricted", "skipped")
    op.create_table(
        "syncs",
        sa.Column("collection", sa.Text, primary_key=True),
        sa.Column("address", sa.Text, primary_key=True),
        sa.Column("requested", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("running", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("synced_at", sa.Double),
        sa.Column("failing_since", sa.Double),
        sa.Column("error", sa.Text),
        *(sa.Column(name, sa.Integer, nullable=False, server_default="0") for name in counts),
    )
