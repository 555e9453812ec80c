"""Stop, Retry, deleting and editing a question, and "Check this"."""

from dataclasses import replace

import pytest

from tests.adapters.slack.flows import DOWN, REFUNDS, Held, objection, over_both
from tests.fakes.model import ScriptedModel
from tests.fakes.slack_workspace import BOT

NOT_YOURS = "Only the person who asked can do that."
CLAIM = REFUNDS.replace("30", "60")


@over_both
async def test_the_asker_stops_a_run_and_retries_it_in_the_same_message(slack, start, transport):
    reviewer = Held("APPROVED")
    model = ScriptedModel(writer=["A draft.", "An answer."], reviewer=[reviewer, "APPROVED"])
    assistant = await start(model, transport=transport)
    await slack.mention("What is RAG?")
    await reviewer.begun.wait()
    [answer] = slack.posts()

    assert await slack.click(answer, "Stop", user="U0OTHER")
    assert await slack.until(lambda: slack.told("U0OTHER")) == [NOT_YOURS]
    assert not reviewer.cancelled

    assert await slack.click(answer, "Stop")
    await assistant.settled()
    assert reviewer.cancelled
    assert slack.posts() == [answer]
    assert answer.shown == "It was stopped before it finished.\nCancelled"

    assert await slack.click(answer, "Retry")
    await assistant.settled()
    assert answer.shown.startswith("An answer.")
    assert len(slack.posts()) == 2


async def test_a_failure_shows_the_passages_and_a_double_click_retries_once(slack, start):
    second = Held(REFUNDS)
    model = ScriptedModel(writer=[DOWN, second])
    assistant = await start(model, documents=True)
    await slack.slash("Can annual plans be refunded?")
    await assistant.settled()
    [answer] = slack.posts()
    assert DOWN.reason in answer.shown
    assert REFUNDS in answer.shown

    await slack.click(answer, "Retry", user="U0OTHER")
    assert await slack.until(lambda: slack.told("U0OTHER")) == [NOT_YOURS]
    unchanged = replace(answer, versions=answer.versions[:])
    await slack.click(answer, "Retry")
    await slack.until(lambda: answer.shown.endswith("Drafting…"))
    await slack.click(unchanged, "Retry")
    second.release()
    await assistant.settled()
    assert "Passed review" in answer.shown
    assert (len(slack.posts()), len(model.prompts("writer"))) == (2, 2)


@pytest.mark.parametrize(("transport", "reply_in_thread"), [("socket", True), ("http", False)])
async def test_deleting_the_question_cancels_its_run(slack, start, transport, reply_in_thread):
    writer = Held("An answer.")
    model = ScriptedModel(writer=[writer])
    assistant = await start(model, transport=transport, reply_in_thread=reply_in_thread)
    question = await slack.mention("What is RAG?")
    await writer.begun.wait()
    assert await slack.delete(question)
    await assistant.settled()
    [answer] = slack.posts()
    assert writer.cancelled
    assert answer.shown.endswith("Cancelled")
    assert "RAG" not in answer.shown


@pytest.mark.parametrize("how", ["mention", "dm"])
async def test_editing_a_question_starts_no_second_answer(slack, start, how):
    assistant = await start(ScriptedModel())
    question = await getattr(slack, how)("What is RAG?")
    await slack.edit(question, f"<@{BOT}> What is BM25?")
    await assistant.settled()
    await slack.edit(question, f"<@{BOT}> What is TF-IDF?")
    await assistant.settled()
    assert len(slack.posts()) == 2


async def test_a_forgotten_mention_can_be_edited_in(slack, start):
    assistant = await start(ScriptedModel())
    question = await slack.say("What is RAG?")
    await slack.edit(question, f"<@{BOT}> What is RAG?")
    await assistant.settled()
    assert len(slack.answers(question)) == 2


@over_both
async def test_check_this_answers_privately_with_the_evidence(slack, start, transport):
    finding = objection("within 60 days", "The window is shorter.", "within 30 days of purchase")
    await start(ScriptedModel(reviewer=[finding]), transport=transport, documents=True)
    assert await slack.shortcut(await slack.say(CLAIM, user="U0OTHER"))
    [verdict] = await slack.until(lambda: slack.told()[1:])
    assert verdict.startswith(f"&gt; {CLAIM}\n\n*Needs revising")
    assert verdict.count("The window is shorter.") == 1
    assert "Evidence: within 30 days of purchase" in verdict
    assert "Billing handbook › Refunds" in verdict
    assert (slack.posts(), slack.told("U0OTHER")) == ([], [])


async def test_check_this_works_where_the_bot_is_no_member(slack, start):
    await start(ScriptedModel(), documents=True)
    channel = slack.add_channel("D0COLLEAGUES", kind="im", joined=False)
    await slack.shortcut(await slack.say(REFUNDS, channel=channel))
    [verdict] = await slack.until(lambda: slack.told()[1:])
    assert "*Passed review*" in verdict
    assert "the reviewer gave no evidence" in verdict


async def test_a_check_cut_short_by_a_deploy_says_so(slack, start, monkeypatch):
    monkeypatch.setattr("adapters.slack.background._DRAIN_SECONDS", 0)
    reviewer = Held("APPROVED")
    assistant = await start(ScriptedModel(reviewer=[reviewer]))
    await slack.shortcut(await slack.say(CLAIM))
    await reviewer.begun.wait()
    await assistant.platform.close()
    assert slack.told()[1:] == ["The check didn't finish. Please try again."]
