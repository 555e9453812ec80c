"""Amendments and calls, with runs and faults that a test chooses."""

import pytest

from core.desk.messages import Call
from core.errors import DeliveryError
from core.run import Amendment
from tests.adapters.slack.test_surface import (
    LONG,
    command,
    deliver,
    ended,
    mention,
    persist,
)
from tests.fakes.slack import GENERAL
from tests.fakes.slack_faults import TRANSIENT

DESK = "C0DESK"
CALL = Call(
    staff=("U0SAM", "W0KIM"), channel=DESK, searched="<!channel> pages", open_points=("<@U0X>?",)
)


@pytest.fixture
def surface(slack, platform_for):
    slack.add_channel(DESK)
    return platform_for().surface


def amended(kind, answer, **fields):
    return ended(answer, amendment=Amendment(kind=kind, by="Sam"), staffed=True, **fields)


@pytest.mark.parametrize("ask", [mention, command])
@pytest.mark.parametrize(("kind", "answer"), [("corrected", "Ours."), ("removed", "")])
async def test_no_message_keeps_the_words_that_staff_replaced(slack, surface, ask, kind, answer):
    question = ask(slack)
    posted = await deliver(surface, question, ended(LONG))
    for _ in range(2):
        assert await surface.amend(question, posted, amended(kind, answer)) == posted
    [message] = slack.posts()
    assert message.shown.endswith(f"{kind.capitalize()} by Sam")
    assert "Paragraph" not in message.shown + message.text


async def test_an_amendment_takes_the_reviews_of_every_try_and_of_no_other_answer(slack, surface):
    question = mention(slack)
    await deliver(surface, question, ended(id="another"))
    others = slack.posts()
    posted = await deliver(surface, question, ended())
    for id in ("retry1", "retry2"):
        await surface.post_review(question, posted, ended(id=id), uncertain=True)
    assert len(slack.posts()) == 6
    await surface.amend(question, posted, amended("corrected", "Ours.", id="retry2"))
    assert slack.posts()[:-1] == others


async def test_an_answer_too_old_to_edit_is_replaced(slack, surface):
    question = mention(slack)
    posted = await deliver(surface, question, ended())
    slack.faults.plan("chat.update", "edit_window_closed")
    await surface.amend(question, posted, amended("corrected", "Ours."))
    assert [message.shown for message in slack.posts()] == ["Ours.\nCorrected by Sam"]


async def test_an_amendment_that_cannot_find_the_review_says_so(slack, surface):
    question = mention(slack)
    posted = await deliver(surface, question, ended())
    slack.scopes.remove("channels:history")
    with pytest.raises(DeliveryError, match="channels:history"):
        await surface.amend(question, posted, amended("corrected", "Ours."))
    assert slack.posts()[0].shown.startswith("Ours.")


@pytest.mark.parametrize("fault", [None, *TRANSIENT, "invalid_blocks"])
async def test_a_call_pings_the_staff_once_in_their_channel_with_a_link(slack, surface, fault):
    question = mention(slack)
    posted = await deliver(surface, question, ended())
    slack.faults.plan("chat.postMessage", fault)
    await persist(surface.call, question, posted, ended(), CALL)
    await surface.call(question, posted, ended(), CALL, uncertain=True)
    [call] = slack.posts(DESK)
    assert set(call.versions[0].pings) == {"<@U0SAM>", "<@W0KIM>"}
    assert f"/archives/{GENERAL}/p{slack.posts()[0].ts.replace('.', '')}" in call.shown
    assert "What is it?" in call.shown
    assert (len(slack.posts(GENERAL)), call.unfurls) == (2, False)


@pytest.mark.parametrize("closed", [{"joined": False}, {"refuses": "is_archived"}])
async def test_a_call_falls_back_to_the_thread_and_stays_there(slack, surface, closed):
    question = command(slack)
    posted = await deliver(surface, question, ended())
    slack.add_channel(DESK, **closed)
    await surface.call(question, posted, ended(), CALL, uncertain=False)
    slack.add_channel(DESK)
    await surface.call(question, posted, ended(), CALL, uncertain=True)
    answer, _, call = slack.posts()
    assert (call.channel, call.thread_ts) == (GENERAL, answer.ts)
    assert "<@U0SAM>" in call.versions[0].pings
