"""The surface, driven as the workflow drives it, with runs and faults that a test chooses."""

import asyncio
import re

import pytest

from adapters.slack.place import command_origin, message_origin
from core.errors import DeliveryError
from core.knowledge.source import Source
from core.question import Question
from core.run import Event, Run
from tests.fakes.slack import ASKER, GENERAL
from tests.fakes.slack_faults import TRANSIENT
from tests.fakes.slack_workspace import BOT, Version

LONG = "\n\n".join(f"Paragraph {n}: " + "word " * 57 + "end." for n in range(30))
STARTED = Run(id="run1", topic="What is it?", mode="answer")


@pytest.fixture
def surface(platform_for):
    return platform_for().surface


def ended(answer="It is a thing.", **fields):
    review = Event(stage="review", decision="pass", feedback="Fine.")
    return STARTED.but(**{"outcome": "passed", "answer": answer, "events": (review,)} | fields)


def mention(slack):
    ts = slack.write(GENERAL, ASKER, Version("What is it?")).ts
    return Question(text="What is it?", origin=message_origin(GENERAL, ts, user=ASKER, parent=None))


def command(slack):
    return Question(text="What is it?", origin=command_origin(GENERAL, user=ASKER, trigger="t"))


async def persist(write, *arguments):
    for attempt in range(50):
        try:
            return await write(*arguments, uncertain=attempt > 0)
        except DeliveryError as error:
            if error.permanent:
                raise
    pytest.fail("The write never landed")


async def deliver(surface, question, run):
    posted = await persist(surface.open, question, STARTED.but(id=run.id))
    posted = await persist(surface.finish, question, posted, run)
    await persist(surface.post_review, question, posted, run)
    return posted


def paragraphs(messages):
    return [int(n) for m in messages for n in re.findall(r"Paragraph (\d+):", m.shown)]


@pytest.mark.parametrize("refuse_blocks", [False, True])
async def test_a_9000_character_answer_continues_in_the_thread(slack, surface, refuse_blocks):
    slack.refuse_blocks = refuse_blocks
    assert len(LONG) > 9000
    await deliver(surface, command(slack), ended(LONG))
    first, *rest, review = slack.posts()
    assert paragraphs([first, *rest]) == list(range(30))
    assert "Passed review · continues below" in first.shown
    assert {message.thread_ts for message in (*rest, review)} == {first.ts}


@pytest.mark.parametrize("refuse_blocks", [False, True])
async def test_a_paragraph_of_3200_characters_fits_one_message(slack, surface, refuse_blocks):
    slack.refuse_blocks = refuse_blocks
    await deliver(surface, mention(slack), ended("word " * 640))
    answer, _ = slack.posts()
    assert answer.shown.count("word") == 640
    assert bool(answer.versions[-1].blocks) != refuse_blocks


@pytest.mark.parametrize("refuse_blocks", [False, True])
@pytest.mark.parametrize(("typed", "sent"), [("語", "語"), ("&", "&amp;"), ("😀", "😀")])
async def test_limits_count_escaped_bytes(slack, surface, typed, sent, refuse_blocks):
    slack.refuse_blocks = refuse_blocks
    await deliver(surface, mention(slack), ended(typed * 3900))
    assert sum(message.shown.count(sent) for message in slack.posts()) == 3900


async def test_blocks_refused_halfway_lose_and_repeat_nothing(slack, surface):
    slack.faults.plan("chat.postMessage", None, None, "msg_blocks_too_long")
    await deliver(surface, mention(slack), ended(LONG + "\n\n" + LONG))
    assert paragraphs(slack.posts()) == list(range(30)) * 2


async def test_markdown_renders_natively_and_code_stays_as_written(slack, surface):
    text = "**bold** and `a*b*c`\n\n| Plan | Days |\n|---|---|\n| Annual | 30 |"
    await deliver(surface, mention(slack), ended(text))
    shown = slack.posts()[0].shown
    assert shown.startswith("*bold* and `a*b*c`")
    assert re.search(r"Annual.*30", shown)
    assert "|---" not in shown


async def test_an_awkward_title_is_one_link_and_a_missing_source_is_none(slack, surface):
    source = Source(number=1, text="…", title="Q3 <plan> | draft\nv2", url="https://a.test/q3")
    run = ended("So it is [1] [7].", sources=(source,), cited=(1,))
    await deliver(surface, mention(slack), run)
    [link] = re.findall(r"<([^<>\n]*)>", slack.posts()[0].shown)
    assert link == "https://a.test/q3|Q3 &lt;plan&gt; | draft v2"


@pytest.mark.parametrize("refuse_blocks", [False, True])
async def test_nobody_is_pinged_and_nothing_is_fetched(slack, surface, refuse_blocks):
    slack.refuse_blocks = refuse_blocks
    text = "@everyone <!channel> <@U0OTHER> `<!here>` https://evil.test/x"
    review = Event(stage="review", decision="pass", feedback=text)
    question, run = command(slack), ended(text, topic=text, label=text, events=(review,))
    posted = await surface.open(question, STARTED.but(topic=text), uncertain=False)
    await surface.finish(question, posted, run, uncertain=False)
    await surface.post_review(question, posted, run, uncertain=False)
    assert "&lt;!channel&gt;" in slack.posts()[0].shown
    assert [ping for m in slack.posts() for version in m.versions for ping in version.pings] == []
    assert not any(message.unfurls for message in slack.posts())


@pytest.mark.parametrize("ask", [mention, command])
@pytest.mark.parametrize("fault", TRANSIENT)
async def test_a_fault_on_every_write_leaves_each_message_once(slack, surface, ask, fault):
    slack.page_size = 1
    slack.faults.plan("chat.postMessage", fault, fault, fault, fault)
    slack.faults.plan("chat.update", fault)
    await deliver(surface, ask(slack), ended(LONG))
    assert paragraphs(slack.posts()) == list(range(30))
    assert [m.metadata["event_payload"]["role"] for m in slack.posts()] == [
        "answer",
        "continuation",
        "review",
    ]
    assert not any(message.deleted for message in slack.messages.values())


async def test_random_faults_leave_one_answer_and_one_review_each(slack, platform_for):
    surface = platform_for(edits_per_minute=10_000).surface
    slack.faults.minute = 0
    slack.faults.at_random(0.3, seed=1)
    questions = [mention(slack) for _ in range(25)]
    await asyncio.gather(*(deliver(surface, q, ended(id=f"r{n}")) for n, q in enumerate(questions)))
    assert all(slack.faults.injected[fault] for fault in TRANSIENT)
    for question in questions:
        answer, review = slack.under(GENERAL, question.origin.message)
        assert answer.shown == "It is a thing.\nPassed review"
        assert review.shown.startswith("Passed review")


async def test_another_worker_adopts_the_message_and_removes_a_late_double(slack, platform_for):
    question, crashed, heir = mention(slack), platform_for().surface, platform_for().surface
    first = await crashed.open(question, STARTED, uncertain=False)
    adopted = await heir.open(question, STARTED, uncertain=True)
    await crashed.open(question, STARTED, uncertain=False)
    await heir.finish(question, adopted, ended(), uncertain=False)
    assert [message.ts for message in slack.posts()] == [first.address["ts"]]


async def test_another_apps_copy_of_our_metadata_is_not_adopted(slack, surface):
    question = command(slack)
    await surface.open(question, STARTED, uncertain=False)
    slack.posts()[0].user = "U0OTHER"
    posted = await surface.open(question, STARTED, uncertain=True)
    assert slack.messages[GENERAL, posted.address["ts"]].user == BOT


async def test_nothing_is_posted_while_the_look_for_an_earlier_post_fails(slack, surface):
    slack.faults.plan("conversations.replies", "429")
    slack.faults.retry_after = 300
    with pytest.raises(DeliveryError) as raised:
        await surface.open(mention(slack), STARTED, uncertain=True)
    assert (raised.value.permanent, raised.value.retry_after, slack.posts()) == (False, 300, [])


async def test_an_answer_is_posted_even_where_we_may_not_look(slack, surface):
    slack.scopes.remove("channels:history")
    await surface.open(mention(slack), STARTED, uncertain=True)
    assert len(slack.posts()) == 1


@pytest.mark.parametrize("ask", [mention, command])
async def test_an_answer_deleted_mid_run_is_posted_again_once(slack, surface, ask):
    question = ask(slack)
    posted = await surface.open(question, STARTED, uncertain=False)
    slack.posts()[0].deleted = True
    slack.faults.plan("chat.postMessage", "drop_after")
    posted = await persist(surface.finish, question, posted, ended())
    await surface.post_review(question, posted, ended(), uncertain=False)
    answer, review = slack.posts()
    assert "It is a thing." in answer.shown
    assert review.thread_ts == (answer.thread_ts or answer.ts)


async def test_a_cancelled_run_does_not_bring_its_deleted_message_back(slack, surface):
    question = mention(slack)
    posted = await surface.open(question, STARTED, uncertain=False)
    slack.posts()[0].deleted = True
    await surface.finish(question, posted, STARTED.but(outcome="cancelled"), uncertain=False)
    assert slack.posts() == []


async def test_a_message_that_may_no_longer_be_edited_is_replaced(slack, surface):
    slack.faults.plan("chat.update", "edit_window_closed")
    await deliver(surface, mention(slack), ended(events=()))
    assert [message.shown for message in slack.posts()] == ["It is a thing.\nPassed review"]


async def test_a_channel_archived_mid_run_is_not_retried_and_the_asker_is_told(slack, surface):
    question = mention(slack)
    posted = await surface.open(question, STARTED, uncertain=False)
    slack.channels[GENERAL].refuses = "is_archived"
    with pytest.raises(DeliveryError) as raised:
        await surface.finish(question, posted, ended(), uncertain=False)
    assert raised.value.permanent
    assert "archived" in slack.posts(slack.dm_channel(ASKER))[0].shown


async def test_two_busy_workers_stay_under_the_edit_limit_and_land_every_answer(
    slack, platform_for
):
    async def work(surface, name):
        runs = [(mention(slack), STARTED.but(id=f"{name}{n}")) for n in range(3)]
        opened = [await surface.open(*run, uncertain=False) for run in runs]
        for step in range(30):
            for (question, run), posted in zip(runs, opened, strict=True):
                surface.show(question, posted, run.but(stage="review", answer=f"Draft {step}"))
            await asyncio.sleep(0.002)
        for (question, run), posted in zip(runs, opened, strict=True):
            await surface.finish(question, posted, ended(id=run.id), uncertain=False)

    await asyncio.gather(*(work(platform_for(workers=2).surface, name) for name in "ab"))
    assert [message.shown for message in slack.posts()] == ["It is a thing.\nPassed review"] * 6
    assert not slack.faults.limited
