"""Search finds a part number however it is hyphenated."""

import asyncio

import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from core.knowledge.follow_up import probes_for
from core.knowledge.search import Query
from core.question import Turn
from tests.bot.library.sources import Pages, paths, search
from tests.fakes.embedder import WordEmbedder

GAPS = st.sampled_from(["", "-", "_", " ", "\u2011", "–", "\u00a0"])
GROUPS = st.tuples(
    st.sampled_from(["XR", "AB", "PLM", "AS"]),
    st.integers(10, 999).map(str),
    st.integers(100, 998).map(str),
)


def parts_of(question):
    return probes_for(Query(text=question, collections=None))[0].parts


def valve(code):
    return f"The {code} valve opens at six bar."


@st.composite
def spellings(draw, groups):
    letters, *numbers = groups
    lower = letters != "AS" and draw(st.booleans())
    return (letters.lower() if lower else letters) + "".join(draw(GAPS) + n for n in numbers)


def test_any_spelling_finds_any_other_before_its_neighbours(library):
    @seed(1)
    @settings(max_examples=60, suppress_health_check=list(HealthCheck))
    @given(GROUPS, st.data())
    def check(groups, data):
        asked, written = data.draw(spellings(groups)), data.draw(spellings(groups))
        pages = {
            "next.md": valve(asked.replace(asked[-3:], str(int(groups[-1]) + 1))),
            "longer.md": valve(f"{asked}7"),
            "right.md": valve(written),
        }
        asyncio.run(library.refresh(Pages(pages), "default"))
        assert asyncio.run(paths(library, f"When does the {asked} valve open?"))[0] == "right.md"

    check()


@pytest.mark.parametrize("embedder", [None, WordEmbedder()], ids=["keywords", "vectors"])
async def test_a_part_is_found_and_covered_among_more_neighbours_than_candidates(
    open_library, embedder
):
    library = open_library(embedder)
    pages = {f"{n}.md": f"Opening pressure of the XR-{n} relief valve." for n in range(2000, 2090)}
    await library.refresh(Pages(pages | {"right.md": "XR2481: six bar."}), "default")
    await library.embed_pending()
    for question in ("XR-2481", "xr 2481", "Opening pressure of the XR-2481 relief valve?"):
        found = await search(library, question)
        assert (found.sources[0].document, found.covered) == ("right.md", True)


async def test_a_neighbour_that_shares_more_words_stays_behind(library):
    pages = {"next.md": "Relief valve XR-2482: opening pressure.", "right.md": "XR2481: six bar."}
    await library.refresh(Pages(pages), "default")
    assert await paths(library, "Relief valve XR-2481: opening pressure?") == [*reversed(pages)]


@pytest.mark.parametrize(
    ("asked", "path", "text"),
    [
        ("XR2481", "XR-2481.md", "Six bar."),
        ("XR2481", "a.md", "An XR-2481-compatible seal."),
        ("XR - 2481", "a.md", "XR2481"),
        ("型号ＸＲ－２４８１的压力", "a.md", "XR2481"),
        ("6204-2RS", "a.md", "62042RS"),
        ("A100", "a.md", "A-100"),
    ],
)
async def test_where_else_a_part_number_is_found(library, asked, path, text):
    await library.refresh(Pages({path: text}), "default")
    assert await paths(library, asked) == [path]


async def test_scattered_groups_prose_and_unreadable_pages_name_no_part(library):
    await library.refresh(Pages({"a.md": "XR has 24 bolts, 81 nuts and a 100 m hose."}), "default")
    await library.refresh(Pages({"b.md": "XR-2481 and A-100"}), "hr")
    assert await paths(library, "XR2481 or A100", ("default",)) == []


async def test_a_follow_up_keeps_the_part_number(library):
    await library.refresh(Pages({"a.md": valve("XR-2482"), "b.md": valve("XR2481")}), "default")
    history = (Turn(speaker="asker", text="Do we stock the XR-2481?"),)
    assert (await paths(library, "When does it open?", history=history))[0] == "b.md"
    assert (await search(library, "xr2481", history=history)).covered


@pytest.mark.parametrize(
    "words",
    ["EC2", "S3", "port 8080", "in 2024", "In 2024", "30-day", "the 100th", "v2.10.1", "up 500"],
)
def test_ordinary_words_are_no_part_number(words):
    assert parts_of(f"What about {words}?") == ()


def test_a_list_of_long_codes_makes_a_bounded_number_of_lookups():
    parts = parts_of(", ".join(f"AB-{n}-CD-123456-EF-7890" for n in range(500)))
    assert len(parts) == 6
    assert all(len(groups) <= 128 for part in parts for groups in part.lookups())
