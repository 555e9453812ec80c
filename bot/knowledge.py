"""The stored documents and approved answers, wired into one search."""

from adapters.storage.approved import SqlApprovedStore
from adapters.storage.database import Database
from adapters.storage.library import Library
from core.knowledge.approved_first import ApprovedFirst
from core.knowledge.search import Embedder


class Knowledge(ApprovedFirst):
    def __init__(self, database: Database, library: Library, embedder: Embedder | None) -> None:
        self.library = library
        self.approved = SqlApprovedStore(database)
        super().__init__(self.approved, library, embedder)

    async def embed_pending(self) -> None:
        await self.library.embed_pending()
        if self.embedder:
            await self.approved.embed_pending(self.embedder)
