from contextlib import closing

import pytest

from adapters.sources import api
from adapters.storage.database import Database
from adapters.storage.library import Library
from adapters.storage.schema import migrate
from bot.config_file import ConfigFile
from bot.settings import Settings
from bot.sync import Syncer
from core.knowledge.search import Query


class Synced:
    """A real index, which one entry of redraft.toml is synced into."""

    def __init__(self, library):
        self.library = library

    def syncer(self, toml, env):
        return Syncer(self.library, ConfigFile.parse(toml).sources, Settings.read(env))

    async def sync(self, service, *, env=None, **keys):
        syncer = self.syncer(service.entry(**keys), service.env() if env is None else env)
        return await syncer.sync(syncer.entries[0])

    async def titles(self):
        listed = await self.library.documents()
        return {each.title for each in listed if each.passages}

    async def find(self, text):
        return (await self.library.search(Query(text=text, collections=None, limit=20))).sources


@pytest.fixture
def index(tmp_path, monkeypatch):
    monkeypatch.setattr(api, "_FIRST_PAUSE_SECONDS", 0.001)
    with closing(Database(f"sqlite:///{tmp_path / 'redraft.db'}")) as database:
        migrate(database)
        with closing(Library(database, None)) as library:
            yield Synced(library)
