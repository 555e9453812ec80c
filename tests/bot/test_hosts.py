"""Real workers on a Postgres as hosts offer it: behind a pooler, or with few rights."""

import asyncio
import uuid

import pytest

from tests.fakes.model_server import ModelServer
from tests.processes import redraft, workers

pytestmark = [pytest.mark.slow, pytest.mark.timeout(300)]


@pytest.fixture
async def model():
    async with ModelServer(writer=["Refunds take 30 days [1]."]) as server:
        yield server


async def until_health_is(status, worker):
    async with asyncio.timeout(60):
        while (await worker.get("/healthz"))[0] != status:
            await asyncio.sleep(0.2)


def role_with(grants, postgres, url):
    role, database = f"role_{uuid.uuid4().hex}", url.rpartition("/")[2]
    grants = "".join(f"{grant.format(database=database, role=role)};" for grant in grants)
    postgres.execute(url, f"CREATE ROLE {role} LOGIN; {grants}")
    return url.replace("postgres@", f"{role}@")


async def test_workers_start_together_and_answer_behind_a_transaction_pooler(
    postgres, postgres_url, model, tmp_path
):
    (tmp_path / "refunds.md").write_text("# Refunds\n\nRefunds take 30 days.")
    with postgres.pooled(postgres_url) as url:
        env = {"DATABASE_URL": url, "INFERENCE_BASE_URL": model.url}
        async with workers(tmp_path, env, count=2) as fleet:
            assert (await redraft(tmp_path, "index", "refunds.md", env=env)).returncode == 0
            asked = [w.post("/api/run", topic="How long do refunds take?") for w in fleet * 10]
            assert [run["outcome"] for run in await asyncio.gather(*asked)] == ["passed"] * 20
            assert (await redraft(tmp_path, "erase", "slack:U0123", env=env)).returncode == 0
            for worker in fleet:
                assert (await worker.get("/healthz"))[0] == 200
                assert '"level": "info"' in worker.log
                assert '"level": "error"' not in worker.log
                assert '"level": "warning"' not in worker.log


@pytest.mark.parametrize(
    ("grants", "cause"),
    [
        ([], "permission denied for schema public"),
        (["REVOKE ALL ON SCHEMA public FROM public"], "no schema has been selected"),
        (["GRANT CREATE ON SCHEMA public TO {role}"], "the schema dbos"),
    ],
)
async def test_a_role_without_rights_is_told_what_to_grant_and_then_works(
    grants, cause, postgres, postgres_url, model, tmp_path
):
    url = role_with(grants, postgres, postgres_url)
    env = {"DATABASE_URL": url, "INFERENCE_BASE_URL": model.url, "COLUMNS": "1000"}

    served, doctor = [await redraft(tmp_path, name, env=env) for name in ("serve", "doctor")]

    assert (served.returncode, doctor.returncode) == (2, 1)
    [message] = served.stderr.splitlines()
    assert cause in message
    assert cause in doctor.stdout
    postgres.execute(postgres_url, message.partition("have it run: ")[2])
    async with workers(tmp_path, env) as [worker]:
        assert (await worker.post("/api/run", topic="Why?"))["outcome"]


async def test_a_heartbeat_that_keeps_failing_is_logged_and_fails_the_health_check(
    postgres, postgres_url, tmp_path
):
    async with workers(tmp_path, {"DATABASE_URL": postgres_url}) as [worker]:
        postgres.execute(postgres_url, "ALTER TABLE leases RENAME TO hidden")
        await until_health_is(503, worker)
        assert "Background work failed" in worker.log

        postgres.execute(postgres_url, "ALTER TABLE hidden RENAME TO leases")
        await until_health_is(200, worker)
