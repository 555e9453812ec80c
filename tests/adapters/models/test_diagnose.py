import pytest

from adapters.models.config import EmbeddedConfig
from adapters.models.diagnose import diagnose
from adapters.models.embedded import EmbeddedModel
from tests.adapters.models.asking import KEY, serving
from tests.fakes.model_server import Error


async def test_each_distinct_model_is_tried_once_and_a_typo_is_named():
    async with serving(models=["big", "small"], config={"fallback_model": "typo"}) as (
        model,
        server,
    ):
        lines = await diagnose(model)
    assert [(line.subject, line.state) for line in lines] == [
        ("Model big (DEFAULT_MODEL)", "ok"),
        ("Model small (REVIEWER_MODEL)", "ok"),
        ("Model typo (FALLBACK_MODEL)", "broken"),
    ]
    assert "check FALLBACK_MODEL" in lines[2].detail
    assert len(server.requests) == 3


async def test_a_working_fallback_does_not_hide_a_router_that_is_down():
    async def only_the_spare(body):
        return "ready" if body["model"] == "spare" else Error(503)

    config = {"router_name": "router:a", "fallback_model": "spare"}
    async with serving(only_the_spare, config=config) as (model, server):
        router, spare = await diagnose(model)
    assert (router.state, spare.state) == ("broken", "ok")
    assert server.url in router.remedy


async def test_a_missing_local_model_is_broken_with_advice(tmp_path):
    config = EmbeddedConfig(model=str(tmp_path / "gone.gguf"), folder=tmp_path)
    [line] = await diagnose(EmbeddedModel(config))
    assert line.state == "broken"
    assert "LOCAL_MODEL" in line.detail
    assert "INFERENCE_BASE_URL" in line.remedy


async def test_a_model_that_is_to_be_shut_down_gets_a_warning_with_the_date():
    models = [
        {"id": "big", "shutdown_date": None},
        {"id": "small", "shutdown_date": "2027-01-14"},
        {"id": "unused", "shutdown_date": "2027-02-01"},
    ]
    async with serving(key=KEY, listing={"data": models}) as (model, _):
        [warning] = [line for line in await diagnose(model) if line.state != "ok"]
    assert (warning.subject, warning.state) == ("Model small (REVIEWER_MODEL)", "warning")
    assert "2027-01-14" in warning.detail
    assert "REVIEWER_MODEL" in warning.remedy


@pytest.mark.parametrize("listing", [None, [], "text", {"data": None}, {"data": ["big", {}]}])
async def test_a_server_without_a_usable_list_of_models_gets_no_warning(listing):
    async with serving(listing=listing) as (model, _):
        assert {line.state for line in await diagnose(model)} == {"ok"}
