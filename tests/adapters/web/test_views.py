import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from adapters.web.views.clipboard import plain_text
from adapters.web.views.markdown import render_markdown
from adapters.web.views.review import verdict_view
from adapters.web.views.run import run_page
from core.finding import Finding
from core.run import Lookup
from tests.adapters.web.conftest import MODEL
from tests.adapters.web.example_run import (
    CLARIFYING,
    CORRECTED,
    FAILED,
    REVIEWING,
    STARTED,
    UNRESOLVED,
    VERDICT,
)

LIVE = "https://docs.example.com/ü?a=1&b=2"
MARKUP = '"><img src=x><script>alert(1)</script>'


def parsed(html):
    return BeautifulSoup(str(html), "html.parser")


def rendered(text):
    return parsed(render_markdown(text, urls=frozenset({LIVE}), citations=frozenset({1, 2})))


def texts(page, selector):
    return [element.get_text() for element in page.select(selector)]


@pytest.mark.parametrize(
    ("text", "shown", "links"),
    [
        (f"See {LIVE}.", f"See {LIVE}.", [LIVE]),
        (f"[the **docs**]({LIVE})", "the docs", [LIVE]),
        (f"<{LIVE}>", LIVE, [LIVE]),
        (f"{LIVE}&secret=1", f"{LIVE}&secret=1", []),
        ("[here](https://other.example)", "here (https://other.example)", []),
        ("https://a.example/__init__.py", "https://a.example/__init__.py", []),
        ("[here](javascript:go)", "here (javascript:go)", []),
        ("![chart](https://other.example/c.png)", "chart (https://other.example/c.png)", []),
        ("So [1, 2], not [9] or `a[1]`", "So [1][2], not [9] or a[1]", ["#source-1", "#source-2"]),
        ("So [1-2].", "So [1][2].", ["#source-1", "#source-2"]),
        ("So [1–2], [2; 1]", "So [1][2], [2][1]", [f"#source-{n}" for n in (1, 2, 2, 1)]),
        ("Not [1-3], [0-1] or argv[1]", "Not [1-3], [0-1] or argv[1]", []),
        ("[1]: https://other.example", "[1]: https://other.example", ["#source-1"]),
        ("List<String> & <b>more</b>", "List<String> & <b>more</b>", []),
    ],
)
def test_only_live_urls_and_real_citations_are_links(text, shown, links):
    page = rendered(text)
    assert page.get_text().strip() == shown
    assert [link["href"] for link in page.select("a")] == links


@pytest.mark.parametrize(
    "text",
    [
        r"So \(a_1 * b_2 * c\) is \(\frac{1}{2}\).",
        r"\[ x = \{1\,000\} \\ y \]",
        "\\[\n\\alpha_1 \\% b_1\n\\]",
        r"$$a \\ b_{1} * c_{2} *$$",
        r"Either $\{x\}$ or $2 \times 3\%$.",
        r"\begin{align*} a \\ b \end{align*}",
        r"Open \\files\_shared\a or C:\Users.",
    ],
)
def test_formulas_and_paths_keep_their_backslashes_on_the_page_and_in_a_copy(text):
    assert rendered(text).get_text().strip() == plain_text(text) == text


def test_prices_and_escaped_brackets_are_no_formulas():
    page = rendered(r"From $5 **a\_b** to $9, or \$15 \[beta\].")
    assert page.get_text().strip() == "From $5 a_b to $9, or $15 [beta]."
    assert texts(page, "strong") == ["a_b"]
    assert texts(rendered("Set ${A} to `$`, or ${B} **c** /$D."), "code, strong") == ["$", "c"]


PIECES = [
    *"$\\[]()<>!*_`#|\"'\n &:-",
    "\n\n",
    "```",
    "~~",
    "[1]",
    "|a|\n|-:|\n",
    LIVE,
    MARKUP,
    "js:x",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join))
def test_no_markdown_can_run_or_fetch_anything(text):
    allowed = "p a br em strong s code pre ul ol li blockquote hr h3 h4 h5 h6"
    for element in rendered(text).find_all():
        assert element.name in f"{allowed} table thead tbody tr th td".split()
        assert element.attrs.keys() <= {"href", "rel", "class", "dir", "start", "aria-label"}
        assert element.get("href") in (None, LIVE, "#source-1", "#source-2")


def test_emphasis_nested_a_thousand_deep_still_renders():
    assert "deep" in render_markdown(
        "*" * 2000 + "deep" + "*" * 2000, urls=frozenset(), citations=frozenset()
    )


def test_a_corrected_run_shows_its_work():
    page = parsed(run_page(CORRECTED, MODEL))
    assert texts(page, "#status") == ["Corrected once checked against 1 source"]
    assert texts(page, "#answer strong") == ["within 30 days"]
    assert texts(page, "section > .sources bdi") == ["Billing handbook › Refunds"]
    assert texts(page, ".badge") == ["Revise", "Pass"]
    assert 'says "within 30 days of purchase"' in texts(page, ".findings dd")[0]
    assert (texts(page, "del"), texts(page, "ins")) == (["60"], ["30"])
    assert "trial model" not in page.get_text()


@pytest.mark.parametrize("problem", ["It is too vague.", "It names no plan."])
def test_feedback_is_shown_once_whether_or_not_a_finding_repeats_it(problem):
    review = {
        "feedback": "It is too vague.",
        "findings": (Finding(check="reviewer", quote="", problem=problem),),
    }
    run = CORRECTED.but(events=(CORRECTED.events[0], CORRECTED.events[1].but(**review)))

    for html in (run_page(run, MODEL), verdict_view("Soon.", VERDICT.but(**review))):
        shown = parsed(html).get_text()
        assert (shown.count("It is too vague."), shown.count(problem)) == (1, 1)


@pytest.mark.parametrize(
    ("run", "words", "buttons"),
    [
        (REVIEWING, ["not yet reviewed"], ["Stop"]),
        (
            UNRESOLVED,
            ["Still open", "The revisions are used up."],
            ["Copy", "Copy with sources", "Send"],
        ),
        (FAILED, ["The model is out of reach.", "Nearest passages"], ["Try again", "Send"]),
        (CLARIFYING, ["Needs more detail", "Which plan?", "Your answer"], ["Send"]),
        (
            FAILED.ended("declined", "I don't know."),
            ["I don't know.", "Reword the question"],
            ["Send"],
        ),
    ],
)
def test_a_run_says_where_it_stands(run, words, buttons):
    page = parsed(run_page(run, MODEL.but(trial=True)))
    assert all(phrase in page.get_text() for phrase in (*words, "This is the trial model."))
    assert texts(page, "button") == buttons


@pytest.mark.parametrize(("run_id", "text"), [("r1", f"</textarea>{MARKUP}"), ("gone", "")])
async def test_a_question_comes_back_for_rewording_as_it_was_typed(client, assistant, run_id, text):
    assistant.show(FAILED.but(topic=f"</textarea>{MARKUP}"))
    response = await client.get("/", params={"again": run_id})
    assert texts(parsed(await response.text()), "textarea") == [text]


@pytest.mark.parametrize(
    ("changes", "listed"),
    [
        ({"unanswered": ("VAT", "Monthly plans can't.", "fund")}, ["VAT", "fund"]),
        ({"unanswered": ("Monthly plans",)}, ["Monthly plans"]),
        ({"unanswered": (MARKUP,)}, [MARKUP]),
    ],
)
def test_what_stays_unanswered_is_listed_unless_the_answer_says_it(changes, listed):
    page = parsed(run_page(CORRECTED.but(**changes), MODEL))
    assert texts(page, ".unanswered li") == listed
    assert ("Not in the documents" in page.get_text()) == bool(listed)


LOOKUPS = (
    Lookup(searches=("refund window",), pages=("Billing handbook",)),
    Lookup(searches=("chargeback",), in_reference=True),
)


@pytest.mark.parametrize(
    ("run", "steps"),
    [
        (REVIEWING, ["Looked further", "Draft", "Looked in the reference", "Reviewing…"]),
        (STARTED, ["Looked further", "Looked in the reference", "Looking up…"]),
    ],
)
def test_each_lookup_is_a_step_on_the_way(run, steps):
    page = parsed(run_page(run.but(lookups=LOOKUPS), MODEL))
    assert [step.contents[0].strip() for step in page.select(".trace h3")] == steps
    assert texts(page, ".trace dd") == ["refund window", "Billing handbook", "chargeback"]


def with_markup(data, key=""):
    if isinstance(data, dict):
        return {name: with_markup(value, name) for name, value in data.items()}
    if isinstance(data, tuple):
        return [with_markup(value, key) for value in data]
    fixed = key in ("stage", "outcome", "decision", "grade", "kind")
    return MARKUP if isinstance(data, str) and not fixed else data


def test_every_text_of_a_run_or_verdict_stays_text():
    run = CORRECTED.but(open_findings=VERDICT.findings, notes=("a",), lookups=LOOKUPS)
    run = run.model_validate(with_markup(run.model_dump()))
    verdict = VERDICT.model_validate(with_markup(VERDICT.model_dump()))
    for html in (run_page(run, MODEL), verdict_view(MARKUP, verdict)):
        assert "<img" not in html
        assert "<script>" not in html
        assert not parsed(html).select(".sources a")
        assert MARKUP in parsed(html).get_text()


@given(st.text("ab<", min_size=1), st.lists(st.tuples(st.text("ab<", max_size=3), st.integers())))
def test_marking_findings_keeps_the_checked_text_whole(text, quotes):
    findings = tuple(Finding(check="c", quote=q, problem="p", start=at) for q, at in quotes)
    page = parsed(verdict_view(text, VERDICT.but(findings=findings)))
    assert texts(page, ".plain") == [text]
