import pytest

from adapters.chat.render import plain
from adapters.chat.views import notice_view
from adapters.discord.markup import DISCORD
from adapters.slack.mrkdwn import SLACK
from tests.adapters.chat.reading import LIVE, on_both, outside_code, parts, pings, shown, visible


@pytest.mark.parametrize(
    ("markdown", "slack", "discord"),
    [
        ("**bold** _it_ ~~no~~", "*bold* _it_ ~no~", "**bold** *it* ~~no~~"),
        ("**a _b_ `c` d**", "*a _b_ `c` d*", "**a *b* `c` d**"),
        ("un**believ**able", "un\u200b*believ*\u200bable", "un**believ**able"),
        ("`a*b*c`", "`a*b*c`", "`a*b*c`"),
        ("`` a`b ``", "``` a`b ```", "`` a`b ``"),
        ("**`2 ** 3`**", "`2 ** 3`", "`2 ** 3`"),
        ("# Title\ntext", "*Title*\n\ntext", "**Title**\n\ntext"),
        ("- a\n  - b\n- c", "• a\n   • b\n• c", "• a\n   • b\n• c"),
        ("3. a\n3. b", "3. a\n4. b", "3. a\n4. b"),
        ("> a\n> b", "&gt; a\n&gt; b", "> a\n> b"),
        ("```py\na < b\n\n  c\n```", "```\na &lt; b\n\n  c\n```", "```py\na < b\n\n  c\n```"),
        ("snake_case, 2 * 3 [1]", "snake_case, 2 * 3 [1]", "snake_case, 2 \\* 3 [1]"),
        (r"\*not bold\*", "\xad*\xadnot bold\xad*\xad", r"\*not bold\*"),
        ("<b>a</b> & b", "&lt;b&gt;a&lt;/b&gt; &amp; b", "<b>a\\</b> & b"),
        ("-# Passed ||x||", "-# Passed ||x||", r"\-# Passed \|\|x\|\|"),
        (f"[policy]({LIVE})", f"<{LIVE}|policy>", f"[policy](<{LIVE}>)"),
        (f"See {LIVE}.", f"See <{LIVE}>.", f"See <{LIVE}>."),
    ],
)
def test_markdown_renders_natively(markdown, slack, discord):
    assert shown(markdown, SLACK) == slack
    assert shown(markdown, DISCORD) == discord


@on_both
def test_a_narrow_table_has_aligned_columns(dialect):
    table = "| City | People |\n|-|-|\n| 東京 | **37** |\n| New York | 8 |"
    assert shown(table, dialect).split("\n") == [
        "```",
        "City     | People",
        "---------+-------",
        "東京     | 37",
        "New York | 8",
        "```",
    ]


def test_a_wide_table_names_the_column_of_each_cell():
    terms = "Refunded in full within thirty days of the purchase, on request"
    table = f"| Plan | Terms |\n|-|-|\n| Annual | {terms} |"
    assert shown(table, SLACK) == f"• *Plan*: Annual\n   *Terms*: {terms}"


@on_both
@pytest.mark.parametrize(
    "markdown",
    [
        "| a | b |\n|-|-|\n| 1 | 2 | kept |",
        "> " * 30 + "kept",
        "- " * 30 + "kept",
        "```python kept\nx\n```",
        '[a](/b "kept")',
        "<!-- kept -->",
        "[kept]: /url",
    ],
)
def test_what_a_parser_would_drop_is_kept(markdown, dialect):
    assert "kept" in shown(markdown, dialect)


@on_both
@pytest.mark.parametrize(
    "form", ["{}", "`{}`", "```\n{}\n```", "**{}**", f"[{{}}]({LIVE})", "|a|\n|-|\n|{}|"]
)
def test_nobody_is_pinged(form, dialect):
    markdown = form.format("@everyone @here <!channel> <@U1> <@123> <@&4> &#64;everyone")
    markup = shown(markdown, dialect)
    assert pings(markup, dialect) == []
    assert "@everyone @here" in visible(markup)


@on_both
@pytest.mark.parametrize(
    "markdown",
    [
        "https://other.example/?q=secret",
        "<https://other.example>",
        "[click](https://other.example)",
        "![chart](https://other.example/a.png)",
        f"[https://other.example]({LIVE})",
        "other.example/path",
        "www.other.example",
        "me@other.example",
        "https&#58;//other&#46;example",
        "a ` b https://other.example",
        "**`a** https://other.example`**",
        "```\n``` https://other.example\n````",
    ],
)
def test_an_address_that_no_source_holds_is_shown_as_code(markdown, dialect):
    markup = shown(markdown, dialect)
    assert "other.example" in markup
    assert "other" not in outside_code(markup, dialect)


@on_both
def test_a_live_url_with_something_added_is_not_live(dialect):
    assert shown(f"{LIVE}?q=secret", dialect) == f"`{LIVE}?q=secret`"


@on_both
def test_underscores_in_a_url_are_no_emphasis(dialect):
    url = "https://docs.example/__init__.py"
    assert shown(url, dialect, live=[url]) == f"<{url}>"


@on_both
def test_a_citation_is_never_a_link(dialect):
    assert shown(f"Yes [7]({LIVE})", dialect) == f"Yes [7] (<{LIVE}>)"


@on_both
def test_ordinary_prose_is_not_taken_for_an_address(dialect):
    prose = "Node.js 3.5 is big, e.g. 1.5GB in the U.S. today."
    assert shown(prose, dialect) == prose


@on_both
def test_broken_characters_are_replaced(dialect):
    assert shown("a\ud800b\x00", dialect) == "a\ufffdb\ufffd"


@on_both
@pytest.mark.parametrize("markdown", ["", " \n\t\n", "```\n```", ">", "#"])
def test_empty_content_gives_no_part(markdown, dialect):
    assert parts(markdown, dialect) == []


@on_both
def test_the_plain_fallback_has_no_markup_and_is_as_safe(dialect):
    view = notice_view("**Hi** @everyone, ~~60~~ 30\n```\nhttps://other.example\n```")
    (text,) = plain(view, dialect, limit=2_000)
    assert (
        visible(text).replace("\\", "") == "Hi @everyone, [removed: 60] 30\n\nhttps://other.example"
    )
    assert pings(text, dialect) == []
    assert "://" not in text
    assert "other.example" not in text


def test_each_platform_measures_in_its_own_units():
    assert SLACK.measure(SLACK.escape("é<😀")) == 2 + 4 + 4
    assert DISCORD.measure("é<😀") == 1 + 1 + 2
