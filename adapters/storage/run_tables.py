"""The tables of runs, workers and the desk, as queries name them. The migrations define them."""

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
joined_conversations = _table("joined_conversations", "platform conversation by_staff")
"""Threads in which somebody other than the asker has written."""
ledger = _table("ledger", "id kind asker at tokens")
"""One row, without any text, for each run, check of a person's text, and background call."""
workers = _table("workers", "id beat")
leases = _table("leases", "name worker")
identifies = _table("identifies", "at")
readings = _table("readings", "digest process at")
"""A row for each file that a worker has begun to read and not finished."""

summaries = _table(
    "summaries",
    "run_id asked_at day platform channel mode outcome private missed tokens seconds ups downs "
    "question answer words",
)
"""A narrow row for each run that has ended, so that the desk lists them quickly."""
votes = _table("votes", "run_id person up reason")
calls = _table("calls", "run_id called_at waiting notified state conversation")
"""`state` is the whole `CallState`. The other columns repeat the parts that are searched by."""
outbox = _table("errands", "run_id part version")
"""What a platform is still owed for a run that has ended: a call, or an amended message."""
gaps = _table(
    "gaps", "run_id gap wording state private asked_at collections model vector last_change was_in"
)
"""A row for each run in a gap. Its `state` is `new` until it is `placed`, `guessed` if an earlier
release placed it by its embedding alone, or `closed` by a change that can be undone."""
approved = _table(
    "approved",
    "id collection state reason author approved_at run_id question answer model vector version "
    "matched outdated",
)
"""`matched`: it has been compared with the open gaps since it was saved."""
approved_versions = _table(
    "approved_versions", "approved_id version at editor question answer collection state reason"
)
approved_people = _table("approved_people", "approved_id person wrote")
"""`wrote` is `question` or `answer`."""
approved_documents = _table("approved_documents", "approved_id collection path stamp sections")
notices = _table("notices", "event channel run_id approved_id notice due_at bulletin_at done")
"""`bulletin_at` is when the message that holds the notice was first attempted."""
milestones = _table("milestones", "name at")
rests = _table("rests", "run_id number asked_at collection path version is_whole section")
"""A row for each source that a recent answer rests on. `section` is that `Source`, and with
`is_whole`, all of its section."""
outdated = _table("outdated", "run_id at announced")
disagreements = _table("disagreements", "run_id pair at sides")
