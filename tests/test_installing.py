"""Redraft as it is installed and deployed, in an environment that holds nothing else."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
import tomllib

import aiohttp
import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from bot.environment import NAMES
from tests.fakes.model_server import ModelServer
from tests.processes import ROOT, Worker, environment

SHIPPED = ("core", "adapters", "bot", "pyproject.toml", "README.md", "LICENSE", "Procfile")


def test_the_lock_file_pins_every_dependency_and_names_no_url():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    pins = {(pin := Requirement(line)).name: next(iter(pin.specifier)) for line in lines}
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]

    assert {pin.operator for pin in pins.values()} == {"=="}
    for wanted in map(Requirement, declared):
        assert pins[canonicalize_name(wanted.name)].version in wanted.specifier


def test_the_app_platform_spec_agrees_with_the_procfile_and_hides_its_secrets():
    [service] = yaml.safe_load((ROOT / ".do/app.yaml").read_text())["services"]

    assert (ROOT / "Procfile").read_text() == f"web: {service['run_command']}\n"
    for variable in service["envs"]:
        assert variable["key"] in NAMES
        is_secret = variable["key"].endswith(("TOKEN", "KEY"))
        assert (variable.get("type") == "SECRET") == is_secret


def test_the_app_spec_asks_for_a_database_in_which_tables_may_be_made():
    [database] = yaml.safe_load((ROOT / ".do/app.yaml").read_text())["databases"]
    assert database["production"]
    assert (
        f"doctl databases create {database['cluster_name']} " in (ROOT / ".do/app.yaml").read_text()
    )


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    for name in SHIPPED:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
    return folder


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """A new environment, from requirements.txt alone."""
    folder = tmp_path_factory.mktemp("environment")
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    install = [folder / "bin/pip", "install", "--quiet", "--no-compile"]
    subprocess.run([*install, "--requirement", ROOT / "requirements.txt"], check=True)
    return folder / "bin"


@pytest.mark.slow
@pytest.mark.timeout(900)
async def test_the_procfile_starts_from_the_requirements_alone(source, programs):
    async with ModelServer() as model:
        env = {
            "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": "",
            "INFERENCE_BASE_URL": model.url,
            "WEB_TOKEN": "a-long-enough-token",
            "DYNO": "web.1",
        }
        worker = Worker(source, env, command=[sys.executable, "-m", "honcho", "start"])
        try:
            await worker.start()
            assert (await worker.get("/healthz"))[0] == 200
            assert (await worker.get("/api/config"))[0] == 401
            asking = {
                "json": {"topic": "Why?"},
                "headers": {"Authorization": f"Bearer {env['WEB_TOKEN']}"},
            }
            async with aiohttp.request("POST", f"{worker.url}/api/run", **asking) as response:
                assert (await response.json())["outcome"] == "passed"
        finally:
            await worker.stop()
    assert "ephemeral disk" in worker.log


@pytest.mark.slow
@pytest.mark.timeout(900)
async def test_the_wheel_indexes_answers_and_serves_outside_the_checkout(
    source, programs, tmp_path
):
    pip = [programs / "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, source], check=True)
    subprocess.run([*pip, "install", *tmp_path.glob("*.whl")], check=True)
    (tmp_path / "page.md").write_text("# Refunds\n\nRefunds take five days.")
    env = {"PYTHONPATH": ""}

    async def redraft(*arguments, **more):
        command = [programs / "redraft", *arguments]
        settings = environment(tmp_path, env | more)
        return await asyncio.to_thread(subprocess.check_output, command, cwd=tmp_path, env=settings)

    await redraft("index", "page.md")
    async with ModelServer(writer=["Refunds take five days [1]."]) as model:
        asked = await redraft(
            "ask", "How long do refunds take?", "--json", INFERENCE_BASE_URL=model.url
        )
    run = json.loads(asked)
    assert (run["outcome"], len(run["sources"])) == ("passed", 1)
    worker = Worker(tmp_path, env, command=[programs / "redraft", "serve"])
    try:
        await worker.start()
        for path in ("/", "/static/page.css", "/desk"):
            assert (await worker.get(path))[0] == 200
        assert (await worker.post("/api/search", query="refunds"))["results"]
        await worker.post("/page/sample/load")
        sample = await worker.post("/api/search", query="refunds", collection="sample:handbook")
        assert sample["results"]
    finally:
        await worker.stop()
