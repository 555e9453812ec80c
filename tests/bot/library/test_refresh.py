import asyncio
import shutil
import threading

import pytest

from adapters.sources.registry import open_source
from adapters.storage import documents, index_writer, passages, refresh
from core.errors import ScanError, StorageError
from core.knowledge.catalogue import Collection
from core.knowledge.document import Skipped
from tests.bot.library.sources import HANDBOOK, Pages, paths, search, states, write

OLD = [f"Tariff old {n}" for n in range(7)]
NEW = [f"Tariff new {n}" for n in range(7)]


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path / "docs", HANDBOOK)


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(index_writer, "BATCH", 3)
    monkeypatch.setattr(index_writer, "_PAUSE_SECONDS", 0)


async def tariffs(library):
    return sorted(source.text for source in (await search(library, "tariff", limit=50)).sources)


async def test_a_refresh_reads_only_what_changed(library, folder, rows):
    await library.refresh(open_source(str(folder)), "default")
    write(folder, {"refunds.md": "Refunds take a fortnight.", "tax.md": "VAT is included."})
    (folder / "shipping.md").unlink()

    report = await library.refresh(open_source(str(folder)), "default")

    assert (report.added, report.changed, report.unchanged, report.removed) == (1, 1, 1, 1)
    assert await paths(library, "fortnight") == ["refunds.md"]
    assert await paths(library, "annual warehouse") == []
    assert rows("documents") == rows("passages") == rows("keywords") == 3


@pytest.mark.parametrize("leaves_mount_point", [False, True])
async def test_a_missing_folder_deletes_nothing(library, folder, leaves_mount_point):
    await library.refresh(open_source(str(folder)), "default")
    shutil.rmtree(folder)
    if leaves_mount_point:
        folder.mkdir()

    report = await library.refresh(open_source(str(folder)), "default")

    assert str(folder) in report.error
    assert await states(library) == dict.fromkeys(HANDBOOK, "ready")


async def test_a_scan_that_breaks_off_keeps_the_old_and_what_it_read(library):
    await library.refresh(Pages(HANDBOOK), "default")
    report = await library.refresh(Pages({"tax.md": "VAT", "x": ScanError("Down.")}), "default")
    assert (report.error, report.added, report.removed) == ("Down.", 1, 0)
    assert set(await states(library)) == {*HANDBOOK, "tax.md"}


async def test_an_unreadable_file_serves_its_old_text_until_it_is_mended(library):
    await library.refresh(Pages(HANDBOOK), "default")
    broken = {path: Skipped(path=path, cause="damaged") for path in ("refunds.md", "new.pdf")}

    report = await library.refresh(Pages(HANDBOOK | broken), "default")

    assert report.skipped == tuple(broken.values())
    assert (await states(library)).items() >= {"refunds.md": "stale", "new.pdf": "failed"}.items()
    assert await paths(library, "refund") == ["refunds.md"]
    await library.refresh(Pages(HANDBOOK), "default")
    assert await states(library) == dict.fromkeys(HANDBOOK, "ready")


@pytest.mark.usefixtures("small_batches")
async def test_a_large_document_is_never_seen_half_written(library, monkeypatch):
    await library.refresh(Pages({"t": OLD}), "default")
    loop, seen = asyncio.get_running_loop(), []

    def look(_database):
        seen.append(asyncio.run_coroutine_threadsafe(tariffs(library), loop).result())

    monkeypatch.setattr(index_writer, "_let_others_write", look)
    await library.refresh(Pages({"t": NEW}), "default")

    assert seen[:3] == [OLD] * 3
    assert all(texts == NEW for texts in [*seen[3:], await tariffs(library)])


@pytest.mark.usefixtures("small_batches")
async def test_a_full_disk_midway_keeps_the_old_document(library, monkeypatch, rows):
    await library.refresh(Pages({"t": OLD}), "default")
    add = passages.add

    def add_until_full(connection, document, entries):
        if entries[0].position:
            raise StorageError("The disk is full.")
        add(connection, document, entries)

    with monkeypatch.context() as patch:
        patch.setattr(passages, "add", add_until_full)
        with pytest.raises(StorageError):
            await library.refresh(Pages({"t": NEW}), "default")

    assert await tariffs(library) == OLD
    await library.refresh(Pages({"t": NEW}), "default")
    assert await tariffs(library) == NEW
    assert rows("passages") == len(NEW)


async def test_a_search_sees_one_state_while_a_document_is_replaced(library, monkeypatch):
    await library.refresh(Pages({"t": OLD}), "default")
    candidates = passages.candidates

    def after_a_replacement(*arguments):
        asyncio.run(library.refresh(Pages({"t": NEW}), "default"))
        return candidates(*arguments)

    monkeypatch.setattr(passages, "candidates", after_a_replacement)
    assert await tariffs(library) == OLD
    assert await tariffs(library) == NEW


async def test_what_a_killed_writer_left_is_hidden_and_later_swept(
    library, database, monkeypatch, rows
):
    record = documents.DocumentRow(address="/pages/t", shelf="/pages", path="t")
    await database.write(lambda connection: documents.draft(connection, record))
    await library.refresh(Pages({}), "default")
    assert (await library.documents(), rows("documents")) == ([], 1)

    monkeypatch.setattr(documents, "_ABANDONED_SECONDS", -1)
    await library.refresh(Pages({}), "default")
    assert rows("documents") == 0


async def test_a_cancelled_refresh_removes_nothing(library):
    await library.refresh(Pages(HANDBOOK), "default")
    scanning, cancelled = threading.Event(), threading.Event()

    class Slow(Pages):
        def scan(self, known):
            yield from super().scan(known)
            scanning.set()
            cancelled.wait()

    task = asyncio.create_task(library.refresh(Slow({"tax.md": "VAT"}), "default"))
    await asyncio.to_thread(scanning.wait)
    task.cancel()
    await asyncio.wait([task])
    cancelled.set()
    await asyncio.to_thread(library._threads.shutdown)

    assert set(await states(library)) == {*HANDBOOK, "tax.md"}


async def test_refreshes_at_once_leave_each_document_once(library, rows):
    await asyncio.gather(*(library.refresh(Pages(HANDBOOK), "default") for _ in range(3)))
    assert await library.collections() == [Collection(name="default", documents=3, passages=3)]
    assert rows("passages") == 3


async def test_a_file_and_its_folder_share_a_document(library, folder):
    for place in (folder / "refunds.md", folder, folder / "refunds.md"):
        await library.refresh(open_source(str(place)), "default")
    assert await states(library) == dict.fromkeys(HANDBOOK, "ready")


async def test_folders_in_one_collection_leave_each_other_alone(library):
    await library.refresh(Pages({"a.md": "Apples"}, "/docs"), "default")
    await library.refresh(Pages({"a.md": "Pears"}, "/docs-2"), "default")
    await library.refresh(Pages({}, "/docs"), "default")
    assert [listing.shelf for listing in await library.documents()] == ["/docs-2"]


async def test_a_new_way_to_make_terms_reads_everything_again(library, monkeypatch):
    await library.refresh(Pages(HANDBOOK), "default")
    monkeypatch.setattr(refresh, "_STAMP", "next:")
    assert (await library.refresh(Pages(HANDBOOK), "default")).changed == 3


async def test_progress_names_each_document(library):
    seen = []
    await library.refresh(Pages(HANDBOOK), "default", on_progress=lambda *a: seen.append(a))
    assert seen == list(enumerate(HANDBOOK, start=1))


async def test_a_document_a_folder_and_a_collection_can_be_removed(library, rows):
    await library.refresh(Pages(HANDBOOK | {"eu/a.md": "A", "eu/b.md": "B"}), "default")
    await library.refresh(Pages(HANDBOOK), "hr")

    assert await library.remove("default", "") == await library.remove("default", "e") == 0
    assert await library.remove("default", "refunds.md") == 1
    assert await library.remove("default", "/pages/eu") == 2
    assert await library.remove("hr") == 3

    assert await library.collections() == [Collection(name="default", documents=2, passages=2)]
    assert rows("keywords") == 2


async def test_text_that_a_database_refuses_is_still_indexed(library):
    await library.refresh(Pages({"a.md": "Nul\0 byte " + "x" * 5000}), "default")
    assert await paths(library, "byte") == ["a.md"]
