"""Ranking, and whether the best passages cover the question."""

import pytest

from core.knowledge.candidates import Candidate, Statistics
from core.knowledge.coverage import covers
from core.knowledge.follow_up import probes_for
from core.knowledge.ranking import rank
from core.knowledge.search import Query
from core.knowledge.source import Source
from core.knowledge.terms import terms
from core.question import Turn


def passage(text, *similarities, heading="", document=None):
    indexed = " ".join(terms(heading)), " ".join(terms(text))
    return Candidate(Source(text=text), document or hash(text), *indexed, similarities)


def judge(question, candidates, *, history=(), passages=100, floor=0.1):
    probes = probes_for(Query(text=question, collections=None, history=history))
    holders = {k: sum(c.count(k) > 0 for c in candidates) for p in probes for k in p.keywords}
    statistics = Statistics(passages, 5 * passages, holders)
    ranked = rank(candidates, probes, statistics)
    covered = covers(ranked, probes, statistics, floors=[floor] * len(probes))
    return [candidate.source.text for candidate in ranked], covered


@pytest.mark.parametrize(
    ("worse", "better"),
    [
        (passage("replica lag read"), passage("lag read replica")),
        (passage("replica", heading="lag"), passage("lag", heading="replica")),
        (passage("replica a", 0.3), passage("replica b", 0.6)),
        (passage("standby", 0.6), passage("read replica, not yet embedded")),
        (passage("replicator"), passage("replica")),
    ],
)
def test_what_ranks_a_passage_higher(worse, better):
    assert judge("read replica", [worse, better])[0] == [better.source.text, worse.source.text]


def test_one_document_leaves_room_for_another_that_is_nearly_as_good():
    same = [passage(f"refund {n}", document=1) for n in range(3)]
    assert judge("refund", [*same, passage("refund by post")])[0][1] == "refund by post"


def test_one_shared_word_covers_in_a_small_collection_only():
    question, candidates = "Is there a refund window for students?", [passage("refund rules")]
    assert judge(question, candidates, passages=3)[1]
    assert not judge(question, candidates, passages=30_000)[1]


def test_small_talk_covers_nothing():
    assert not judge("Hello, I need help with pastry", [passage("Hello! Need help?")])[1]


def test_a_long_message_is_covered_by_its_subject():
    story = " ".join(f"word{n}" for n in range(60))
    assert judge(f"{story} Is the annual plan refunded?", [passage("annual plan refund")])[1]


def test_similarity_covers_only_beyond_that_of_unrelated_texts():
    candidates = [passage("refund", 0.55)]
    assert judge("my money back", candidates, floor=0.1)[1]
    assert not judge("my money back", candidates, floor=0.5)[1]


def test_a_chain_of_follow_ups_goes_back_to_its_subject_and_no_further():
    texts = ("Where is my parcel?", "Is the monthly plan refunded?", "And the annual one?")
    history = tuple(Turn(speaker="asker", text=text) for text in texts)
    _, context = probes_for(Query(text="What about students?", collections=None, history=history))
    assert {"refund", "annual"} <= context.terms.keys()
    assert "parcel" not in context.terms


def test_a_long_conversation_does_not_outvote_a_new_subject():
    earlier = "annual monthly plan refund invoice receipt tax card bank transfer coupon"
    history = (Turn(speaker="asker", text=earlier),)
    ranked, _ = judge("parcel tracking", [passage(earlier), passage("parcel")], history=history)
    assert ranked[0] == "parcel"


def test_a_copy_on_another_page_is_still_a_copy():
    places = ("Fees", "Fees › page 2", "Fees › slide 7", "Fees › rows 3–9")
    copies = [Candidate(Source(text="refund", location=at), 1, "", "refund") for at in places]
    assert judge("refund", copies)[0] == ["refund"]
