"""redraft.toml's defaults for all channels."""

import pytest

from bot.config_file import ConfigFile
from bot.settings import Settings
from core.diagnosis import Named
from core.errors import SetupError
from core.knowledge.access import Channel
from core.question import Origin

TOML = """
[defaults]
documents_only = true
staff = ["U0SAM", "S0TEAM", 456, "role:789"]
staff_channel = "C0DESK"

[defaults.discord]
staff_channel = 321
help_channel = true

[channels."slack:C0OWN"]
documents_only = false
staff = "U0KIM"

[channels."slack:C0ALONE"]
staff = []

[channels."slack:C0THREAD"]
staff_channel = ""

[channels."slack:C0OFF"]
enabled = false
staff = "U0GONE"
"""
USUAL = Channel(documents_only=True, staff=("U0SAM", "role:S0TEAM"), staff_channel="C0DESK")


def access(toml=TOML):
    return ConfigFile.parse(toml).access(Settings.read({}))


def rules(key, toml=TOML, **fields):
    platform, _, channel = key.partition(":")
    return access(toml).channel(Origin(platform=platform, channel=channel, **fields)).model_dump()


@pytest.mark.parametrize(
    ("key", "changes"),
    [
        ("slack:C0ANY", {}),
        ("slack:C0OWN", {"documents_only": False, "staff": ("U0KIM",)}),
        ("slack:C0ALONE", {"staff": (), "staff_channel": None}),
        ("slack:C0THREAD", {"staff_channel": None}),
        ("discord:1", {"staff": ("456", "role:789"), "staff_channel": "321", "help_channel": True}),
    ],
)
def test_a_channel_has_the_defaults_but_for_the_keys_that_it_sets(key, changes):
    assert rules(key) == USUAL.but(**changes).model_dump()


@pytest.mark.parametrize("key", ["slack:D0ASKER", "discord:1"])
def test_a_dm_has_the_defaults_but_no_staff(key):
    assert rules(key, private=True) == Channel(documents_only=True).model_dump()


def test_the_page_and_the_terminal_have_no_defaults():
    assert rules("web:") == rules("terminal:") == Channel().model_dump()


def test_a_file_without_defaults_means_what_it_did():
    toml = '[channels."slack:C1"]\nstaff = ["U1"]\nstaff_channel = "C2"'
    assert rules("slack:C1", toml) == Channel(staff=["U1"], staff_channel="C2").model_dump()
    assert rules("slack:C2", toml) == Channel().model_dump()


def test_the_bot_can_be_kept_to_the_channels_that_are_listed():
    toml = '[defaults]\nenabled = false\n[channels."slack:C1"]\nenabled = true'
    assert [rules(key, toml)["enabled"] for key in ("slack:C1", "slack:C2")] == [True, False]
    assert access(toml).readers("default")[1:] == ["full members in slack:C1"]


def test_a_collections_readers_include_those_that_the_defaults_let_in():
    shared = access('[defaults]\ncollections = ["hr"]\nexternal = true')
    assert shared.named_collections == {"hr"}
    assert [reader.split(",")[0] for reader in shared.readers("hr")[1:]] == [
        "anyone on Slack",
        "anyone on Discord",
    ]
    assert shared.readers("default")[1:] == []


def test_the_doctor_is_given_each_id_in_use_once():
    named = Named.among(access().entries("slack"))
    assert named.staff == ("U0SAM", "role:S0TEAM", "U0KIM")
    assert named.channels == (
        ("staff channel", "C0DESK"),
        *(("channel", id) for id in ("C0OWN", "C0ALONE", "C0THREAD")),
    )


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("defaults = 3", "defaults should be one table"),
        ("[defaults]\ndocument_only = true", "defaults.document_only is not a known key"),
        ("[defaults.teams]\nstaff = 1", "defaults.teams is not a known key"),
        ('[defaults]\nmode = "poem"', "defaults.mode should be one of answer"),
        ('[defaults]\nstaff = "@support"', 'such as "U0123" or "S0789" or "456" or "role:789"'),
        ("[defaults.slack]\nstaff = 456", "defaults.slack has 456, an id of the other platform"),
        ('[defaults]\nstaff_channel = "S0TEAM"', "should be a channel, not a role"),
        ('[channels."*"]', r"goes in \[defaults\]"),
        ('[defaults]\nstaff = 456\n[channels."slack:C1"]\nstaff_channel = "C2"', "needs staff"),
    ],
)
def test_a_mistake_in_the_defaults_is_named(toml, message):
    with pytest.raises(SetupError, match=message):
        ConfigFile.parse(toml)


def test_a_wildcard_entry_still_loads_and_applies_to_no_channel():
    access = ConfigFile.parse('[channels."slack:*"]\nenabled = false').access(Settings.read({}))

    assert access.entry("slack:C1").enabled
