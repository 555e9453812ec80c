import html

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from adapters.formats.markdown_inline import plain
from tests.adapters.formats.reading import document, paragraphs, text_of

PAGES = {
    "md": "# Billing\n## Refunds\n### Annual\nWithin *30*\ndays.",
    "mdx": "---\ntitle: Billing\n---\nimport A from 'a'\n\n## Refunds\n### Annual\n"
    "<A b={{c: '>'}}>\n    Within 30 days.{/* ask legal */}\n</A>",
    "rst": "Billing\n=======\n\nRefunds\n-------\n\nAnnual\n~~~~~~\n\nWithin :ref:`30 <x>` days.",
    "html": "<title>Billing | Acme</title><header>Acme</header><nav>Menu</nav><h1>Billing</h1>"
    "<h2>Refunds</h2><h3 id=annual>Annual<a class=headerlink>#</a></h3><p>Within <b>30</b>\n days."
    "<script>x</script><p hidden>Old<div class=sidebar>More</div><footer>Imprint</footer>",
}


@pytest.mark.parametrize("suffix", PAGES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_passage_keeps_its_title_heading_path_and_anchor(suffix, encoding):
    read = document(f"a.{suffix.upper()}", PAGES[suffix].replace("\n", "\r\n").encode(encoding))
    assert read.title == "Billing"
    assert [(p.text, p.headings, p.fragment) for p in read.passages] == [
        ("Within 30 days.", ("Refunds", "Annual"), "annual")
    ]


@pytest.mark.parametrize(
    ("suffix", "source", "expected"),
    [
        ("md", "| Plan | Price |\n|-|-|\n| Pro | 9 |", ["Plan: Pro | Price: 9"]),
        ("md", "3. Open\n4. Save", ["3. Open", "4. Save"]),
        ("md", "[Pay](https://example.com) or [go](b.md)", ["Pay (https://example.com) or go"]),
        ("md", "Send <your-key> in <b>v1\\.2</b>", ["Send <your-key> in v1.2"]),
        ("md", "```sh\n# no heading\n```", ["```sh\n# no heading\n```"]),
        ("md", '!!! note "Heed"\n    Back *up*.\n', ["Heed", "Back up."]),
        ("md", '!!! note "Heed"\n    Back *up*.', ["Heed", "Back up."]),
        ("md", "```\n!!! a\n    b\n```\n!!! c\n    d\n", ["```\n!!! a\n    b\n```", "c", "d"]),
        ("md", "<!-- private -->\n\nPublic", ["Public"]),
        ("md", "<!-- a --> Public <!-- b -->", ["Public"]),
        ("md", "---\nJust prose\n\n---\nMore", ["Just prose", "More"]),
        ("md", "It costs ~~60~~ 30", ["It costs ~~60~~ 30"]),
        ("mdx", '<Tab label="Linux">Use `<Tab>`</Tab>', ["Linux", "Use `<Tab>`"]),
        ("rst", ".. versionadded:: 2\n\n   Refunds", ["versionadded 2", "Refunds"]),
        ("rst", ".. code-block:: sh\n   :linenos:\n\n   make", ["```\nmake\n```"]),
        ("txt", "Billing\n=======\n\nOne\ntwo\n\nThree", ["One\ntwo", "Three"]),
        ("html", "<p>10<sup>3</sup> for <del>60</del> 30", ["10^3 for ~~60~~ 30"]),
        ("html", "<div role=tabpanel hidden>Linux</div>", ["Linux"]),
        ("html", "<table><tr><th>Plan<td>Pro<tr><th>Fee<td>9</table>", ["Plan: Pro", "Fee: 9"]),
        (
            "html",
            "<table><tr><th rowspan=2>Plan<th colspan=2>Fee<tr><th>EU<th>US"
            "<tr><td>Pro<td colspan=2>9</table>",
            ["Plan: Pro | Fee EU: 9 | Fee US: 9"],
        ),
    ],
)
def test_markup_reads_as_its_reader_sees_it(suffix, source, expected):
    assert paragraphs(f"a.{suffix}", source) == expected


def test_anchors_are_those_of_the_published_page():
    source = '## Why? Now!\na\n## Why? Now!\nb\n## C {#own}\nc\n## D<a name="old"></a>\nd'
    fragments = [passage.fragment for passage in document("a.md", source).passages]
    assert fragments == ["why-now", "why-now-1", "own", "old"]


def test_front_matter_that_yaml_forbids_still_gives_the_title():
    assert document("a.md", "---\ntitle: Refunds: a guide\n---\nText").title == "Refunds: a guide"


def test_restructuredtext_includes_no_other_file(tmp_path):
    other = tmp_path / "other.txt"
    other.write_text("hunter2")
    source = f"Text\n\n.. include:: {other}\n\n.. csv-table::\n   :file: {other}\n"
    source += f"\n.. raw:: html\n   :file: {other}\n"
    assert "hunter2" not in text_of(document("a.rst", source))


def test_restructuredtext_too_dense_to_parse_is_read_as_text():
    read = document("a.rst", "*a " * 2001)
    assert text_of(read).count("*a") == 2001
    assert "plain text" in read.warnings[0]


@given(st.text("ab \\*_.-&#!()", min_size=1).map(str.strip))
def test_the_short_cut_for_plain_lines_agrees_with_the_parser(line):
    tokens = MarkdownIt("commonmark").parseInline(line)[0].children
    assert plain(line, {}).strip() == "".join(token.content for token in tokens).strip()


@given(st.text("ab<>&\"'/é退 ", max_size=80).filter(str.strip))
def test_escaped_html_comes_back_as_it_was(text):
    assert paragraphs("a.html", f"<p>{html.escape(text)}") == [" ".join(text.split())]
