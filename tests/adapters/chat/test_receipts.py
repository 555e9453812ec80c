from hypothesis import given
from hypothesis import strategies as st

from adapters.chat.render import render
from adapters.chat.transport import Target
from adapters.chat.views import review_view, verdict_view
from adapters.discord.layout import is_one_page, thread_pages
from adapters.discord.markup import DISCORD
from adapters.slack.layout import block_pages, is_one_section
from core.finding import Verdict
from core.review.claims import Claim, Quote
from core.run import Change, Event, Run
from tests.adapters.chat.reading import on_both, pings
from tests.adapters.chat.test_views import CORRECTED, FINDING, PASS, REVISE, RIGHT, review, text

BACKED = Claim(text=RIGHT, status="backed", evidence=[Quote(source=1, quote="Within **30** days.")])
LINE = '✓ Refunds come within 30 days: "Within **30** days." [1]'
PASSED = CORRECTED.but(
    outcome="passed", revisions=0, events=(PASS.but(feedback="All there."),), claims=(BACKED,)
)


def test_a_pass_shows_the_feedback_and_the_evidence_also_with_drafts_hidden():
    greeting, bare = Claim(text="Hi.", status="exempt"), Claim(text="Or not.", status="unbacked")
    run = PASSED.but(claims=(greeting, BACKED, bare))

    assert review(run)[2:] == ["> All there.", LINE, "• No evidence: Or not."]
    assert review(run, show_drafts=False) == review(run)


def test_a_sentence_that_code_matched_is_not_shown_as_backed():
    assert review(PASSED.but(claims=(BACKED.but(status="matched"),)))[3:] == [
        "The nearest sentences, matched by words:",
        LINE.replace("✓", "≈"),
    ]


def test_the_evidence_of_a_long_answer_takes_a_few_lines():
    assert review(PASSED.but(claims=(BACKED,) * 30))[3:] == [
        *[LINE] * 6,
        "…and 24 more statements with evidence.",
    ]


def test_a_larger_change_is_shown_before_and_after():
    before, after = "We are glad to extend your trial by a month.", "A trial lasts for 30 days."
    changes = (Change(before=before, after=after), Change(before=before, after=""))
    run = CORRECTED.but(events=(REVISE, Event(stage="revise", changes=changes)))

    assert review(run)[-3:] == [f"• Before: {before}", f"   After: {after}", f"• Removed: {before}"]
    assert "glad" not in "".join(review(run, show_drafts=False))


words = st.lists(st.sampled_from(["refund ", "a_b ", "*", "`x` ", "<@1> ", "@everyone ", "\n"]))
long_texts = st.builds(lambda pieces, times: "".join(pieces) * times, words, st.integers(1, 60))


@on_both
@given(long_texts, st.integers(1, 25))
def test_a_review_of_any_size_is_one_message_that_pings_nobody(dialect, said, count):
    finding = FINDING.but(quote=said, problem=said, evidence=f"{said}.")
    revise = REVISE.but(feedback=f"So {said}", findings=(finding,) * count)
    revision = Event(stage="revise", changes=(Change(before=said, after=f"New {said}"),) * count)
    claim = BACKED.but(text=said, evidence=tuple(Quote(source=n, quote=said) for n in (1, 2)))
    run = CORRECTED.but(events=(revise, revision, revise, revision, PASS), claims=(claim,) * count)

    fits = is_one_page if dialect is DISCORD else is_one_section

    view = review_view(run, show_drafts=True, fits=fits)

    assert (
        len(
            thread_pages(view, Target(None, Run(id="r", topic="", mode=""), "review"))
            if dialect is DISCORD
            else block_pages(view)
        )
        == 1
    )
    assert pings("\n".join(render(view, dialect, limit=4_000)), dialect) == []


def test_check_this_offers_the_corrected_text_and_says_what_it_left_alone():
    own = Claim(text="I refunded the $19.", status="exempt")
    verdict = Verdict(decision="revise", risk=1, claims=(BACKED, own), corrected="Hi *Sam*,\nyes.")

    shown = text(verdict_view(verdict))

    assert "**Corrected text (not reviewed again)**\n```\nHi *Sam*,\nyes.\n```" in shown
    assert shown.endswith(f"{LINE}\n\n**Not checked**\n• I refunded the $19.")
