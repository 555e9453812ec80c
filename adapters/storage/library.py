"""The team's documents: index them, embed them, search them."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from functools import partial
from typing import Protocol, TypeVar, runtime_checkable

import numpy as np
import sqlalchemy as sa

from adapters.storage import documents, passages, vectors
from adapters.storage.database import Database, Store, reads
from adapters.storage.documents import DOCUMENTS
from adapters.storage.index_writer import drop_vectors, sweep
from adapters.storage.passages import PASSAGES
from adapters.storage.postgres_vectors import PostgresVectors
from adapters.storage.refresh import Refresh
from adapters.storage.search import KeywordCounts, gather
from adapters.storage.sqlite_vectors import SqliteVectors
from adapters.storage.vectors import Vector
from core.errors import ScanError
from core.knowledge.catalogue import Collection, Listing, Report
from core.knowledge.coverage import YARDSTICKS, covers
from core.knowledge.document import DocumentSource, RemoteSource
from core.knowledge.follow_up import Probe, probes_for
from core.knowledge.ranking import rank
from core.knowledge.search import Embedder, Found, Query
from core.knowledge.source import Source

T = TypeVar("T")

_EMBEDDING_BATCH = 16
_DEPTH = 60
"""A manual or a spreadsheet can have thousands of passages, and only the nearest are of use."""


@runtime_checkable
class _Downloaded(Protocol):
    """An embedder whose `embed` doesn't wait for its download."""

    async def prepare(self) -> bool: ...


class Library(Store):
    def __init__(self, database: Database, embedder: Embedder | None) -> None:
        super().__init__(database)
        self._embedder = embedder
        self._model = embedder.name if embedder else ""
        self._vectors = (SqliteVectors if database.is_sqlite else PostgresVectors)(self._model)
        self._counts = KeywordCounts()
        self._threads = ThreadPoolExecutor(4, thread_name_prefix="index")
        self._refreshes: set[Refresh] = set()
        self._embedding = asyncio.Lock()
        self._measuring = asyncio.Lock()
        self._found_vectors = False  # in the last search
        self._yardsticks: Sequence[Vector] | None = None

    async def search(self, query: Query) -> Found:
        def look(connection: sa.Connection) -> tuple[bool, bool]:
            if not documents.any_passages(connection, query.collections):
                return False, False
            return True, bool(self._embedder) and vectors.any_stored(connection, self._model)

        # Looking first spares the model when there is nothing to compare, but costs a transaction.
        has_passages, has_vectors = (
            (True, True) if self._found_vectors else await self.database.read(look)
        )
        if not has_passages:
            return Found()
        probes = probes_for(query)
        embedded, floors = await self._embed(probes) if has_vectors else ([], [])

        def find(connection: sa.Connection) -> Found:
            candidates, statistics = gather(
                connection,
                probes,
                query.collections,
                counts=self._counts,
                index=self._vectors,
                vectors=embedded,
                depth=max(_DEPTH, 2 * query.limit),  # Half may be copies.
            )
            self._found_vectors = any(candidate.similarities for candidate in candidates)
            if not statistics.passages:
                return Found()
            ranked = rank(candidates, probes, statistics)
            return Found(
                sources=tuple(candidate.source for candidate in ranked[: query.limit]),
                covered=covers(ranked, probes, statistics, floors=floors),
                searched=True,
            )

        return await self.database.read(find)

    async def _embed(self, probes: Sequence[Probe]) -> tuple[Sequence[Vector], list[float]]:
        """Each probe's vector and its similarity to the nearest yardstick, or neither."""
        if not self._embedder:
            return [], []
        async with self._measuring:
            self._yardsticks = self._yardsticks or await self._embedder.embed(YARDSTICKS)
        embedded = await self._embedder.embed([probe.text for probe in probes])
        if not embedded or not self._yardsticks:
            return [], []
        return embedded, np.inner(embedded, self._yardsticks).max(axis=1).tolist()

    async def refresh(
        self,
        source: DocumentSource | RemoteSource,
        collection: str,
        *,
        on_progress: Callable[[int, str], None] | None = None,
    ) -> Report:
        """Make a source's documents searchable by keywords.

        `on_progress` gets, on the event loop, how many have been looked at and the last one's path.
        Cancelling keeps what has been read and removes nothing.
        """
        loop = asyncio.get_running_loop()
        refresh = Refresh(self.database, source.address, collection)

        def progress(count: int, path: str) -> None:
            if on_progress:
                loop.call_soon_threadsafe(on_progress, count, path)

        async def read(known: dict[str, str]) -> str | None:
            try:
                if isinstance(source, RemoteSource):
                    async with aclosing(source.batches(known)) as batches:
                        async for batch in batches:
                            await self._off_the_loop(partial(refresh.take, batch, progress))
                else:
                    await self._off_the_loop(lambda: refresh.take(source.scan(known), progress))
            except ScanError as error:
                return str(error)
            return None

        self._refreshes.add(refresh)
        try:
            error = await read(await self._off_the_loop(refresh.begin))
            return await self._off_the_loop(partial(refresh.end, error))
        finally:
            refresh.stop()
            self._refreshes.discard(refresh)

    async def embed_pending(self, *, on_progress: Callable[[int, int], None] | None = None) -> int:
        """Give vectors to the passages that lack one from this model, and return how many.

        `on_progress` gets how many are done, and of how many. It stops early, and may be called
        again, if the model is out of reach.
        """
        if not self._embedder:
            return 0
        usable = await self.database.read(vectors.table_exists)
        if not usable and not await self.database.write(self._vectors.create):
            return 0
        async with self._embedding:
            total = await self.database.read(lambda c: vectors.count_pending(c, self._model))
            if not total:
                return 0
            if isinstance(self._embedder, _Downloaded) and not await self._embedder.prepare():
                return 0
            done = after = 0
            while True:
                texts, after = await self.database.read(
                    partial(vectors.pending, model=self._model, after=after, limit=_EMBEDDING_BATCH)
                )
                if not texts:
                    break
                embedded = await self._embedder.embed(list(texts.values()))
                if embedded is None:
                    return done
                batch = dict(zip(texts, embedded, strict=True))
                await self.database.write(partial(self._vectors.add, vectors=batch))
                done += len(batch)
                if on_progress:
                    on_progress(done, max(done, total))
            await self._off_the_loop(partial(drop_vectors, self.database, keep_model=self._model))
            return done

    @reads
    def collections(self, connection: sa.Connection) -> list[Collection]:
        name = DOCUMENTS.c.collection
        sizes = sa.func.count(DOCUMENTS.c.fingerprint), sa.func.sum(DOCUMENTS.c.passages)
        query = sa.select(name, *sizes).where(documents.readable(None)).group_by(name)
        rows = connection.execute(query.order_by(name))
        return [Collection(name=row[0], documents=row[1], passages=row[2]) for row in rows]

    @reads
    def documents(self, connection: sa.Connection, collection: str | None = None) -> list[Listing]:
        waiting: sa.ColumnElement[bool] = sa.false()
        if self._model and vectors.table_exists(connection):
            its = PASSAGES.c.document == DOCUMENTS.c.id
            waiting = sa.exists().where(its, vectors.lacking(self._model))
        state = sa.case(
            (DOCUMENTS.c.fingerprint.is_(None), "failed"),
            (DOCUMENTS.c.error.is_not(None), "stale"),
            (waiting, "embedding"),
            else_="ready",
        )
        rows = connection.execute(
            sa.select(DOCUMENTS, state.label("state"))
            .where(documents.readable(None if collection is None else [collection]))
            .order_by(DOCUMENTS.c.collection, DOCUMENTS.c.address)
        )
        return [Listing.model_validate(dict(row)) for row in rows.mappings()]

    @reads
    def page_of(
        self, connection: sa.Connection, source: Source, collections: Sequence[str] | None
    ) -> list[Source]:
        return passages.page_of(connection, source, collections)

    async def remove(
        self, collection: str, path: str | None = None, *, shelf: str | None = None
    ) -> int:
        """Remove a collection, or from it a document, folder or site, and count what went.

        `path` is the listed or the absolute one. With `shelf`, it is only the document that is
        listed under both. Raises `InputError` if a listed path is in several places.
        """

        def retire(connection: sa.Connection) -> int:
            held = documents.records(connection, collection)
            if shelf is not None:
                held = [record for record in held if (record.shelf, record.path) == (shelf, path)]
            elif path is not None:
                held = documents.lying_in(path, held)
            documents.retire(connection, [record.id for record in held])
            return len(held)

        removed = await self.database.write(retire)
        await self._off_the_loop(partial(sweep, self.database))
        return removed

    def close(self) -> None:
        """Stop every refresh, without waiting. The database and the embedder are the caller's."""
        for refresh in self._refreshes:
            refresh.stop()
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def _off_the_loop(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, work)
