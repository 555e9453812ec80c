"""From a person's message to the last reply: real Bolt, the real assistant, the fake Slack."""

import pytest

from core.errors import StorageError
from core.question import MAX_QUESTION_CHARACTERS
from tests.adapters.slack.flows import REFUNDS, Held, objection, over_both
from tests.fakes.model import PASS, ScriptedModel, receipts
from tests.fakes.slack import ASKER, GENERAL
from tests.fakes.slack_workspace import BOT

QUESTION = "How long can annual plans be refunded?"
RIGHT = REFUNDS.replace(".", " [1].")
WRONG = RIGHT.replace("purchase", "delivery")
SOURCE = "[1] <https://docs.example/billing#refunds|Billing handbook › Refunds>"
BACKED = receipts(["1.1"])
TOO_LATE = objection("of delivery", "The window opens earlier.", "30 days of purchase")


@over_both
async def test_a_mention_is_drafted_reviewed_and_revised_in_one_message(slack, start, transport):
    stages = writer, reviewer, reviser = Held(WRONG), Held(TOO_LATE), Held(RIGHT)
    model = ScriptedModel(writer=[writer], reviewer=[reviewer, BACKED], reviser=[reviser])
    assistant = await start(model, transport=transport, documents=True)
    question = await slack.mention(QUESTION)
    [answer] = await slack.until(lambda: slack.answers(question))
    statuses = ("Drafting…", "Reviewing… · draft, not yet reviewed", "Revising (1 of 2)")
    for stage, status in zip(stages, statuses, strict=True):
        await slack.until(lambda status=status: answer.shown.endswith(status))
        assert (list(answer.buttons), slack.posts()) == (["Stop"], [answer])
        stage.release()
    await assistant.settled()

    assert question.acknowledged
    assert (
        answer.shown == f"{RIGHT}\n\n{SOURCE}\nCorrected once · 1 of 1 statement backed by 1 page"
    )
    assert list(answer.buttons) == ["👍", "👎"]
    _, review = slack.answers(question)
    assert review.shown.startswith(f"Corrected once: {RIGHT}\nReview 1: revise")
    assert "of ~delivery~ purchase" in review.shown
    assert "Review 2: pass" in review.shown
    assert review.shown.endswith(f'✓ {REFUNDS[:-1]}: "{REFUNDS}" [1]')


@over_both
async def test_a_dm_needs_no_mention(slack, start, transport):
    assistant = await start(ScriptedModel(), transport=transport, reply_in_thread=False)
    question = await slack.dm("What is RAG?")
    await assistant.settled()
    answer, review = slack.answers(question)
    assert answer.shown == "An answer.\nPassed review · general knowledge, no sources"
    assert review.shown.startswith("Passed review.")


@pytest.mark.parametrize(
    ("transport", "how"), [("socket", "slash"), ("http", "slash"), ("socket", "mention")]
)
async def test_an_answer_in_the_channel_quotes_its_question(slack, start, transport, how):
    assistant = await start(ScriptedModel(), transport=transport, reply_in_thread=False)
    await getattr(slack, how)("Is a &lt; b, <@U0OTHER>?")
    await assistant.settled()
    answer, review = slack.posts()
    assert answer.shown.startswith("&gt; Is a &lt; b, @Colleague?\n\nAn answer.")
    assert (answer.thread_ts, review.thread_ts) == (None, answer.ts)


@pytest.mark.parametrize("kind", ["group", "mpim"])
async def test_a_private_conversation_is_answered_once_and_only_if_asked(slack, start, kind):
    assistant = await start(ScriptedModel())
    channel = slack.add_channel("G1", kind=kind)
    await slack.say("Anyone for lunch?", channel=channel)
    question = await slack.mention("What is RAG?", channel=channel)
    await assistant.settled()
    assert slack.posts() == slack.answers(question)
    assert len(slack.posts()) == 2


async def test_the_mode_comes_from_a_prefix_or_the_thread_or_the_channel(slack, start):
    model = ScriptedModel(writer=[" ".join(f"w{n}" for n in range(130)) + "."])
    assistant = await start(model, toml=f'[channels."slack:{GENERAL}"]\nmode = "story"')

    async def brief(asking):
        await asking
        await assistant.settled()
        return model.prompts("writer")[-1]

    assert "short story" in await brief(slack.mention("a lighthouse"))
    assert "beginner" in await brief(slack.slash("Explain: what is RAG"))
    assert "beginner" in await brief(slack.reply(slack.posts()[-1], "and embeddings?"))


@over_both
async def test_help_and_thanks_start_no_run(slack, start, transport):
    model = ScriptedModel()
    assistant = await start(model, transport=transport)
    empty, thanks = await slack.mention(""), await slack.mention("thanks! :pray:")
    await slack.announce(empty)
    await slack.slash("")
    await slack.slash("thanks")
    await slack.until(lambda: len(slack.told()) == 2 and thanks.reactions)
    await assistant.platform.close()
    [help] = slack.posts()
    assert help.thread_ts == empty.ts
    assert "`explain:`" in help.shown
    assert sorted(slack.told()) == [":+1:", help.shown]
    assert (thanks.reactions, model.requests) == (["+1"], [])


async def test_a_refusal_is_private_and_says_why(slack, start):
    off = slack.add_channel("C0OFF")
    toml = f'[channels."slack:{off}"]\nenabled = false'
    assistant = await start(ScriptedModel(), env={"USER_HOURLY_LIMIT": "1"}, toml=toml)
    answered = await slack.mention("What is RAG?")
    refused = [
        ("x" * (MAX_QUESTION_CHARACTERS + 1), GENERAL, "the limit is 16,000"),
        ("What is RAG?", off, "switched off"),
        ("One more?", GENERAL, "Please try again in 60 minutes"),
    ]
    for number, (text, channel, cause) in enumerate(refused):
        assert (await slack.mention(text, channel=channel)).acknowledged
        assert cause in (await slack.until(lambda number=number: slack.told()[number:]))[0]
    await assistant.settled()
    assert slack.posts() == slack.answers(answered)


@over_both
async def test_a_mention_delivered_again_and_again_is_answered_once(slack, start, transport):
    model = ScriptedModel()
    assistant = await start(model, transport=transport)
    slack.faults.at_random(0, repeats=1)
    question = await slack.mention("What is RAG?")
    await assistant.settled()
    await slack.announce(question)
    await assistant.settled()
    assert question.acknowledged
    assert (len(slack.posts()), len(model.prompts("writer"))) == (2, 1)


async def test_another_bot_is_ignored(slack, start):
    assistant = await start(ScriptedModel())
    other = {"user": slack.add_user("U0ROBOT", is_bot=True), "bot_id": "B0ROBOT"}
    sent = [await slack.mention("Hello?!", **other), await slack.dm("What is RAG?", **other)]
    await assistant.settled()
    assert all(message.acknowledged for message in sent)
    assert (slack.posts(), slack.private) == ([], [])


@over_both
async def test_a_question_is_acknowledged_only_once_stored(slack, start, transport, monkeypatch):
    assistant = await start(ScriptedModel(), transport=transport)
    slack.delivery.ack_timeout, slack.delivery.retry_delays = 0.1, (0,)

    async def full(change, **_):
        raise StorageError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(assistant.services.database, "write", full)
        question = await slack.mention("What is RAG?")
        assert not question.acknowledged
        [told] = await slack.until(slack.told)
        assert told.startswith("I couldn't store that yet. Slack will deliver it again")
        assert not await slack.slash("What is RAG?")
    assert slack.posts() == []

    slack.delivery.ack_timeout = 3
    await slack.announce(question)
    await assistant.settled()
    assert question.acknowledged
    assert len(slack.answers(question)) == 2


@pytest.mark.slow
async def test_ask_is_told_in_time_that_the_database_is_slow(slack, start, monkeypatch):
    assistant = await start(ScriptedModel(), transport="http")
    monkeypatch.setattr(assistant.services.database, "write", Held(None))
    assert not await slack.slash("What is RAG?")
    assert await slack.until(slack.told) == ["I couldn't store that. Please ask again."]


@pytest.mark.parametrize(
    ("channel", "advice"),
    [
        ({"joined": False}, "Add me with /invite"),
        ({"refuses": "restricted_action"}, "posting permissions"),
    ],
)
async def test_a_channel_that_forbids_posting_holds_up_no_other(slack, start, channel, advice):
    model = ScriptedModel()
    assistant = await start(model)
    await slack.slash("What is RAG?", channel=slack.add_channel("C0SHUT", **channel))
    question = await slack.mention("What is RAG?")
    await assistant.settled()
    [told] = slack.told(ASKER)
    assert advice in told
    assert (len(slack.answers(question)), len(model.prompts("writer"))) == (2, 1)


async def test_a_waiting_asker_is_shown_as_queued(slack, start):
    first = Held("An answer.")
    assistant = await start(ScriptedModel(writer=[first]), env={"MAX_CONCURRENT_RUNS": "1"})
    await slack.mention("What is RAG?")
    question = await slack.mention("And BM25?", user="U0OTHER")
    [answer] = await slack.until(lambda: slack.answers(question))
    assert answer.versions[0].shown == "Queued: other questions are ahead of this one…"
    assert list(answer.versions[0].buttons) == ["Stop"]
    first.release()
    await assistant.settled()
    assert answer.shown.startswith("An answer.")


async def test_a_vague_question_gets_one_question_back(slack, start):
    model = ScriptedModel(writer=['{"ask": "What doesn\'t work?"}', RIGHT])
    assistant = await start(model, documents=True)
    question = await slack.mention("it doesn't work")
    await assistant.settled()
    [asked_back] = slack.posts()
    assert asked_back.shown == "What doesn't work?\nNeeds more detail"
    await slack.reply(question, "Refunds of annual plans")
    await assistant.settled()
    assert slack.posts()[1].shown.startswith(f"{RIGHT}\n\n{SOURCE}")


async def test_a_documents_only_channel_declines_and_shows_the_nearest_page(slack, start):
    model = ScriptedModel()
    toml = f'[channels."slack:{GENERAL}"]\ndocuments_only = true'
    assistant = await start(model, documents=True, toml=toml)
    await slack.mention(
        "Which planets have icy rings, small moons, thick clouds and annualised storms?"
    )
    await assistant.settled()
    [answer] = slack.posts()
    assert answer.shown.startswith("I don't know")
    assert SOURCE.removeprefix("[1] ") in answer.shown


async def test_a_reply_for_a_customer_has_its_sources_in_the_review(slack, start):
    assistant = await start(ScriptedModel(writer=[RIGHT]), documents=True)
    await slack.mention(f"reply: {QUESTION}")
    await assistant.settled()
    answer, review = slack.posts()
    assert answer.shown == f"{REFUNDS}\nPassed review · the reviewer gave no evidence"
    assert SOURCE in review.shown


async def test_with_drafts_hidden_the_wrong_words_never_reach_slack(slack, start):
    reviser = Held(RIGHT)
    model = ScriptedModel(writer=[WRONG], reviewer=[TOO_LATE, PASS], reviser=[reviser])
    assistant = await start(model, documents=True, show_drafts=False)
    await slack.mention(QUESTION)
    await slack.until(lambda: [m for m in slack.posts() if m.shown == "Revising (1 of 2)"])
    reviser.release()
    await assistant.settled()
    answer, review = slack.posts()
    assert answer.shown.startswith(RIGHT)
    assert review.shown.startswith("Corrected once")
    assert not [v for m in (answer, review) for v in m.versions if "delivery" in v.shown + v.text]


async def test_with_drafts_hidden_an_unreviewed_one_leaves_passages_and_a_retry(slack, start):
    model = ScriptedModel(writer=["They can, for a month [1]."], reviewer=["Hmm."])
    assistant = await start(model, documents=True, show_drafts=False)
    await slack.mention(QUESTION)
    await assistant.settled()
    [answer] = slack.posts()
    assert not [version for version in answer.versions if "month" in version.shown + version.text]
    assert REFUNDS in answer.shown
    assert answer.shown.endswith("\nNot reviewed")
    assert list(answer.buttons) == ["Retry", "👍", "👎"]


async def test_a_long_answer_full_of_pings_arrives_whole_and_wakes_nobody(slack, start):
    points = [f"Point {n}: tell <!channel>, @everyone and <@{BOT}> **now**." for n in range(170)]
    long = "\n\n".join(points)
    assert len(long) > 9000
    assistant = await start(ScriptedModel(writer=[long], reviser=[long]))
    await slack.slash("Whom do I tell?")
    await assistant.settled()
    first, *rest = slack.posts()
    shown = "".join(message.shown for message in (first, *rest))
    assert all(f"Point {n}: tell" in shown for n in range(170))
    assert {message.thread_ts for message in rest} == {first.ts}
    assert not [v for message in slack.posts() for v in message.versions if v.pings]


async def test_a_citation_of_no_source_is_a_finding_and_no_link(slack, start):
    invented = RIGHT.replace("[1]", "[7]")
    model = ScriptedModel(writer=[invented], reviser=[invented])
    assistant = await start(model, documents=True, env={"MAX_REVISIONS": "0"})
    await slack.mention(QUESTION)
    await assistant.settled()
    answer, _ = slack.posts()
    assert answer.shown.startswith(f"{invented}\n\n*Open findings*")
    assert "<http" not in answer.shown
