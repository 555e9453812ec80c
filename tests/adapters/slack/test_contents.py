"""All that a person sees in a message reaches the writer, or is named as not read."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.slack.blocks import written
from adapters.slack.markup import plain_text
from tests.adapters.slack.flows import sent_to
from tests.fakes.model import ScriptedModel
from tests.fakes.slack import GENERAL
from tests.fakes.slack_workspace import Version

PAGE = b"The spare key hangs behind the boiler."
FORWARD = {"is_share": True, "is_msg_unfurl": True, "from_url": "https://home.slack.example/p1"}


def raw(text, **fields):
    return {"type": "raw_text", "text": text, **fields}


def plain(text):
    return {"type": "plain_text", "text": text}


def paragraph(*elements):
    inline = [{"type": "text", "text": e} if isinstance(e, str) else e for e in elements]
    return {"type": "rich_text_section", "elements": inline}


def rich(*parts):
    return {"type": "rich_text", "elements": list(parts)}


def table(*rows):
    cells = [[raw(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    return {"type": "table", "rows": cells}


def seen(**message):
    return plain_text(written(message), {})


PRICES = table(["Plan", "Seats"], ["Team", "25"])
STRUCK = {"type": "text", "text": "25", "style": {"strike": True}}
STEPS = {"type": "rich_text_list", "style": "ordered", "offset": 2}
POINTS = [{"name": "Errors", "data": [{"label": "Mon", "value": 0}]}]


@pytest.mark.parametrize(
    ("block", "text"),
    [
        (PRICES, "| Plan | Seats |\n| Team | 25 |"),
        (table([None, "a|b", {"type": "raw_number", "value": 0}]), r"|  | a\|b | 0 |"),
        (table([rich(paragraph(STRUCK, " 40\n<euros>"))]), "| ~~25~~ 40 <euros> |"),
        (
            PRICES | {"type": "data_table", "caption": "2026"},
            "2026\n| Plan | Seats |\n| Team | 25 |",
        ),
        (rich(STEPS | {"elements": [paragraph("Stop"), paragraph("Go")]}), "3. Stop\n4. Go"),
        (
            rich(paragraph("Due ", {"type": "date", "timestamp": 1, "fallback": "1 May"})),
            "Due 1 May",
        ),
        ({"type": "markdown", "text": "Disk **full**"}, "Disk **full**"),
        ({"type": "markdown", "text": "A List<String>"}, "A List<String>"),
        ({"type": "header", "text": plain("<5 ms on >3 hosts")}, "<5 ms on >3 hosts"),
        ({"type": "header", "text": plain("&lt;5 ms")}, "<5 ms"),
        ({"type": "section", "fields": [{"title": "Owner", "value": None}]}, "Owner"),
        ({"type": "alert", "text": plain("Disk full"), "level": "error"}, "Disk full"),
        ({"type": "card", "body": plain("At 98%"), "title": plain("Disk")}, "Disk\nAt 98%"),
        (
            {"type": "container", "child_blocks": [{"type": "header", "text": plain("Disk")}]},
            "Disk",
        ),
        (
            {"type": "data_visualization", "title": "Week", "chart": {"series": POINTS}},
            "Week\nErrors\nMon: 0",
        ),
        ({"type": "not_invented_yet", "panels": [{"title": plain("Disk")}]}, "Disk"),
    ],
)
def test_a_block_is_read_wherever_it_stands(block, text):
    assert seen(bot_id="B1", text="New alert", blocks=[block]) == text
    card = {"blocks": [block], "fallback": "[no preview available]"}
    assert seen(text="Which?", attachments=[card]) == f"Which?\n\n{text}"
    original = {"message_blocks": [{"message": {"blocks": [block]}}]}
    assert seen(text="", attachments=[FORWARD | original]) == text


def test_what_a_person_typed_is_read_once_with_their_table():
    message = {"text": "Which?", "blocks": [rich(paragraph("Which?")), PRICES]}
    assert seen(**message) == "Which?\n| Plan | Seats |\n| Team | 25 |"


@given(st.lists(st.text("<>&;|a@#", min_size=1), min_size=1, max_size=4))
def test_every_cell_comes_back_as_typed(cells):
    row = " | ".join(cell.replace("|", r"\|") for cell in cells)
    assert seen(blocks=[table(cells)]) == f"| {row} |"


@pytest.fixture
def model():
    return ScriptedModel()


@pytest.fixture
async def ask(slack, start, model):
    assistant = await start(model)

    async def ask(text, under=None, **extra):
        question = await slack.mention(text, thread_ts=under and under.ts, **extra)
        await assistant.settled()
        return "\n".join(message.shown for message in slack.answers(question))

    return ask


async def test_a_pasted_table_reaches_the_writer(ask, model):
    card = {"blocks": [PRICES], "fallback": "[no preview available]"}
    await ask("Which plan is it?", attachments=[card])
    assert "| Team | 25 |" in model.prompts("writer")[0]
    assert "no preview" not in sent_to(model)


async def test_an_alert_is_summarised_from_its_blocks_and_its_picture_is_named(slack, ask, model):
    graph = {"type": "image", "image_url": "https://graphs.example/1", "alt_text": "CPU graph"}
    blocks = ({"type": "section", "fields": [plain("Host: db-7")]}, graph)
    alert = slack.write(GENERAL, "U0OTHER", Version("New alert", blocks), extra={"bot_id": "B1"})
    shown = await ask("summarise this thread", alert)
    assert "Host: db-7" in model.prompts("writer")[0]
    assert "not read, only the messages: CPU graph" in shown
    assert "CPU graph was not read: it is stored outside Slack" in await ask("Why so high?", alert)


async def test_a_forwarded_file_is_read_or_named(slack, ask, model):
    files = [slack.upload("keys.txt", PAGE), {"id": "F0HIDDEN", "name": "Salaries"}]
    shown = await ask("Where is the key?", attachments=[FORWARD | {"files": files}])
    assert PAGE.decode() in model.prompts("writer")[0]
    assert "Salaries was not read" in shown


async def test_a_file_earlier_in_the_thread_is_fetched_once_for_all_questions(slack, ask, model):
    parent = await slack.say("", user="U0OTHER", files=[slack.upload("keys.txt", PAGE)])
    await ask("Where is the key?", parent)
    await ask("Behind what?", parent)
    assert [PAGE.decode() in prompt for prompt in model.prompts("writer")] == [True, True]
    assert slack.calls["file"] == 1


async def test_a_file_is_read_for_a_follow_up_if_its_own_run_failed_first(slack, ask, model):
    parent = await slack.say("Hello", user="U0OTHER")
    slack.faults.plan("users.info", *["500"] * 6)
    assert "try again" in await ask("Where?", parent, files=[slack.upload("keys.txt", PAGE)])
    await ask("Where is the key?", parent)
    assert PAGE.decode() in model.prompts("writer")[0]


async def test_files_beyond_the_limit_are_read_for_the_next_question(slack, ask, model):
    files = [slack.upload(f"{n}.txt", b"Nothing.") for n in range(5)]
    parent = await slack.say("", user="U0OTHER", files=[*files, slack.upload("keys.txt", PAGE)])
    assert "`keys.txt` was not read" in await ask("Where is the key?", parent)
    await ask("Where does keys.txt say it is?", parent)
    assert PAGE.decode() in model.prompts("writer")[-1]
    assert slack.calls["file"] == 6


async def test_slacks_own_user_asks_nothing(slack, start, model):
    assistant = await start(model)
    for user in ("USLACK", "USLACKBOT"):
        assert (await slack.dm("You were added to #billing.", user=user)).acknowledged
    await assistant.settled()
    assert (model.requests, slack.posts()) == ([], [])


@pytest.mark.parametrize("text", ["What is RAG?", "help"])
async def test_nothing_stays_in_the_channel_for_a_question_that_is_gone(slack, start, model, text):
    assistant = await start(model)
    question = slack.write(GENERAL, "U0ASKER", Version(f"<@U0BOT> {text}"))
    event = question.payload() | {"type": "app_mention"}
    question.deleted = True
    await slack._event(GENERAL, event)
    await slack.until(lambda: slack.calls["chat.delete"])
    await assistant.settled()
    assert (slack.posts(GENERAL), model.requests) == ([], [])
