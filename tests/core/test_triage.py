import pytest

from core.desk.triage import IncomingMessage, ThreadState, triage
from core.knowledge.access import Channel
from core.question import Origin

HELP = Channel(help_channel=True, staff=("STAFF",))
OFF = HELP.but(enabled=False)
NEW = ThreadState()
ANSWERED = ThreadState(askers={"chat:ASKER"}, has_our_message=True)
JOINED = ANSWERED.but(is_joined=True)


def message(position, user="ASKER", **facts):
    origin = Origin(platform="chat", channel="C", conversation="T", user=user)
    return IncomingMessage(origin=origin, position=position, **facts)


@pytest.mark.parametrize(
    ("incoming", "channel", "thread", "handling"),
    [
        (message("dm", opens_with_other_mention=True), Channel(), NEW, "ask"),
        (message("top", addresses_us=True), OFF, NEW, "ask"),
        (message("thread", addresses_us=True, opens_with_other_mention=True), HELP, JOINED, "ask"),
        (message("top"), HELP, NEW, "overhear"),
        (message("top"), Channel(), NEW, "ignore"),
        (message("top"), OFF, NEW, "ignore"),
        (message("top", "STAFF"), HELP, NEW, "ignore"),
        (message("top", opens_with_other_mention=True), HELP, NEW, "ignore"),
        (message("thread"), HELP, ANSWERED, "follow_up"),
        (message("thread"), OFF, ANSWERED, "ignore"),
        (message("thread"), HELP, NEW, "ignore"),
        (message("thread"), HELP, JOINED, "ignore"),
        (message("thread"), HELP, ANSWERED.but(has_our_message=False), "ignore"),
        (message("thread", "OTHER"), HELP, ANSWERED, "ignore"),
        (message("thread", opens_with_other_mention=True), HELP, ANSWERED, "ignore"),
        (message("reply"), HELP, ANSWERED, "ignore"),
    ],
)
def test_what_becomes_of_a_message(incoming, channel, thread, handling):
    assert triage(incoming, channel, thread).handling == handling


@pytest.mark.parametrize(
    ("user", "thread", "joined_by"),
    [
        ("ASKER", ANSWERED, None),
        ("OTHER", NEW, None),
        ("OTHER", ANSWERED, "other"),
        ("OTHER", JOINED, None),
        ("STAFF", JOINED, "staff"),
    ],
)
def test_who_joins_a_thread_is_stored_only_if_it_changes_something(user, thread, joined_by):
    assert triage(message("thread", user), HELP, thread).joined_by == joined_by
