import pytest

from core.assistant import Posted
from core.desk.approved import Approved
from core.desk.approving import ApprovalFacts, ApprovalRequest, plan_approval
from core.desk.plans import (
    Vote,
    gap_after_vote,
    marked_as_wrong,
    plan_ending,
    plan_removal,
)
from core.desk.record import Record
from core.knowledge.source import Source
from core.question import Origin, Question
from core.run import Amendment, Run

QUESTION = "Can annual plans be refunded?"
PAGE = Source(number=1, text="Within 30 days.", document="billing.md", collection="default")
UP, DOWN = Vote(up=True), Vote(up=False)
AMENDED = Amendment(kind="approved", by="Sam")


def saved(answer_id, question=QUESTION):
    fields = {"answer": "Yes.", "collection": "default", "author": "Sam", "approved_at": 1}
    return Approved(id=answer_id, question=question, **fields)


def ended(outcome="passed", source=PAGE, *, uninvited=False, **fields):
    origin = Origin(platform="slack", channel="C1", user="U1")
    run = Run(id="r", topic=QUESTION, mode="default", answer="Yes.", sources=(source,))
    return Record(
        question=Question(text=QUESTION, origin=origin, uninvited=uninvited),
        run=run.but(outcome=outcome, **fields),
        asked_at=0,
        phase="closed",
        posted=None if uninvited else Posted(address={}, conversation="t"),
    )


def approval(answer="No.", facts=None, **fields):
    names = {"collection": "default", "author": "Sam", "approver": "Sam"}
    request = ApprovalRequest(question=QUESTION, answer=answer, **names, **fields)
    return plan_approval(request, facts or ApprovalFacts(), new_id="new", now=2)


def test_an_approval_takes_over_the_first_answer_that_it_replaces_and_retires_the_rest():
    answers = [
        saved("same", " can ANNUAL plans be refunded?"),
        saved("other", "Is there a trial?"),
        saved("own", "Refunds?").but(run_id="r"),
        saved("edited", "Money back?"),
    ]
    plan = approval(facts=ApprovalFacts(answers=answers), replaces="edited", record=ended())
    assert (plan.answer.id, plan.retire) == ("edited", ["own", "same"])
    assert (approval().answer.id, approval().retire) == ("new", [])


def test_an_approval_names_its_documents_and_whose_words_it_holds():
    facts = ApprovalFacts(askers={"slack:U2", ""}, in_gap=[ended(source=saved("old").as_source())])
    plan = approval(facts=facts, record=ended(), writers={"slack:USTAFF"})
    assert (plan.sources, plan.inherits) == ([PAGE], {"old"})
    assert plan.people == {
        ("slack:USTAFF", "answer"),
        ("slack:U1", "question"),
        ("slack:U2", "question"),
    }
    assert approval(record=ended("declined")).sources == []


@pytest.mark.parametrize(
    ("answer", "replaces", "suspended"),
    [("Yes.", None, set()), ("No.", None, {"old"}), ("No.", "old", set())],
)
def test_only_a_correction_suspends_the_answer_that_a_run_relied_on(answer, replaces, suspended):
    record = ended(source=saved("old").as_source())
    assert (
        approval(
            answer,
            ApprovalFacts(answers=[saved("old", "Refunds?")]),
            record=record,
            replaces=replaces,
        ).edit.suspend
        == suspended
    )


def test_a_removal_retires_suspends_and_leaves_the_question_unanswered():
    plan = plan_removal(ended(source=saved("old").as_source()), ["own"], by="slack:U9", name="Sam")
    assert (plan.retire, plan.suspend, plan.is_answered) == (["own"], {"old"}, False)
    assert (plan.record.run.answer, plan.record.run.amendment.kind) == ("", "removed")


@pytest.mark.parametrize(
    ("vote", "earlier", "downs", "missed", "amendment", "change"),
    [
        (DOWN, None, 1, False, None, "join"),
        (DOWN, UP, 1, False, None, "join"),
        (DOWN, DOWN, 1, False, None, "unchanged"),
        (DOWN, None, 1, False, AMENDED, "unchanged"),
        (UP, DOWN, 0, False, None, "leave"),
        (UP, DOWN, 1, False, None, "unchanged"),
        (UP, DOWN, 0, True, None, "unchanged"),
    ],
)
def test_a_gap_follows_the_down_votes(vote, earlier, downs, missed, amendment, change):
    run = ended(amendment=amendment).run
    assert gap_after_vote(run, vote, earlier, downs=downs, missed=missed) == change


def test_a_reason_lasts_as_long_as_its_down_vote():
    explained = Vote(up=False, reason="Too old.")
    assert (DOWN.replacing(explained), UP.replacing(explained)) == (explained, UP)


@pytest.mark.parametrize(
    ("outcome", "uninvited", "opens_gap", "delivers"),
    [
        ("passed", True, False, True),
        ("declined", False, True, True),
        ("declined", True, True, False),
        ("failed", False, False, True),
        ("failed", True, True, False),
    ],
)
def test_an_uninvited_run_that_fell_short_is_a_silent_gap(outcome, uninvited, opens_gap, delivers):
    plan = plan_ending(ended(outcome, uninvited=uninvited))
    assert (plan.opens_gap, plan.delivers) == (opens_gap, delivers)


def test_what_staff_approved_is_never_marked_as_wrong():
    assert marked_as_wrong(ended().run, by="later").corrected_by == "later"
    assert marked_as_wrong(ended(amendment=AMENDED).run, by="later") is None
