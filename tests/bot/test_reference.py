"""Answers from general knowledge, checked against a reference."""

import json

import pytest

from core import Source
from core.question import Turn
from tests.adapters.reference.articles import ARTICLES
from tests.adapters.reference.clients import client_for
from tests.fakes.chat import origin
from tests.fakes.model import ScriptedModel, backing, noting, problem, receipts, wants
from tests.mediawiki import PACKAGES, is_installed, running_wiki

QUESTION = "When was the First Battle of the Marne?"
FOUGHT = "The First Battle of the Marne was fought from 5 to 12 September 1914"
MARNE = Source(kind="reference", title="First Battle of the Marne", text=f"{FOUGHT}.")
TAXIS = "Some 600 taxis took soldiers to the front."


class FakeReference:
    def __init__(self, passages=(MARNE,)):
        self.passages, self.sent = passages, []

    async def articles(self, searches):
        self.sent += searches
        return self.passages


@pytest.mark.parametrize("entry", ["unknown", problem("No source says so."), "1.1"])
async def test_what_the_reference_does_not_hold_stays_and_is_not_backed(start, entry):
    draft = noting(f"{FOUGHT}. {TAXIS}".replace("600 taxis", "$600 taxis"), search=["Marne"])
    model, reference = (
        ScriptedModel(writer=[draft], reviewer=[receipts("1.1", entry)]),
        FakeReference(),
    )

    run = await (await start(model, reference=reference)).ask(QUESTION)

    assert (run.outcome, run.usage.calls, reference.sent) == ("passed", 2, ["Marne"])
    assert run.answer == f"{FOUGHT} [1]. Some $600 taxis took soldiers to the front."
    assert run.label == "general knowledge · 1 of 2 statements backed by 1 page"


async def test_what_the_reviewer_knows_to_be_false_is_still_revised(start):
    reviewer = [receipts({"problem": "They were taxis.", "by": "known"}), receipts("unknown")]
    model = ScriptedModel(writer=["Trams took them."], reviewer=reviewer, reviser=[TAXIS])

    run = await (await start(model, reference=FakeReference())).ask(QUESTION)

    assert (run.outcome, run.answer) == ("corrected", TAXIS)


async def test_a_small_model_keeps_what_the_reference_lacks(start):
    model = ScriptedModel(writer=[f"{FOUGHT.replace('1914', '1915')}. {TAXIS}"], small=True)

    run = await (await start(model, reference=FakeReference())).ask(QUESTION)

    assert (run.outcome, run.answer) == ("corrected", f"{FOUGHT} [1]. {TAXIS}")


@pytest.mark.parametrize(
    ("passages", "caveat"),
    [(None, "the reference could not be reached"), ((), "nothing in the reference backs it")],
)
async def test_the_label_says_why_there_is_no_evidence(start, passages, caveat):
    run = await (await start(reference=FakeReference(passages))).ask(QUESTION)

    assert (run.outcome, run.label) == ("passed", f"general knowledge, no sources · {caveat}")


@pytest.mark.parametrize("holds", ["a document", "a colleague's message"])
async def test_search_words_never_come_from_a_prompt_with_more_than_the_question(start, holds):
    secret = "It is called Project Nightjar."
    writer = [secret] if holds == "a document" else [noting(secret, search=["Project Nightjar"])]
    chat = await start(ScriptedModel(writer=writer), reference=(reference := FakeReference()))
    if holds == "a document":
        await chat.index(plans=f"# Plans\n\n{secret}")
    else:
        chat.turns = [Turn(speaker="other", text=secret, message="m0")]

    await chat.ask(QUESTION)

    assert reference.sent == ["First Battle of the Marne"]


async def test_the_writer_names_articles_only_once_the_documents_are_out_of_view(start):
    writer = [wants(general=True), noting(f"{FOUGHT}.", search=["Marne"])]
    chat = await start(ScriptedModel(writer=writer), reference=(reference := FakeReference()))
    await chat.index(battles="# Battles\n\nOur first battle plan is Project Nightjar.")

    await chat.ask(QUESTION)

    with_documents, without = chat.model.prompts("writer")
    assert ("encyclopedia" in with_documents, "Nightjar" in without) == (False, False)
    assert reference.sent == ["Marne"]


@pytest.mark.parametrize(
    "text", [f"reply: {QUESTION}", f"story: {QUESTION}", "Jo Bloggs wrote:\nHi"]
)
async def test_nothing_of_a_customers_message_or_a_pasted_text_is_sent(start, text):
    model = ScriptedModel(writer=[noting("Jo Bloggs says hello.", search=["Jo Bloggs"])])

    await (await start(model, reference=(reference := FakeReference()))).ask(text)

    assert reference.sent == []


async def test_nor_is_a_word_that_the_answer_does_not_take_up(start):
    chat = await start(
        ScriptedModel(writer=["Reset your password."]), reference=(reference := FakeReference())
    )

    await chat.ask("why is my password correcthorsebattery rejected")

    assert reference.sent == ["password"]


async def test_an_edit_of_a_general_answer_is_checked_against_the_same_articles(start):
    model = ScriptedModel(writer=[f"{FOUGHT}."], reviewer=[backing("September")])
    chat = await start(model, reference=(reference := FakeReference()))
    await chat.index(style="# Style\n\nKeep it shorter, please.")
    await chat.ask(QUESTION, origin(thread="t"))

    run = await chat.ask("shorter please", origin(thread="t"))

    assert run.label == "general knowledge · 1 of 1 statement backed by 1 page"
    assert reference.sent[-1] == MARNE.title


@pytest.fixture(scope="module")
def wiki_url(tmp_path_factory):
    with running_wiki(tmp_path_factory.mktemp("wiki"), ARTICLES) as url:
        yield url


@pytest.mark.slow
@pytest.mark.skipif(not is_installed(), reason=f"Install Debian's {PACKAGES}")
@pytest.mark.parametrize(
    ("question", "wrong", "right", "evidence"),
    [
        (
            "How many people live in Tokyo?",
            "About 37 million people live in the Tokyo Metropolis.",
            "About 14 million people live in the Tokyo Metropolis",
            "14 million",
        ),
        (
            "Where does photosynthesis fix carbon?",
            "The Calvin cycle takes place in the thylakoid membranes.",
            "The Calvin cycle takes place in the stroma",
            "stroma",
        ),
        (
            "What are the key dates of World War I?",
            "The First Battle of the Marne began on 23 August 1914.",
            "The First Battle of the Marne began on 5 September 1914",
            "5 to 12 September",
        ),
    ],
)
async def test_a_real_wiki_corrects_a_wrong_draft(
    start, wiki_url, question, wrong, right, evidence
):
    async def objecting(request):
        [mark] = json.loads(await backing(evidence)(request))["sentences"]["1"]
        return receipts(problem("The article says otherwise.", mark))

    model = ScriptedModel(
        writer=[wrong], reviewer=[objecting, backing(evidence)], reviser=[f"{right}."]
    )
    async with client_for(wiki_url) as wiki:
        run = await (await start(model, reference=wiki)).ask(question)

    [source] = run.cited_sources
    assert (run.outcome, run.answer) == ("corrected", f"{right} [1].")
    assert source.url.startswith(wiki_url.removesuffix("api.php"))
    assert evidence in source.text
