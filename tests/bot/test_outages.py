"""A question that arrives while the database is out of reach."""

from core.assistant import Ignored
from core.errors import StorageError
from core.question import Question
from tests.fakes.chat import origin


def fail_admissions(chat, monkeypatch, count):
    runs, faults = chat.assistant.services.runs, [StorageError("Down.")] * count
    admit = runs.admit

    async def failing(*arguments, **options):
        if faults:
            raise faults.pop()
        return await admit(*arguments, **options)

    monkeypatch.setattr(runs, "admit", failing)


async def test_a_mention_sits_out_a_short_outage_but_a_hurried_command_does_not(start, monkeypatch):
    chat = await start()
    chat.assistant.outage_seconds = 20
    fail_admissions(chat, monkeypatch, 2)

    refused = await chat.assistant.ask(Question(text="Why?", origin=origin()), hurried=True)

    assert (refused.kind, (await chat.ask("Why?")).outcome) == ("unavailable", "passed")


async def test_a_stored_question_that_is_delivered_again_is_not_refused(start, monkeypatch):
    chat = await start()
    await chat.ask("Why?", asked := origin())
    fail_admissions(chat, monkeypatch, 1)

    assert await chat.assistant.ask(Question(text="Why?", origin=asked)) == Ignored()
