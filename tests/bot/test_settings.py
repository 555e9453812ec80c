import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.config_file import ConfigFile
from bot.environment import NAMES, misspelt, parse_dotenv, read_config, read_dotenv
from bot.settings import Settings
from bot.wiring import database_url, endpoint_config
from core.errors import SetupError
from tests.processes import ROOT


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_saved_by_notepad_work(encoding, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = ['PORT = "9000" ', "export DEFAULT_MODEL='café' # ours", 'DOCS_DIR="C:\\new\\docs"']
    (tmp_path / ".env").write_bytes("\r\n".join([*lines, "web_token=“a$b”"]).encode(encoding))
    (tmp_path / "redraft.toml").write_bytes('[modes.answer]\r\nwriter = "é"'.encode(encoding))

    assert read_dotenv() == {
        "PORT": "9000",
        "DEFAULT_MODEL": "café",
        "DOCS_DIR": "C:\\new\\docs",
        "WEB_TOKEN": "a$b",
    }
    assert read_config().modes["answer"].writer == "é"


@given(st.text("abc \\$#={}/:", max_size=20))
def test_a_quoted_value_is_taken_as_written(value):
    assert parse_dotenv(f'WEB_TOKEN="{value}"\nPORT=1') == {"WEB_TOKEN": value, "PORT": "1"}


def test_a_broken_line_is_named_without_its_value():
    with pytest.raises(SetupError, match=r"^\.env, line 3: write each setting as NAME=value\.$"):
        parse_dotenv("PORT=1\n\nSLACK_BOT_TOKEN xoxb-secret\n")


def test_a_misspelt_name_gets_a_hint():
    [hint] = misspelt(["SLACK_BOT_TOKN", "HF_TOKEN", "PORT"])

    assert hint.endswith("Did you mean SLACK_BOT_TOKEN?")


@pytest.mark.parametrize(
    "variables",
    [
        {"MAX_REVISIONS": "6"},
        {"PORT": "eighty"},
        {"SHOW_DRAFTS": "perhaps"},
        {"INFERENCE_BASE_URL": "localhost:8000"},
        {"DISCORD_GUILD_IDS": "1, acme"},
        {"REFERENCE_CONTACT": "ops@example.com\r\nCookie: secret"},
        {"REFERENCE_CONTACT": "“ops@example.com”"},
        {"SLACK_BOT_TOKEN": "xoxb-secret"},
        {"MODEL_ACCESS_KEY": "sk-secret"},
        {"DATABASE_URL": "mysql://root:secret@db/x"},
    ],
)
def test_a_bad_setting_is_one_line_that_names_it(variables):
    with pytest.raises(SetupError) as raised:
        database_url(Settings.read(variables))

    assert re.fullmatch(rf"{next(iter(variables))} [^\n]+", str(raised.value))
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[channels."slack:C1"]\ndocument_only = true', "document_only is not a known key"),
        ('[channels."C1"]', "slack:ID"),
        ('[channels."slack:C1"]\nmode = "poem"', "one of answer"),
        ('[channels."slack:C1"]\nstaff = ["@alice"]', "should be an id"),
        ('[channels."slack:C1"]\nstaff = ["role:7"]', "role:7, an id of the other platform"),
        ('[channels."discord:1"]\nstaff = [2]\nstaff_channel = "C1"', "C1, an id of the other"),
        ('[channels."discord:1"]\nstaff = [2]\nstaff_channel = "role:3"', "not a role"),
        ('[modes.haiku]\nwriter = "A haiku."', "modes.haiku.reviewer"),
        ('[modes.answer]\nchecks = ["spelling"]', "spelling"),
        ("[[sources]]", "either path or url"),
        ("channels = [", "not valid TOML"),
    ],
)
def test_a_bad_config_file_names_the_cause(text, cause):
    with pytest.raises(SetupError, match=cause):
        ConfigFile.parse(text)


@pytest.mark.parametrize(
    "line",
    [
        'about\u00a0=\u00a0"It\'s 9\u00a0€"',
        "\u202fabout = “It's 9\u00a0€”\u200b # it's",
        'about =\u3000"""It\'s 9\u00a0€"""',
    ],
)
def test_a_config_file_pasted_from_a_page_is_read_as_it_looks(line):
    assert ConfigFile.parse(line).about == "It's 9\u00a0€"


def test_a_config_file_copied_from_a_chat_is_read_without_its_fence(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "redraft.toml").write_text('```toml\nabout = "Us"\n```\n')
    assert read_config().about == "Us"


def test_a_key_goes_only_to_the_url_that_it_is_for():
    alone = endpoint_config(Settings.read({"OPENAI_API_KEY": "sk-1"}))
    beside = endpoint_config(
        Settings.read({"OPENAI_API_KEY": "sk-1", "INFERENCE_BASE_URL": "http://127.0.0.1:1/v1"})
    )

    assert (alone.base_url, alone.api_key) == ("https://api.openai.com/v1", "sk-1")
    assert set(alone.models.values()) == {"gpt-6-luna"}
    assert beside.api_key is None


def test_the_password_in_the_reference_url_is_a_secret():
    settings = Settings.read({"REFERENCE_URL": "http://bot:open%20sesame@127.0.0.1/api.php?a=b@c"})

    assert settings.secrets == ["open%20sesame", "open sesame"]
    assert "sesame" not in repr(settings)


def test_herokus_database_url_is_understood():
    settings = Settings.read({"DATABASE_URL": "postgres://u:p%40ss@db:5432/x?sslmode=require"})

    assert database_url(settings) == "postgresql+psycopg://u:p%40ss@db:5432/x?sslmode=require"


def test_the_example_and_the_settings_page_list_every_setting_with_its_default():
    example = dict(re.findall(r"^# ([A-Z_]+)=(.*)$", (ROOT / ".env.example").read_text(), re.M))
    page = (ROOT / "docs/settings.md").read_text()
    documented = dict(re.findall(r"^\| `([A-Z_]+)` \| ?(?:`([^`]*)`)?[^|]*\|", page, re.M))

    assert sorted(example) == sorted(documented) == sorted(NAMES)
    assert Settings.read(example) == Settings.read(documented) == Settings.read({})
    assert example == documented
