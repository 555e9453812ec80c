import asyncio
import json
import subprocess
import sys
from dataclasses import replace

import aiohttp
import pytest
import yaml

from adapters.slack import manifest
from adapters.slack.diagnose import diagnose
from core.errors import SetupError
from tests.adapters.slack.conftest import over_http, over_socket
from tests.fakes.slack_delivery import signed
from tests.fakes.slack_workspace import APP_TOKEN, BOT_TOKEN, MANIFEST, SIGNING_SECRET

CHALLENGE = json.dumps({"type": "url_verification", "challenge": "abc"}).encode()


def test_the_manifest_asks_for_what_the_code_needs_and_no_more():
    app = yaml.safe_load(MANIFEST.read_text())
    features, settings = app["features"], app["settings"]
    assert set(app["oauth_config"]["scopes"]["bot"]) == set(manifest.SCOPES)
    assert set(settings["event_subscriptions"]["bot_events"]) == {
        "app_mention",
        *(f"message.{kind}" for kind in ("channels", "groups", "im", "mpim")),
    }
    assert [command["command"] for command in features["slash_commands"]] == ["/ask"]
    assert [item["callback_id"] for item in features["shortcuts"]] == [
        manifest.CHECK_SHORTCUT,
        manifest.DRAFT_SHORTCUT,
        manifest.SAVE_SHORTCUT,
        manifest.SEND_SHORTCUT,
    ]
    assert settings["interactivity"]["is_enabled"]
    assert not features["app_home"]["messages_tab_read_only_enabled"]


def test_the_settings_load_without_the_sdk():
    code = "import sys, adapters.slack.config; sys.exit('slack_sdk' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=MANIFEST.parent).returncode == 0


async def test_the_settings_print_no_secret(config):
    assert "fake" not in repr(replace(config, signing_secret=SIGNING_SECRET))


@pytest.mark.parametrize(
    ("options", "setting"),
    [
        ({"bot_token": "xoxb-wrong"}, "SLACK_BOT_TOKEN"),
        ({"bot_token": APP_TOKEN}, "SLACK_BOT_TOKEN"),
        ({"app_token": "xapp-wrong"}, "SLACK_APP_TOKEN"),
        ({"app_token": BOT_TOKEN}, "SLACK_APP_TOKEN"),
        ({"app_token": None}, "SLACK_SIGNING_SECRET"),
    ],
)
async def test_a_wrong_token_is_named_at_start_and_by_the_doctor(
    platform_for, config, options, setting
):
    with pytest.raises(SetupError, match=setting) as raised:
        await platform_for(**options).listen()
    [broken] = [d for d in await diagnose(replace(config, **options)) if d.state == "broken"]
    assert setting in broken.detail + broken.remedy
    for secret in filter(None, options.values()):
        assert secret not in f"{raised.value} {broken}"


async def test_the_doctor_passes_an_app_made_from_the_manifest(slack, config):
    assert [line.state for line in await diagnose(config)] == ["ok", "ok", "ok"]
    assert not slack.delivery.sockets


@pytest.mark.parametrize(("scope", "state"), [("files:read", "warning"), ("chat:write", "broken")])
async def test_the_doctor_names_a_missing_scope(slack, config, scope, state):
    slack.scopes.remove(scope)
    [line] = [line for line in await diagnose(config) if line.state != "ok"]
    assert (line.state, scope in line.detail, "reinstall" in line.remedy) == (state, True, True)


async def test_the_doctor_does_not_blame_the_token_for_an_outage(slack, config):
    slack.faults.plan("apps.connections.open", "500")
    assert "SLACK_API_URL" in (await diagnose(config))[-1].remedy


async def test_an_outage_at_start_is_waited_out(slack, platform_for):
    slack.faults.plan("auth.test", "drop_before")
    slack.faults.plan("apps.connections.open", "500")
    async with over_socket(slack, platform_for()):
        assert (await slack.say("Lunch?", bot_id="B0OTHER")).acknowledged


async def test_a_refreshed_or_cut_connection_is_made_anew(slack, platform_for):
    async with over_socket(slack, platform_for()):
        first = set(slack.delivery.sockets)
        await slack.delivery.refresh()
        await slack.until(lambda: slack.delivery.sockets and not first & {*slack.delivery.sockets})
        assert (await slack.say("Lunch?", bot_id="B0OTHER")).acknowledged
        slack.delivery.drop()
        await slack.connected()
        assert (await slack.say("Dinner?", bot_id="B0OTHER")).acknowledged


@pytest.mark.slow
async def test_a_failed_handshake_is_followed_by_a_new_url(slack, platform_for):
    slack.faults.plan("link", "500")
    async with over_socket(slack, platform_for()):
        assert slack.calls["apps.connections.open"] == 2


@pytest.mark.slow
async def test_a_token_revoked_later_stops_listening_and_is_named(slack, platform_for):
    listening = asyncio.create_task(platform_for().listen())
    await slack.connected()
    slack.faults.plan("apps.connections.open", *["token_revoked"] * 5)
    slack.delivery.drop()
    with pytest.raises(SetupError, match="SLACK_APP_TOKEN"):
        await listening


async def post(url, body, headers):
    async with aiohttp.request("POST", url, data=body, headers=headers) as response:
        return response.status, await response.text()


async def test_http_takes_only_what_slack_signed_just_now(slack, platform_for):
    async with over_http(slack, platform_for(signing_secret=SIGNING_SECRET)) as url:
        status, text = await post(url, CHALLENGE, signed(CHALLENGE))
        assert (status, json.loads(text)) == (200, {"challenge": "abc"})
        for body, headers in [
            (CHALLENGE, {}),
            (CHALLENGE, signed(CHALLENGE, secret="another")),
            (CHALLENGE, signed(CHALLENGE, age=600)),
            (CHALLENGE + b" ", signed(CHALLENGE)),
            (b"{\xff", signed(b"")),
        ]:
            assert (await post(url, body, headers))[0] == 401
        assert (await post(url, b"{oops", signed(b"{oops")))[0] == 400


async def test_http_is_closed_without_a_signing_secret(slack, platform_for):
    async with over_http(slack, platform_for()) as url:
        status, text = await post(url, CHALLENGE, signed(CHALLENGE, secret=""))
    assert (status, "SLACK_SIGNING_SECRET" in text) == (403, True)
