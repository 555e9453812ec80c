"""Search returns one copy of identical passages."""

import pytest

from adapters.sources.registry import open_source
from adapters.storage import search as gathering
from tests.bot.library.sources import Pages, paths, search, write
from tests.fakes.embedder import WordEmbedder

OLD = "Parking costs 4 euros a day."
NEW = "Parking costs 9 euros a day, now that the garage by the river has been rebuilt."
QUESTION = "What does parking cost?"


async def index(library, folder, pages):
    await library.refresh(open_source(str(write(folder / "docs", pages))), "default")


async def texts(library, question=QUESTION, collections=None):
    found = await search(library, question, collections)
    return [" ".join(source.text.split()) for source in found.sources]


async def test_copies_in_other_folders_and_white_space_are_returned_once(library, tmp_path):
    spaces = [" ", "  ", "\n", "\t", "\u00a0", " \n"]
    pages = {f"{n}/p{n}.md": f"# Parking\n\n{OLD.replace(' ', s, 1)}" for n, s in enumerate(spaces)}
    await index(library, tmp_path, pages | {"now.md": f"# Parking\n\n{NEW}"})
    assert await texts(library) == [OLD, NEW]


async def test_the_marks_of_a_copy_in_a_file_name_make_no_other_title(library, tmp_path):
    names = ["fees", "Copy of fees", "fees (2)", "fees_v3_old", "fees-2024-05-01", "Fees - Copy"]
    await index(library, tmp_path, {f"{name}.txt": OLD for name in names})
    assert await texts(library) == [OLD]


@pytest.mark.parametrize(
    "pages",
    [
        {"a.md": f"# Leeds\n\n## Fees\n\n{OLD}", "b.md": f"# York\n\n## Fees\n\n{OLD}"},
        {"a.md": f"# Garage 1\n\n{OLD}", "b.md": f"# Garage 2\n\n{OLD}"},
        {"a.md": f"# Fees\n\n## Leeds\n\n{OLD}\n\n## York\n\n{OLD}"},
        {"Leeds.md": f"# Leeds\n\n{OLD}", "York.md": f"# York\n\n{OLD}"},
        {"leeds.txt": OLD, "york.txt": OLD},
        {"lot-7301.txt": OLD, "lot-7302.txt": OLD},
    ],
)
async def test_the_same_words_about_different_things_are_both_returned(library, tmp_path, pages):
    await index(library, tmp_path, pages)
    assert await texts(library) == [OLD, OLD]


async def test_one_text_under_many_titles_leaves_room_for_another(library, tmp_path):
    pages = {f"{name * 2}.txt": OLD for name in "bcdefg"}
    await index(library, tmp_path, pages | {"hh.txt": NEW})
    assert NEW in await texts(library)


async def test_the_copies_whose_folders_the_question_names_are_returned(library):
    pages = {f"{town}/fees.md": OLD for town in ("bath", "leeds", "york")}
    await library.refresh(Pages(pages), "default")
    assert await paths(library, "Parking in York?") == ["york/fees.md"]
    assert await paths(library, "Parking in Leeds or York?") == ["leeds/fees.md", "york/fees.md"]


@pytest.mark.parametrize("copies", [80, 300])
async def test_more_copies_than_candidates_hide_nothing(library, copies):
    pages = {f"{n}.md": OLD for n in range(copies)}
    await library.refresh(Pages(pages | {"now.md": NEW}), "default")
    assert await texts(library) == [OLD, NEW]


@pytest.mark.parametrize("exact_up_to", [0, 2000])
async def test_copies_hide_nothing_that_only_vectors_find(open_library, monkeypatch, exact_up_to):
    monkeypatch.setattr(gathering, "_EXACT_UP_TO", exact_up_to)
    library = open_library(WordEmbedder())
    old, new = "Refunds end.", "Refunds take longer now."
    await library.refresh(Pages({f"{n}.md": old for n in range(80)} | {"now.md": new}), "default")
    await library.embed_pending()
    assert await texts(library, "reimbursement") == [old, new]


async def test_a_copy_that_may_not_be_read_hides_no_readable_one(library):
    for collection in ("hr", "default", "sales"):
        await library.refresh(Pages({"fees.md": OLD}), collection)
    for readable in [("default",), ("sales",), ("default", "sales")]:
        (source,) = (await search(library, QUESTION, readable)).sources
        assert source.collection == readable[0]
