import asyncio
import os
import sqlite3
import subprocess
import time
from collections import Counter
from contextlib import closing
from functools import partial

import pytest
import sqlalchemy as sa

from adapters.engine.database import EngineDatabase
from adapters.storage.backup import back_up
from adapters.storage.database import Database
from adapters.storage.health import is_ephemeral
from adapters.storage.retention import erase, expire
from adapters.storage.schema import migrate
from adapters.storage.workers import WorkerStore
from core.assistant import Accepted, Ignored
from core.errors import SetupError, StorageError
from core.knowledge.search import Query
from core.model import Failure
from core.question import Question, Turn
from tests.fakes.chat import Chat, origin
from tests.fakes.model import ScriptedModel
from tests.harness import assistant_for


async def test_workers_that_start_together_take_turns_to_migrate(database_url):
    databases = [Database(database_url) for _ in range(2)]

    await asyncio.gather(*(asyncio.to_thread(migrate, database) for database in databases))

    assert await WorkerStore(databases[0]).ids() == set()
    for database in databases:
        database.close()


async def test_a_new_file_that_another_process_is_setting_up_is_waited_for(tmp_path):
    file = tmp_path / "redraft.db"
    with (
        closing(sqlite3.connect(file)) as other,
        closing(Database(f"sqlite:///{file}")) as database,
    ):
        other.execute("BEGIN IMMEDIATE")
        asyncio.get_running_loop().call_later(0.3, other.rollback)

        await asyncio.to_thread(migrate, database)

        assert await WorkerStore(database).ids() == set()


def test_a_database_from_a_newer_release_is_refused_untouched(tmp_path):
    with closing(sqlite3.connect(file := tmp_path / "redraft.db")) as newer:
        newer.executescript(
            "PRAGMA journal_mode=WAL; CREATE TABLE alembic_version (version_num TEXT);"
            "INSERT INTO alembic_version VALUES ('9999');"
        )
    before = file.read_bytes()

    with (
        closing(Database(f"sqlite:///{file}")) as database,
        pytest.raises(SetupError, match="newer"),
    ):
        migrate(database)

    assert file.read_bytes() == before


async def test_one_message_starts_one_run_however_often_it_comes(start, database_url):
    chat = await start(url=database_url)
    question = Question(text="Why?", origin=origin())

    replies = await asyncio.gather(*(chat.assistant.ask(question) for _ in range(5)))
    await chat.assistant.settled()

    assert Counter(map(type, replies)) == {Accepted: 1, Ignored: 4}
    assert len(chat.model.prompts("writer")) == 1


async def test_a_stop_on_another_worker_holds_however_late_it_is_heard_of(start, database_url):
    async def stopped_meanwhile(_request):
        await chat.assistant.services.runs.cancel(*chat.assistant.workflow.answering)
        return "APPROVED"

    chat = await start(ScriptedModel(reviewer=[stopped_meanwhile]), url=database_url)

    run = await chat.ask("Why?")

    assert (run.outcome, run.answer) == ("cancelled", "")


async def test_a_run_keeps_its_draft_in_view_until_its_end_is_stored(start):
    chat, seen = await start(), []
    runs = chat.assistant.services.runs
    conclude = runs.conclude

    async def look_first(run, **options):
        seen.append(await chat.assistant.run(run.id))
        return await conclude(run, **options)

    runs.conclude = look_first
    await chat.ask("Why?")

    assert [(run.stage, run.answer) for run in seen] == [("review", "An answer.")]


async def test_the_token_budget_counts_what_runs_used(start, database_url):
    chat = await start(url=database_url, env={"DAILY_TOKEN_BUDGET": "150"})

    assert (await chat.ask("Why?")).outcome == "passed"
    assert "budget is used up" in (await chat.ask("Why?", origin("U2"))).message


async def test_a_full_disk_refuses_a_question_and_keeps_the_rest(start, caplog):
    chat = await start()
    earlier = await chat.ask("Why?")
    engine = chat.assistant.services.database.engine
    sa.event.listen(engine, "checkout", lambda raw, *_: raw.execute("PRAGMA max_page_count=1"))

    refusal = await chat.ask("long " * 3000)

    assert refusal.kind == "unavailable"
    assert "disk is full" in caplog.text
    assert await chat.assistant.run(earlier.id) == earlier


async def test_old_runs_are_deleted_and_new_ones_stay(start, database_url):
    chat = await start(url=database_url)
    old, between, new = await chat.ask("Old?"), time.time(), await chat.ask("New?")

    assert await expire(chat.assistant.services.database, before=between) == 1
    assert [await chat.assistant.run(run.id) for run in (old, new)] == [None, new]


async def test_erasing_reaches_the_runs_of_others_that_read_a_persons_words(start, database_url):
    chat = await start(url=database_url)
    unrelated = await chat.ask("Why?", origin("U3"))
    chat.turns = [Turn(speaker="other", user="U1", text="My secret.")]
    summary = await chat.ask("summarise this thread", asked := origin("U2"))
    chat.turns = []
    follow_up = await chat.ask("And then?", origin("U2", thread=asked.conversation))

    erased = erase(chat.assistant.services.database, "slack:U1")

    assert sorted(erased) == sorted([summary.id, follow_up.id])
    assert await chat.assistant.run(unrelated.id)


async def test_a_backup_restores_runs_and_documents(
    start, database_url, request, tmp_path, monkeypatch
):
    chat = await start(url=database_url)
    await chat.index(billing="# Billing\n\nRefunds take five days.")
    run = await chat.ask("Why is the sky blue?")
    (elsewhere := tmp_path / "restored").mkdir()
    file, url = elsewhere / "redraft.db", None
    monkeypatch.setenv("PATH", os.environ.get("POSTGRES_BIN", ""), prepend=os.pathsep)

    back_up(chat.assistant.services.database, file)

    if database_url.startswith("postgres"):
        url = request.getfixturevalue("postgres").create_database()
        target = url.replace("+psycopg", "")
        subprocess.run(["pg_restore", "--no-owner", f"--dbname={target}", file], check=True)
    async with assistant_for(elsewhere, ScriptedModel(), url=url) as restored:
        assert await restored.run(run.id) == run
        assert (await restored.search(Query(text="refunds", collections=None))).sources
        assert (await Chat(restored).ask("Why is the sea blue?")).outcome == "passed"


async def test_a_crash_loop_cannot_use_up_discords_identifies(start):
    database = (await start()).assistant.services.database

    claim = partial(WorkerStore(database).claim_identify, most=2, within=100)

    assert [await claim(now=now) for now in (0, 10, 20, 100, 101)] == [0, 0, 80, 0, 9]


def test_herokus_disk_counts_as_ephemeral(tmp_path, monkeypatch):
    monkeypatch.setattr("psutil.disk_partitions", lambda all: [])
    assert not is_ephemeral(tmp_path)
    monkeypatch.setenv("DYNO", "web.1")
    assert is_ephemeral(tmp_path)


async def test_a_nul_in_a_models_reply_blocks_nothing(start, database_url):
    chat = await start(ScriptedModel(writer=["Blue\0 light."]), url=database_url)

    assert (await chat.ask("Why?")).answer == "Blue light."


async def test_a_servers_quotation_of_the_prompt_stays_out_of_the_log(start, caplog):
    failure = Failure(kind="refused", reason="The model declined (Invalid: 'Zanzibar').")
    chat = await start(ScriptedModel(writer=[failure]))

    with caplog.at_level("INFO", logger="bot"):
        await chat.ask("Zanzibar?")

    assert caplog.records[-1].fields["reason"] == "The model declined."


def test_a_damaged_engine_file_is_named(tmp_path):
    with closing(sqlite3.connect(file := tmp_path / "redraft.engine.db")) as records:
        records.executescript("CREATE TABLE steps (output); INSERT INTO steps VALUES (1);")
    file.write_bytes(file.read_bytes()[:4096] + b"x" * 4096)

    with closing(Database(f"sqlite:///{tmp_path}/redraft.db")) as database:
        migrate(database)
        with (
            closing(EngineDatabase(database)) as engine_database,
            pytest.raises(StorageError, match=r"engine\.db is damaged"),
        ):
            engine_database.check()
