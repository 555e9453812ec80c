import pytest

from adapters.web.views.clipboard import plain_text
from adapters.web.views.run import run_page
from tests.adapters.web.conftest import MODEL
from tests.adapters.web.example_run import CLARIFYING, CORRECTED, FINDING
from tests.adapters.web.test_views import MARKUP, parsed, texts

CLEAN = "Annual plans can be refunded within 30 days of purchase. Monthly plans can't."


def buttons(run):
    found = parsed(run_page(run, MODEL)).select("[data-action=copy]")
    return {button.get_text(): button for button in found}


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("## Steps\n\nRun `a_b` **now**, *please*.", "Steps\n\nRun a_b now, please."),
        (r"5 \* 3 is \$15 &amp; \#1", "5 * 3 is $15 & #1"),
        ("Do:\n\n* one\n  * deep\n* two", "Do:\n\n• one\n   • deep\n• two"),
        ("3. one\n4. two", "3. one\n4. two"),
        ("[The docs](https://a.example/x_y_z)", "The docs (https://a.example/x_y_z)"),
        ("<https://a.example/__init__> a@b.example", "https://a.example/__init__ a@b.example"),
        ("```py\n  # a *b*\nc = d[1]\n```", "  # a *b*\nc = d[1]"),
        ("|Plan|Days|\n|-|-|\n|**Annual**|30|", "Plan   | Days\n-------+-----\nAnnual | 30"),
        ("Regards,\nSam", "Regards,\nSam"),
        ("~~$15~~ $12", "~$15~ $12"),
    ],
)
def test_markdown_is_copied_as_readable_text(markdown, text):
    assert plain_text(markdown) == text


def test_copy_holds_the_answer_and_nothing_meant_for_the_asker():
    run = CORRECTED.but(notes=("Not read.",), unanswered=("VAT",), open_findings=(FINDING,))
    button = buttons(run)["Copy"]
    html = parsed(button["data-html"])
    assert button["data-text"] == html.get_text().strip() == CLEAN
    assert texts(html, "strong") == ["within 30 days"]


def test_copy_with_sources_keeps_the_marks_and_says_what_they_stand_for():
    source = "[1] Billing handbook › Refunds https://docs.example.com/billing#refunds"
    button = buttons(CORRECTED)["Copy with sources"]
    assert button["data-text"] == f"{CLEAN.replace('.', ' [1].')}\n\n{source}"
    assert texts(parsed(button["data-html"]), "div") == [source]


@pytest.mark.parametrize(("run", "labels"), [(CORRECTED.but(cited=()), ["Copy"]), (CLARIFYING, [])])
def test_only_what_there_is_can_be_copied(run, labels):
    assert list(buttons(run)) == labels


def test_copied_html_can_run_and_fetch_nothing():
    source = CORRECTED.sources[0].but(title=MARKUP)
    run = CORRECTED.but(answer=f"{MARKUP} ![a](https://a.example/a)", sources=(source,))
    for button in buttons(run).values():
        assert not parsed(button["data-html"]).select("img, script, a")
