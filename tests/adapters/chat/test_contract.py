"""What `Surface` promises, checked on every platform through its real SDK and its fake."""

import re
import time
from contextlib import AsyncExitStack, suppress

import pytest

from core.desk.messages import Bulletin, BulletinItem, Call, Person, StaffReply
from core.errors import DeliveryError
from core.run import Amendment, Outdated
from tests.adapters.chat.platforms import OnDiscord, OnSlack
from tests.adapters.slack.test_surface import LONG, STARTED, deliver, ended, persist

WHOLE = list(range(30))
FAULTS = ["429", "5xx", "drop_before", "drop_after"]


@pytest.fixture(params=[OnSlack, OnDiscord], ids=["slack", "discord"])
async def chat(request, monkeypatch):
    async with AsyncExitStack() as stack:
        yield await request.param.start(stack, monkeypatch)


@pytest.fixture
def surface(chat):
    return chat.worker()


@pytest.fixture
def question(chat):
    return chat.ask()


def paragraphs(chat):
    return [int(n) for text in chat.texts() for n in re.findall(r"Paragraph (\d+):", text)]


def reviews(chat):
    return [text for text in chat.texts() if text.startswith("Passed review")]


def amended(kind, answer, **fields):
    return ended(answer, amendment=Amendment(kind=kind, by="Sam"), staffed=True, **fields)


def call_for(chat):
    return Call(staff=(chat.sam,), channel=chat.staff_channel, searched="faq", open_points=())


async def test_an_answer_is_one_message_followed_by_its_review(chat, surface, question):
    await deliver(surface, question, ended())
    answer, review = chat.texts()
    assert answer.startswith("It is a thing.")
    assert reviews(chat) == [review]


async def test_a_stage_is_shown_in_the_answers_message(chat, surface, question):
    posted = await surface.open(question, STARTED, uncertain=False)
    surface.show(question, posted, STARTED.but(stage="review", answer="A draft."))
    await chat.fake.until(lambda: chat.texts()[0].startswith("A draft."))
    assert len(chat.texts()) == 1


async def test_a_stage_never_lands_after_the_end(chat, surface, question):
    draft = STARTED.but(stage="review", answer="A draft.")
    posted = await surface.open(question, STARTED, uncertain=False)
    surface.show(question, posted, draft)
    await surface.finish(question, posted, ended(), uncertain=False)
    surface.show(question, posted, draft)
    await surface.post_review(question, posted, ended(), uncertain=False)
    assert re.fullmatch(r"It is a thing\.\n(-# )?Passed review", chat.texts()[0])


@pytest.mark.parametrize("fault", [None, *FAULTS])
async def test_a_long_answer_arrives_whole_and_once_despite_faults(chat, surface, question, fault):
    chat.fail_posts(fault, fault, fault, fault)
    await deliver(surface, question, ended(LONG))
    assert paragraphs(chat) == WHOLE
    assert reviews(chat) == chat.texts()[-1:]


async def test_after_a_crash_another_worker_adopts_every_message(chat, surface, question):
    opened = await surface.open(question, STARTED, uncertain=False)
    chat.let_an_hour_pass()
    await chat.worker().open(question, STARTED, uncertain=True)
    finished = await surface.finish(question, opened, ended(LONG), uncertain=False)
    await surface.post_review(question, finished, ended(LONG), uncertain=False)
    before, heir = chat.texts(), chat.worker()
    chat.let_an_hour_pass()

    assert await heir.finish(question, opened, ended(LONG), uncertain=True) == finished
    await heir.post_review(question, finished, ended(LONG), uncertain=True)
    assert (chat.texts(), paragraphs(chat)) == (before, WHOLE)
    assert before[0].startswith("Paragraph 0:")
    assert len([text for text in before if "Paragraph" not in text]) == 1


@pytest.mark.parametrize("uncertain", [False, True])
async def test_a_retry_replaces_the_earlier_continuation(chat, surface, question, uncertain):
    posted = await deliver(surface, question, ended(LONG, outcome="unreviewed", events=()))
    await surface.finish(question, posted, ended(id="run2"), uncertain=uncertain)
    [answer] = chat.texts()
    assert re.fullmatch(r"It is a thing\.\n(-# )?Passed review", answer)


@pytest.mark.parametrize(("kind", "answer"), [("corrected", "Ours."), ("removed", "")])
async def test_no_message_keeps_the_words_that_staff_replaced(
    chat, surface, question, kind, answer
):
    posted = await deliver(surface, question, ended(LONG))
    for _ in range(2):
        posted = await surface.amend(question, posted, amended(kind, answer))
    [text] = chat.texts()
    assert text.endswith(f"{kind.capitalize()} by Sam")
    assert paragraphs(chat) == []


async def test_replaced_words_go_even_if_the_answer_was_deleted(chat, surface, question):
    posted = await deliver(surface, question, ended(LONG))
    chat.delete_answer()
    with suppress(DeliveryError):  # a platform either fails or posts the answer again
        await surface.amend(question, posted, amended("corrected", "Ours."))
    assert (paragraphs(chat), reviews(chat)) == ([], [])


async def test_an_approval_keeps_the_continuation_and_the_review(chat, surface, question):
    posted = await deliver(surface, question, ended(LONG))
    before = chat.messages()
    await surface.amend(question, posted, amended("approved", LONG))
    assert chat.messages() == before
    assert paragraphs(chat) == WHOLE


async def test_approving_an_outdated_answer_takes_its_notice_away(chat, surface, question):
    posted = await deliver(surface, question, ended())
    outdated = Outdated(at=time.time(), changes=(), announced=True)
    posted = await surface.amend(question, posted, ended().but(outdated=outdated))
    assert len(chat.texts()) == 3
    await surface.amend(question, posted, amended("approved", ended().answer))
    assert (len(chat.texts()), "out of date" in "".join(chat.texts())) == (2, False)


async def test_a_long_correction_is_continued_once_despite_a_lost_reply(chat, surface, question):
    posted, run = await deliver(surface, question, ended()), amended("corrected", LONG)
    chat.fail_posts("drop_after")
    with pytest.raises(DeliveryError):
        await surface.amend(question, posted, run)
    await surface.amend(question, posted, run)
    assert paragraphs(chat) == WHOLE


@pytest.mark.parametrize("fault", [None, *FAULTS])
async def test_a_call_pings_the_staff_once_in_their_channel(chat, surface, question, fault):
    posted = await deliver(surface, question, ended())
    chat.fail_posts(fault)
    await persist(surface.call, question, posted, ended(), call_for(chat))
    chat.let_an_hour_pass()
    await surface.call(question, posted, ended(), call_for(chat), uncertain=True)
    assert chat.pings() == [(True, {f"<@{chat.sam}>"})]


async def test_a_call_falls_back_to_the_thread_and_stays_there(chat, surface, question):
    posted = await deliver(surface, question, ended())
    chat.set_staff_channel(closed=True)
    await surface.call(question, posted, ended(), call_for(chat), uncertain=False)
    chat.set_staff_channel(closed=False)
    chat.let_an_hour_pass()
    await surface.call(question, posted, ended(), call_for(chat), uncertain=True)
    assert chat.pings() == [(False, {f"<@{chat.sam}>"})]


@pytest.mark.parametrize("is_recorded", [True, False])
async def test_a_call_is_edited_as_it_is_handled(chat, surface, question, is_recorded):
    posted, call = await deliver(surface, question, ended()), call_for(chat)
    message = await surface.call(question, posted, ended(), call, uncertain=False)
    handled = call.but(
        state="handled", by="Sam", is_posted=True, message=message if is_recorded else None
    )

    assert await chat.worker().call(question, posted, ended(), handled, uncertain=False) == message
    assert ["Handled by Sam" in text for text in chat.texts()] == [False, False, True]


@pytest.mark.parametrize("fault", FAULTS)
async def test_each_reply_and_bulletin_is_posted_once(chat, surface, question, fault):
    posted = await deliver(surface, question, ended())
    for number in (1, 2):
        reply = StaffReply(number=number, by=Person(name="Sam"), text=f"Reply {number}.")
        items = (BulletinItem(title=f"Bulletin {number}."),)
        bulletin = Bulletin(id=f"b{number}", since=time.time(), items=items)
        for write, *given in (
            (surface.relay, question, posted, ended(), reply),
            (surface.announce, chat.staff_channel, bulletin),
        ):
            chat.fail_posts(fault)
            await persist(write, *given)
            chat.let_an_hour_pass()
            await write(*given, uncertain=True)

    posts = re.findall(r"(?:Reply|Bulletin) \d\.", "\n".join(chat.texts()))
    assert posts == ["Reply 1.", "Bulletin 1.", "Reply 2.", "Bulletin 2."]
