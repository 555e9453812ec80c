"""Rate limits and floods: a question is answered from the documents, or its asker is told."""

import asyncio
import time

import pytest

from adapters.slack.errors import SlackError
from adapters.slack.limits import RateLimit
from core.errors import StorageError
from tests.adapters.slack.flows import REFUNDS, over_both, sent_to
from tests.fakes.model import ScriptedModel
from tests.fakes.slack import GENERAL

QUESTION = "Can annual plans be refunded?"
RIGHT = REFUNDS.replace(".", " [1].")


@pytest.fixture
def model():
    return ScriptedModel(writer=[RIGHT])


def from_the_documents(slack, question):
    return "Billing handbook" in slack.answers(question)[0].shown


async def test_a_channel_is_not_looked_up_for_each_question(slack, start, model):
    assistant = await start(model, documents=True)
    slack.faults.per_minute["conversations.info"] = 1
    questions = [await slack.mention(QUESTION) for _ in range(4)]
    await assistant.settled()
    assert all(from_the_documents(slack, question) for question in questions)
    assert not slack.faults.limited


@pytest.mark.parametrize("method", ["conversations.info", "users.info", "chat.postMessage"])
async def test_a_rate_limit_is_waited_out(slack, start, model, method):
    assistant = await start(model, documents=True)
    slack.tells_of_sharing = False
    slack.faults.plan(method, *["429"] * 6)
    question = await slack.mention(QUESTION)
    await assistant.settled()
    assert from_the_documents(slack, question)
    assert (len(slack.answers(question)), slack.calls["conversations.replies"]) == (2, 0)


async def test_calls_that_are_rate_limited_go_in_the_order_they_came():
    limit, served, is_open = RateLimit(), [], False

    async def request(number):
        if not is_open:
            raise SlackError("ratelimited", retry_after=0.05)
        served.append(number)
        return number

    early = asyncio.gather(*(limit.call(lambda n=n: request(n)) for n in range(3)))
    await asyncio.sleep(0)
    is_open = True
    await asyncio.gather(early, limit.call(lambda: request(3)))
    assert served == [0, 1, 2, 3]


@pytest.mark.parametrize("faults", [["500"] * 3, ["429"] * 9])
async def test_a_look_up_that_fails_says_so_and_offers_a_retry(slack, start, model, faults):
    assistant = await start(model, documents=True)
    slack.faults.plan("users.info", *faults)
    question = await slack.mention(QUESTION)
    await assistant.settled()
    [answer] = slack.answers(question)
    assert "couldn't look up who is reading" in answer.shown
    assert model.requests == []

    await slack.click(answer, "Retry")
    await assistant.settled()
    assert from_the_documents(slack, question)


@pytest.mark.parametrize("scope", ["users:read", "channels:read"])
async def test_a_look_up_that_is_refused_for_good_is_answered_without_the_documents(
    slack, start, model, scope
):
    assistant = await start(model, documents=True)
    slack.tells_of_sharing = False
    slack.scopes.remove(scope)
    question = await slack.mention(QUESTION)
    await assistant.settled()
    shown = slack.answers(question)[0].shown
    assert "I used no documents" in shown
    assert f"lacks the scope {scope}" in shown
    assert QUESTION in model.prompts("writer")[0]
    assert REFUNDS not in model.prompts("writer")[0]


async def test_a_retry_does_not_trust_what_the_event_said(slack, start, model):
    assistant = await start(model, documents=True)
    slack.faults.plan("users.info", *["500"] * 3)
    await slack.mention(QUESTION)
    await assistant.settled()
    slack.channels[GENERAL].shared = True
    await slack.click(slack.posts()[0], "Retry")
    await assistant.settled()
    assert QUESTION in sent_to(model)
    assert REFUNDS not in "".join(model.prompts("writer"))


async def test_check_this_says_that_the_look_up_failed(slack, start, model):
    await start(model, documents=True)
    message = await slack.say(REFUNDS)
    slack.faults.plan("users.info", *["500"] * 3)
    await slack.shortcut(message)
    [said] = await slack.until(lambda: slack.told()[1:])
    assert "couldn't look up who is reading" in said


async def test_check_this_goes_without_the_documents_if_a_scope_is_missing(slack, start, model):
    await start(model, documents=True)
    slack.scopes.remove("users:read")
    await slack.shortcut(await slack.say(REFUNDS))
    [said] = await slack.until(lambda: slack.told()[1:])
    assert "no sources" in said
    assert "lacks the scope users:read" in said


@pytest.mark.parametrize("faults", [["500"] * 3, ["missing_scope"]])
async def test_a_thread_that_cannot_be_fetched_is_named_as_not_read(slack, start, model, faults):
    assistant = await start(model, documents=True)
    slack.faults.plan("conversations.replies", *faults)
    question = await slack.mention(QUESTION, thread_ts=(await slack.say("Hello")).ts)
    await assistant.settled()
    assert "The earlier messages were not read" in slack.answers(question)[0].shown


async def test_a_mention_that_waits_to_be_stored_is_answered_once_and_told_nothing(
    slack, start, model, monkeypatch
):
    monkeypatch.setattr("bot.assistant._HURRIED_SECONDS", 0.05)
    assistant = await start(model, documents=True)
    slack.delivery.ack_timeout = 0.1
    queue = assistant.services.database.write(lambda _: time.sleep(0.3), serial=True)
    _, question = await asyncio.gather(queue, slack.mention(QUESTION))
    await slack.until(lambda: len(slack.answers(question)) == 2)
    await assistant.settled()
    assert slack.delivery.retries
    assert (len(slack.posts()), slack.told()) == (2, [])


@over_both
async def test_the_asker_is_told_to_ask_again_only_once_slack_has_given_up(
    slack, start, model, transport, monkeypatch
):
    assistant = await start(model, transport=transport)
    slack.delivery.ack_timeout = 0.1

    async def full(change, **_):
        raise StorageError("The disk is full.")

    monkeypatch.setattr(assistant.services.database, "write", full)
    await slack.mention(QUESTION)
    await slack.until(lambda: slack.told()[1:])
    assert ["ask again" in text for text in slack.told()] == [False, True]
