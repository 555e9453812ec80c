"""The commands in this process, since starting one takes a second."""

import asyncio
import json
import logging
import os
import subprocess
import sys
from types import SimpleNamespace

import openpyxl
import pytest

from bot import cli
from bot.environment import NAMES
from tests.fakes.model_server import Error, ModelServer
from tests.fakes.wiki import FakeWiki
from tests.processes import ROOT

REFUNDS = "# Billing\n\n## Refunds\n\nAnnual plans can be refunded within 30 days of purchase."
WRONG = "Annual plans can be refunded within 60 days of purchase [1]."


@pytest.fixture
async def model():
    async with ModelServer(writer=[WRONG]) as server:
        yield server


@pytest.fixture
def redraft(model, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", {k: v for k, v in os.environ.items() if k not in NAMES})
    monkeypatch.setattr(logging.root, "handlers", [])
    settings = f"DATA_DIR=data\nPORT=0\nSEMANTIC_MODELS=false\nINFERENCE_BASE_URL={model.url}\n"
    (tmp_path / ".env").write_text(settings)
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/billing.md").write_text(REFUNDS)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["redraft", *arguments])
        with pytest.raises(SystemExit) as exited:
            cli.main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=exited.value.code, out=out, err=err)

    yield lambda *arguments: asyncio.to_thread(run, *arguments)
    for name in ("core", "adapters", "bot"):
        logging.getLogger(name).setLevel(logging.NOTSET)


def test_help_imports_no_sdk_or_model_runtime():
    command = [sys.executable, "-X", "importtime", "-m", "bot", "--help"]

    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)

    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    heavy = "aiohttp dbos discord numpy onnxruntime openai slack_sdk sqlalchemy xllamacpp"
    assert not imported & set(heavy.split())


async def test_a_pipe_gets_only_the_corrected_answer(redraft):
    await redraft("index", "docs")

    asked = await redraft("ask", "Can annual plans be refunded?")

    assert (asked.status, asked.out) == (0, WRONG.replace("60", "30") + "\n")


async def test_a_failed_run_exits_1_with_its_reason(redraft, model):
    model.writer = [Error(401, "Incorrect API key", code="invalid_api_key")]

    asked = await redraft("ask", "Why is the sky blue?", "--json")

    assert asked.status == 1
    assert "MODEL_ACCESS_KEY" in json.loads(asked.out)["reason"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ask", " "], "empty"),
        (["ask", "x" * 16_001], "16,000"),
        (["ask", "Why?", "--mode", "poem"], "no mode"),
        (["ask", "Why?", "--collection", "hr"], "no collection"),
        (["index", "docs", "--collection", "a,b"], "name"),
        (["check", "missing.txt"], "missing.txt"),
        (["eval", "docs/billing.md"], "question"),
        (["remove"], "Name a document"),
        (["erase", "alice"], "slack:U0123"),
        (["backup", "copy.db"], "stored nothing"),
    ],
)
async def test_bad_input_is_one_line_that_names_the_cause(redraft, arguments, cause):
    refused = await redraft(*arguments)

    assert (refused.status, refused.out, refused.err.count("\n")) == (2, "", 1)
    assert cause in refused.err


async def test_documents_are_indexed_listed_searched_and_removed(redraft, tmp_path):
    (tmp_path / "docs/broken.pdf").write_text("Not a PDF")

    indexed = await redraft("index", "docs", "--collection", "hr", "--base-url", "https://x.test")
    assert indexed.status == 0
    assert "Skipped broken.pdf: " in indexed.out
    assert indexed.out.endswith("Indexed 1 document in hr: 1 added, 1 skipped.\n")
    assert "billing.md  (1 passage, ready)" in (await redraft("documents")).out
    [found] = json.loads((await redraft("search", "refund", "--json")).out)["results"]
    assert found["url"].startswith("https://x.test/billing")

    await redraft("remove", "billing.md", "--collection", "hr")
    assert json.loads((await redraft("search", "refund", "--json")).out)["results"] == []
    assert (await redraft("index", "nowhere")).status == 1


async def test_check_exits_1_for_a_text_that_needs_revising(redraft, model, tmp_path):
    (tmp_path / "reply.txt").write_bytes(WRONG.encode("utf-16"))

    checked = await redraft("check", "reply.txt", "--source", "docs/billing.md", "--no-model")

    assert (checked.status, model.requests) == (1, [])
    assert "30 days" in checked.out


@pytest.mark.parametrize("name", ["terms.xlsm", "terms.xhtml"])
async def test_check_reads_a_source_as_index_would(redraft, tmp_path, name):
    sentence = "Annual plans can be refunded within 30 days of purchase."
    (book := openpyxl.Workbook()).active.append([sentence])
    book.save(tmp_path / "terms.xlsm")
    (tmp_path / "terms.xhtml").write_text(f"<p>{sentence}</p>")
    (tmp_path / "reply.txt").write_text(sentence)

    checked = await redraft("check", "reply.txt", "--source", name, "--no-model", "--json")

    assert [source["text"] for source in json.loads(checked.out)["sources"]] == [sentence]


async def test_check_does_not_pass_a_text_when_its_reviewer_failed(redraft, model, tmp_path):
    (tmp_path / "reply.txt").write_text("The capital of Australia is Sydney.")
    model.reviewer = [Error(401, "Incorrect API key", code="invalid_api_key")]

    checked = await redraft("check", "reply.txt")

    assert checked.status == 2
    assert "Only code has checked it" in checked.err


async def test_eval_counts_what_was_fixed_resumes_and_can_fail_a_job(redraft, model, tmp_path):
    await redraft("index", "docs")
    (tmp_path / "cases.csv").write_text(
        "Question;Expected facts;Documents\n"
        "Can annual plans be refunded?;thirty days;billing.md\n"
        "Who won the cup?;Spain;\n"
    )
    arguments = ("eval", "cases.csv", "--documents-only")

    report = json.loads((await redraft(*arguments, "--json")).out)

    counts = {
        name: report[name]["count"] for name in ("right_first", "fixed", "broken", "declined")
    }
    assert counts == {"right_first": 0, "fixed": 1, "broken": 0, "declined": 1}
    results = tmp_path / "cases.csv.results.jsonl"
    results.write_text(results.read_text()[:-20])
    calls = len(model.requests)
    resumed = await redraft(*arguments, "--fail-below", "0.6")
    assert resumed.status == 1
    assert {"Who won the cup?" in request.text for request in model.requests[calls:]} == {True}
    assert "1 of 2, 50% (9%–91%)" in resumed.out
    assert len(results.read_text().splitlines()) == 2


async def test_eval_leaves_its_results_alone_unless_it_has_new_ones(redraft, tmp_path):
    (tmp_path / "cases.csv").write_text("question,facts\nWho won the cup?,Spain\n")
    (tmp_path / "bad.csv").write_text("question,mode\nWho won the cup?,nonesuch\n")
    arguments = ("--documents-only", "--output", "results.jsonl")
    await redraft("eval", "cases.csv", *arguments)
    os.utime(results := tmp_path / "results.jsonl", (0, 0))

    again = await redraft("eval", "cases.csv", *arguments)
    refused = await redraft("eval", "bad.csv", *arguments, "--fresh")

    assert (again.status, refused.status, results.stat().st_mtime) == (0, 2, 0)


@pytest.mark.parametrize("output", ["pipe", "missing/results.jsonl"])
async def test_eval_refuses_an_output_it_cannot_keep_before_it_asks(
    redraft, model, tmp_path, output
):
    (tmp_path / "cases.csv").write_text("question,facts\nWho won the cup?,Spain\n")
    os.mkfifo(tmp_path / "pipe")

    refused = await redraft("eval", "cases.csv", "--output", output)

    assert (refused.status, model.requests) == (2, [])
    assert output in refused.err


async def test_eval_never_overwrites_another_file(redraft, tmp_path):
    (tmp_path / "cases.jsonl").write_text(cases := '{"question": "Why?", "facts": ["So"]}\n')

    assert (await redraft("eval", "cases.jsonl", "--output", "cases.jsonl")).status == 2
    assert (tmp_path / "cases.jsonl").read_text() == cases


async def test_doctor_says_who_reads_each_collection_and_what_is_broken(redraft, model, tmp_path):
    (tmp_path / "redraft.toml").write_text('[channels."slack:C9"]\ncollections = ["hr"]')
    await redraft("index", "docs", "--collection", "hr")

    healthy = await redraft("doctor")
    model.models = ["another"]
    broken = await redraft("doctor")

    assert (healthy.status, broken.status) == (0, 1)
    assert "full members in slack:C9" in " ".join(healthy.out.split())
    assert "DEFAULT_MODEL" in broken.out
    assert "Reviewer: It caught 0 of 4 planted errors" in " ".join(healthy.out.split())
    assert "planted" not in broken.out


async def test_doctor_tries_the_reference_only_when_one_is_set(redraft):
    without = await redraft("doctor")
    async with FakeWiki() as wiki:
        os.environ["REFERENCE_URL"] = wiki.url
        tried = await redraft("doctor")

    assert "Reference" not in without.out
    assert "Reference: Fakewiki at 127.0.0.1 can be read" in " ".join(tried.out.split())
