"""What a release stored opens in every later one. The files in tests/formats never change."""

import hashlib
import json
import sqlite3
import time
from contextlib import closing

import pytest

from bot.notifier import Notifier
from core.desk.likeness import wording_key
from core.desk.overview import RunFilter
from core.knowledge.search import Query
from tests.fakes.chat import Chat
from tests.fakes.model import ScriptedModel, problem, receipts
from tests.fakes.model_server import ModelServer
from tests.harness import assistant_for
from tests.processes import ROOT, until, workers


def load(name, file):
    file.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(file)) as database:
        database.executescript((ROOT / "tests/formats" / name).read_text(encoding="utf-8"))


async def test_format_0003_opens_whole(tmp_path):
    load("0003.sql", tmp_path / "redraft.db")

    async with assistant_for(tmp_path, ScriptedModel()) as assistant:
        desk = assistant.desk
        declined, corrected = await desk.runs(RunFilter(), limit=9)
        run = await assistant.run(corrected.id)
        found = await assistant.search(Query(text="refund annual plans", collections=None))

        assert (declined.outcome, corrected.ups) == ("declined", 1)
        assert run.answer == "Annual plans can be refunded within 30 days of purchase [1]."
        assert run.reviews[0].findings[0].quote == "60 days"
        assert found.sources[0].name == "Billing › Refunds"
        assert [gap.question for gap in await desk.gaps(limit=9)] == [declined.question]
        assert [call.line.id for call in await desk.calls(limit=9)] == [declined.id]
        assert [answer.answer for answer in await desk.approved()] == ["Yes, within five days."]
        [answer], [gap] = await desk.approved(), await desk.gaps(limit=9)
        assert [(v.answer, v.by) for v in await desk.history(answer.id)] == [
            (answer.answer, answer.author)
        ]
        assert [wording.id for wording in gap.wordings] == [wording_key(declined.question)]
        assert await desk.work_on_call(declined.id, "claim", name="Sam") == "The call is yours."


@pytest.mark.slow
async def test_a_run_begun_under_format_0003_is_finished_without_a_second_draft(tmp_path):
    load("0003.sql", file := tmp_path / "data/redraft.db")
    load("0003.engine.sql", tmp_path / "data/redraft.engine.db")
    with closing(sqlite3.connect(file)) as database:
        [(run_id,)] = database.execute("SELECT id FROM runs WHERE phase = 'answering'")

    async with ModelServer() as model:
        env = {"INFERENCE_BASE_URL": model.url, "RETENTION_DAYS": "0"}
        async with workers(tmp_path, env) as [worker]:
            await until(lambda: "A run ended" in worker.log)
            run = json.loads((await worker.get(f"/api/runs/{run_id}"))[1])

    assert (run["outcome"], run["answer"]) == ("passed", "Air scatters blue light.")
    assert [request.role for request in model.requests] == ["reviewer"]


async def test_the_python_example_in_the_docs_corrects_its_sum():
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    exec(page.partition("```python\n")[2].partition("```")[0], names := {})

    assert (await names["answer"]("12 seats at $15?")).answer == "12 × $15 = $180"


async def test_an_answer_of_format_0003_is_watched_and_the_upgrade_itself_tells_nobody(tmp_path):
    load("0003.sql", file := tmp_path / "redraft.db")
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE runs SET asked_at = ?", [time.time()])
    model = ScriptedModel(reviewer=[receipts(problem("Not any more.", "1.1"), decision="revise")])

    async with assistant_for(tmp_path, model) as assistant:
        Chat(assistant)
        await assistant.rechecker.recheck_runs()
        await Notifier(assistant.services).send_due()
        assert (model.requests, await assistant.desk.outdated(limit=9)) == ([], [])

        await assistant.services.knowledge.library.remove("default")
        await assistant.rechecker.recheck_runs()
        [marked] = await assistant.desk.outdated(limit=9)
        assert "30 days" in marked.outdated.changes[0].before


@pytest.mark.parametrize("trial", [False, True])
async def test_reading_a_file_again_suspends_no_approved_answer_of_format_0003(tmp_path, trial):
    load("0003.sql", file := tmp_path / "redraft.db")
    with closing(sqlite3.connect(file)) as database, database:
        digests = sorted(digest for (digest,) in database.execute("SELECT digest FROM passages"))
        database.execute("UPDATE documents SET fingerprint = '2:3:file|1'")
        database.execute(
            "INSERT INTO approved_documents SELECT id, 'default', 'billing.md', ? FROM approved",
            [hashlib.sha256(repr(digests).encode()).hexdigest()[:24]],
        )

    async with assistant_for(tmp_path, model := ScriptedModel(trial=trial)) as assistant:

        async def state_once_read_as(fingerprint):
            with closing(sqlite3.connect(file)) as database, database:
                database.execute("UPDATE documents SET fingerprint = ?", [fingerprint])
                database.execute("UPDATE passages SET digest = digest + 1")
            await assistant.rechecker.recheck_approved()
            return (await assistant.desk.approved())[0].state

        assert (await state_once_read_as("2:4:file|1"), model.requests) == ("active", [])
        assert await state_once_read_as("2:4:edited|1") == "suspended"
