"""The tables of runs and workers, as queries name them. The migrations define them."""

import sqlalchemy as sa


def _table(name: str, columns: str) -> sa.TableClause:
    return sa.table(name, *(sa.column(column) for column in columns.split()))


runs = _table(
    "runs",
    "id delivery platform conversation asker asked_at phase priority cancelled retry_of outcome "
    "question snapshot posted",
)
run_authors = _table("run_authors", "run_id person")
"""Everyone whose words a run has read, and so may repeat."""
joined_conversations = _table("joined_conversations", "platform conversation")
"""Threads in which somebody other than the asker has written."""
ledger = _table("ledger", "id kind asker at tokens")
"""One row, without any text, for each run and each check of a person's text."""
workers = _table("workers", "id beat")
leases = _table("leases", "name worker")
identifies = _table("identifies", "at")
