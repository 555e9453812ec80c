"""The sections that answers rest on, outdated answers, and pages that disagree."""

import hashlib
import json
import time
from collections.abc import Iterator

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

_LOOK_BACK_SECONDS = 90 * 86_400
_ANSWERED = sa.text(
    "SELECT id, asked_at, snapshot FROM runs WHERE asked_at > :since "
    "AND outcome IN ('passed', 'corrected') AND (posted IS NOT NULL OR conversation = '')"
)
_PAGE = sa.text(
    "SELECT fingerprint, text, digest "
    "FROM documents JOIN passages ON passages.document = documents.id "
    "WHERE collection = :collection AND path = :document ORDER BY passages.id"
)


def _of_run() -> sa.Column[str]:
    owner = sa.ForeignKey("runs.id", ondelete="CASCADE")
    return sa.Column("run_id", sa.Text, owner, primary_key=True)


def upgrade() -> None:
    rests = op.create_table(
        "rests",
        _of_run(),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("asked_at", sa.Double, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("collection", "path", "version")),
        sa.Column("is_whole", sa.Boolean, nullable=False, index=True),
        sa.Column("section", sa.Text, nullable=False),
    )
    op.create_index("rests_by_page", "rests", ["collection", "path", "version"])
    op.create_index("documents_by_path", "documents", ["collection", "path"])
    op.create_table(
        "outdated",
        _of_run(),
        sa.Column("at", sa.Double, nullable=False, index=True),
        sa.Column("announced", sa.Boolean, nullable=False),
    )
    op.create_table(
        "disagreements",
        _of_run(),
        sa.Column("pair", sa.Text, primary_key=True),
        sa.Column("at", sa.Double, nullable=False, index=True),
        sa.Column("sides", sa.Text, nullable=False),
    )
    op.add_column("approved_documents", sa.Column("sections", sa.Text))
    op.add_column("approved", sa.Column("outdated", sa.Text))
    op.bulk_insert(rests, list(_earlier_answers(op.get_bind())))
    _note_versions(op.get_bind())


def _note_versions(connection: sa.Connection) -> None:
    """Of the unchanged pages behind approved answers, so that reading them again suspends none."""
    pages = sa.text("SELECT DISTINCT collection, path, stamp FROM approved_documents")
    change = sa.text(
        "UPDATE approved_documents SET sections = :sections "
        "WHERE collection = :collection AND path = :document AND stamp = :stamp"
    )
    for collection, path, stamp in connection.execute(pages).all():
        place = {"collection": collection, "document": path}
        rows = connection.execute(_PAGE, place).all()
        digests = repr(sorted(row.digest for row in rows)).encode()
        if rows and hashlib.sha256(digests).hexdigest()[:24] == stamp:
            sections = json.dumps([place | {"text": "", "version": rows[0].fingerprint}])
            connection.execute(change, place | {"stamp": stamp, "sections": sections})


def _earlier_answers(connection: sa.Connection) -> Iterator[dict[str, object]]:
    """Only the passages that still stand are watched, so that upgrading posts nothing."""
    pages: dict[tuple[str, str], tuple[str, str]] = {}
    since = time.time() - _LOOK_BACK_SECONDS
    for run_id, asked_at, snapshot in connection.execute(_ANSWERED, {"since": since}):
        run = json.loads(snapshot)
        for source in run["sources"]:
            if source["kind"] != "document" or source["number"] not in run["cited"]:
                continue
            if (place := (source["collection"], source["document"])) not in pages:
                rows = connection.execute(_PAGE, source).all()
                pages[place] = rows[0][0] if rows else "", "\n\n".join(row[1] for row in rows)
            version, text = pages[place]
            if version and all(part in text for part in source["text"].split("\n\n")):
                yield {
                    "run_id": run_id,
                    "number": source["number"],
                    "asked_at": asked_at,
                    "collection": place[0],
                    "path": place[1],
                    "version": version,
                    "is_whole": False,
                    "section": json.dumps(source | {"version": version}),
                }
