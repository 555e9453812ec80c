"""Receipts in shapes that we don't ask for, and figures in places that are easy to overlook."""

import json

import pytest

from core.drafts import with_plain_citations
from tests.core.looping import answer, documents
from tests.fakes.model import ScriptedModel, problem, receipts

LIMIT = "The limit is 600 requests per hour."
CALL = "```\ncurl https://api.acme.dev/v2/query\n```"


async def reviewed(draft, review, *sources):
    model = ScriptedModel(writer=[draft], reviewer=[review])
    return await answer(model, "Any limit?", found=documents(*sources or [LIMIT]), revisions=0)


@pytest.mark.parametrize(
    "sentences",
    [
        [problem("No source says so.", "1.1")],
        {"1-2": problem("No source says so.")},
        {"1": "problem: No source says so."},
        {"1": {"issue": "No source says so.", "by": ["1.1"]}},
    ],
)
async def test_an_objection_in_any_shape_is_no_pass(sentences):
    run = await reviewed(LIMIT, json.dumps({"sentences": sentences, "decision": "pass"}))

    assert {finding.problem for finding in run.open_findings} == {"No source says so."}


@pytest.mark.parametrize(
    ("entry", "status"),
    [({"problem": "No problem.", "by": ["1.1"]}, "backed"), ({"hm": "?", "by": "1.1"}, "unbacked")],
)
async def test_marks_back_a_sentence_only_if_nothing_is_said_against_it(entry, status):
    run = await reviewed(LIMIT, receipts(entry))

    assert (run.outcome, run.claims[0].status) == ("passed", status)


@pytest.mark.parametrize(
    ("draft", "source", "quote"),
    [
        (CALL.replace("v2/query", "v9/wipe"), CALL, "https://api.acme.dev/v9/wipe"),
        ("For example, extra capacity costs $99 a month [1].", LIMIT, "$99"),
    ],
)
async def test_code_and_examples_are_held_to_the_sources(draft, source, quote):
    run = await reviewed(draft, receipts("1.1"), source)

    assert [finding.quote.split()[0] for finding in run.open_findings] == [quote]


async def test_each_citation_of_a_sentence_leads_to_its_evidence():
    draft = "The limit is 600 requests per hour [2], for each key [3]."

    run = await reviewed(draft, receipts("1.1"), LIMIT, "Keys are secret.", "Hours are long.")

    assert (run.answer.count("[1]"), run.cited) == (2, (1,))


def test_the_mark_of_a_file_search_is_dropped():
    assert with_plain_citations("It is 600【4:0†stats.md】.") == "It is 600."
