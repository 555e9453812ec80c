"""Who may read what, with the real index, and a model that repeats all that it is given."""

import json

import pytest

from tests.adapters.slack.flows import DOWN, sent_to
from tests.fakes.model import ScriptedModel
from tests.fakes.slack import ASKER, GENERAL

HR, PARTNERS = "C0HR", "C0PARTNERS"
TOML = f"""
[channels."slack:{HR}"]
collections = ["default", "hr"]
[channels."slack:{PARTNERS}"]
external = true
"""
BONUS, REFUND = "How much is the retention bonus?", "Can annual plans be refunded?"
SECRETS = ("4,321", "Compensation", "docs.example/pay")


async def parrot(request):
    return "\n".join(message.text for message in request.messages[1:])


async def parrot_review(request):
    return json.dumps({"decision": "pass", "feedback": await parrot(request)})


@pytest.fixture
def model():
    return ScriptedModel(writer=[parrot], reviewer=[parrot_review], reviser=[parrot])


@pytest.fixture
async def assistant(slack, start, model):
    slack.add_channel(HR, kind="group")
    slack.add_channel(PARTNERS, shared=True)
    return await start(model, documents=True, toml=TOML, env={"MAX_REVISIONS": "0"})


@pytest.fixture
async def in_hr(slack, assistant, model):
    """A question that was rightly answered from `hr`."""
    question = await slack.mention(BONUS, channel=HR)
    await assistant.settled()
    assert "4,321" in slack.answers(question)[0].shown
    model.requests.clear()
    return question


def leaks(text):
    return [secret for secret in SECRETS if secret in text]


def outside_hr(slack):
    versions = [v for m in slack.posts() if m.channel != HR for v in m.versions]
    versions += [private.version for private in slack.private if private.channel != HR]
    return "\n".join(version.shown + version.text for version in versions)


async def test_hr_reaches_no_other_conversation(slack, assistant, model, in_hr):
    for channel in (GENERAL, PARTNERS, slack.dm_channel(ASKER)):
        await slack.slash(f"reply: {BONUS}", channel=channel)
        question = await slack.mention(BONUS, channel=channel)
        await assistant.settled()
        for follow_up in ("And the retention bonus in euros?", "summarise this thread"):
            await slack.reply(question, follow_up)
            await assistant.settled()
        told = len(slack.told())
        await slack.shortcut(await slack.say("The retention bonus is 9 euros.", channel=channel))
        await slack.until(lambda told=told: slack.told()[told + 1 :])
    assert len(model.prompts("writer")) >= 12
    assert leaks(sent_to(model) + outside_hr(slack)) == []


async def test_a_failure_elsewhere_shows_no_passage_of_hr(slack, start):
    assistant = await start(ScriptedModel(writer=[DOWN]), documents=True, toml=TOML)
    await slack.mention(f"{BONUS} {REFUND}")
    await assistant.settled()
    await slack.click(slack.posts()[0], "Retry")
    await assistant.settled()
    assert "Nearest passages" in slack.posts()[0].shown
    assert leaks(outside_hr(slack)) == []


@pytest.mark.parametrize("change", ["guest", "shared", "look-up fails"])
async def test_a_follow_up_inherits_no_access(slack, assistant, model, in_hr, change):
    user = slack.add_user("U0GUEST", is_restricted=True) if change == "guest" else ASKER
    slack.channels[HR].shared = change == "shared"
    if change == "look-up fails":
        slack.scopes.remove("users:read")
    before = len(slack.posts())
    for text in ("And the retention bonus?", "summarise this thread"):
        await slack.mention(text, channel=HR, thread_ts=in_hr.ts, user=user)
        await assistant.settled()
    assert len(model.prompts("writer")) == 2
    assert leaks(sent_to(model) + "".join(m.shown for m in slack.posts()[before:])) == []


async def test_a_verdict_from_hr_stays_in_hr(slack, assistant, in_hr):
    claim = await slack.say("The retention bonus is 9 euros.", channel=HR)
    await slack.shortcut(claim)
    await slack.until(lambda: leaks("".join(slack.told())))
    slack.faults.plan("chat.postEphemeral", *["restricted_action"] * 2)
    slack.faults.plan("response_url", *["expired_url"] * 2)
    await slack.shortcut(claim)
    [apology] = await slack.until(lambda: slack.posts(slack.dm_channel(ASKER))[1:])
    assert "didn't let me show the result" in apology.shown
    assert leaks(outside_hr(slack)) == []


@pytest.mark.parametrize(
    ("user", "channel", "reads"),
    [
        ({}, GENERAL, True),
        ({}, "D0ASKER", True),
        ({}, "C0SHARED", False),
        ({}, PARTNERS, True),
        ({"is_restricted": True}, GENERAL, False),
        ({"is_restricted": True}, "D0ASKER", False),
        ({"team_id": "T0ELSE"}, "C0SHARED", False),
        ({"team_id": "T0ELSE"}, PARTNERS, True),
    ],
)
async def test_guests_and_shared_channels_read_only_where_allowed(
    slack, assistant, user, channel, reads
):
    slack.users[ASKER] |= user
    slack.dm_channel(ASKER)
    slack.add_channel("C0SHARED", shared=True)
    question = await slack.mention(REFUND, channel=channel)
    await assistant.settled()
    await slack.shortcut(question)
    [verdict, *_] = await slack.until(lambda: slack.told()[1:])
    assert ("30 days" in slack.answers(question)[0].shown) == reads
    assert ("30 days" in verdict) == reads
