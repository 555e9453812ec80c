"""Strikes, ticks, superscripts and numbers in HTML and Markdown."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.formats.marks import StyledText, marked
from tests.adapters.formats.reading import cause, document, paragraphs, text_of


@pytest.mark.parametrize("suffix", ["html", "md", "mdx"])
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("It is <del>25</del>40 euros.", ["It is ~~25~~40 euros."]),
        ("So <s>taxis <b>are</b> paid</s>", ["So ~~taxis are paid~~"]),
        ("So <strike>No. Never.</strike>", ["So ~~No.~~ ~~Never.~~"]),
        ('Pay <span style="text-decoration: line-through">9</span>8', ["Pay ~~9~~8"]),
        ('Pay <span class="line-through">9</span>8', ["Pay ~~9~~8"]),
        ("Pay 2\u03365\u033640", ["Pay ~~25~~40"]),
        ("<del>\n\n<p>One</p>\n\nTwo\n\n</del>\n\n<p>Three</p>", ["~~One~~", "~~Two~~", "Three"]),
        ("$49<sup>1</sup>, 1<sup>st</sup>, CO<sub>2</sub>", ["$49^1, 1st, CO2"]),
        ("So 101<sub>2</sub>", ["So 101_2"]),
        ('Paid <input type="checkbox" checked> sent <input type=checkbox>', ["Paid [x] sent [ ]"]),
    ],
)
def test_what_type_shows_is_written_down(suffix, source, expected):
    assert paragraphs(f"a.{suffix}", source) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<style>p>.c3{text-decoration:line-through}</style><p><b class=c3>9</b>8", ["~~9~~8"]),
        ("<style>a:hover{text-decoration:line-through}</style><a>9</a>", ["9"]),
        ("<style>.c1{vertical-align:super}</style>49<span class=c1>1</span>", ["49^1"]),
        (
            "<table><tr><th>Code<th>Off<tr style='text-decoration:line-through'><td>A<td>5</table>",
            ["Code: ~~A~~ | Off: ~~5~~"],
        ),
        ("<math><mn>2</mn><mfrac><mn>3</mn><mn>5</mn></mfrac></math>", ["2 3/5"]),
        ("<math><msup><mn>10</mn><mn>6</mn></msup></math>", ["10^6"]),
        ("<ol type=a start=2><li>B<li value=5>E</ol>", ["b. B", "e. E"]),
        ("<ol reversed style='list-style:upper-roman'><li>B<li>A</ol>", ["II. B", "I. A"]),
        ("<li><div class='checkbox checkbox-on'></div> <span>Sign</span>", ["- [x] Sign"]),
        ("<li><div class='checkbox checkbox-off'></div> <span>Sign</span>", ["- [ ] Sign"]),
        ("<li data-checked=false><p>Sign", ["- [ ] Sign"]),
        (
            "<li data-inline-task-id=1 class=checked>A<li data-inline-task-id=2>B",
            ["- [x] A", "- [ ] B"],
        ),
        ("<p><span role=checkbox aria-checked=false></span>Sign", ["[ ] Sign"]),
        ("<style>.no::before{content:'\\2717'}</style><li class=no>SSO", ["- ✗ SSO"]),
        ("<li><input type=checkbox id=tablet checked>Tablet", ["- [x] Tablet"]),
        (
            "50 <span style='font-family:Symbol'>m</span>g <font face=Wingdings>ü</font>",
            ["50 µg ✓"],
        ),
        ("<li><span class='mx-2 no-print'></span>SSO", ["- SSO"]),
    ],
)
def test_a_page_reads_as_a_browser_draws_it(source, expected):
    assert paragraphs("a.html", source) == expected


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("<i class='fa fa-check'></i>", "✓"),
        ("<i class='bi bi-x-circle'></i>", "✗"),
        ("<span class=material-icons>close</span>", "✗"),
        ("<svg aria-label=Included><path d='M0 0'/></svg>", "Included"),
        ("<svg><title>No</title></svg>", "No"),
        ("<svg><use href='#icon-tick'/></svg>", "✓"),
        ("<img src='/no/check.png'>", "✓"),
        ("<img src=a.png alt=Yes>", "Yes"),
        ("<svg><path d='M0 0'/></svg>", "[picture]"),
    ],
)
def test_a_tick_keeps_its_meaning_however_it_is_drawn(cell, expected):
    read = document("a.html", f"<table><tr><th>Plan<th>SSO<tr><td>Pro<td>{cell}</table>")
    assert text_of(read) == f"Plan: Pro | SSO: {expected}"
    assert bool(read.warnings) == (expected == "[picture]")


@pytest.mark.parametrize(
    "body",
    [
        "<div id=app>Loading…</div>",
        "<div id=root></div><noscript>Turn on scripts.</noscript>",
        "<h1>Handbook</h1><p>Wird geladen...</p>",
        "<p>You need to enable JavaScript to run this app.</p>",
        "<app-root>Un instant</app-root>",
    ],
)
def test_a_page_that_a_script_draws_is_reported(body):
    assert "scripts" in cause("a.html", f"<title>Handbook</title>{body}<script src=a.js></script>")


def test_a_short_page_with_a_script_is_read():
    page = "<div id=app><p>Loading a file takes 5 minutes.</p></div><script src=a.js></script>"
    assert paragraphs("a.html", page) == ["Loading a file takes 5 minutes."]


@pytest.mark.parametrize("step", ["  ", "> "])
def test_very_deep_nesting_loses_nothing(step):
    source = "".join(f"{step * depth}- item{depth}.\n" for depth in range(150)) + "\nThe end."
    text = text_of(document("a.md", source))
    assert all(f"item{depth}." in text for depth in range(150))
    assert text.endswith("The end.")


@pytest.mark.parametrize("suffix", ["md", "mdx"])
def test_imports_and_scripted_tags_stay_out_of_passages(suffix):
    source = "import url from '@site/url';\n\nOpen <img alt=\"the menu\" src={url('a.png')} /> now."
    source += "\n\n```js\nimport a from 'a';\n```"
    expected = ["Open the menu now.", "```js\nimport a from 'a';\n```"]
    assert paragraphs(f"a.{suffix}", source) == expected


def test_markdowns_own_strikes_and_footnotes_are_kept():
    source = "~~No. Never.~~ `~~a. b~~` $49[^1]\n\n[^1]: Yearly."
    assert paragraphs("a.md", source) == ["~~No.~~ ~~Never.~~ `~~a. b~~` $49[^1]", "[^1]: Yearly."]


def test_a_badge_reads_as_its_name():
    assert paragraphs("a.mdx", "`domain` <Required />\n\n<Footer />") == ["`domain` (Required)"]


@given(st.lists(st.builds(StyledText, st.text("ab1. \n", max_size=6), st.booleans())))
def test_exactly_the_struck_characters_stand_between_marks(spans):
    pieces = marked(spans).split("~~")
    for is_struck in (False, True):
        expected = "".join(span.text for span in spans if span.struck == is_struck)
        assert "".join("".join(pieces[is_struck::2]).split()) == "".join(expected.split())


@pytest.mark.parametrize(
    ("name", "source", "read"),
    [
        ("a.rst", "Fee :strike:`25`\\ 40", "Fee ~~25~~40"),
        ("a.html", '<p>$49<span class="align-super">1</span>', "$49^1"),
        ("a.html", '<p>$49<span class="sup"><sup>1</sup></span>', "$49^1"),
    ],
)
def test_a_mark_whose_style_is_defined_outside_the_page_is_known_by_its_name(name, source, read):
    assert paragraphs(name, source) == [read]
