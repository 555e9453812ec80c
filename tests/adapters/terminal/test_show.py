import io
import json
import re
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.terminal.show import show_diagnoses, show_found, show_run, show_verdict
from adapters.terminal.text import console_on, markdown
from adapters.terminal.views import Progress
from core.diagnosis import Diagnosis
from core.knowledge.search import Found
from core.review.claims import Claim, Quote
from core.run import Change, Event
from tests.adapters.web.example_run import (
    CLARIFYING,
    CORRECTED,
    FAILED,
    FINDING,
    REFUNDS,
    REVISING,
    RIGHT,
    UNRESOLVED,
    VERDICT,
    WRITING,
)

HOSTILE = "[bold]x[/nope] :smile: List<String> \x1b]0;title\x07 \x9b2J <http://a.example/%1B%07>"


class Screen(io.TextIOWrapper):
    def __init__(self, encoding="utf-8"):
        super().__init__(io.BytesIO(), encoding=encoding)

    def isatty(self):
        return True

    def shown(self):
        """Without rich's own colours and cursor moves."""
        self.flush()
        return re.sub(r"\x1b\[[0-9;?]*[AKhlm]", "", self.buffer.getvalue().decode(self.encoding))


@pytest.fixture(autouse=True)
def _a_plain_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "120")
    monkeypatch.setenv("LINES", "10")
    monkeypatch.delenv("FORCE_COLOR", raising=False)


async def snapshots(*runs):
    for run in runs:
        yield run


async def on_screen(monkeypatch, run, encoding="utf-8"):
    monkeypatch.setattr(sys, "stdout", screen := Screen(encoding))
    await show_run(snapshots(WRITING, run), as_json=False)
    return screen.shown()


async def test_a_pipe_gets_only_the_answer(capsys):
    assert await show_run(snapshots(WRITING, CORRECTED), as_json=False) == CORRECTED
    assert capsys.readouterr() == (f"{RIGHT}\n", "")


@pytest.mark.parametrize(
    ("run", "warning"),
    [
        (FAILED, "Failed: The model is out of reach."),
        (UNRESOLVED, '"within 60 days": The source gives another figure.'),
        (WRITING.but(outcome="unreviewed"), "Not reviewed"),
        (WRITING.but(outcome="declined"), "Not in the documents"),
        (CLARIFYING, "Needs more detail: Ask again"),
    ],
)
async def test_a_pipes_warnings_go_to_stderr(capsys, run, warning):
    await show_run(snapshots(run), as_json=False)
    out, err = capsys.readouterr()
    assert out.strip() == run.answer
    assert warning in err


async def test_json_is_only_the_run(capsys):
    await show_run(snapshots(WRITING, FAILED), as_json=True)
    out, err = capsys.readouterr()
    assert (FAILED.model_validate_json(out), err) == (FAILED, "")


async def test_a_terminal_ends_with_answer_sources_reviews_and_status(monkeypatch):
    parts = [
        "refunded within 30 days of purchase [1]",
        "[1] Billing handbook › Refunds  https://docs.example.com/billing#refunds",
        "Review 1: revise",
        "Evidence: Billing handbook",
        "within [-60-]{+30+} days",
        "Review 2: pass",
        "Corrected once · checked against 1 source",
    ]
    assert re.search(
        ".*".join(map(re.escape, parts)), await on_screen(monkeypatch, CORRECTED), re.S
    )


async def test_a_terminal_shows_the_evidence_and_a_larger_change_before_and_after(monkeypatch):
    claim = Claim(text="It is so [1].", status="backed", evidence=[Quote(source=1, quote="So.")])
    change = Change(before="We are glad to extend it by a month.", after="A trial lasts 30 days.")
    run = CORRECTED.but(claims=(claim,), events=(Event(stage="revise", changes=(change,)),))

    shown = " ".join((await on_screen(monkeypatch, run)).split())

    assert f"Before: {change.before} After: {change.after}" in shown
    assert 'Evidence Backed: It is so. "So." [1]' in shown


def test_a_verdict_offers_its_corrected_text_and_lists_what_was_not_checked(capsys):
    own = Claim(text="I refunded the $19.", status="exempt")
    show_verdict(VERDICT.but(corrected="It is [30] days.", claims=(own,)), as_json=False)
    shown = " ".join(capsys.readouterr().out.split())
    assert "(not reviewed again) It is [30] days. Not checked I refunded the $19." in shown


def test_progress_shows_the_newest_words_within_the_screen():
    progress = Progress()
    progress.run = REVISING.but(answer="\n".join(f"line {n}" for n in range(50)))
    console_on(screen := Screen()).print(progress)
    lines = screen.shown().splitlines()
    assert len(lines) < 10
    assert lines[-3:] == ["line 49", "Review 1: revise", "- Revising (1 of 2)"]


async def test_a_models_text_is_neither_markup_nor_an_escape(monkeypatch, capsys):
    finding = FINDING.but(quote=HOSTILE, problem=HOSTILE, evidence=HOSTILE, fix=HOSTILE)
    source = REFUNDS.but(title=HOSTILE, url=HOSTILE, text=HOSTILE)
    run = UNRESOLVED.but(
        answer=HOSTILE, reason=HOSTILE, label=HOSTILE, open_findings=(finding,), sources=(source,)
    )
    await show_run(snapshots(run), as_json=False)
    show_verdict(VERDICT.but(findings=(finding,), feedback=HOSTILE), as_json=False)
    show_found(Found(sources=(source,)), as_json=False)
    show_diagnoses([Diagnosis(subject=HOSTILE, state="broken", detail=HOSTILE, remedy=HOSTILE)])
    for output in (*capsys.readouterr(), await on_screen(monkeypatch, run)):
        assert "[bold]x[/nope] :smile: List<String>" in output
        assert not re.search("[\x1b\x07\x9b]", output)


PIECES = [*"[]()<>!*`#|\n\x1b\x07\x9b", "```", "&#27;", "&#7;", "%1B", "<http://a/", "|a|\n|-|\n"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join))
def test_no_markdown_yields_a_control_character(text):
    console_on(screen := Screen()).print(markdown(text))
    assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f]", screen.shown())


def test_a_narrow_table_loses_no_letter():
    console_on(screen := Screen()).print(markdown(f"|a|b|\n|-|-|\n|{'x' * 90}|{'y' * 90}|"))
    assert (screen.shown().count("x"), screen.shown().count("y")) == (90, 90)


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437"])
async def test_a_terminal_without_utf8_still_shows_everything(monkeypatch, encoding):
    shown = await on_screen(monkeypatch, CORRECTED.but(answer="- 東京\n\n> a\n\n---"), encoding)
    assert "\\u6771\\u4eac" in shown
    assert re.search("Billing handbook [›>] Refunds", shown)


def test_a_verdict_gives_its_findings_and_what_was_checked(capsys):
    show_verdict(VERDICT, as_json=False)
    out = capsys.readouterr().out
    assert "Fix: within 30 days" in out
    assert out.endswith("Needs revising · 1 finding · checked against 1 source\n")
    show_verdict(VERDICT, as_json=True)
    assert json.loads(capsys.readouterr().out)["risk"] == 0.9


@pytest.mark.parametrize(
    ("found", "words"),
    [
        (Found(), "redraft index"),
        (Found(searched=True), "No passage matches."),
        (Found(sources=(REFUNDS,), searched=True), "don't seem to cover this"),
        (Found(sources=(REFUNDS,), searched=True, covered=True), "within 30 days"),
    ],
)
def test_a_search_says_what_it_found(capsys, found, words):
    show_found(found, as_json=False)
    assert words in capsys.readouterr().out
    show_found(found, as_json=True)
    results = json.loads(capsys.readouterr().out)["results"]
    assert [result["document"] for result in results] == [s.document for s in found.sources]


def test_a_diagnosis_comes_with_its_remedy(capsys):
    show_diagnoses(
        [Diagnosis(subject="Slack", state="broken", detail="No scope.", remedy="Add it.")]
    )
    assert capsys.readouterr().out.split() == ["broken", "Slack:", "No", "scope.", "Add", "it."]


async def test_a_clarifying_question_is_shown_with_how_to_answer_it(monkeypatch):
    shown = await on_screen(monkeypatch, CLARIFYING)
    assert re.search(r"Which plan\?.*Needs more detail.*Ask again", shown, re.S)
    assert "Not in the documents" not in shown


async def test_underscores_in_a_url_are_no_emphasis(monkeypatch):
    url = "https://a.example/__init__.py"
    assert url in await on_screen(monkeypatch, CORRECTED.but(answer=f"See {url}"))
