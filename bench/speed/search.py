"""The median AWS search on Postgres against SQLite's, embedding the question included. Linux.

It starts a Postgres with pgvector from the folder `POSTGRES_BIN`, and copies SQLite's index into
it, so nothing is embedded twice. CPU time includes the server's.
"""

import json
import os
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from statistics import mean, median

import numpy as np
import sqlalchemy as sa

from adapters.models.embedder import OnnxEmbedder
from adapters.storage import keywords
from adapters.storage.database import Database, sqlite_url
from adapters.storage.documents import DOCUMENTS
from adapters.storage.library import Library
from adapters.storage.passages import PASSAGES
from adapters.storage.postgres_vectors import PostgresVectors
from adapters.storage.schema import migrate
from adapters.storage.vectors import VECTORS
from bench.search_sets import aws_cases
from core.knowledge.search import Query
from tests.postgres import Postgres

ROUNDS = 5
TARGET = 1.2


class Timed:
    """A database, and the searches that were made in it."""

    def __init__(self, url):
        self.database = Database(url)
        self.clock, self.cpu, self.ranks = defaultdict(list), defaultdict(list), []
        self._backends = []
        if not self.database.is_sqlite:
            sa.event.listen(self.database.engine, "connect", self._connected)
        migrate(self.database)

    async def search(self, library, case, round_):
        clock, cpu = time.perf_counter(), self._cpu_time()
        found = await library.search(Query(text=case.question, collections=None, limit=10))
        self.clock[round_].append(time.perf_counter() - clock)
        self.cpu[round_].append(self._cpu_time() - cpu)
        hits = (n for n, s in enumerate(found.sources, start=1) if s.document in case.relevant)
        self.ranks.append(next(hits, float("inf")))

    def close(self):
        self.database.close()

    def __str__(self):
        clock, cpu = (1000 * median(map(median, t.values())) for t in (self.clock, self.cpu))
        return (
            f"{clock:.0f} ms, {cpu:.0f} ms CPU, hit@5 {mean(r <= 5 for r in self.ranks):.2f}, "
            f"MRR@10 {mean(1 / r for r in self.ranks):.2f}"
        )

    def _connected(self, connection, _record):
        self._backends.append(Path(f"/proc/{connection.info.backend_pid}/schedstat"))

    def _cpu_time(self):
        return (
            time.process_time() + sum(int(b.read_text().split()[0]) for b in self._backends) / 1e9
        )


def copy_index(sqlite, postgres, model):
    """The vectors go in before their index is built, which takes a fraction of the time."""
    with sqlite.transaction() as source, postgres.transaction(write=True) as target:
        for table in (DOCUMENTS, PASSAGES):
            target.execute(sa.insert(table), source.execute(sa.select(table)).mappings().all())
        terms = source.execute(sa.select(keywords.KEYWORDS.c["rowid", "heading", "body"]))
        keywords.add(target, [(row.rowid, row.heading.split(), row.body.split()) for row in terms])
        index = PostgresVectors(model)
        if not index.create(target):
            raise SystemExit("The Postgres in POSTGRES_BIN lacks pgvector.")
        stored = source.execute(sa.select(VECTORS).where(VECTORS.c.model == model))
        with target.connection.cursor().copy(
            "COPY vectors (model, digest, vector) FROM STDIN"
        ) as c:
            for row in stored:
                vector = np.frombuffer(row.vector, np.int8)
                vector = vector / np.linalg.norm(vector)
                c.write_row((model, row.digest, json.dumps(vector.round(6).tolist())))
        target.exec_driver_sql("SET LOCAL maintenance_work_mem TO '256MB'")
        index.add(target, {row.digest: vector})  # It is there already, but this builds the index.


async def on_both_databases(data, index):
    if not os.environ.get("POSTGRES_BIN"):
        print("Search is not measured: set POSTGRES_BIN to a folder with initdb, with pgvector.")
        return
    with Postgres() as server, closing(OnnxEmbedder()) as embedder:
        if not await embedder.prepare():
            raise SystemExit(embedder.problem)
        url = server.create_database()
        with closing(Timed(sqlite_url(index))) as sqlite, closing(Timed(url)) as postgres:
            copy_index(sqlite.database, postgres.database, embedder.name)
            server.execute(url, "VACUUM ANALYZE")  # as autovacuum would, but not while we measure
            for round_ in range(ROUNDS):
                await _ask_all(aws_cases(data), [sqlite, postgres], embedder, round_)
    print(f"Median AWS search\n  SQLite: {sqlite}\n  Postgres: {postgres}")
    for name, times, base in (
        ("on the clock", postgres.clock, sqlite.clock),
        ("in CPU time", postgres.cpu, sqlite.cpu),
    ):
        ratios = [median(times[n]) / median(base[n]) for n in range(ROUNDS)]
        spread = f"{min(ratios):.2f}-{max(ratios):.2f}"
        print(f"  Postgres / SQLite {name}: {median(ratios):.2f} ({spread}), target {TARGET}")


async def _ask_all(cases, sides, embedder, round_):
    """Each round has new libraries, so that none has counted a question's keywords before."""
    turns = [(side, Library(side.database, embedder)) for side in sides]
    for case in cases:
        turns.reverse()
        for side, library in turns:
            await side.search(library, case, round_)
    for _, library in turns:
        library.close()
