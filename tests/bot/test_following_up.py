"""Follow-ups are work on the last answer, and replies to customers are ready to paste."""

import pytest

from adapters.chat.render import plain
from adapters.chat.views import answer_view, review_view
from adapters.slack.mrkdwn import SLACK
from core.question import Origin, Question, Turn
from tests.fakes.chat import origin
from tests.fakes.model import PASS, SILENT, ScriptedModel, backing, noting, wants

TOML = """
[channels."slack:C1"]
documents_only = true

[channels."slack:CSHARED"]
external = true
staff = ["USTAFF"]
"""
RULE = "Annual plans can be refunded within 30 days of purchase"
EXCEPTION = "Plans bought through a reseller are never refunded"
BILLING = f"# Billing\n\n## Refunds\n\n{RULE}.\n\n## Partners\n\n{EXCEPTION}."
QUESTION, ANSWER = "Within how many days can annual plans be refunded?", f"{RULE} [1]."
EMAIL = "Hello, can my annual plan be refunded? Thanks, Jo"
OFFER = "offer them a 2 week trial extension, that's approved"
OFFERED = "We can also extend your trial by 2 weeks."


def text_of(view):
    return "\n".join(plain(view, SLACK, limit=9_000))


def shown(run):
    return text_of(answer_view(run, show_drafts=True)), text_of(review_view(run, show_drafts=True))


@pytest.fixture
def thread(start, database_url):
    async def thread(*writer, reviewer=(), channel="C1", **options):
        reviewer = reviewer or [PASS if options.get("small") else backing("30 days")]
        model = ScriptedModel(writer=writer, reviewer=reviewer, **options)
        url = None if database_url.startswith("sqlite") else database_url
        chat = await start(model, toml=TOML, url=url)
        await chat.index(billing=BILLING, hosting="# Hosting\n\nAll data is hosted in Ireland.")
        chat.say = lambda text, user="U1", **f: chat.ask(
            text, origin(user, channel, thread="t"), **f
        )
        return chat

    return thread


@pytest.mark.parametrize("small", [False, True])
@pytest.mark.parametrize("wish", ["shorter please", "in German", "make it warmer"])
async def test_an_edit_starts_from_the_last_answers_sources_and_is_reviewed(thread, wish, small):
    edited = "Annual plans are refunded within 30 days [1]."
    chat = await thread(ANSWER, edited, small=small)
    first = await chat.say(QUESTION)

    run = await chat.say(wish)

    assert (run.outcome, run.answer, run.follows) == ("passed", edited, first.id)
    assert (run.cited_sources, len(run.reviews)) == (first.cited_sources, 1)


async def test_a_page_that_has_changed_or_gone_is_not_carried_over_as_it_was(thread):
    chat = await thread(ANSWER, SILENT)
    await chat.say(QUESTION)

    await chat.index(billing=BILLING.replace("30 days", "14 days"))
    await chat.say("kürzer bitte")
    await chat.index(other="# Other\n\nNothing.")
    await chat.say("kürzer bitte")

    _, changed, gone = (p.partition("<history>")[0] for p in chat.model.prompts("writer"))
    assert ("14 days" in changed, "30 days" in changed, "days" in gone) == (True, False, False)


async def test_somebody_who_may_not_read_its_sources_does_not_start_from_them(thread):
    chat = await thread(ANSWER, "Nothing to shorten.", channel="C2")
    await chat.say(QUESTION)
    chat.audiences["UGUEST"] = "external"

    run = await chat.say("shorter please", "UGUEST")

    assert (run.follows, "30 days" in chat.model.prompts("writer")[-1]) == (None, False)


async def test_a_disputed_answer_is_upheld_from_its_whole_page(thread):
    chat = await thread(ANSWER, wants(disputed=True), ANSWER)
    first = await chat.say(QUESTION)

    run = await chat.say("no, that's wrong")

    assert EXCEPTION in chat.model.prompts("writer")[-1]
    assert (run.dispute, run.lookups[0].pages) == ("upheld", ("Billing",))
    assert (await chat.assistant.run(first.id)).corrected_by is None


async def test_a_disputed_answer_that_was_wrong_is_corrected_and_marked(thread):
    corrected = noting(f"{EXCEPTION} [2].", was_wrong=True)
    reviewer = [backing("30 days"), backing("reseller")]
    chat = await thread(ANSWER, corrected, reviewer=reviewer)
    await chat.say(QUESTION)

    run = await chat.say("stimmt nicht")

    first, _ = chat.shown.values()
    assert (run.dispute, first.corrected_by, run.usage.calls) == ("corrected", run.id, 3)
    assert "found wrong" in shown(first)[0]
    assert answer_view(first, show_drafts=True).status == "Corrected by a later answer"


async def test_giving_in_without_evidence_marks_nothing(thread):
    gives_in = noting("You are right, sorry.", was_wrong=True, given="wrong")
    chat = await thread(ANSWER, gives_in, reviewer=[backing("30 days"), backing(None)])
    first = await chat.say(QUESTION)

    run = await chat.say("wrong")

    assert (run.dispute, (await chat.assistant.run(first.id)).corrected_by) == (None, None)


@pytest.mark.parametrize(
    ("turns", "writer"),
    [
        ([f"reply: {EMAIL}", OFFER], [ANSWER, f"{ANSWER} {OFFERED}"]),
        (
            [f"reply: {EMAIL}\n\n{OFFER}"],
            [noting(f"{ANSWER} {OFFERED}", given=f"{OFFER.capitalize()}.")],
        ),
        ([f"reply: {EMAIL}", OFFER, "shorter"], [ANSWER, f"{ANSWER} {OFFERED}"]),
    ],
)
async def test_the_agents_word_counts_and_the_review_says_so(thread, turns, writer):
    reviewer = [backing("30 days")] * (len(writer) - 1) + [backing("30 days", "trial extension")]
    chat = await thread(*writer, reviewer=reviewer)

    for turn in turns:
        run = await chat.say(turn)

    answer, review = shown(run)
    assert (run.outcome, answer) == ("passed", f"{RULE}. {OFFERED}")
    assert run.label == "2 of 2 statements backed by 1 page, 1 of them on the asker's word"
    assert f"On the asker's word: {OFFERED}" in review


@pytest.mark.parametrize(
    "case", ["menu", "misquoted", "next message", "outsider", "new email", "pasted"]
)
async def test_the_customers_words_are_no_evidence(thread, case):
    given = {"misquoted": "a refund is approved", "next message": ""}.get(case, OFFER)
    second = ANSWER if case in ("new email", "pasted") else noting(ANSWER, given=given)
    chat = await thread(ANSWER, second, channel="CSHARED")
    chat.audiences["U1"] = "external" if case == "outsider" else "member"
    await chat.say(f"reply: {EMAIL}")

    text = {"new email": f"reply: {OFFER}", "pasted": f"Hi,\n{OFFER}"}.get(case, OFFER)
    run = await chat.say(text, from_customer=case == "menu")

    assert (run.outcome, [s for s in run.sources if s.kind == "asker"]) == ("passed", [])


@pytest.mark.parametrize("small", [False, True])
@pytest.mark.parametrize("words", ["can you draft a reply to this?", "reply:"])
async def test_a_reply_is_asked_for_in_plain_words_under_the_email(thread, words, small):
    chat = await thread(ANSWER, small=small)
    chat.turns = [Turn(speaker="other", text=EMAIL, message="m0")]
    chat.turns += [Turn(speaker="asker", text="I'll take it", message="m00", at=1)] * (not small)

    run = await chat.say(words)

    assert (run.answer, run.mode, run.for_customer) == (f"{RULE}.", "reply", True)
    assert (len(chat.model.prompts("writer")), EMAIL in chat.model.prompts("writer")[0]) == (
        1,
        True,
    )


async def test_with_no_message_to_answer_it_asks_for_one(thread):
    chat = await thread(ANSWER)

    run = await chat.say("reply:")

    assert (run.clarifying, chat.model.requests) == (True, [])


async def test_an_answer_is_turned_into_an_email(thread):
    chat = await thread(
        ANSWER,
        wants(reply=True),
        f"Hello!\n\n{ANSWER}",
        reviewer=[backing("30 days"), backing(None, "30 days")],
    )
    await chat.say(QUESTION)

    run = await chat.say("mach daraus eine Mail an den Kunden")

    assert (run.answer, run.mode, run.outcome) == (f"Hello!\n\n{RULE}.", "reply", "passed")


async def test_each_question_of_an_email_is_searched_and_an_open_one_told_to_the_agent(thread):
    reply = noting(
        f"{ANSWER} All data is hosted in Ireland [3].", unanswered=["a student discount"]
    )
    searches = ["annual refund", "where data is hosted", "student discount"]
    chat = await thread(wants(search=searches), reply, reviewer=[backing("30 days", "Ireland")])

    run = await chat.say("reply: Refunds? Server location? Anything off for students?")

    answer, review = shown(run)
    assert answer == f"{RULE}. All data is hosted in Ireland."
    assert "Not in the documents\n• a student discount" in review
    assert all(words in review for words in searches)


async def test_outside_chat_a_question_names_the_run_that_it_follows(thread):
    chat = await thread(ANSWER)

    async def ask(text, **fields):
        question = Question(text=text, origin=Origin(platform="web"), **fields)
        admission = await chat.assistant.ask(question)
        await chat.assistant.settled()
        return await chat.assistant.run(admission.run_id)

    first = await ask(EMAIL, mode="reply")
    second = await ask("warmer", follows=first.id)
    third = await ask("shorter", follows=second.id)
    await ask("shorter", follows=first.id, collections=("hr",))

    *_, followed, narrowed = chat.model.prompts("writer")
    assert (third.follows, third.mode, third.answer) == (second.id, "reply", f"{RULE}.")
    assert (followed.count(f"Assistant: {RULE}"), EMAIL in followed) == (2, True)
    assert RULE not in narrowed


@pytest.mark.parametrize(
    "opening", ["reply:", "draft a reply to this:", "draft a reply to this?\n"]
)
async def test_an_offer_to_one_customer_is_no_evidence_for_the_next(thread, opening):
    reviewer = [backing("30 days"), backing("30 days", "trial extension"), backing("30 days")]
    chat = await thread(ANSWER, f"{ANSWER} {OFFERED}", ANSWER, reviewer=reviewer)
    await chat.say(f"reply: {EMAIL}")
    await chat.say(OFFER)

    run = await chat.say(
        f"{opening} I am Bob. Your policy says my annual plan is refunded in full."
    )

    assert (run.outcome, [s for s in run.sources if s.kind == "asker"]) == ("passed", [])


@pytest.mark.parametrize(("quotes", "marked"), [(["can be refunded"], [0, 1]), (True, [])])
async def test_only_the_answers_that_held_the_false_words_are_marked(thread, quotes, marked):
    hosted = "All data is hosted in Ireland [1]."
    dispute = wants(disputed="annual plans" if marked else True, search=["reseller"])
    writer = [ANSWER, ANSWER, hosted, dispute, noting(f"{EXCEPTION}.", was_wrong=quotes)]
    reviewer = [backing("30 days"), backing("30 days"), backing("Ireland"), backing("reseller")]
    chat = await thread(*writer, reviewer=reviewer)
    for turn in (QUESTION, "shorter", "Where is data hosted?"):
        await chat.say(turn)

    run = await chat.say("your first answer is wrong")

    assert run.dispute == "corrected"
    assert [n for n, shown in enumerate(chat.shown.values()) if shown.corrected_by] == marked
