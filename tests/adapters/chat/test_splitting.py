import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from adapters.chat.content import ChatView, CodeBlock
from adapters.chat.markdown import parse
from adapters.chat.render import MIN_LIMIT, plain, render
from adapters.discord.markup import DISCORD
from adapters.slack.mrkdwn import SLACK
from tests.adapters.chat.reading import (
    LIVE,
    keeps_letters,
    letters,
    on_both,
    outside_code,
    parts,
    pings,
)

FRAGMENTS = [
    *"*_~`[]()<>&|\\#!@.\n\t ",
    *["**", "~~", "```", "\n\n", "\n- ", "\n> ", "\n```\n", "\n|-|-|\n", "\n    ", "](", "- " * 8],
    *["word ", "Q" * 70, "é", "日本語", "😀", "@everyone", "<@123>", "<!here>", "everyone"],
    *[f" {LIVE} ", f"[label]({LIVE})", "https://other.example", "other.example"],
]
MARKDOWN = st.lists(st.sampled_from(FRAGMENTS), max_size=60).map("".join) | st.text()
LIMITS = st.integers(MIN_LIMIT, 200)


@on_both
@pytest.mark.parametrize("write", [render, plain])
@given(markdown=MARKDOWN, limit=LIMITS)
def test_every_part_fits_says_something_and_pings_nobody(markdown, limit, dialect, write):
    for part in write(ChatView(parse(markdown, {LIVE})), dialect, limit=limit):
        assert part.strip()
        assert dialect.measure(part) <= limit
        assert pings(part, dialect) == []


@on_both
@settings(max_examples=150)
@given(markdown=MARKDOWN, limit=LIMITS)
def test_no_part_leaves_code_open_or_a_strange_address_outside_it(markdown, limit, dialect):
    for part in parts(markdown, dialect, limit=limit):
        prose = outside_code(part, dialect)
        assert "`" not in prose
        assert "other.example" not in prose
        if dialect is SLACK:
            assert not re.search(r"&(?!amp;|lt;|gt;)|[<>]", re.sub(f"<{LIVE}[^<>]*>", "", part))


@on_both
@pytest.mark.parametrize("write", [render, plain])
@given(
    between=st.lists(st.lists(st.sampled_from(FRAGMENTS), max_size=4).map("".join)), limit=LIMITS
)
@example(between=["```"], limit=MIN_LIMIT)
@example(between=["```", " ", "\n", "\n```\n"], limit=MIN_LIMIT)
def test_no_word_is_lost(between, limit, dialect, write):
    markdown = "".join(f"{syntax}w{number}w" for number, syntax in enumerate(between))
    rendered = write(ChatView(parse(markdown, {LIVE})), dialect, limit=limit)
    text = "".join(re.sub(r"\A```[\w#-]*\n|&(amp|lt|gt);", "", part) for part in rendered)

    # A language's name above code is markup, and a long run of words may be cut anywhere.
    prose = re.sub(r"(```|~~~)[ \t]*[A-Za-z0-9#-]{1,20}[ \t]*\n(?=\s*\S)", "", markdown)
    shown = "".join(letters(text)).replace("removed", "")  # how plain text marks a strike
    assert [word for word in re.findall(r"w\d+w", prose) if word not in shown] == []
    assert all(text.count(letter) >= markdown.count(letter) for letter in "é日😀")


@on_both
@given(
    lines=st.lists(st.text("ab *_\\é", max_size=20).map("{}x".format), min_size=1, max_size=30),
    limit=LIMITS,
)
def test_code_stays_as_written_across_parts(lines, limit, dialect):
    rendered = render(ChatView((CodeBlock("\n".join(lines), "c"),)), dialect, limit=limit)
    assert [line for part in rendered for line in part.split("\n")[1:-1]] == lines


@on_both
def test_a_long_answer_is_split_between_paragraphs(dialect):
    paragraphs = [f"Paragraph {n}. " + "More words follow. " * 15 + "End." for n in range(30)]
    rendered = parts("\n\n".join(paragraphs), dialect)
    assert len(rendered) == 5
    assert "\n\n".join(rendered).split("\n\n") == paragraphs


def test_one_long_paragraph_is_split_between_sentences():
    paragraph = " ".join(["Tom & Jerry are still running on."] * 95)
    first, second = parts(paragraph, SLACK, limit=3_000)
    assert first.endswith("running on.")
    assert f"{first} {second}" == paragraph.replace("&", "&amp;")


def test_each_part_of_a_code_block_has_its_fence_and_language():
    lines = [f"print({number:018})" for number in range(100)]
    first, second = parts("Run:\n```python\n" + "\n".join(lines) + "\n```", DISCORD)
    bodies = [
        re.fullmatch(r"(?:Run:\n\n)?```python\n(.*)\n```", part, re.DOTALL)[1]
        for part in (first, second)
    ]
    assert "\n".join(bodies).split("\n") == lines


def test_a_style_is_closed_and_opened_again():
    rendered = parts("**" + "bold words " * 20 + "end**", DISCORD, limit=100)
    assert len(rendered) == 3
    assert all(re.fullmatch(r"\*\*\w[\w ]*\w\*\*", part) for part in rendered)


def test_a_link_moves_whole_to_the_next_part():
    rendered = parts("x" * 60 + f"[the refund policy]({LIVE})", SLACK, limit=80)
    assert rendered == ["x" * 60, f"<{LIVE}|the refund policy>"]


@on_both
def test_a_link_longer_than_a_message_is_spelt_out(dialect):
    url = f"{LIVE}/{'a' * 300}"
    rendered = parts(f"[policy]({url})", dialect, limit=100, live=[url])
    assert "".join(rendered).replace("`", "").replace(" ", "") == f"policy{url}"


def test_a_list_that_has_only_just_begun_moves_on_whole():
    rendered = parts("word " * 15 + "\n\n- first item\n- second item", DISCORD, limit=100)
    assert rendered[1] == "• first item\n• second item"


@on_both
@pytest.mark.parametrize("character", ["e\u0301", "👩\u200d💻", "👍🏽"])
def test_a_character_is_not_torn_apart(character, dialect):
    rendered = parts(character * 100, dialect, limit=MIN_LIMIT + 1)
    assert {part.replace(character, "") for part in rendered} == {""}


@on_both
@pytest.mark.parametrize(
    "unit", ["[", "![", "*a ", "`a ", "<", "a.", "://(", "> ", "[a](", "&", "|"]
)
def test_a_page_of_syntax_is_rendered(unit, dialect):
    markdown = unit * 700 + "end"
    assert keeps_letters(markdown, parts(markdown, dialect), dialect)


def test_a_runaway_of_markers_is_shown_as_written():
    markdown = "**a** " * 2_000
    assert "".join(parts(markdown, DISCORD)).replace(" ", "") == r"\*\*a\*\*" * 2_000


def test_a_limit_too_small_for_markup_is_refused():
    with pytest.raises(ValueError, match="at least 64, not 10"):
        parts("text", SLACK, limit=10)
