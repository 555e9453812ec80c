import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.assistant import Help, Refused, Thanks
from core.desk.admission import admit
from core.desk.limits import HOUR, Limits, Load
from core.knowledge.access import Access, Channel
from core.knowledge.intent import text_to_transform
from core.question import Origin, Question, Turn
from tests.core.looping import MODES

IN_CHAT = Origin(platform="slack", channel="C1")


def admitted(text, **fields):
    return admit(Question(text=text, origin=IN_CHAT, **fields), MODES, Channel())


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("", Help),
        ("help!", Help),
        ("Thanks a lot! :tada:", Thanks),
        ("thanks, and the monthly plan?", Question),
        ("x" * 16_000, Question),
        ("x" * 16_001, Refused),
    ],
)
def test_only_a_question_starts_a_run(text, kind):
    assert isinstance(admitted(text), kind)


def test_a_prefix_picks_the_mode_only_if_it_names_one():
    assert (admitted("Explain: RAG").mode, admitted("Explain: RAG").text) == ("explain", "RAG")
    assert admitted("Error: disk full").text == "Error: disk full"
    assert "answer, explain" in admitted("Hi there", mode="poem").message


@given(st.text(st.characters()))
def test_whatever_is_admitted_can_be_stored(text):
    result = admitted(text)

    assert not isinstance(result, Question) or b"\0" not in result.text.encode()


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("Please summarise this thread", ["thread"]),
        ("translate this to German: Good morning", ["pasted"]),
        ("Translate this to German\nKeep it formal", ["thread"]),
        ("How do you say this in German: Good morning", ["pasted"]),
        ("summarise our refund policy", None),
        ("Summarise in two lines our refund policy", None),
        ("Summarize this week's refund rules", None),
        ("How do I translate a page?", None),
    ],
)
def test_a_task_on_a_text_is_told_from_a_look_up(text, kinds):
    found = text_to_transform(Question(text=text, history=(Turn(speaker="other", text="Hi"),)))

    assert (found and [source.kind for source in found]) == kinds


@pytest.mark.parametrize(
    ("audience", "channel", "readable"),
    [
        ("member", Channel(), ("default",)),
        ("member", Channel(collections=("hr",)), ("hr",)),
        ("external", Channel(collections=("hr",)), ()),
        ("external", Channel(external=True), ("default",)),
        ("public", Channel(), ("faq",)),
        ("unknown", Channel(collections=("hr",), external=True), ()),
    ],
)
def test_who_may_read_what(audience, channel, readable):
    assert Access(public_collections=("faq",)).readable(channel, audience) == readable


def test_a_refusal_says_when_to_come_back():
    limits, noon = Limits(user_hourly=2, daily_tokens=100, unfinished=10), 12 * HOUR

    hourly = limits.refusal(Load(asked_in_last_hour=(noon - 3000, noon - 5)), noon)
    daily = limits.refusal(Load(tokens_today=100), noon)

    assert hourly.message.endswith("in 10 minutes (12:10 UTC).")
    assert daily.message.endswith("in 12 hours (00:00 UTC).")
    assert limits.refusal(Load(unfinished=5, unfinished_of_asker=5), noon)
    assert not limits.refusal(Load(unfinished=5), noon)


@pytest.mark.parametrize(
    ("text", "asks_back"),
    [("Summarize in simple terms how photosynthesis works", False), ("Translate to French", True)],
)
def test_only_a_task_without_a_subject_asks_which_text_is_meant(text, asks_back):
    assert (text_to_transform(Question(text=text)) == ()) == asks_back
