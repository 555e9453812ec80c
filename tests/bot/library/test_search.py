import asyncio

import pytest
import sqlalchemy as sa
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from adapters.sources.registry import open_source
from adapters.storage import keywords, passages
from adapters.storage import search as gathering
from adapters.storage.postgres_vectors import PostgresVectors
from adapters.storage.sqlite_vectors import SqliteVectors
from core.knowledge.search import Found
from core.question import Turn
from tests.bot.library.sources import HANDBOOK, Pages, paths, search, write
from tests.fakes.embedder import WordEmbedder

SYNTAX = st.sampled_from([*"\"'`\\*^:;()[]{}<>&|!?%_-+.,/\0 ", " OR ", " NOT ", " NEAR(", "<->"])
NOISE = st.lists(SYNTAX | st.text(max_size=4), max_size=12).map("".join)


async def test_a_source_says_where_it_stands(library, tmp_path):
    page = "# Billing\n\n## Refunds\n\nAnnual plans are refunded."
    folder = write(tmp_path / "docs", {"team/billing.md": page})
    await library.refresh(open_source(str(folder), base_url="https://example.com"), "default")
    (source,) = (await search(library, "annual")).sources
    assert (source.name, source.document) == ("Billing › Refunds", "team/billing.md")
    assert (source.collection, source.url) == (
        "default",
        "https://example.com/team/billing#refunds",
    )


async def test_scripts_codes_and_word_forms_are_found_by_keywords_alone(library):
    cases = {
        "退款要多久？": "年度套餐可在购买后30天内申请退款。",
        "パスワードを忘れた": "パスワードは設定画面で再設定できます。",
        "การคืนเงิน": "ลูกค้าสามารถขอคืนเงินได้ภายในสามสิบวัน",
        "환불 기간": "환불은 구매 후 가능합니다.",
        "Что с доставкой?": "Доставка занимает два дня.",
        "Wo ist meine Rechnung?": "Die Rechnungen kommen per Post.",
        "resume": "Send your résumé.",
        "what's ERR_TLS_4012?": "ERR_TLS_4012 means that the certificate of the server ran out.",
        "err-tls-4013": "ERR_TLS_4013: see TLS err 4012.",
        "max retries": "Set maxRetries.",
        "v2.10.1": "Fixed in v2.10.1, at long last.",
        "v2.1.10": "Broken in v2.1.10.",
    }
    await library.refresh(Pages({str(n): text for n, text in enumerate(cases.values())}), "default")
    found = {question: (await search(library, question)).sources[0].text for question in cases}
    assert found == cases


async def test_kept_counts_follow_the_collection_and_its_changes(library, database):
    counts = gathering.KeywordCounts()

    async def holders(collection):
        with database.transaction() as connection:
            corpus = keywords.Corpus.of(connection, [collection])
            return counts.statistics(connection, {"tax"}, corpus).frequencies["tax"]

    await library.refresh(Pages({"1": ["tax", "tax"]}), "hr")
    await library.refresh(Pages({"1": ["tax", "fee"]}), "default")
    assert [await holders(name) for name in ("hr", "default", "hr")] == [2, 1, 2]
    await library.refresh(Pages({"1": ["tax", "tax", "tax"]}), "hr")
    assert await holders("hr") == 3
    await library.refresh(Pages({"1": ["fee", "fee", "fee"]}), "hr")  # of the very same size
    assert await holders("hr") == 0


async def test_counts_stay_right_when_there_are_too_many_to_keep(library, database, monkeypatch):
    monkeypatch.setattr(gathering, "_MAX_COUNTS", 2)
    await library.refresh(Pages({"1": ["tax fee", "tax"]}), "default")
    counts = gathering.KeywordCounts()
    with database.transaction() as connection:
        corpus = keywords.Corpus.of(connection, None)
        for _ in range(2):
            taken = counts.statistics(connection, {"tax", "fee", "vat"}, corpus)
            assert taken.frequencies == {"tax": 2, "fee": 1, "vat": 0}


@pytest.mark.parametrize("rivals", [1, 5])
async def test_several_lesser_keywords_can_outweigh_a_greater_one(library, database, rivals):
    pages = {f"{n}": "ant" for n in range(rivals)} | {"lesser": "fox gnu hen"}
    await library.refresh(Pages(pages), "default")
    worth = {"fox": 2, "gnu": 2, "hen": 2, "ant": 3, "bee": 4, "cat": 4, "dog": 4}
    with database.transaction() as connection:
        best = keywords.best(connection, worth, keywords.Corpus.of(connection, None), limit=3)
        found = passages.candidates(connection, best, None)
    assert found[best[0]].source.document == "lesser"


async def test_the_names_of_a_file_and_its_folders_are_searched(library):
    await library.refresh(
        Pages(HANDBOOK | {"field-sales/car_policy.md": "Keep it clean."}), "default"
    )
    for word in ("sales", "policy"):
        assert await paths(library, word) == ["field-sales/car_policy.md"]


def test_any_punctuation_can_be_indexed_and_asked(library):
    @settings(suppress_health_check=list(HealthCheck))
    @given(NOISE)
    def check(noise):
        asyncio.run(library.refresh(Pages({"a.md": f"{noise} refunds {noise}"}), "default"))
        history = (Turn(speaker="asker", text=noise),)
        assert asyncio.run(paths(library, f"{noise} refund {noise}", history=history)) == ["a.md"]
        assert asyncio.run(search(library, noise)).searched

    check()


async def test_the_end_of_a_very_long_question_counts(library):
    await library.refresh(Pages(HANDBOOK), "default")
    log = " ".join(f"line{n}" for n in range(1500))
    assert await paths(library, f"{log} Can I have a refund?") == ["refunds.md"]


async def test_a_follow_up_is_searched_with_its_conversation(library):
    pages = {
        "seats.md": "The annual plan has ten seats.",
        "monthly.md": "The monthly plan has no refund.",
        "terms.md": "A refund on the annual plan is paid within 30 days.",
    }
    await library.refresh(Pages(HANDBOOK | pages | {"refunds.md": "Gone."}), "default")
    history = (
        Turn(speaker="asker", text="Can I get a refund on the monthly plan?"),
        Turn(speaker="bot", text="No."),
    )
    assert (await paths(library, "and on the annual plan?"))[0] == "seats.md"
    assert (await paths(library, "and on the annual plan?", history=history))[0] == "terms.md"
    assert (await paths(library, "Where's the warehouse?", history=history))[0] == "shipping.md"
    assert (await search(library, "Why is that?", history=history)).covered
    assert (await search(library, "And for students?", history=history)).covered
    assert not (await search(library, "What is the capital of Peru?", history=history)).covered


@pytest.mark.parametrize("embedder", [None, WordEmbedder()], ids=["keywords", "vectors"])
async def test_three_pages_cover_their_own_questions_only(open_library, embedder):
    library = open_library(embedder)
    await library.refresh(Pages(HANDBOOK), "default")
    await library.embed_pending()
    assert (await search(library, "Hi, how long is the refund window, please?")).covered
    assert (await search(library, "Reimbursement money?")).covered is bool(embedder)
    assert not (await search(library, "Who won the World Cup?")).covered
    assert not (await search(library, "?!")).covered


async def test_no_query_reaches_a_collection_that_may_not_be_read(open_library, database):
    embedder = WordEmbedder()
    library = open_library(embedder)
    await library.refresh(Pages(HANDBOOK), "default")
    await library.embed_pending()
    history = (Turn(speaker="asker", text="salaries"),)
    before = await search(library, "Are salaries paid?", ("default",), history=history)
    secrets = [f"Salaries are paid on day {n}" for n in range(150)]
    await library.refresh(Pages({"pay.md": [*secrets, HANDBOOK["refunds.md"]]}), "hr")
    await library.refresh(Pages({"tax.md": "VAT"}), "other")
    await library.embed_pending()

    assert await search(library, "Are salaries paid?", ("default",), history=history) == before
    assert set(await paths(library, "salaries", ("hr",))) == {"pay.md"}
    for unreadable in [(), ("HR",), ("h%",), ("default' OR '1'='1",)]:
        assert await search(library, "salaries", unreadable) == Found()

    (vector,) = await embedder.embed(["salaries"])
    index = (SqliteVectors if database.is_sqlite else PostgresVectors)(embedder.name)
    with database.transaction() as connection:
        ids = connection.scalars(sa.select(passages.PASSAGES.c.id)).all()
        readable = passages.candidates(connection, ids, ["default"])
        assert {c.source.collection for c in readable.values()} == {"default"}
        assert set(index.nearest(connection, vector, ("default",), limit=5)) == set(readable)
        for names in (["default"], ["default", "other"], []):  # `hr` lies between these two.
            corpus = keywords.Corpus.of(connection, names)
            assert keywords.best(connection, {"salari": 1, "salar*": 1}, corpus, limit=5) == []
            assert keywords.frequencies(connection, ["salari"], corpus) == {"salari": 0}
        everything = keywords.Corpus.of(connection, None)
        assert keywords.frequencies(connection, ["salari"], everything) == {"salari": 150}
