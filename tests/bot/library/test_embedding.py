import asyncio
import sys
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa

from adapters.storage import search as gathering
from adapters.storage import sqlite_vectors
from adapters.storage.database import Database
from adapters.storage.library import Library
from adapters.storage.schema import migrate
from tests.bot.library.sources import HANDBOOK, Pages, paths, search, states
from tests.fakes.embedder import WordEmbedder

MANY = {f"{n}.md": f"Parcel number {n}" for n in range(40)}


@pytest.fixture(params=["exact", "among many", "indexed"])
def _either_vector_search(request, monkeypatch):
    if request.param == "indexed":
        monkeypatch.setattr(gathering, "_EXACT_UP_TO", 0)
    if request.param == "among many":
        monkeypatch.setattr(sqlite_vectors, "_MANY", 0)


async def filled(library, pages, collection="default"):
    await library.refresh(Pages(pages), collection)
    await library.embed_pending()
    return library


async def test_keywords_serve_at_once_and_vectors_fill_in_behind(open_library):
    library = open_library(WordEmbedder())
    await library.embed_pending()  # On Postgres, this finds out whether vectors can be stored.
    await library.refresh(Pages(HANDBOOK), "default")
    assert await paths(library, "refund") == ["refunds.md"]
    assert await paths(library, "reimbursement") == []
    assert await states(library) == dict.fromkeys(HANDBOOK, "embedding")

    progress = []
    assert await library.embed_pending(on_progress=lambda *a: progress.append(a)) == 3

    assert progress == [(3, 3)]
    assert (await paths(library, "reimbursement"))[0] == "refunds.md"
    assert await states(library) == dict.fromkeys(HANDBOOK, "ready")


async def test_a_text_is_embedded_once_and_its_vector_goes_with_it(open_library, rows):
    embedder = WordEmbedder()
    library = await filled(open_library(embedder), {"a.md": ["Kept", "Replaced"]})
    await filled(library, {"a.md": ["Kept", "New"]})
    await filled(library, {"moved.md": ["Kept", "New"]})
    await filled(library, {"copy.md": "Kept"}, "hr")
    assert embedder.texts == ["Kept", "Replaced", "New"]
    await library.remove("default")
    assert rows("vectors") == 1


@pytest.mark.usefixtures("_either_vector_search")
async def test_another_model_embeds_everything_again(open_library, rows):
    await filled(open_library(WordEmbedder()), HANDBOOK)
    library = open_library(WordEmbedder("other", dimensions=128))
    assert await paths(library, "refund") == ["refunds.md"]

    assert await library.embed_pending() == 3

    assert (await paths(library, "reimbursement"))[0] == "refunds.md"
    assert rows("vectors") == 3


async def test_a_model_out_of_reach_leaves_keywords_and_is_caught_up_with(open_library):
    embedder = WordEmbedder()
    embedder.calls_left = 1
    library = await filled(open_library(embedder), MANY)
    done = len(embedder.texts)
    assert 0 < done < len(MANY)
    assert (await paths(library, "parcel 39"))[0] == "39.md"

    embedder.calls_left = 100
    assert (await paths(library, "parcel 39"))[0] == "39.md"
    assert await library.embed_pending() == len(MANY) - done


@pytest.mark.usefixtures("_either_vector_search")
async def test_a_small_collection_is_found_beside_a_large_and_nearer_one(open_library):
    library = open_library(WordEmbedder())
    await filled(library, {"all.md": [f"Salaries {n}" for n in range(300)]}, "hr")
    await filled(library, {"pay.md": "Salaries, rent, power, water, food and other costs"})
    assert await paths(library, "wages", ("default",)) == ["pay.md"]


async def test_passage_ids_may_outgrow_32_bits(open_library, rows):
    library = await filled(open_library(WordEmbedder()), {f"{n}": f"Box {n}" for n in range(130)})
    assert (await paths(library, "box 129"))[0] == "129"
    assert await library.remove("default") == 130
    assert rows("passages") == rows("vectors") == 0


_INDEX = """
import asyncio, sys
from adapters.storage.database import Database
from tests.bot.library.sources import HANDBOOK
from tests.bot.library.sources import Pages
from adapters.storage.library import Library
from tests.fakes.embedder import WordEmbedder

async def main():
    library = Library(Database(sys.argv[1]), WordEmbedder())
    await library.refresh(Pages(HANDBOOK | {"pay.md": "Salaries are paid monthly"}), "default")
    await library.embed_pending()

asyncio.run(main())
"""


async def test_a_running_searcher_sees_what_another_process_indexes(
    open_library, database_url, monkeypatch
):
    monkeypatch.setattr(gathering, "_EXACT_UP_TO", 0)  # SQLite's index is in this process's memory.
    old = {"refunds.md": "Refunds take a year.", "tax.md": "VAT is included."}
    library = await filled(open_library(WordEmbedder()), old)
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", _INDEX, database_url, cwd=Path(__file__).parents[3]
    )
    while process.returncode is None:
        assert (await paths(library, "refund")).count("refunds.md") == 1
        await asyncio.sleep(0.05)

    assert process.returncode == 0
    assert (await search(library, "reimbursement")).sources[0].text == HANDBOOK["refunds.md"]
    assert (await paths(library, "wages"))[0] == "pay.md"
    assert "tax.md" not in await paths(library, "VAT")


@pytest.mark.slow
async def test_postgres_searches_a_large_collection_through_its_index(postgres_url):
    with closing(Database(postgres_url)) as database:
        migrate(database)
        library = Library(database, WordEmbedder(dimensions=64))
        parcels = [f"Parcel {n} of {n % 97}" for n in range(gathering._EXACT_UP_TO)]
        await filled(library, HANDBOOK | {"parcels.md": parcels})
        await filled(library, {"hr.md": "Refunds"}, "hr")
        plans = []

        @sa.event.listens_for(database.engine, "before_cursor_execute")
        def explain(_connection, cursor, statement, parameters, *_):
            if "ORDER BY" in statement and "<#>" in statement:
                plans.append(str(cursor.execute(f"EXPLAIN {statement}", parameters).fetchall()))

        found = await paths(library, "reimbursement annually paid", ("default",))
        library.close()

    assert found[0] == "refunds.md"
    assert "hr.md" not in found
    assert "Index Scan using vectors_of_64" in plans[0]


@pytest.mark.slow
async def test_postgres_without_pgvector_searches_by_keywords_and_says_so(postgres, caplog):
    with closing(Database(postgres.create_database(superuser=False))) as database:
        migrate(database)
        with closing(Library(database, WordEmbedder())) as library:
            await filled(library, HANDBOOK)
            await library.embed_pending()
            assert await paths(library, "refund") == ["refunds.md"]
            assert await states(library) == dict.fromkeys(HANDBOOK, "ready")
    assert caplog.text.count("CREATE EXTENSION vector") == 1
