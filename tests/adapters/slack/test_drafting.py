"""The shortcut "Draft a reply"."""

import asyncio

import pytest

from core.errors import StorageError
from tests.adapters.slack.conftest import over_http
from tests.adapters.slack.flows import DOWN, REFUNDS, Held, over_both, sent_to
from tests.fakes.model import ScriptedModel
from tests.fakes.slack import ASKER, GENERAL
from tests.fakes.slack_workspace import SIGNING_SECRET

CUSTOMER, SECOND_AGENT = "U0OTHER", "U0SECOND"
COMPLAINT = "Can annual plans be refunded?"
DRAFT = f"{REFUNDS[:-1]} [1]."


@pytest.fixture
def model():
    return ScriptedModel(writer=[DRAFT])


@pytest.fixture
def draft(slack):
    """Choose the shortcut, and wait for all that follows."""

    async def choose(assistant, message, **options):
        assert await slack.shortcut(message, "Draft a reply", **options)
        await handled(assistant)

    return choose


async def handled(assistant):
    await asyncio.gather(*assistant.platform._background._tasks)
    await assistant.settled()


def in_dm(slack, user=ASKER):
    return slack.under(slack.dm_channel(user))


async def stored(assistant, answer):
    return await assistant.services.runs.get(answer.metadata["event_payload"]["run_id"])


def last_prompt(model):
    request = [request for request in model.requests if request.role == "writer"][-1]
    return "\n".join(message.text for message in request.messages)


@over_both
async def test_among_members_the_draft_and_its_review_go_in_the_thread(
    slack, start, draft, model, transport
):
    assistant = await start(model, transport=transport, documents=True)
    message = await slack.say(COMPLAINT, user=CUSTOMER)
    await draft(assistant, message)

    answer, review = slack.answers(message)
    assert "within 30 days" in answer.shown
    assert len(answer.versions) > 1
    assert "Billing handbook" in review.shown
    assert (slack.posts(), slack.private) == ([answer, review], [])
    asked = (await stored(assistant, answer)).question
    assert (asked.text, asked.mode, asked.from_customer) == (COMPLAINT, "reply", True)
    assert (asked.author, asked.origin.user, asked.origin.private) == (CUSTOMER, ASKER, False)


@pytest.mark.parametrize(
    "channel",
    [
        {"shared": True},
        {"joined": False},
        {"kind": "group", "joined": False},
        {"kind": "im", "joined": False},
        {"refuses": "is_archived"},
        {"refuses": "restricted_action_read_only_channel"},
        {"members": {ASKER, "U0GUEST"}},
        {"members": {ASKER, "U0UNLISTED"}},
    ],
    ids=["shared", "not in", "private", "others' DM", "archived", "read-only", "guest", "stranger"],
)
async def test_elsewhere_they_go_to_the_agents_dm(slack, start, draft, model, channel):
    slack.add_user("U0GUEST", is_restricted=True)
    id = "D0THEIRS" if channel.get("kind") == "im" else "C0THEIRS"
    slack.add_channel(id, **{"members": {ASKER, CUSTOMER}} | channel)
    assistant = await start(model, documents=True)
    await draft(assistant, await slack.say(COMPLAINT, channel=id, user=CUSTOMER))

    [answer] = in_dm(slack)
    [review] = slack.answers(answer)
    assert answer.shown.startswith(f"&gt; {COMPLAINT}")
    assert "within 30 days" in answer.shown
    assert slack.posts() == [answer, review]
    [told] = slack.told()
    assert "in my DM with you" in told
    assert (await stored(assistant, answer)).question.origin.private


async def test_guests_elsewhere_and_former_members_do_not_count(slack, start, draft, model):
    slack.add_user("U0GUEST", is_restricted=True)
    slack.add_user("U0GONE", deleted=True)
    slack.channels[GENERAL].members, slack.page_size = {ASKER, "U0GONE"}, 2
    message = await slack.say(COMPLAINT)
    await draft(await start(model, documents=True), message)
    assert slack.answers(message)


@pytest.mark.parametrize("doubt", ["conversations.info", "users.list", "too many readers"])
async def test_in_doubt_the_draft_goes_to_the_dm(slack, start, draft, model, doubt):
    assistant = await start(model, documents=True)
    message = await slack.say(COMPLAINT, user=CUSTOMER)
    slack.faults.plan(doubt, "missing_scope")
    slack.page_size = 2 if doubt == "too many readers" else 1000
    await draft(assistant, message)
    assert (len(in_dm(slack)), slack.posts(GENERAL)) == (1, [])


async def test_in_the_agents_own_dm_the_draft_goes_in_the_thread(slack, start, draft, model):
    assistant = await start(model, documents=True)
    message = await slack.dm(COMPLAINT, bot_id="B0ZAPIER")
    await draft(assistant, message)
    assert (len(slack.answers(message)), slack.told()) == (2, [])


async def test_a_draft_in_the_dm_reads_only_what_the_agent_may_read_there(
    slack, start, draft, model
):
    channel = slack.add_channel("C0HR", shared=True)
    guest = slack.add_user("U0GUEST", is_restricted=True)
    toml = '[channels."slack:C0HR"]\ncollections = ["hr"]\nexternal = true'
    assistant = await start(model, documents=True, toml=toml)
    message = await slack.say(f"{COMPLAINT} And the retention bonus?", channel=channel)

    await draft(assistant, message, user=guest)
    assert "Billing handbook" not in sent_to(model)
    await draft(assistant, message)
    assert "Billing handbook" in sent_to(model)
    assert "4,321" not in sent_to(model)


@pytest.mark.parametrize("shared", [False, True])
async def test_the_thread_before_the_message_is_its_history(slack, start, draft, model, shared):
    slack.channels[GENERAL].shared = shared
    assistant = await start(model, documents=True)
    first = await slack.say("We bought it in March.", user=CUSTOMER)
    message = await slack.reply(first, COMPLAINT, user=CUSTOMER)
    await slack.reply(first, "Lunch, anyone?")
    await draft(assistant, message)

    prompt = last_prompt(model)
    assert [prompt.count(words) for words in ("in March", COMPLAINT, "Lunch")] == [1, 1, 0]


@pytest.mark.parametrize("shared", [False, True])
async def test_the_agent_follows_up_under_the_draft(slack, start, draft, shared):
    slack.channels[GENERAL].shared = shared
    model = ScriptedModel(writer=[f"Happily, yes. {DRAFT}", DRAFT])
    assistant = await start(model, documents=True)
    await draft(assistant, await slack.say(COMPLAINT, user=CUSTOMER))
    follow_up = await slack.reply(slack.posts()[0], "Shorter, on annual plans being refunded")
    await assistant.settled()

    assert "Happily, yes." in last_prompt(model)
    record = await stored(assistant, slack.answers(follow_up)[-1])
    assert (record.question.text, record.run.mode) == (follow_up.text, "reply")


@pytest.mark.parametrize("then", ["follow-up", "second click"])
async def test_a_later_run_in_the_thread_reads_the_message_once(slack, start, draft, model, then):
    assistant = await start(model, documents=True)
    message = await slack.say(COMPLAINT, user=CUSTOMER)
    await draft(assistant, message)
    if then == "follow-up":
        await slack.mention("Shorter, on annual plans being refunded", thread_ts=message.ts)
        await assistant.settled()
    else:
        await draft(assistant, message)
    assert last_prompt(model).count(COMPLAINT) == 1


async def test_an_integrations_layout_and_files_are_read(slack, start, draft, model):
    assistant = await start(model, documents=True)
    words = [{"type": "text", "text": "See "}, {"type": "link", "url": "https://shop.example/7"}]
    blocks = [
        {"type": "header", "text": {"type": "plain_text", "text": "Ticket 7"}},
        {"type": "section", "text": {"type": "mrkdwn", "text": COMPLAINT}},
        {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": words}]},
        {"type": "actions", "elements": [{"type": "button", "text": {"text": "Assign"}}]},
    ]
    message = await slack.say(
        "New ticket",
        user=None,
        bot_id="B0DESK",
        blocks=blocks,
        attachments=[{"fallback": "Details", "fields": [{"title": "Plan", "value": "Annual"}]}],
        files=[slack.upload("order.txt", b"The annual plan to be refunded is order 8812.")],
    )
    await draft(assistant, message)

    asked = (await stored(assistant, slack.answers(message)[0])).question
    assert asked.text == f"Ticket 7\n{COMPLAINT}\nSee https://shop.example/7\n\nPlan: Annual"
    assert asked.author == "B0DESK"
    assert "order 8812" in last_prompt(model)


@pytest.mark.parametrize("shared", [False, True])
async def test_each_click_starts_one_run_beside_the_messages_own(
    slack, start, draft, model, platform_for, shared
):
    slack.add_user(SECOND_AGENT)
    slack.channels[GENERAL].shared = shared
    assistant = await start(model, documents=True)
    message = await slack.mention(COMPLAINT, user=CUSTOMER)
    await draft(assistant, message)
    assert await slack.delivery.send("interactive", slack.last_interaction)
    await handled(assistant)
    other_worker = platform_for(assistant, app_token=None, signing_secret=SIGNING_SECRET)
    async with over_http(slack, other_worker):
        assert await slack.delivery.send("interactive", slack.last_interaction)
    await other_worker.close()
    await draft(assistant, message)
    await draft(assistant, message, user=SECOND_AGENT)

    answers = [m for m in slack.posts() if m.metadata["event_payload"]["role"] == "answer"]
    askers = [(await stored(assistant, answer)).question.origin.user for answer in answers]
    assert sorted(askers) == [ASKER, ASKER, CUSTOMER, SECOND_AGENT]


async def test_a_lost_reply_and_a_retry_leave_one_message_in_the_dm(slack, start, draft):
    slack.channels[GENERAL].shared = True
    assistant = await start(ScriptedModel(writer=[DOWN, DRAFT]), documents=True)
    slack.faults.plan("chat.postMessage", "drop_after")
    await draft(assistant, await slack.say(COMPLAINT, user=CUSTOMER))
    await slack.click(in_dm(slack)[0], "Retry")
    await assistant.settled()
    [answer] = in_dm(slack)
    assert "within 30 days" in answer.shown


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize(
    ("text", "toml", "told"),
    [
        ("", "", "no text or file"),
        ("x" * 16_001, "", "too long"),
        (COMPLAINT, f'[channels."slack:{GENERAL}"]\nenabled = false', "switched off"),
    ],
    ids=["empty", "long", "switched off"],
)
async def test_a_refusal_is_told_to_the_agent_alone(
    slack, start, draft, model, shared, text, toml, told
):
    slack.channels[GENERAL].shared = shared
    await draft(await start(model, toml=toml), await slack.say(text, user=CUSTOMER))
    [private] = slack.private
    assert (private.user, told in private.version.shown) == (ASKER, True)
    assert (slack.posts(), model.requests) == ([], [])


async def test_an_outage_of_storage_is_told(slack, start, draft, model, monkeypatch):
    async def down(*_, **__):
        raise StorageError("The database is down.")

    assistant = await start(model)
    monkeypatch.setattr(assistant.services.runs, "admit", down)
    await draft(assistant, await slack.say(COMPLAINT, user=CUSTOMER))
    assert (slack.told(), slack.posts()) == (["I couldn't store that. Please ask again."], [])


async def test_without_the_scope_for_dms_nothing_is_drafted(slack, start, draft, model):
    slack.scopes.remove("im:write")
    slack.channels[GENERAL].shared = True
    await draft(await start(model), await slack.say(COMPLAINT, user=CUSTOMER))
    assert "lacks the scope im:write" in slack.told()[0]
    assert (slack.posts(), model.requests) == ([], [])


async def test_a_ban_on_posting_that_slack_does_not_announce_is_told(slack, start, draft, model):
    slack.channels[GENERAL].refuses = "restricted_action"
    await draft(await start(model), await slack.say(COMPLAINT, user=CUSTOMER))
    assert "posting permissions" in slack.told()[0]
    assert (slack.posts(), model.requests) == ([], [])


async def test_a_click_is_acknowledged_before_the_look_ups_and_a_deploy_then_is_told(
    slack, start, model, monkeypatch
):
    monkeypatch.setattr("adapters.slack.background._DRAIN_SECONDS", 0)
    monkeypatch.setattr("adapters.slack.directory.Directory.is_internal", look_up := Held(True))
    assistant = await start(model)
    assert await slack.shortcut(await slack.say(COMPLAINT), "Draft a reply")
    await look_up.begun.wait()
    await assistant.platform.close()
    assert slack.told() == ["I couldn't start that draft. Please try again."]


@pytest.mark.parametrize("shared", [False, True])
async def test_open_questions_are_whispered_where_a_customer_reads(slack, start, shared):
    slack.add_channel("C0DESK", shared=shared)
    model = ScriptedModel(writer=[f'{DRAFT}\n{{"unanswered": ["a student discount"]}}'])
    toml = '[channels."slack:C0DESK"]\nexternal = true'
    assistant = await start(model, documents=True, toml=toml)

    await slack.mention(f"reply: {COMPLAINT}", channel="C0DESK")
    await assistant.settled()

    answer, review = slack.posts()
    assert ("student" in answer.shown, "student" in review.shown) == (False, not shared)
    assert ["student" in told for told in slack.told()] == [True] * shared
