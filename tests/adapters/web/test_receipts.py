import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.web.views.markdown import render_markdown
from adapters.web.views.receipts import with_receipts
from adapters.web.views.review import difference, verdict_view
from adapters.web.views.run import run_page
from adapters.web.views.sources import passage
from core.finding import Finding
from core.knowledge.source import Source
from core.review.claims import Quote
from tests.adapters.web.conftest import MODEL
from tests.adapters.web.example_receipts import (
    ANNUAL,
    CHECKED,
    HANDBOOK,
    LETTER,
    MONTHLY,
    RECEIPTED,
    SEAT,
    answered,
    claims_of,
)
from tests.adapters.web.example_run import CORRECTED
from tests.adapters.web.test_views import LIVE, MARKUP, PIECES, parsed, texts


def rendered(text, claims=None):
    located = with_receipts(claims_of(text) if claims is None else claims, text, ())
    return render_markdown(text, urls=frozenset({LIVE}), citations=frozenset({1}), claims=located)


def pointable(html):
    """The words that lead to each receipt, with a bar between separate elements."""
    found = {}
    for part in parsed(html).select(".sentence"):
        found.setdefault(part["data-receipt"], []).append(part.get_text())
    return ["|".join(parts) for parts in found.values()]


class Nesting(HTMLParser):
    """Fails on tags that cross, which a browser or BeautifulSoup would repair."""

    def __init__(self, html):
        super().__init__()
        self.open = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        if tag not in ("br", "hr"):
            self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag


def assert_only_adds_sentences(html, without_claims):
    assert Nesting(html).open == []
    assert re.sub(r'<span class="sentence [^>]*>|</span>', "", html) == without_claims


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("It is **so** [1]. **Yes.** *No* way.", ["It is so [1].", "Yes.", "No way."]),
        ("One **is. Two** is.", ["One |is.", "Two| is."]),
        ("Run `a. B` now. `c` is next.", ["Run a. B now.", "c is next."]),
        (f'See [this]({LIVE} "A b"). A b.', ["See this.", "A b."]),
        ("See <https://a.example>. See it.", ["See https://a.example.", "See it."]),
        ("A &lt; b &copy; c\\_d. E < f © _.", ["A < b © c_d.", "E < f © _."]),
        ("1. 1 seat. Two.\n2. 2 seats\n   - -5 off", ["1 seat.", "Two.", "2 seats", "-5 off"]),
        ("# Title\r\n\r\n> One is\r\nwrapped. Two.", ["Title", "One iswrapped.", "Two."]),
        ("|A|B|\n|-|-|\n|c. D|e\\|f|lost|\n|g|h|", ["A|B", "c. D|e|f", "g|h"]),
        ("- Do:\n  ```sh\n  sh a. B\n  c\n  ```\nDone.", ["Do:", "sh a. B\nc", "Done."]),
        ("Yes. Yes. 是。不是。", ["Yes.", "Yes.", "是。", "不是。"]),
        ("A\0\ufffc\ue000. B\ufffd.", ["A\ufffd\ufffc\ue000.", "B\ufffd."]),
    ],
)
def test_each_sentence_is_found_inside_the_markdown(text, sentences):
    assert pointable(rendered(text)) == sentences


SYNTAX = [*PIECES, *". \r\0\\\t", ". ", "**", "\n- ", "\n1. ", "\n> ", "&lt;", "Word", "</span>"]
MARKDOWN = st.lists(st.sampled_from(SYNTAX) | st.text(max_size=3), max_size=40).map("".join)


@settings(max_examples=200)
@given(MARKDOWN)
def test_claims_change_nothing_in_how_any_markdown_renders(text):
    assert_only_adds_sentences(rendered(text), rendered(text, ()))


WORDINGS = ["@", "**@**", "`@`", "[@](https://a.example/W0.W1)", "@ &lt; \\* <b> @", "*@ [1]*"]
BREAKS = [" ", "\n", "\n\n", "\n- ", "\n1. ", "\n\n> ", "\n## ", " **", "** ", "\n\n    "]


@settings(max_examples=200)
@given(st.lists(st.tuples(st.sampled_from(WORDINGS), st.sampled_from(BREAKS)), max_size=8))
def test_a_word_leads_to_the_receipt_of_its_own_sentence(parts):
    text = "".join(
        f"So {words.replace('@', f'X{n}')}.{gap}" for n, (words, gap) in enumerate(parts)
    )
    shown = [re.findall(r"X\d", words) for words in pointable(rendered(text))]
    assert shown == [re.findall(r"X\d", claim.text) for claim in claims_of(text)]


def test_emphasis_nested_a_thousand_deep_still_has_its_sentences():
    assert pointable(rendered("*" * 2000 + "One. Two" + "*" * 2000)) == ["One.", "Two"]


def test_each_status_is_told_in_words_and_an_exempt_sentence_is_left_alone():
    page = parsed(run_page(RECEIPTED, MODEL))
    assert texts(page, "#answer p")[0].startswith("Happy to help. Annual")
    assert "Happy" not in "".join(texts(page, ".sentence"))
    words = ["Backed", "Matched by words", "Has a finding", "No evidence given"]
    assert texts(page, ".receipt strong") == texts(page, ".hint > [class]") == words
    assert texts(page, ".receipt mark") == [ANNUAL.quote, MONTHLY.quote, SEAT.quote]
    assert "proves nothing" in texts(page, ".receipt.matched")[0]
    assert "say instead" in texts(page, ".receipt.faulty")[0]
    assert not re.search("verified|correct", "".join(texts(page, ".receipt, .hint")), re.I)


OFFER = Source(
    number=3, kind="asker", title="On the asker's word", text="I approved a 20% discount."
)
OFFERED = Quote(source=3, quote=OFFER.text)


@pytest.mark.parametrize(
    ("receipt", "words", "meaning"),
    [
        (("backed", OFFERED), "On the asker's word", "No page backs it."),
        (("backed", OFFERED, ANNUAL), "On the asker's word", "In part."),
        (("matched", OFFERED), "On the asker's word", "proves nothing"),
        (("faulty", OFFERED), "Has a finding", "say instead"),
    ],
)
def test_what_the_asker_vouches_for_is_not_shown_as_backed(receipt, words, meaning):
    run = answered("You get 20% off.", receipt).but(sources=(HANDBOOK, OFFER), cited=(1, 3))
    page = parsed(run_page(run, MODEL))
    assert texts(page, ".receipt strong") == texts(page, ".hint > [class]") == [words]
    assert meaning in texts(page, ".receipt .meta")[0]
    assert texts(page, "#source-3 bdi") == ["On the asker's word"]
    assert not page.select(".backed")


def test_a_run_without_claims_promises_no_receipts():
    assert not parsed(run_page(CORRECTED, MODEL)).select(".sentence, .receipt, .hint, mark")


def test_the_list_of_sources_highlights_the_quotes_in_the_whole_passage():
    page = parsed(run_page(RECEIPTED, MODEL))
    assert texts(page, "#source-1 mark") == [ANNUAL.quote, MONTHLY.quote]
    assert texts(page, "#source-1 blockquote") == [HANDBOOK.text]


def test_an_excerpt_keeps_the_words_around_each_quote():
    source = HANDBOOK.but(text=f"First. {HANDBOOK.text}")
    quotes = (ANNUAL, Quote(source=1, quote="First."), SEAT)
    shown = parsed(passage(source, quotes, excerpt=True)).get_text()
    assert re.fullmatch(rf"First\. Invoices .* … .* month\. {ANNUAL.quote} Monthly .* …", shown)
    assert len(shown) < 400


def test_a_quote_is_highlighted_where_it_is_a_sentence_of_its_own():
    source = HANDBOOK.but(text="Nobody says Refunds are free. Refunds are free.")
    html = str(passage(source, [Quote(source=1, quote="Refunds are free.")]))
    assert "says Refunds are free. <mark>" in html


def test_every_text_of_a_receipt_stays_text():
    source = HANDBOOK.but(text=MARKUP * 2, title=MARKUP, url=f"javascript:{MARKUP}")
    run = answered(MARKUP, ("backed", Quote(source=1, quote=MARKUP))).but(sources=(source,))
    claims = (*run.claims, run.claims[0].but(status="exempt"))
    verdict = CHECKED.but(sources=(source,), claims=claims, corrected=MARKUP)
    for html in (run_page(run, MODEL), verdict_view(MARKUP * 2, verdict)):
        assert not re.search("<img|<script>|=.javascript:", html)
        assert texts(parsed(html), ".receipt mark") == [MARKUP]


def test_a_verdict_has_receipts_beside_its_marks_and_lists_what_was_not_checked():
    page = parsed(verdict_view(LETTER, CHECKED))
    assert texts(page, ".sentence.faulty mark") == ["within 60 days"]
    assert texts(page, ".receipt mark") == [ANNUAL.quote, MONTHLY.quote]
    assert texts(page, "h3") == ["Not checked"]
    assert texts(page, ".unchecked li") == ["You paid on 3 May."]
    assert texts(page, ".calm .status") == ["Corrected text It has not been reviewed again."]


@given(MARKDOWN, st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40)), max_size=3))
def test_claims_change_nothing_in_a_checked_text_or_its_marks(text, spans):
    findings = tuple(Finding(check="c", quote=text[a:b], problem="p", start=a) for a, b in spans)

    def shown(claims):
        html = verdict_view(text, CHECKED.but(findings=findings, claims=claims))
        return re.search(r'<p class="prose plain".*?</p>', html, re.S)[0]

    assert_only_adds_sentences(shown(claims_of(text)), shown(()))


def test_a_text_that_was_not_reviewed_gives_the_cause_and_is_not_green():
    cause = "The model is out of reach."
    verdict = CHECKED.but(
        decision="pass", unreviewed=True, feedback=cause, findings=(), corrected=None
    )
    page = parsed(verdict_view(LETTER, verdict))
    assert texts(page, ".status strong") == ["Not reviewed"]
    assert page.get_text().count(cause) == 1
    assert not page.select(".good, [data-action=copy]")


LONG = "Refunds are paid to the card within a week of the request."


@pytest.mark.parametrize(
    ("before", "after", "shown"),
    [
        ("It takes 60 days.", "It takes 30 days.", ["60", "30"]),
        (LONG, "Ask billing.", ["Before", LONG, "After", "Ask billing."]),
        (LONG, "", ["Removed", LONG]),
        ("", LONG, ["Added", LONG]),
    ],
)
def test_only_a_small_change_is_marked_in_place(before, after, shown):
    assert texts(parsed(difference(before, after)), "del, ins, dt, dd") == shown
