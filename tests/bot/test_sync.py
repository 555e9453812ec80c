"""Sources from redraft.toml: their set-up, the command, the worker and the desk."""

import asyncio
import json
import os
from contextlib import closing

import pytest

from adapters.storage.database import Database
from adapters.storage.desk import SqlDeskStore
from adapters.storage.schema import migrate
from adapters.storage.syncs import SyncStore
from bot.config_file import ConfigFile
from bot.serving import sync as serving
from bot.serving.tasks import running
from bot.settings import Settings
from bot.sync import Syncer, open_connectors
from core.errors import SetupError
from core.knowledge.catalogue import Report, SourceStatus
from tests.adapters.web.conftest import assistant, connect, serve
from tests.adapters.web.desk.reading import page_at
from tests.bot.test_commands import model, redraft
from tests.fakes.model import ScriptedModel
from tests.fakes.services.base import TOKEN
from tests.fakes.services.github import GitHub
from tests.harness import assistant_for
from tests.postgres import database_url, postgres, postgres_url

__all__ = [
    "assistant",
    "connect",
    "database_url",
    "model",
    "postgres",
    "postgres_url",
    "redraft",
    "serve",
]

REPOSITORY = '[[sources]]\nkind = "github"\nurl = "https://github.com/acme/app"\n'
ELSEWHERE = REPOSITORY.replace("github.com", "git.example")
NAMED = 'collection = "default"\n'


@pytest.fixture
async def github():
    async with GitHub() as service:
        service.add("Shipping", "Orders leave the warehouse in two days.")
        yield service


def connectors(toml):
    settings = Settings.read({"GITHUB_TOKEN": TOKEN})
    return list(open_connectors(ConfigFile.parse(toml).sources, settings).values())


@pytest.mark.parametrize(
    ("toml", "said"),
    [
        (REPOSITORY, "must name its collection"),
        (REPOSITORY + NAMED + ELSEWHERE + NAMED, "GITHUB_TOKEN would go to two hosts"),
        (REPOSITORY + f'token = "{TOKEN}"', "Credentials belong in the environment"),
        (REPOSITORY.replace("//", f"//me:{TOKEN}@"), "Credentials belong in the environment"),
        (REPOSITORY.replace('"github"', '"jira"'), "confluence, notion, zendesk, drive, github"),
        ('[[sources]]\nurl = "https://a.example"\napi_url = "https://b.example"', "needs a kind"),
        ('[[sources]]\nkind = "drive"\npath = "docs"', "takes a url"),
    ],
)
def test_a_source_that_is_set_up_wrongly_is_refused_with_the_cause(toml, said):
    with pytest.raises(SetupError, match=said) as refusal:
        connectors(toml)
    assert TOKEN not in str(refusal.value)


def test_a_prefix_gives_a_source_its_own_credential(monkeypatch):
    monkeypatch.setenv("EU_GITHUB_TOKEN", "another")
    opened = connectors(f'{REPOSITORY}{NAMED}{ELSEWHERE}{NAMED}env_prefix = "EU_"')
    assert [each.credentials["GITHUB_TOKEN"] for each in opened] == [TOKEN, "another"]


async def test_sync_goes_past_a_failing_source_and_doctor_says_how_to_fix_it(
    redraft,
    github,
    tmp_path,
):
    (tmp_path / "redraft.toml").write_text(github.entry() + '[[sources]]\npath = "docs"')
    os.environ["GITHUB_TOKEN"] = "expired"  # The fixture has put a copy in its place.

    failed, doctor = await redraft("sync"), await redraft("doctor")
    os.environ["GITHUB_TOKEN"] = TOKEN
    synced = await redraft("sync")

    assert (failed.status, doctor.status, synced.status) == (1, 1, 0)
    assert "Indexed 1 document in default: 1 added." in failed.out
    assert all("set GITHUB_TOKEN" in " ".join(each.out.split()) for each in (failed, doctor))
    assert "Indexed 1 document in wiki: 1 added." in synced.out
    assert (await redraft("doctor")).status == 0
    [found] = json.loads((await redraft("search", "warehouse", "--json")).out)["results"]
    assert found["updated"] == "2026-03-09"
    assert "updated 2026-03-09" in " ".join((await redraft("search", "warehouse")).out.split())


async def test_sync_without_a_source_says_where_to_add_one(redraft):
    done = await redraft("sync")
    assert done.status == 2
    assert "Add [[sources]] to redraft.toml" in done.err


async def test_the_desk_lists_a_source_and_syncs_it_on_request(
    tmp_path,
    github,
    connect,
    monkeypatch,
):
    async def row_with(words):
        while True:
            [row] = (await page_at(client, "/desk/documents")).xpath("//*[@id='sources']//li")
            if words in row.text_content():
                return row
            await asyncio.sleep(0.01)

    monkeypatch.setattr(serving, "_REQUEST_SECONDS", 0.01)
    set_up = {"toml": github.entry(), "env": github.env()}
    async with assistant_for(tmp_path, ScriptedModel(), **set_up) as assistant:
        client, services = await connect(assistant=assistant), assistant.services
        syncer = Syncer(services.knowledge.library, services.sources, services.settings)
        async with running(serving.keep_synced(services.knowledge, syncer)):
            [form] = (await row_with("1 added")).forms
            github.secret = "a newer one"
            await client.post(form.action, json=dict(form.fields))

            assert "GITHUB_TOKEN" in (await row_with("Failed")).text_content()
        unknown = await client.post(form.action, json=dict(form.fields) | {"collection": "hr"})
        assert unknown.status == 404


async def test_each_spell_of_failures_is_one_alert(tmp_path, github, monkeypatch):
    alerts = {}

    async def alert(_store, key, text, collection):
        alerts.setdefault(key, (text, collection))

    monkeypatch.setattr(SqlDeskStore, "alert", alert)
    set_up = {"toml": github.entry(), "env": github.env()}
    async with assistant_for(tmp_path, ScriptedModel(), **set_up) as assistant:
        services = assistant.services
        for github.secret in (TOKEN, "new", "new", TOKEN, "newer"):
            syncer = Syncer(services.knowledge.library, services.sources, services.settings)
            await syncer.sync(services.sources[0])

    assert [("GITHUB_TOKEN" in text, to) for text, to in alerts.values()] == [(True, "wiki")] * 2


async def test_a_source_is_synced_by_one_process_at_a_time(database_url):
    source = SourceStatus(kind="site", address="https://a.example", collection="default")
    with closing(Database(database_url)) as one, closing(Database(database_url)) as other:
        migrate(one)
        release = SyncStore(one).try_lock(source)
        await SyncStore(one).begin(source)
        assert SyncStore(other).try_lock(source) is None
        SyncStore(other).try_lock(source.but(collection="hr"))()

        await SyncStore(one).end(source, Report(added=2, error="Down."))
        release()

        SyncStore(other).try_lock(source)()
        [status] = await SyncStore(other).statuses([source])
        assert (status.counts, status.error, status.running) == ("2 added", "Down.", False)
