"""The real assistant and workflow on a real SQLite file, without the durable engine."""

import asyncio
import tempfile
from contextlib import asynccontextmanager, closing
from functools import cache
from pathlib import Path

from adapters.storage.database import Database
from adapters.storage.library import Library
from adapters.storage.schema import migrate
from bot.assistant import DurableAssistant
from bot.config_file import ConfigFile
from bot.durable.workflow import Workflow
from bot.knowledge import Knowledge
from bot.services import Services
from bot.settings import Settings
from tests.fakes.engine import InlineEngine


class HarnessedAssistant(DurableAssistant):
    outage_seconds = 0

    def __init__(self, services):
        self.services = services
        self.engine = InlineEngine()
        self.workflow = Workflow(services, self.engine)
        self.engine.run_part = self.workflow.run_part
        super().__init__(services, self.workflow)
        self.desk.patience = 60

    async def settled(self):
        """Wait until every accepted run is delivered, and raise what a workflow raised."""
        async with asyncio.timeout(60):
            while True:
                tasks = [*self._background, *self.engine.tasks.values()]
                await asyncio.gather(*tasks)
                if not self._background and all(t.done() for t in self.engine.tasks.values()):
                    return
                await asyncio.sleep(0)


@cache
def _migrated():
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "redraft.db"
        with closing(Database(f"sqlite:///{file}")) as database:
            migrate(database)
        return file.read_bytes()


@asynccontextmanager
async def assistant_for(
    tmp_path, model, *, env=None, toml="", searcher=None, url=None, embedder=None, reference=None
):
    """`searcher` may also be a function that makes one from the database."""
    defaults = {
        "DATA_DIR": str(tmp_path),
        "MAX_CONCURRENT_RUNS": "50",
        "MODEL_OUTAGE_DEADLINE": "0",
    }
    if not url and not (tmp_path / "redraft.db").exists():
        (tmp_path / "redraft.db").write_bytes(_migrated())
    database = Database(url or f"sqlite:///{tmp_path / 'redraft.db'}")
    migrate(database)
    searcher = searcher(database) if callable(searcher) else searcher
    library = searcher if isinstance(searcher, Library) else Library(database, None)
    if searcher and searcher is not library:
        library.search = searcher.search
    services = Services(
        Settings.read(defaults | (env or {})),
        ConfigFile.parse(toml),
        database=database,
        model=model,
        knowledge=Knowledge(database, library, embedder),
        reference=reference,
    )
    assistant = HarnessedAssistant(services)
    try:
        yield assistant
    finally:
        await assistant.engine.stop()
        services.close()
        library.close()
        database.close()
