"""A database with a benchmark's documents, which is built once and kept in its work folder."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path

from bot.knowledge import Knowledge
from bot.settings import Settings
from bot.wiring import open_database, open_knowledge
from core.knowledge.document import DocumentSource


@asynccontextmanager
async def indexed(work: Path, sources: Mapping[str, DocumentSource]) -> AsyncIterator[Knowledge]:
    """`sources` are by collection. The database is `work / "index" / "redraft.db"`."""
    settings = Settings.read({"DATA_DIR": str(work / "index")})
    with open_database(settings) as database, open_knowledge(settings, database) as knowledge:
        if not (done := work / "index" / "done").exists():
            for collection, source in sources.items():
                await knowledge.library.refresh(source, collection)
            await knowledge.embed_pending()
            done.touch()
        yield knowledge
