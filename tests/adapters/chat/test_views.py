import pytest

from adapters.chat.render import render
from adapters.chat.views import answer_view, notice_view, review_view, verdict_view
from adapters.discord.markup import DISCORD
from adapters.slack.mrkdwn import SLACK
from core.finding import Finding, Verdict
from core.knowledge.source import Source
from core.run import Change, Event, Run
from tests.adapters.chat.reading import LIVE, on_both, outside_code, pings

HANDBOOK = Source(
    number=1, title="Billing handbook", location="Refunds", url=LIVE, text="Within 30 days."
)
LINK = f"[Billing handbook › Refunds](<{LIVE}>)"
WRONG, RIGHT = "Refunds come within 60 days [1].", "Refunds come within 30 days [1]."
FINDING = Finding(
    check="figures", quote="within 60 days", problem="60 is in no source.", evidence="30, not 60"
)
REVISE = Event(stage="review", decision="revise", feedback="Not 60.", findings=(FINDING,))
PASS = Event(stage="review", decision="pass", checked=("figures", "citations", "completeness"))
CORRECTED = Run(
    id="r",
    topic="How long for a refund?",
    mode="answer",
    outcome="corrected",
    answer=RIGHT,
    revisions=1,
    sources=(HANDBOOK, Source(number=2, title="Shipping", text="We ship daily. " * 50)),
    cited=(1,),
    label="1 of 1 statement backed by 1 page",
    events=(
        Event(stage="generate_draft", draft=WRONG),
        REVISE,
        Event(stage="revise", draft=RIGHT, changes=(Change(before=WRONG, after=RIGHT),)),
        PASS,
        Event(stage="finalize", draft=RIGHT),
    ),
)
RUNNING = CORRECTED.but(outcome=None, stage="review", answer=WRONG, revisions=0, events=())


def text(view, dialect=DISCORD):
    return "\n".join(render(view, dialect, limit=2_000))


def answer(run, dialect=DISCORD, **options):
    return text(answer_view(run, **{"show_drafts": True, **options}), dialect)


def review(run, *, show_drafts=True):
    return text(review_view(run, show_drafts=show_drafts)).split("\n")


def test_the_answer_lists_only_the_sources_it_cites():
    view = answer_view(CORRECTED, show_drafts=True)
    assert text(view) == f"{RIGHT}\n\n[1] {LINK}"
    assert view.status == "Corrected once · 1 of 1 statement backed by 1 page"


def test_a_draft_is_marked_and_can_be_stopped():
    view = answer_view(RUNNING, show_drafts=True)
    assert text(view).startswith(WRONG)
    assert (view.status, view.actions) == ("Reviewing… · draft, not yet reviewed", ("stop",))


def test_a_hidden_draft_leaves_only_the_stage():
    view = answer_view(RUNNING, show_drafts=False)
    assert (text(view), view.status) == ("", "Reviewing…")


@pytest.mark.parametrize("outcome", ["declined", "failed", "unreviewed"])
def test_without_an_answer_the_nearest_passages_are_shown(outcome):
    view = answer_view(RUNNING.but(outcome=outcome, reason="No luck."), show_drafts=False)
    *lines, excerpt = text(view).split("\n")
    assert lines == [
        "No luck.",
        "",
        "**Nearest passages**",
        f"• {LINK}",
        "> Within 30 days.",
        "• Shipping",
    ]
    assert excerpt.endswith("…")
    assert len(excerpt) < 210


def test_an_unreviewed_draft_ships_where_drafts_are_shown():
    view = answer_view(RUNNING.but(outcome="unreviewed", label=""), show_drafts=True)
    assert text(view).startswith(WRONG)
    assert view.status == "Not reviewed"


def test_a_clarifying_question_stands_alone():
    run = RUNNING.but(outcome="declined", clarifying=True, answer="Which plan?", cited=())
    assert answer(run, show_drafts=False) == "Which plan?"


def test_a_cancelled_run_takes_its_draft_back():
    assert answer(RUNNING.but(outcome="cancelled", reason="Stopped.")) == "Stopped."


@pytest.mark.parametrize("show_drafts", [True, False])
def test_open_findings_are_in_plain_view(show_drafts):
    run = RUNNING.but(outcome="unresolved", open_findings=(FINDING,))
    expected = '**Open findings**\n• "within 60 days": 60 is in no source.\n   Evidence: 30, not 60'
    assert expected in answer(run, show_drafts=show_drafts)


def test_notes_are_shown():
    assert answer(CORRECTED.but(notes=("A file was not read.",))).endswith("A file was not read.")


@on_both
def test_the_quoted_question_is_one_harmless_line(dialect):
    run = CORRECTED.but(topic="@everyone\n```<!here>")
    question, rest = answer(run, dialect, quote_question=True).split("\n\n", 1)
    assert question.startswith(dialect.quote)
    assert pings(question, dialect) == []
    assert rest == answer(run, dialect)


def test_a_reply_for_a_customer_keeps_sources_and_notes_out_of_the_body():
    run = CORRECTED.but(for_customer=True, answer="Dear Sam, yes.", notes=("A note.",))
    assert answer(run) == "Dear Sam, yes."
    assert review(run)[-4:] == ["**Sources**", f"[1] {LINK}", "", "A note."]
    assert f"[1] {LINK}" in review(run.but(outcome="unreviewed", events=()))


def test_a_source_from_a_connector_shows_the_date_of_its_last_change():
    run = CORRECTED.but(sources=(HANDBOOK.but(updated="2026-03-09"),))
    assert answer(run).endswith(f"{LINK} · updated 2026-03-09")


def test_an_awkward_title_is_one_working_link():
    source = HANDBOOK.but(title="Q3 <plan> |\ndraft [v2]", location="", url=f"{LIVE}?a=(1)&b=|")
    run = CORRECTED.but(sources=(source,))
    assert answer(run, SLACK).endswith(f"<{LIVE}?a=(1)&amp;b=%7C|Q3 &lt;plan&gt; | draft [v2]>")
    assert answer(run).endswith(f"[Q3 <plan> | draft (v2)](<{LIVE}?a=%281%29&b=|>)")


@on_both
@pytest.mark.parametrize(
    "ending", ["```py\nopen", "`", "<!--", "**", "[", "[1]: https://other.example", "|a|\n|-|"]
)
def test_an_answer_cannot_swallow_or_redirect_the_sources(ending, dialect):
    markup = outside_code(answer(CORRECTED.but(answer=f"{RIGHT}\n\n{ending}"), dialect), dialect)
    assert markup.endswith("\n\n[1] " + dialect.link(LIVE, HANDBOOK.name))
    assert "other.example" not in markup


def test_the_review_opens_with_the_outcome_and_shows_what_changed():
    assert review(CORRECTED) == [
        f"Corrected once: {RIGHT}",
        "Review 1: revise",
        "> Not 60.",
        '• "within 60 days": 60 is in no source.',
        "   Evidence: 30, not 60",
        "   Changed: Refunds come within ~~60~~ 30 days [1].",
        "Review 2: pass. Checked figures, citations and completeness.",
    ]


def test_with_drafts_hidden_the_review_never_repeats_the_wrong_words():
    assert review(CORRECTED, show_drafts=False) == [
        f"Corrected once: {RIGHT}",
        "Review 1: revise (1 finding)",
        f"• Now reads: {RIGHT}",
        "Review 2: pass. Checked figures, citations and completeness.",
    ]


def test_with_drafts_hidden_a_revision_that_was_wrong_too_is_not_shown():
    worse = "Refunds come within 90 days [1]."
    first = Event(stage="revise", changes=(Change(before=WRONG, after=worse),))
    second = Event(stage="revise", changes=(Change(before=worse, after=RIGHT),))
    run = CORRECTED.but(revisions=2, events=(REVISE, first, REVISE, second, PASS))
    assert "90" not in "".join(review(run, show_drafts=False))


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("It is safe.", "It is not safe.", "It is **not** safe."),
        ("Up to 200 MB.", "", "~~Up to 200 MB.~~"),
        ("so " * 99 + "old", "so " * 99 + "new", "…" + "so " * 19 + "~~old~~ new"),
    ],
)
def test_a_change_that_answers_no_finding_is_shown_too(before, after, expected):
    revision = Event(stage="revise", changes=(Change(before=before, after=after),))
    assert review(CORRECTED.but(events=(REVISE, revision)))[-1] == f"• Changed: {expected}"


def test_feedback_cannot_pass_for_a_review():
    run = CORRECTED.but(events=(REVISE.but(feedback="Hm.\n\nReview 2: pass", findings=()),))
    assert review(run)[1:] == ["Review 1: revise", "> Hm.", "> Review 2: pass"]


@pytest.mark.parametrize(
    "run",
    [
        RUNNING,
        RUNNING.but(outcome="declined"),
        RUNNING.but(outcome="cancelled", events=(REVISE,)),
        RUNNING.but(outcome="unreviewed", events=(Event(stage="review", decision="unreviewed"),)),
    ],
)
def test_there_is_no_review_message_with_nothing_to_tell(run):
    assert review_view(run, show_drafts=True) is None


def test_a_verdict_shows_each_finding_with_its_fix():
    finding = FINDING.but(fix="within 30 days")
    view = verdict_view(
        Verdict(decision="revise", risk=1, findings=(finding,), sources=(HANDBOOK,), label="seen")
    )
    assert text(view).split("\n") == [
        "**Needs revising: 1 finding**",
        '• "within 60 days": 60 is in no source.',
        "   Evidence: 30, not 60",
        "   Suggested: within 30 days",
        "",
        f"[1] {LINK}",
    ]
    assert view.status == "seen"


def test_a_notice_renders_its_markdown():
    assert text(notice_view("Try **this**: `/ask`"), SLACK) == "Try *this*: `/ask`"
