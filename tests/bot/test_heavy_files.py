"""Heavy attachments end, and keep nobody else waiting."""

import asyncio

import pytest

from adapters.formats import reading
from adapters.formats.reader_pool import ReaderPool
from adapters.storage import retention
from adapters.storage.workers import ReadingAttempts
from core.question import File, Question
from tests.fakes import readers
from tests.fakes.chat import origin
from tests.processes import until


@pytest.fixture
def pool(monkeypatch):
    monkeypatch.setattr(reading, "READERS", pool := ReaderPool())
    monkeypatch.setattr(reading, "_unreadable", {})
    monkeypatch.setattr(reading, "read_here", readers.read_or_misbehave)
    yield pool
    pool.stop_all()


def attach(chat, **texts):
    chat.files |= {name: text.encode() for name, text in texts.items()}
    return tuple(File(id=name, name=f"{name}.txt") for name in texts)


async def begin(chat, where, **texts):
    question = Question(text="What does this say?", origin=where, files=attach(chat, **texts))
    return (await chat.assistant.ask(question)).run_id


async def outcome_at(chat, where):
    return await until(lambda: (run := chat.shown.get(where.message)) and run.outcome)


async def test_others_are_answered_while_two_files_are_read_and_stop_ends_those(start, pool):
    chat = await start()
    places = [origin("U1"), origin("U2")]
    heavy = [await begin(chat, where, endless=where.user) for where in places]
    await until(lambda: len(pool._busy) == 2)

    await begin(chat, other := origin("U3"), small="The shop opens at nine.")
    assert await outcome_at(chat, other) == "passed"
    assert [source.text for source in chat.shown[other.message].sources] == [
        "The shop opens at nine."
    ]

    for run_id, where in zip(heavy, places, strict=True):
        await chat.assistant.cancel(run_id, by=where)
        assert await outcome_at(chat, where) == "cancelled"
    await until(lambda: not pool._busy)


async def test_a_burst_of_attachments_is_downloaded_a_few_at_a_time(start, pool):
    chat, downloads = await start(), []

    async def download(origin, file, *, max_bytes):
        downloads.append(file)
        return b"A"

    chat.download = download
    for number in range(9):
        await begin(chat, origin(f"U{number}"), endless="A")
    await until(lambda: len(pool._busy) == 3)
    await chat.assistant.ask(Question(text="Why?", origin=(other := origin("U9"))))
    assert await outcome_at(chat, other) == "passed"
    assert len(downloads) == 4


async def test_a_file_that_kills_its_reader_is_named_and_the_other_is_read(start, pool):
    chat = await start()
    run = await chat.ask("What do they say?", files=attach(chat, crash="A.", fine="We open at 9."))
    assert [source.document for source in run.sources] == ["fine.txt"]
    assert "crash.txt was not read: its reader crashed" in run.notes[0]


async def test_the_asker_is_told_what_a_reader_left_out(start):
    chat = await start()
    chat.files["1"] = b'Plan,Price\nPro,"9\nTeam,20\n'
    run = await chat.ask("What does Team cost?", files=(File(id="1", name="plans.csv"),))
    assert run.notes[0] == "plans.csv: row 2 opens a quote that is never closed."


async def test_a_file_under_which_two_workers_died_is_set_aside(start, pool):
    chat = await start()
    database = chat.assistant.services.database
    pool.attempts = ReadingAttempts(database)
    for _ in range(2):
        pool.attempts = ReadingAttempts(database)
        pool.attempts.end = lambda digest: None  # as if killed
        reading._unreadable.clear()
        [skipped] = await asyncio.to_thread(list, reading.read_file("endless.txt", b"A", seconds=1))
        assert "takes longer" in skipped.cause

    pool.attempts = ReadingAttempts(database)
    run = await chat.ask("What does it say?", files=attach(chat, endless="A"))
    assert "endless.txt was not read: set aside, since a worker has twice died" in run.notes[0]


async def test_a_thread_keeps_its_newest_files_and_names_the_others(start, monkeypatch):
    monkeypatch.setattr("core.desk.conversation._MOST_ATTACHED_PASSAGES", 2)
    chat = await start()
    for name in ("first", "second", "third"):
        files = attach(chat, **{name: f"The {name} shop opens at nine."})
        run = await chat.ask("When do the shops open?", origin(thread="t"), files=files)
    assert {source.document for source in run.sources} == {"second.txt", "third.txt"}
    assert "I left out first.txt. Attach a file again" in run.notes[0]


async def test_erasing_a_person_whose_file_is_being_read_ends_their_message(start, pool):
    chat = await start()
    run_id = await begin(chat, where := origin("U1"), endless="A secret.")
    await until(lambda: pool._busy)
    assert retention.erase(chat.assistant.services.database, "slack:U1") == [run_id]
    await chat.assistant.settled()

    assert chat.shown[where.message].reason == "It was erased before it finished."
    stored = (await chat.assistant.services.runs.get(run_id)).model_dump_json()
    assert not any(words in stored for words in ("U1", "What does", "endless", "secret"))


async def test_a_threads_older_files_are_loaded_by_name_alone(start, monkeypatch):
    monkeypatch.setattr("core.desk.conversation._MOST_ATTACHED_PASSAGES", 1)
    chat = await start()
    for name in ("first", "second", "third"):
        files = attach(chat, **{name: f"The {name} shop opens at nine."})
        await chat.ask("When do the shops open?", origin(thread="t"), files=files)
    run = await chat.ask("And on Sundays?", origin(thread="t"))
    services = chat.assistant.services
    earlier = await services.conversations.before(await services.runs.get(run.id))
    texts = [passage.text for record in earlier for passage in record.question.attachments]
    assert texts == ["", "", "The third shop opens at nine."]
    assert "I left out second.txt, first.txt." in run.notes[0]
