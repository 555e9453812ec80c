from contextlib import AsyncExitStack

import pytest

from adapters.sources.registry import open_source
from tests.fakes.chat import Chat
from tests.fakes.model import ScriptedModel
from tests.harness import assistant_for
from tests.postgres import database_url, postgres, postgres_url

__all__ = ["database_url", "postgres", "postgres_url"]


@pytest.fixture
async def start(tmp_path):
    """Gives a chat with an assistant behind it."""
    async with AsyncExitStack() as stack:

        async def start(model=None, **options):
            model = model or ScriptedModel()
            assistant = await stack.enter_async_context(assistant_for(tmp_path, model, **options))
            chat = Chat(assistant)
            chat.model, chat.desk = model, assistant.desk

            async def index(collection="default", **pages):
                folder = tmp_path / collection
                folder.mkdir(exist_ok=True)
                for old in folder.iterdir():
                    old.unlink()
                for name, text in pages.items():
                    (folder / f"{name}.md").write_text(text)
                library = assistant.services.knowledge.library
                await library.refresh(open_source(str(folder)), collection)

            chat.index = index
            return chat

        yield start
