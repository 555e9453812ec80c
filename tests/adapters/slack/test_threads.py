"""Follow-ups, and threads and files as sources."""

import base64

import pytest

from core.model import Failure
from tests.adapters.slack.flows import over_both, sent_to
from tests.fakes.model import ScriptedModel
from tests.fakes.slack import GENERAL

DOCUMENTS_ONLY = f'[channels."slack:{GENERAL}"]\ndocuments_only = true'
PNG = b"\x89PNG\r\n\x1a\n"


def last_request(model):
    return [request for request in model.requests if request.role == "writer"][-1]


@pytest.mark.parametrize(
    ("transport", "how"), [("socket", "mention"), ("http", "dm"), ("http", "slash")]
)
async def test_a_follow_up_needs_no_mention_and_knows_the_turns(slack, start, transport, how):
    model = ScriptedModel(writer=["Canberra is the capital.", "It lies inland."])
    assistant = await start(model, transport=transport)
    await getattr(slack, how)("What is the capital of Australia?")
    await assistant.settled()
    follow_up = await slack.reply(slack.posts()[0], "Where is it?")
    await assistant.settled()
    assert slack.answers(follow_up)[-2].shown.startswith("It lies inland.")
    given = "\n".join(message.text for message in last_request(model).messages)
    turns = ("capital of Australia?", "Canberra is the capital.", "Where is it?")
    assert [given.count(turn) for turn in turns] == [1, 1, 1]
    assert "Review 1" not in given


@pytest.mark.parametrize("joining", ["I know this one.", "<@U0BOT> thanks!"])
async def test_once_someone_else_joins_it_takes_a_mention(slack, start, joining):
    model = ScriptedModel()
    assistant = await start(model)
    question = await slack.mention("What is RAG?")
    await assistant.settled()
    await slack.reply(question, joining, user="U0OTHER")
    await slack.reply(question, "Do you?")
    await assistant.settled()
    assert len(slack.posts()) == 2
    await slack.mention("Is that so?", thread_ts=question.ts)
    await assistant.settled()
    await slack.reply(question, "And then?")
    await assistant.settled()
    assert len(slack.posts()) == 4


async def test_what_is_said_to_others_is_left_alone(slack, start):
    assistant = await start(ScriptedModel())
    question = await slack.mention("What is RAG?")
    await assistant.settled()
    await slack.reply(question, "<@U0OTHER> can you confirm?")
    await slack.reply(await slack.say("Lunch?"), "At noon?")
    thanks = await slack.reply(question, "Thank you!")
    await slack.until(lambda: thanks.reactions)
    await assistant.settled()
    assert len(slack.posts()) == 2


async def test_a_thread_is_summarised_even_under_documents_only(slack, start):
    model = ScriptedModel(writer=["Checkout was down, and a rollback mended it."])
    assistant = await start(model, documents=True, toml=DOCUMENTS_ONLY)
    parent = await slack.say("Checkout is down.", user="U0OTHER")
    await slack.reply(parent, "I am rolling back.")
    await slack.reply(parent, "The rollback mended it.", user="U0OTHER")
    await slack.mention("summarise this thread", thread_ts=parent.ts)
    await assistant.settled()
    answer, _ = slack.answers(parent)
    assert answer.shown.endswith("Passed review · read 3 messages")
    assert all(said in sent_to(model) for said in ("Colleague", "is down", "rolling back"))


async def test_outside_a_thread_there_is_nothing_to_summarise(slack, start):
    assistant = await start(ScriptedModel())
    await slack.slash("summarise this thread")
    await assistant.settled()
    [answer] = slack.posts()
    assert "Which text do you mean?" in answer.shown


@over_both
async def test_an_attached_file_is_a_source_for_its_thread_only(slack, start, transport):
    model = ScriptedModel(writer=["The door code is 8642 [1]."] * 2 + ["I can't tell."])
    assistant = await start(model, transport=transport)
    files = [slack.upload("office.txt", b"The door code is 8642.")]
    question = await slack.mention("What is the door code?", files=files)
    await assistant.settled()
    await slack.reply(question, "Once more, the door code?")
    await assistant.settled()
    first, _, second, _ = slack.posts()
    assert all("[1] `office.txt`" in answer.shown for answer in (first, second))
    model.requests.clear()
    await slack.mention("What is the door code?")
    await assistant.settled()
    assert model.requests
    assert "8642" not in sent_to(model)


async def test_each_file_that_was_not_read_is_named_with_the_cause(slack, start):
    assistant = await start(ScriptedModel())
    files = [
        slack.upload("broken.pdf", b"%PDF-1.7 and no more", mimetype="application/pdf"),
        slack.upload("huge.txt", b"", size=50 * 2**20),
        slack.upload("Plan", b"", is_external=True),
    ]
    question = await slack.dm("What is RAG?", files=files)
    await assistant.settled()
    answer, _ = slack.answers(question)
    first, _, broken, huge, linked, _ = answer.shown.split("\n")
    assert first == "An answer."
    assert broken.startswith("`broken.pdf` was not read: damaged")
    assert "larger than 20 MB" in huge
    assert linked == "Plan was not read: it is stored outside Slack."


async def test_a_file_that_a_shared_channel_only_names_is_looked_up(slack, start):
    model = ScriptedModel(writer=["The door code is 8642."])
    assistant = await start(model)
    file = slack.upload("office.txt", b"The door code is 8642.")
    await slack.mention("", files=[{"id": file["id"], "file_access": "check_file_info"}])
    await assistant.settled()
    assert "8642" in model.prompts("writer")[0]


async def test_a_screenshot_goes_to_the_model(slack, start):
    model = ScriptedModel()
    assistant = await start(model)
    await slack.mention("Why this?", files=[slack.upload("error.png", PNG, mimetype="image/png")])
    await assistant.settled()
    [image] = last_request(model).messages[-1].images
    assert (image.media_type, base64.b64decode(image.base64)) == ("image/png", PNG)


async def test_a_model_that_reads_no_images_asks_for_the_text(slack, start):
    blind = Failure(kind="no_images", reason="The model takes no images.")
    assistant = await start(ScriptedModel(writer=[blind, "An answer."]))
    await slack.mention("Why this?", files=[slack.upload("error.png", PNG, mimetype="image/png")])
    await assistant.settled()
    assert "Please paste the text from the screenshot." in slack.posts()[0].shown
