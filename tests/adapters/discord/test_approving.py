"""Staff approve, correct, save and remove."""

import pytest

from adapters.discord.layout import is_between_people
from core.errors import StorageError
from tests.adapters.discord.desk import (
    CAR_PARK,
    NOT_STAFF,
    PARKING,
    REFUNDS,
    THIRTY_DAYS,
    all_from_bot,
)
from tests.adapters.discord.running import Held, replace_platform


def long_text(word, words=450):
    return " ".join(f"{word}{hex(n)[1:]}" for n in range(words))


async def test_an_approved_answer_keeps_its_words_and_review_and_can_be_published(fake, office):
    team = await office()
    answer = await team.bot.answer_to(fake.mention(REFUNDS))
    opened = await team.click(answer, "Approve or correct")
    assert opened.modal["Keep it for"] == "This channel only"
    assert f"anyone in discord:{fake.forum.id}".lower() in opened.modal.text.lower()

    await replace_platform(team.bot)
    await team.bot.listen()
    await team.done(fake.submit(opened, {"Keep it for": "Collection faq"}))

    [saved] = await team.bot.assistant.desk.approved()
    assert (saved.question, saved.answer, saved.collection) == (REFUNDS, f"{THIRTY_DAYS}.", "faq")
    assert answer.content.startswith(f"{THIRTY_DAYS} [1].")
    assert "Approved by Sam: Support" in answer.content
    assert len(answer.thread.from_bot) == 1


@pytest.mark.parametrize("where", ["channel", "forum", "without threads"])
async def test_a_correction_leaves_none_of_the_earlier_words(fake, office, where):
    review = '{"decision": "revise", "feedback": "Not oldword at all."}'
    team = await office(
        writer=[long_text("oldword")], reviewer=[review], env={"MAX_REVISIONS": "0"}
    )
    fake.general.denied = {"create_public_threads"} if where == "without threads" else set()
    asked = (
        fake.forum_post(REFUNDS, fake.bot.mention) if where == "forum" else fake.mention(REFUNDS)
    )
    answer = await team.bot.answer_to(asked)
    await team.click(answer, "Ask a person")
    assert sum("oldword" in message.content for message in all_from_bot(fake)) >= 5

    for text in (long_text("new"), "Short.", long_text("new"), long_text("now")):
        await team.correct(answer, text)
        said = [m.content for m in all_from_bot(fake) if not is_between_people(m.content)]
        assert " ".join(part.rpartition("\n")[0] for part in said) == text

    assert not [message for message in all_from_bot(fake) if "oldword" in message.content]
    assert "Corrected by Sam: Support" in answer.content


async def test_a_correction_spares_the_follow_ups_in_its_thread(fake, office):
    team = await office()
    answer = await team.bot.answer_to(fake.mention(REFUNDS))
    await team.bot.answer_to(fake.say(REFUNDS, answer.thread))
    _, *follow_up = answer.thread.from_bot

    await team.correct(answer, "Ask @everyone.")

    assert (answer.thread.from_bot, len(follow_up), answer.pinged) == (follow_up, 2, set())


async def test_an_amendment_whose_post_was_lost_on_the_way_back_is_not_doubled(fake, office):
    team = await office()
    answer = await team.bot.answer_to(fake.mention(REFUNDS))
    fake.fail("post_message", "drop_after")

    await team.correct(answer, long_text("new"))

    said = [message.content.rpartition("\n")[0] for message in all_from_bot(fake)]
    assert (" ".join(said), fake.server.faults["drop_after"]) == (long_text("new"), 1)


async def test_removing_takes_a_confirmation_and_staff(fake, office):
    team = await office()
    answer = await team.bot.answer_to(fake.mention(REFUNDS))
    for label in ("Remove", "Approve or correct"):
        refused = await team.click(answer, label, fake.alice)
        assert (refused.private, refused.messages[0].buttons) == (NOT_STAFF, {})

    [question] = (await team.click(answer, "Remove", team.tess)).messages
    roles, team.tess.roles = team.tess.roles, set()
    assert (await team.click(question, "Remove the answer", team.tess)).private == NOT_STAFF
    assert THIRTY_DAYS in answer.content

    team.tess.roles = roles
    await team.click(question, "Remove the answer", team.tess)
    assert answer.content == "This answer was removed.\n-# Removed by tess"
    assert (answer.thread.from_bot, question.buttons) == ([], {})


@pytest.mark.parametrize("cause", ["no longer staff", "outage"])
async def test_after_a_refusal_what_was_typed_comes_back(fake, office, monkeypatch, cause):
    team = await office()
    answer = await team.bot.answer_to(fake.mention(REFUNDS))
    dialogs = [
        await team.click(answer, "Approve or correct", team.tess),
        await team.save(fake.say(CAR_PARK), team.tess),
    ]
    typed = f"**Bold** ```code``` @everyone {long_text('word', 400)}"

    async def down(*args, **options):
        raise StorageError("The database is out of reach.")

    if cause == "outage":
        monkeypatch.setattr(team.bot.assistant.services.database, "write", down)
    else:
        team.tess.roles.clear()
    for opened in dialogs:
        sent = await team.submit(opened, question="Why *so*?", answer=typed)

        refusal, _, question, *parts = sent.private
        assert refusal in (*NOT_STAFF, "That didn't work. Please try again.")
        assert (question, " ".join(parts)) == ("Why *so*?", typed)
        assert not any(message.pinged or message.thinking for message in sent.messages)
    assert THIRTY_DAYS in answer.content


async def test_an_answer_longer_than_a_field_is_saved_whole(fake, office):
    text = long_text("word", 800)
    team = await office(writer=[text])
    answer = await team.bot.answer_to(fake.mention(REFUNDS))
    parts = answer.thread.from_bot

    await team.submit(await team.click(answer, "Approve or correct"))

    assert [saved.answer for saved in await team.bot.assistant.desk.approved()] == [text]
    assert answer.thread.from_bot == parts


async def test_a_saved_reply_takes_its_question_from_what_it_answers(fake, office):
    team = await office()
    asked = fake.say(PARKING)
    post = fake.forum_post("Parking", "Where do I leave it?").channel
    questions = {
        fake.reply(asked, CAR_PARK, by=fake.bob): PARKING,
        fake.say(CAR_PARK, fake.thread("Cars", on=asked)): PARKING,
        fake.say(CAR_PARK, fake.thread("Cars")): "Cars",
        fake.say(CAR_PARK, post): "Parking\n\nWhere do I leave it?",
        fake.say(CAR_PARK, by=fake.bob): "",
    }

    for reply, question in questions.items():
        opened = await team.save(reply)
        assert opened.modal["Question"] == question
    await team.submit(opened, question=PARKING)

    assert [saved.author for saved in await team.bot.assistant.desk.approved()] == ["bob"]
    assert not all_from_bot(fake)


async def test_a_reply_in_a_thread_on_the_question_corrects_the_answer_beside_it(fake, office):
    team = await office("documents_only = true")
    question = fake.mention(PARKING)
    declined = await team.bot.answer_to(question)
    assert "is mine" in (await team.save(declined)).private[0]

    await team.submit(await team.save(fake.say(CAR_PARK, fake.thread("Cars", on=question))))

    assert declined.content.startswith(CAR_PARK)


async def test_a_dialog_does_not_wait_for_what_is_slow(fake, office, monkeypatch):
    team = await office()
    answer = await team.bot.answer_to(fake.mention(REFUNDS))
    monkeypatch.setattr("adapters.discord.interactions._LOOKUP_SECONDS", 0.01)
    monkeypatch.setattr("adapters.discord.conversations.moved", lambda *args: Held()(None))
    assert (await team.save(fake.say(CAR_PARK))).modal["Answer"] == CAR_PARK

    monkeypatch.setattr("adapters.discord.interactions._DIALOG_SECONDS", 0.01)
    monkeypatch.setattr(team.bot.assistant, "propose", lambda run_id, by: Held()(None))
    assert (await team.click(answer, "Approve or correct")).private[0].endswith("try again.")
