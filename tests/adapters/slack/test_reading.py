"""What the adapter looks up: who will see an answer, the thread so far, and files."""

import pytest

from adapters.slack.place import message_origin
from core.errors import DeliveryError
from core.question import File
from tests.fakes.slack import ASKER, GENERAL, FakeSlack
from tests.fakes.slack_workspace import BOT, TEAM, Version


@pytest.fixture
def surface(platform_for):
    return platform_for().surface


def origin(channel=GENERAL, ts="1.000001", parent=None):
    return message_origin(channel, ts, user=ASKER, parent=parent)


@pytest.mark.parametrize("kind", ["channel", "group", "mpim", "im"])
@pytest.mark.parametrize(
    ("user", "audience"),
    [
        ({}, "member"),
        ({"team_id": "T0SISTER", "enterprise_user": {"teams": [TEAM]}}, "member"),
        ({"team_id": "T0SISTER", "enterprise_user": {"teams": ["T0SISTER"]}}, "external"),
        ({"team_id": "T0ELSE"}, "external"),
        ({"is_restricted": True}, "external"),
        ({"is_ultra_restricted": True}, "external"),
        ({"is_stranger": True}, "external"),
    ],
)
async def test_only_full_members_count_as_members(slack, surface, kind, user, audience):
    slack.users[ASKER] |= user
    channel = slack.dm_channel(ASKER) if kind == "im" else slack.add_channel("C1", kind=kind)
    assert await surface.audience(origin(channel)) == audience


async def test_a_channel_is_external_from_the_moment_it_is_shared(slack, surface):
    assert await surface.audience(origin()) == "member"
    slack.channels[GENERAL].shared = True
    assert await surface.audience(origin()) == "external"


@pytest.mark.parametrize("scope", ["users:read", "channels:read"])
async def test_a_refused_look_up_names_the_scope(slack, surface, scope):
    slack.scopes.remove(scope)
    with pytest.raises(DeliveryError, match=scope):
        await surface.audience(origin())


async def test_one_dropped_look_up_does_not_lock_a_member_out(slack, surface):
    slack.faults.plan("users.info", "drop_before")
    assert await surface.audience(origin()) == "member"


async def test_history_is_what_others_said_before_the_question(slack, surface):
    slack.page_size = 2
    parent = slack.write(GENERAL, "U0OTHER", Version(f"<@{ASKER}> is a &lt; b?"))

    def reply(user, text, **extra):
        return slack.write(GENERAL, user, Version(text), thread_ts=parent.ts, extra=extra)

    reply(ASKER, f"<@{BOT}> well?")
    reply(BOT, "Our own answer")
    reply(slack.add_user("U0PAGER", "Pager"), "", attachments=[{"fallback": "Disk full"}])
    question = reply(ASKER, "Summarise this thread")
    reply("U0OTHER", "Too late")
    turns = await surface.history(origin(ts=question.ts, parent=parent.ts))
    assert [(turn.speaker, turn.name, turn.text) for turn in turns] == [
        ("other", "Colleague", "@Asker is a < b?"),
        ("asker", "Asker", "well?"),
        ("other", "Pager", "Disk full"),
    ]
    assert [turn.user for turn in turns] == ["U0OTHER", ASKER, "U0PAGER"]


async def test_a_thread_that_we_may_not_read_names_the_scope(slack, surface):
    slack.scopes.remove("channels:history")
    with pytest.raises(DeliveryError, match="channels:history"):
        await surface.history(origin(ts="2.0", parent="1.0"))


async def download(surface, uploaded, max_bytes=100):
    file = File(id=uploaded["id"], name=uploaded["name"])
    return await surface.download(origin(), file, max_bytes=max_bytes)


@pytest.mark.parametrize("mimetype", ["text/plain", "text/html"])
async def test_a_file_is_downloaded(slack, surface, mimetype):
    assert await download(surface, slack.upload("a", b"<p>", mimetype=mimetype)) == b"<p>"


async def test_a_file_that_cannot_be_had_says_why(slack, surface):
    file = slack.upload("a.txt", b"x" * 101)
    with pytest.raises(DeliveryError, match="larger than 100 bytes"):
        await download(surface, file)
    slack.faults.plan("file", "invalid_auth")
    with pytest.raises(DeliveryError, match="sign-in page"):
        await download(surface, file)
    slack.scopes.remove("files:read")
    with pytest.raises(DeliveryError, match="files:read"):
        await download(surface, file)


async def test_the_token_goes_to_no_other_server(slack, surface):
    async with FakeSlack() as elsewhere:
        url = elsewhere.upload("doc", b"text")["url_private"]
        with pytest.raises(DeliveryError, match="outside Slack"):
            await download(surface, slack.upload("doc", b"", url_private=url))
        assert not elsewhere.calls
