import pytest

from adapters.web.runs import MAX_EARLIER_RUNS
from adapters.web.views.run import run_page
from tests.adapters.web.conftest import MODEL
from tests.adapters.web.example_run import CORRECTED, REVIEWING
from tests.adapters.web.test_clipboard import CLEAN
from tests.adapters.web.test_views import MARKUP, parsed, texts


def conversation(assistant, length, **changes):
    """Runs e1, e2 and so on, and then r1."""
    follows = None
    for number in range(1, length + 1):
        run = CORRECTED.but(id=f"e{number}", topic=f"Question {number}", follows=follows)
        assistant.others[run.id], follows = run.but(**changes), run.id
    assistant.show(CORRECTED.but(follows=follows))


async def shown(client, path="/runs/r1"):
    response = await client.get(path)
    assert response.status == 200
    return parsed(await response.text())


async def test_earlier_turns_are_linked_oldest_first_and_the_older_ones_folded(client, assistant):
    conversation(assistant, 3)
    page = await shown(client)
    assert [a["href"] for a in page.select(".earlier a")] == ["/runs/e1", "/runs/e2", "/runs/e3"]
    assert texts(page, ".earlier details a") == ["Question 1"]
    assert texts(page, ".said") == [CLEAN] * 3
    assert not page.select(".earlier .meta")


async def test_a_long_conversation_is_cut_short_and_says_so(client, assistant):
    conversation(assistant, 20, topic="Why? " * 3000, answer="So. " * 3000)
    page = await shown(client)
    assert len(page.select(".earlier li")) == MAX_EARLIER_RUNS
    assert "began before this" in texts(page, ".earlier")[0]
    assert len(texts(page, ".earlier")[0]) < 4000


@pytest.mark.parametrize(
    ("deleted", "left", "note"), [("e1", ["Question 2"], "began before"), ("e2", [], "no longer")]
)
async def test_a_deleted_earlier_run_is_no_error(client, assistant, deleted, left, note):
    conversation(assistant, 2)
    del assistant.others[deleted]
    page = await shown(client)
    assert texts(page, ".earlier a") == left
    assert note in texts(page, ".earlier .meta")[0]


async def test_an_earlier_turn_stays_text_and_says_that_it_was_wrong(client, assistant):
    conversation(assistant, 1, topic=MARKUP, answer=MARKUP, corrected_by="r1")
    page = await shown(client)
    assert texts(page, ".earlier li > *") == [MARKUP, MARKUP, "Corrected by a later answer"]


def test_an_answer_that_was_found_wrong_says_so_first_and_is_not_for_copying():
    page = parsed(run_page(CORRECTED.but(corrected_by="r2"), MODEL))
    notice = page.select_one("#answer").find_previous_sibling()
    assert "found wrong" in notice.get_text()
    assert notice.a["href"] == "/runs/r2"
    assert not page.select(".card.good, [data-action=copy]")


def test_a_declined_follow_up_is_not_reworded_outside_its_conversation():
    page = parsed(run_page(CORRECTED.but(follows="e1").ended("declined"), MODEL))
    assert texts(page, ".card .actions > *") == ["New question"]


async def test_there_is_no_follow_up_box_before_the_end_or_at_the_desk(client, assistant):
    assert (await shown(client)).select("#follow-up")
    assistant.show(REVIEWING)
    assistant.desk.fill("Refunds?")
    for path in ("/runs/r1", "/desk/runs/r1"):
        assert not (await shown(client, path)).select("#follow-up")
