"""A third chat platform is a value in one list, and needs no change in core."""

import subprocess
import sys

import pytest

from bot.config_file import ConfigFile
from bot.platforms import PLATFORMS
from bot.settings import Settings
from core.desk.staff import scopes_in
from core.errors import SetupError
from core.platform import Platform
from core.question import Origin

CAMPFIRE = Platform(
    name="campfire", title="Campfire", id_pattern="~[a-z]+", example_id="~ada", audience="public"
)


@pytest.fixture
def campfire(monkeypatch):
    monkeypatch.setitem(PLATFORMS, CAMPFIRE.name, CAMPFIRE)


def test_a_made_up_platform_has_its_own_ids_and_audience(campfire):
    config = ConfigFile.parse('[channels."campfire:~help"]\nstaff = "~ada"\ncollections = ["faq"]')
    access = config.access(Settings.read({}))
    ada = Origin(platform="campfire", channel="~help", user="~ada")

    assert access.channel(ada).is_staff(ada)
    assert [scope.readers for scope in scopes_in(ada, access)] == [
        "Anyone who asks in that channel, and the operator.",
        "Anyone in campfire:~help; the web page, the API and the terminal.",
    ]
    assert [scope.label for scope in scopes_in(ada.but(channel="~lobby"), access)] == [
        "This channel only"
    ]


def test_a_made_up_platforms_ids_are_checked(campfire):
    with pytest.raises(SetupError, match='such as "~ada", not a name'):
        ConfigFile.parse('[channels."campfire:~help"]\nstaff = "Ada"')


def test_the_command_line_and_the_config_file_import_no_chat_sdk():
    script = (
        "import sys, bot.cli, bot.config_file; bot.config_file.ConfigFile.parse('');"
        "assert not {'discord', 'slack_bolt', 'slack_sdk'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
