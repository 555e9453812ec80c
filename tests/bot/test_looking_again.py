"""The writer decides whether the pages answer, over a real index."""

import pytest

from core.status import headline
from tests.fakes.chat import origin
from tests.fakes.model import SILENT, ScriptedModel, backing, noting, wants

TOML = """
about = "We make Ledgerly, a bookkeeping app."

[channels."slack:C1"]
documents_only = true

[channels."slack:CHELP"]
help_channel = true
"""
CANCEL = "To cancel your subscription, open Settings and choose Cancel plan"
CHANGES = [
    f"The {thing} has been redesigned."
    for thing in ["menu", "chart", "export", "login", "inbox", "theme", "map"]
]
PAGES = {
    "cancel": f"# Cancelling\n\n{CANCEL}.",
    "hosting": "# Hosting\n\nAll data is hosted in Ireland.",
    "news": "# Version 4\n\n" + "\n\n".join(f"## Part {n}\n\n{c}" for n, c in enumerate(CHANGES)),
}
BONUS = "The retention bonus is 4,321 euros."


@pytest.fixture
def asking(start):
    async def asking(*writer, reviewer=(), **options):
        model = ScriptedModel(writer=writer, reviewer=reviewer or [backing()], **options)
        chat = await start(model, toml=TOML)
        await chat.index(**PAGES)
        await chat.index("hr", pay=f"# Pay\n\n{BONUS}")
        return chat

    return asking


async def test_an_easy_question_costs_two_calls_and_the_writer_knows_the_team(asking):
    chat = await asking(f"{CANCEL} [1].", reviewer=[backing("Cancel plan")])

    run = await chat.ask("How do I cancel my subscription?")

    assert (run.outcome, run.usage.calls, run.lookups) == ("passed", 2, ())
    assert "Ledgerly" in chat.model.requests[0].messages[0].text


@pytest.mark.parametrize("question", ["hw do i cancle", "Wie kündige ich mein Abo?"])
async def test_typos_and_other_languages_are_searched_again(asking, question):
    german = "Öffne Settings und wähle Cancel plan [1]."
    shown = []

    async def after_looking(request):
        shown.extend(map(headline, chat.shown.values()))
        return german

    chat = await asking(
        wants(search=["cancel subscription"]), after_looking, reviewer=[backing("Cancel plan")]
    )
    run = await chat.ask(question)

    assert (run.outcome, run.answer, run.cited_sources[0].title) == ("passed", german, "Cancelling")
    assert (run.lookups[0].searches, run.usage.calls) == (("cancel subscription",), 3)
    assert shown == ["Looking up…"]


async def test_a_whole_page_is_read_in_its_order(asking):
    chat = await asking(wants(read=[1, 99]), SILENT)

    run = await chat.ask("What changed in version 4?")

    before, after = chat.model.prompts("writer")
    assert not all(change in before for change in CHANGES)
    places = [after.index(change) for change in CHANGES]
    assert (places, run.lookups[0].pages) == (sorted(places), ("Version 4",))
    assert all(after.count(change) == 1 for change in CHANGES)


async def test_looking_is_bounded_and_stays_within_the_askers_collections(asking):
    chat = await asking(wants(search=[f"retention bonus {n}" for n in range(9)], read=[1, 2, 3, 4]))

    run = await chat.ask("What is the retention bonus?")

    assert (run.outcome, run.usage.calls) == ("declined", 3)
    assert [len(lookup.searches) for lookup in run.lookups] == [4, 4]
    assert not any("4,321" in prompt for prompt in chat.model.prompts("writer"))
    assert '{"search"' not in chat.model.prompts("writer")[-1]


async def test_a_huge_page_is_read_around_its_passage_within_the_window(start):
    sections = (f"## Rule {n}\n\nRule {n} is about topic{n}. {'Words. ' * 60}" for n in range(900))
    chat = await start(ScriptedModel(writer=[wants(read=[1]), SILENT], context_window=8192))
    await chat.index(manual="# Manual\n\n" + "\n\n".join(sections))

    await chat.ask("topic700?", documents_only=True)

    prompt = chat.model.prompts("writer")[1]
    assert all(f"topic{n}." in prompt for n in (699, 700, 701, 702))
    assert len(prompt) < 4 * 8192


async def test_a_decline_is_in_the_writers_words_unless_they_state_a_figure(asking):
    spanish = "No encuentro nada sobre reembolsos."
    chat = await asking(wants(decline=spanish), wants(decline="Refunds take 14 days."))

    first, second = await chat.ask("¿Hay reembolsos?"), await chat.ask("Are there refunds?")

    assert (first.outcome, first.reason, first.is_miss) == ("declined", spanish, True)
    assert second.reason == "I don't know: the documents don't cover this."


@pytest.mark.parametrize("reply", [wants(ask="¿Qué no funciona?"), "¿Qué no funciona?"])
async def test_a_question_back_is_in_the_askers_language(asking, reply):
    run = await (await asking(reply)).ask("no funciona")

    assert (run.clarifying, run.answer, run.usage.calls) == (True, "¿Qué no funciona?", 1)


async def test_a_partial_answer_names_what_stays_open(asking):
    partial = noting("All data is hosted in Ireland [1].", unanswered=["SCIM"])
    chat = await asking(partial, reviewer=[backing("Ireland")])

    run = await chat.ask("Where is data hosted, and is there SCIM?")

    assert (run.outcome, run.answer) == ("passed", "All data is hosted in Ireland [1].")
    assert (run.unanswered, run.label.endswith("partial answer")) == (("SCIM",), True)
    assert "- SCIM" in chat.model.prompts("reviewer")[0]


@pytest.mark.parametrize(("first", "calls"), [((wants(general=True),), 3), ((SILENT,), 3), ((), 2)])
async def test_a_general_question_costs_at_most_one_call_more(asking, first, calls):
    chat = await asking(*first, "Paris.")

    run = await chat.ask("What is the capital of France?", origin(channel="C2"))

    assert (run.answer, run.sources, run.usage.calls) == ("Paris.", (), calls)
    assert run.label == "general knowledge, no sources"


@pytest.mark.parametrize("mode", ["answer", "explain", "story", "reply"])
@pytest.mark.parametrize("reply", [wants(general=True), SILENT, "Paris is the capital."])
async def test_documents_only_holds_in_every_mode(asking, mode, reply):
    run = await (await asking(reply)).ask(f"{mode}: the capital of France")

    assert (run.outcome, run.answer) == ("declined", "")


async def test_explain_uses_the_documents_where_only_they_count(asking):
    chat = await asking(SILENT)

    await chat.ask("explain: how to cancel a subscription")

    assert CANCEL in chat.model.prompts("writer")[0]


async def test_small_talk_in_a_help_channel_costs_one_short_call_and_leaves_no_gap(asking):
    chat = await asking(wants(small_talk=True))

    await chat.ask("morning all, standup soon", origin(channel="CHELP"), uninvited=True)

    [prompt] = chat.model.prompts("writer")
    assert (chat.shown, await chat.desk.gaps(limit=9)) == ({}, [])
    assert (prompt.count("<source>") <= 1, len(chat.model.requests)) == (True, 1)


@pytest.mark.parametrize("small", [False, True])
async def test_a_vague_question_with_an_approved_answer_gets_it(asking, small):
    chat = await asking("Write to the helpdesk [1].", small=small)
    question = "Where do I go for help?"
    await chat.desk.approve(question, "Write to the helpdesk.", "default")

    run = await chat.ask(question)

    assert (run.outcome, run.cited_sources[0].kind) == ("passed", "approved")


@pytest.mark.parametrize("words", ["Mona Lisa painter", "zzz"])
async def test_documents_only_holds_after_looking_in_vain(asking, words):
    run = await (await asking(wants(search=[words]), "Leonardo painted it.")).ask("Who painted it?")

    assert (run.outcome, run.answer, run.notes) == ("declined", "", ())


@pytest.mark.parametrize(
    "reply",
    [
        f"{wants(search=['refunds'])}\nI will look that up.",
        noting("Let me look that up.", search=["refunds"]),
        wants(decline=True),
        wants(search=[]),
    ],
)
async def test_a_request_is_never_the_answer(asking, reply):
    run = await (await asking(reply)).ask("How do I cancel my subscription?")

    assert (run.outcome, run.answer) == ("declined", "")


async def test_nor_is_it_once_the_writer_has_turned_to_general_knowledge(asking):
    run = await (await asking(wants(general=True))).ask("Why?", origin(channel="C2"))

    assert (run.outcome, run.usage.calls) == ("failed", 2)


@pytest.mark.parametrize(
    ("keys", "shown"),
    [
        ({"decline": "I found nothing on SCIM."}, "I found nothing on SCIM."),
        ({"unanswered": ["Refunds: you get 90 days"]}, "Another part of the question"),
    ],
)
async def test_what_stays_open_states_no_figure_of_its_own(asking, keys, shown):
    chat = await asking(noting(f"{CANCEL} [1].", **keys), reviewer=[backing("Cancel plan")])

    run = await chat.ask("How do I cancel my subscription, and is there SCIM?")

    assert (run.outcome, run.unanswered) == ("passed", (shown,))


async def test_a_question_back_loses_the_statements_around_it(asking):
    run = await (await asking(wants(ask="Trials are free for ever. Which plan?"))).ask("trial")

    assert run.answer == "Which plan?"
