import pytest

from adapters.slack.diagnose import diagnose
from core.diagnosis import Named
from tests.adapters.slack.flows import DOWN, REFUNDS, Held
from tests.fakes.model import PASS, ScriptedModel
from tests.fakes.slack import GENERAL

STAFF = "U0OTHER"
TOML = f'[channels."slack:{GENERAL}"]\nhelp_channel = true\nstaff = ["{STAFF}"]\n'
QUESTION = "Can annual plans be refunded?"
RIGHT = REFUNDS.replace(".", " [1].")


@pytest.fixture
def helping(start):
    return lambda model, **options: start(
        model, transport="http", documents=True, toml=TOML, **options
    )


async def test_nothing_is_posted_until_the_answer_has_passed(slack, helping):
    reviewer = Held(PASS)
    model = ScriptedModel(writer=[RIGHT], reviewer=[reviewer])
    assistant = await helping(model, reply_in_thread=False)
    question = await slack.say(QUESTION)
    await reviewer.begun.wait()
    assert slack.posts() == []
    reviewer.release()
    await assistant.settled()
    assert slack.posts() == slack.answers(question)
    assert all("Passed review" in version.shown for version in slack.posts()[0].versions)


async def test_misses_failures_thanks_and_refusals_are_silent_and_a_miss_is_a_gap(slack, helping):
    assistant = await helping(ScriptedModel(writer=[DOWN]))
    missed = "Where do visitors park their bicycles?"
    texts = (missed, QUESTION, "thanks", "help", "", "x" * 16_001)
    said = [await slack.say(text) for text in texts]
    await assistant.settled()
    assert all(message.acknowledged and not message.reactions for message in said)
    assert (slack.posts(), slack.private) == ([], [])
    assert missed in [gap.question for gap in await assistant.desk.gaps(limit=9)]


async def test_only_a_members_new_question_to_nobody_in_particular_is_taken_up(slack, helping):
    model = ScriptedModel(writer=[RIGHT])
    assistant = await helping(model)
    await slack.reply(await slack.say(QUESTION, user=STAFF), QUESTION)
    await slack.say(f"<@{STAFF}> {QUESTION}")
    await slack.say(QUESTION, bot_id="B0OTHER")
    await slack.say(QUESTION, channel=slack.add_channel("C0ELSEWHERE"))
    await assistant.settled()
    assert model.requests == []


async def test_a_thread_that_staff_joined_is_left_alone_until_a_mention(slack, helping):
    reviewer = Held(PASS)
    assistant = await helping(ScriptedModel(writer=[RIGHT], reviewer=[reviewer]))
    question = await slack.say(QUESTION)
    await reviewer.begun.wait()
    await slack.reply(question, "Let me look.", user=STAFF)
    reviewer.release()
    await slack.reply(question, QUESTION)
    await assistant.settled()
    assert slack.posts() == []
    await slack.mention(QUESTION, thread_ts=question.ts)
    await assistant.settled()
    assert slack.answers(question)[0].shown.startswith(RIGHT)


async def test_a_mention_in_a_help_channel_is_answered_once_and_openly(slack, helping):
    assistant = await helping(ScriptedModel(writer=[RIGHT]))
    await slack.mention(QUESTION)
    await assistant.settled()
    answer, _ = slack.posts()
    assert answer.versions[0].shown == "Drafting…"


async def test_an_uninvited_answer_that_cannot_be_posted_bothers_nobody(slack, helping):
    assistant = await helping(ScriptedModel(writer=[RIGHT]))
    slack.faults.plan("chat.postMessage", "restricted_action")
    await slack.say(QUESTION)
    await assistant.settled()
    assert (slack.calls["chat.postMessage"], slack.posts(), slack.private) == (1, [], [])


@pytest.mark.parametrize(
    ("channel", "lacks", "state", "named"),
    [
        ({}, None, "ok", ["channels:history", "message.channels"]),
        ({}, "channels:history", "broken", ["channels:history", "message.channels"]),
        ({"kind": "group"}, "groups:history", "broken", ["groups:history", "message.groups"]),
        ({"joined": False}, "channels:history", "broken", ["channels:history", "/invite"]),
        ({"kind": "group", "joined": False}, None, "broken", ["/invite", "redraft.toml"]),
        ({"refuses": "is_archived"}, None, "broken", ["archived"]),
        ({}, "channels:read", "broken", ["channels:read"]),
    ],
)
async def test_the_doctor_names_what_a_help_channel_lacks(
    slack, config, channel, lacks, state, named
):
    slack.scopes.discard(lacks)
    ids = Named(channels=[("help channel", slack.add_channel("C0HELP", **channel))])
    lines = await diagnose(config, ids)
    [line] = [line for line in lines if "C0HELP" in line.subject]
    assert line.state == state
    assert [word for word in named if word not in line.detail + line.remedy] == []
