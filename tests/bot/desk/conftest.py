import pytest

from tests.bot.desk.office import REFUND_ANSWER, REFUNDS, TOML
from tests.fakes.model import ScriptedModel


@pytest.fixture
def office(start, database_url):
    """Gives a chat over the billing page, on SQLite and, among the slow tests, on Postgres."""

    async def office(*, env=None, toml=TOML, **scripts):
        url = None if database_url.startswith("sqlite") else database_url
        model = ScriptedModel(**{"writer": [REFUND_ANSWER]} | scripts)
        chat = await start(model, toml=toml, url=url, env=env)
        await chat.index(billing=REFUNDS)
        return chat

    return office


@pytest.fixture
async def chat(office):
    return await office()
