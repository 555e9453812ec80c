import pytest

from adapters.chat.desk_views import call_view
from adapters.chat.render import render
from adapters.chat.views import answer_view, review_view
from adapters.discord.markup import DISCORD
from core.desk.messages import Call
from core.run import Amendment
from tests.adapters.chat.reading import on_both, pings
from tests.adapters.chat.test_views import CORRECTED, FINDING, LINK, RIGHT, answer, text

STAFFED = CORRECTED.but(staffed=True)
DECLINED = STAFFED.but(outcome="declined", answer="", cited=(), reason="Nothing was found.")
CALL = Call(staff=("U1",), channel=None, searched="The handbook", open_points=("Which plan?",))


def amended(run, kind, **changes):
    return run.but(amendment=Amendment(kind=kind, by="Sam"), **changes)


@pytest.mark.parametrize(
    ("run", "actions"),
    [
        (CORRECTED, "up down"),
        (DECLINED.but(staffed=False), "up down"),
        (STAFFED, "up down call correct remove"),
        (STAFFED.but(outcome="unresolved"), "call up down correct remove"),
        (DECLINED, "call up down write"),
        (DECLINED.but(clarifying=True, answer="Which plan?"), "up down call write"),
        (DECLINED.but(outcome="failed"), "retry up down call write"),
        (STAFFED.but(outcome="unreviewed"), "retry up down call correct remove"),
        (STAFFED.but(outcome="cancelled"), "retry"),
        (STAFFED.but(outcome=None), "stop"),
        (amended(DECLINED, "corrected", answer="Yes."), "up down call correct remove"),
        (amended(STAFFED, "removed", answer=""), "call write"),
    ],
)
def test_the_buttons_follow_the_outcome_and_whether_there_is_staff(run, actions):
    assert answer_view(run, show_drafts=True).actions == tuple(actions.split())


@pytest.mark.parametrize("show_drafts", [True, False])
@pytest.mark.parametrize(
    "run", [DECLINED, STAFFED.but(outcome="unresolved", open_findings=(FINDING,), cited=())]
)
def test_a_correction_stands_alone_and_its_links_are_live(run, show_drafts):
    run = amended(run, "corrected", answer="See https://staff.example/a.")
    view = answer_view(run, show_drafts=show_drafts)
    assert (text(view), view.status) == ("See <https://staff.example/a>.", "Corrected by Sam")
    assert review_view(run, show_drafts=show_drafts) is None


def test_an_approved_answer_keeps_its_sources_and_its_review_and_gains_no_link():
    run = amended(STAFFED, "approved", answer=f"{RIGHT} https://model.example")
    assert answer(run) == f"{RIGHT} `https://model.example`\n\n[1] {LINK}"
    assert review_view(run, show_drafts=True) is not None


def test_a_removed_answer_leaves_none_of_its_words():
    run = amended(STAFFED, "removed")
    view = answer_view(run, show_drafts=True)
    assert (text(view), view.status) == ("This answer was removed.", "Removed by Sam")
    assert review_view(run, show_drafts=True) is None


def test_a_call_tells_the_question_what_was_searched_and_what_stayed_open():
    assert text(call_view(DECLINED, CALL, link="https://chat.example/1")).split("\n\n") == [
        "**Somebody asks for a person** · [Open the thread](<https://chat.example/1>)\n"
        "> How long for a refund?",
        "**Searched**\nThe handbook",
        "**Still open**\n• Which plan?",
    ]


@on_both
def test_nothing_in_a_call_or_a_correction_pings(dialect):
    loud = "@everyone <!here> <@123> <@U1>"
    run = amended(DECLINED, "corrected", topic=loud, answer=loud)
    call = CALL.but(searched=loud, open_points=(loud,))
    assert pings(text(call_view(run, call), dialect) + answer(run, dialect), dialect) == []


def test_a_long_call_fits_one_message_and_counts_what_it_leaves_out():
    long = "word " * 999
    call = CALL.but(searched=long, open_points=(long,) * 10)
    (part,) = render(call_view(DECLINED.but(topic=long), call), DISCORD, limit=1_600)
    assert part.endswith("• and 7 more")
