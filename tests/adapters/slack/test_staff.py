"""User groups as staff, and the doctor's look at the ids in redraft.toml."""

import pytest

from adapters.slack.diagnose import diagnose
from core.diagnosis import Named
from tests.adapters.slack.test_desk import NOT_STAFF, dialog, told
from tests.fakes.model import ScriptedModel
from tests.fakes.slack import ASKER, GENERAL

SAM, TEAM = "U0SAM", "S0TEAM"
TOML = f'[defaults]\nstaff = ["{TEAM}"]\n'


@pytest.fixture(autouse=True)
def team(slack):
    slack.add_group(TEAM, "support", slack.add_user(SAM, "Sam"))
    slack.add_group("S0SALES", "sales", ASKER)


async def answered(slack, start, toml=TOML):
    assistant = await start(ScriptedModel(), toml=toml)
    await slack.mention("What is RAG?")
    await assistant.settled()
    return assistant, slack.posts()[0]


async def test_a_group_is_pinged_and_only_its_members_approve(slack, start):
    assistant, answer = await answered(slack, start)
    await told(slack, ASKER, slack.click(answer, "Ask a person"))
    await assistant.settled()
    assert set(slack.posts()[-1].versions[0].pings) == {f"<!subteam^{TEAM}>"}

    assert (await dialog(slack, answer, user=ASKER)).shown == NOT_STAFF
    assert await slack.submit(await dialog(slack, answer, user=SAM))
    assert slack.calls["usergroups.list"] == 1


async def test_whoever_leaves_the_group_cannot_submit_an_open_dialog(slack, start, monkeypatch):
    monkeypatch.setattr("adapters.slack.groups._FRESH_SECONDS", 0)
    _, answer = await answered(slack, start)
    modal = await dialog(slack, answer, user=SAM)
    slack.groups[TEAM]["users"].clear()
    assert not await slack.submit(modal)
    assert list(modal.errors.values()) == [NOT_STAFF]


async def test_the_last_list_outlasts_an_outage_but_not_the_scope(slack, start, monkeypatch):
    monkeypatch.setattr("adapters.slack.groups._FRESH_SECONDS", 0)
    monkeypatch.setattr("adapters.slack.api._READ_PAUSES", ())
    _, answer = await answered(slack, start)
    slack.faults.plan("usergroups.list", "500")
    assert (await dialog(slack, answer, user=SAM)).shown != NOT_STAFF
    slack.scopes.remove("usergroups:read")
    assert (
        await told(slack, SAM, slack.click(answer, "Remove", user=SAM, confirm=True)) == NOT_STAFF
    )


async def test_what_a_member_announces_in_a_help_channel_is_no_question(slack, start):
    model = ScriptedModel()
    assistant = await start(model, toml=f"{TOML}help_channel = true", documents=True)
    await slack.say("Can annual plans be refunded?", user=SAM)
    await assistant.settled()
    assert model.requests == []
    await slack.say("Can annual plans be refunded?")
    await assistant.settled()
    assert model.requests


async def test_without_a_group_among_the_staff_slack_is_not_asked(slack, start):
    await answered(slack, start, f'[defaults]\nstaff = "{SAM}"')
    assert slack.calls["usergroups.list"] == 0


async def line_on(config, **named):
    *_, line, _events = await diagnose(config, Named(**named))
    return line.state, f"{line.detail} {line.remedy}"


@pytest.mark.parametrize(
    ("id", "state", "words"),
    [
        (SAM, "ok", "Sam"),
        ("U0NOBODY", "broken", "Nobody has that id"),
        (GENERAL, "broken", "Copy member ID"),
        ("U0LEFT", "broken", "deactivated"),
        ("U0GUEST", "warning", "guest"),
        (f"role:{TEAM}", "ok", "@support has 1 member"),
        ("role:S0EMPTY", "broken", "0 members"),
        ("role:S0NONE", "broken", "No user group"),
    ],
)
async def test_the_doctor_looks_up_each_of_the_staff(slack, config, id, state, words):
    slack.add_user("U0LEFT", "Lee", deleted=True)
    slack.add_user("U0GUEST", "Gus", is_restricted=True)
    slack.add_group("S0EMPTY", "nobody")
    found, text = await line_on(config, staff=[id])
    assert (found, words in text) == (state, True)


async def test_the_doctor_tells_an_older_install_how_to_get_the_scope(slack, config):
    slack.scopes.remove("usergroups:read")
    state, text = await line_on(config, staff=[f"role:{TEAM}"])
    assert (state, "usergroups:read" in text, "reinstall" in text) == ("broken", True, True)


@pytest.mark.parametrize("use", ["channel", "staff channel"])
@pytest.mark.parametrize(
    ("channel", "state", "words"),
    [
        ({}, "ok", "#billing"),
        (None, "broken", "no such channel"),
        ({"joined": False}, "broken", "/invite"),
        ({"refuses": "is_archived"}, "broken", "archived"),
        ({"refuses": "restricted_action"}, "broken", "posting permissions"),
        ({"refuses": "restricted_action_read_only_channel"}, "broken", "may not post"),
    ],
)
async def test_the_doctor_says_where_the_bot_cannot_post(slack, config, use, channel, state, words):
    if channel is not None:
        slack.add_channel("C1", title="billing", **channel)
    found, text = await line_on(config, channels=[(use, "C1")])
    assert (found, words in text, slack.posts()) == (state, True, [])


async def test_the_doctor_warns_of_a_staff_channel_that_customers_read(slack, config):
    shared = slack.add_channel("C1", shared=True)
    assert (await line_on(config, channels=[("staff channel", shared)]))[0] == "warning"
