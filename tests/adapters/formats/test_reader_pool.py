"""Files are read in other processes, within limits."""

import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.formats import packed_passages, reading
from adapters.formats.limits import MEGABYTE
from adapters.formats.reader_pool import ReaderPool, ReadingJob
from adapters.formats.reading import read_file
from core.errors import ScanError
from core.knowledge.document import Passage, Skipped
from tests.adapters.formats.reading import items, zipped
from tests.fakes import readers
from tests.processes import ROOT


@pytest.fixture
def pool(monkeypatch):
    monkeypatch.setattr(reading, "READERS", pool := ReaderPool(150 * MEGABYTE))
    monkeypatch.setattr(reading, "_unreadable", {})
    monkeypatch.setattr(reading, "read_here", readers.read_or_misbehave)
    yield pool
    pool.stop_all()


def turn():
    return ReadingJob(digest="", seconds=60, stop=threading.Event())


def wait_for(condition):
    while not condition():
        time.sleep(0.01)


def started_in(file):
    return [int(line) for line in file.read_text().split()] if file.exists() else []


def is_gone(process_id):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(process_id).status() == psutil.STATUS_ZOMBIE
    return True


def test_one_other_process_reads_file_after_file(pool):
    first, second = (list(pool.run(turn(), readers.process_id)) for _ in range(2))
    assert first == second != [os.getpid()]


def test_a_path_and_its_bytes_give_the_same_documents_as_reading_here(pool, tmp_path):
    data = zipped({"a.md": "# A\n\nOne.", "b.doc": "x", "c.csv": "Plan,Price\nPro,9"})
    (tmp_path / "all").write_bytes(data)
    expected = items("all.zip", data)
    assert list(read_file("all.zip", data)) == expected
    assert list(read_file("all.zip", tmp_path / "all")) == expected
    assert list(read_file("gone.md", tmp_path / "gone.md")) == [
        Skipped(path="gone.md", cause="no such file or directory")
    ]


@pytest.mark.parametrize(
    ("name", "seconds", "cause"),
    [
        ("greedy.txt", 60, "needs more than the limit of 150 MB of memory"),
        ("endless.txt", 0.5, "takes longer than the limit of 0.5 s"),
        ("crash.txt", 60, "its reader crashed"),
    ],
)
def test_a_file_past_a_limit_is_named_once_and_the_next_is_read(pool, name, seconds, cause):
    [skipped] = read_file(name, b"Text.", seconds=seconds)
    assert skipped.path == name
    assert cause in skipped.cause
    assert next(read_file("next.txt", b"Next.")).passages[0].text == "Next."

    pool.run = None
    assert list(read_file(name, b"Text.", seconds=seconds)) == [skipped]


def test_an_archive_is_read_on_past_a_member_that_kills_its_reader(pool):
    read = list(read_file("all.zip", zipped({"a.txt": "A.", "crash.txt": "B.", "c.txt": "C."})))
    assert [(item.path, isinstance(item, Skipped)) for item in read] == [
        ("all.zip/a.txt", False),
        ("all.zip/crash.txt", True),
        ("all.zip/c.txt", False),
    ]


def test_reading_ends_at_the_passages_that_are_wanted(pool):
    data = zipped({f"{n}.txt": "A sentence of some length. " * 100 for n in range(9)})
    assert [len(each.passages) for each in read_file("all.zip", data, most_passages=4)] == [3, 1]


@pytest.mark.parametrize("everything", [False, True])
def test_stopping_ends_the_process(pool, tmp_path, everything):
    started, own = tmp_path / "started", turn()
    with ThreadPoolExecutor() as threads:
        result = threads.submit(list, pool.run(own, readers.hold, 0, None, started))
        wait_for(lambda: started_in(started))
        pool.stop_all() if everything else own.stop.set()
        with pytest.raises(ScanError, match="stopped"):
            result.result()
    assert is_gone(*started_in(started))


def test_of_two_that_only_fit_alone_the_larger_starts_again_and_both_are_read(pool, tmp_path):
    large, small, go = tmp_path / "large", tmp_path / "small", tmp_path / "go"
    with ThreadPoolExecutor() as threads:
        first = threads.submit(list, pool.run(turn(), readers.hold, 80, go, large))
        wait_for(lambda: started_in(large))
        second = threads.submit(list, pool.run(turn(), readers.hold, 20, go, small))
        wait_for(lambda: is_gone(started_in(large)[0]))
        go.touch()
        assert (first.result(), second.result()) == (["begun", 80], ["begun", 20])
    assert (len(started_in(large)), len(started_in(small))) == (2, 1)


def test_a_reader_does_not_outlive_a_parent_that_is_killed(tmp_path):
    started = tmp_path / "started"
    program = (
        "from tests.adapters.formats.test_reader_pool import *;"
        f"list(ReaderPool().run(turn(), readers.hold, 0, None, {str(started)!r}))"
    )
    with subprocess.Popen([sys.executable, "-c", program], cwd=ROOT) as parent:
        wait_for(lambda: started_in(started))
        parent.kill()
    wait_for(lambda: is_gone(*started_in(started)))


@given(st.lists(st.text(), max_size=30))
def test_packed_passages_come_back_as_they_were(texts):
    passages = [Passage(text=text, headings=(text,)) for text in texts]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(packed_passages, "_BATCH", 2)
        packed = packed_passages.packed(passages)
        assert list(packed) == [packed[n] for n in range(len(packed))] == passages
        assert list(packed[-3:]) == passages[-3:]
