"""Work must grow no faster than the text. It is counted in function calls, and never timed."""

import sys
from itertools import count

import pytest

from core import Draft, Reply, Source, run_checks
from core.checks.registry import CHECKS
from core.drafts import gives_no_answer, read_rewrite
from core.review.claims import Claim, Quote
from core.review.receipts import matched_by_words
from core.text.sentences import sentence_texts
from core.written import words_so_far

# Each gives its nth item. A shift changes the figures, so that the draft differs from its source.
LISTS = {
    "prices": lambda n, shift: (
        f"- The plan for {n + 2} seats costs ${7 * n + shift} a month [1].\n"
    ),
    "table": lambda n, shift: f"| Plan {n} | ${n + shift}.50 | {n + 3} GB | 4 May {1900 + n} |\n",
    "sums": lambda n, shift: f"So {n + 2} × ${n + 5} = ${n + shift}. ",
    "totals": lambda n, shift: f"Then {n + 2} seats at ${n + 5} is ${n + shift}. ",
    "conversions": lambda n, shift: f"It is {n + 2} miles = {n + shift} km. ",
    "comparisons": lambda n, shift: f"Pro, at ${n + 3}, costs twice as much as Go at ${shift}. ",
    "links": lambda n, shift: f"See https://a.io/{n + shift} for `opt_{n}` in v1.{n}.{shift}.\n",
}
_runs = count()


def calls_in(work):
    calls = count()
    sys.setprofile(lambda _frame, event, _: event in ("call", "c_call") and next(calls))
    try:
        work()
    finally:
        sys.setprofile(None)
    return next(calls)


def draft_of(item, length):
    """With figures that no earlier draft had, so that no cache can hide the work."""
    shift = 10_000 + 1_000 * next(_runs)
    ours, theirs = ("".join(item(n, s) for n in range(length)) for s in (shift + 500, shift))
    return Draft(text=ours, question="What does it cost?", sources=[Source(text=theirs, number=1)])


def with_receipts(draft):
    """Every third sentence is said to need no source, and each other one has its own."""
    pairs = zip(*map(sentence_texts, (draft.text, draft.sources[0].text)), strict=True)
    claims = (
        Claim(text=ours, status="backed", evidence=[Quote(source=1, quote=theirs)])
        if n % 3
        else Claim(text=ours, status="exempt")
        for n, (ours, theirs) in enumerate(pairs)
    )
    return draft.but(claims=tuple(claims))


def growth(work, make):
    """How much more work three times the text takes: 3 if linear, and 9 if quadratic."""
    work(make(2))  # tables and patterns are built on first use
    short, long = make(40), make(120)
    return calls_in(lambda: work(long)) / calls_in(lambda: work(short))


@pytest.mark.slow
@pytest.mark.parametrize("name", LISTS)
@pytest.mark.parametrize("reviewed", [lambda draft: draft, with_receipts], ids=["bare", "receipts"])
def test_the_work_of_the_checks_grows_with_the_length_of_a_list(name, reviewed):
    def make(length):
        return reviewed(draft_of(LISTS[name], length))

    assert growth(lambda draft: run_checks(draft, CHECKS), make) < 4


def test_matching_by_words_reads_the_figures_of_each_source_sentence_once():
    assert growth(matched_by_words, lambda length: draft_of(LISTS["sums"], length)) < 5


def test_a_price_list_in_one_sentence_is_checked_within_a_budget():
    draft = draft_of(lambda n, shift: f"{n + 2} seats cost ${7 * n + shift}, ", 70)
    assert len(draft.text) > 1_500
    assert calls_in(lambda: run_checks(draft, ["facts"])) < 1_500_000
    assert run_checks(draft, ["facts"])


def test_among_many_receipts_a_summary_may_still_repeat_any_of_their_figures():
    lines = [f"The plan for {n + 2} seats costs ${101 + 7 * n}." for n in range(60)]
    backed = [Claim(text=s, status="backed", evidence=[Quote(source=1, quote=s)]) for s in lines]

    def findings(summary):
        claims = [*backed, Claim(text=summary, status="exempt")]
        source = Source(text=" ".join(lines), number=1)
        draft = Draft(text=" ".join([*lines, summary]), sources=[source], claims=claims)
        return [finding.quote for finding in run_checks(draft, ["facts"])]

    assert findings("In short, budget $451.") == []
    assert findings("In short, budget $9,871.") == ["$9,871"]


def test_a_proved_error_is_found_after_any_number_of_doubts():
    doubts = "".join(LISTS["totals"](n, 5_000) for n in range(30))
    found = run_checks(Draft(text=f"{doubts}So 12 × $15 = $170."), ["arithmetic"])
    assert found[0].fix == "12 × $15 = $180"


@pytest.mark.parametrize("filler", ["-", ", ", "\n"])
def test_a_reply_that_runs_away_is_read_to_its_end(filler):
    """A pattern's steps can't be counted, but at this length backtracking would never end."""
    text = filler * (300_000 // len(filler)) + "Yes"
    assert read_rewrite(Reply(text=text), "No") == text.strip()
    assert words_so_far("{ " + text) == "{ " + text
    assert not gives_no_answer(text)
