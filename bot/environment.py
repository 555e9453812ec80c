"""Read `.env` and redraft.toml from the working folder, however an editor saved them."""

import difflib
import io
import os
import re
from collections.abc import Iterable
from pathlib import Path

from dotenv.parser import Binding, parse_stream

from adapters.formats.content import UnreadableError
from adapters.formats.decoding import as_utf8, unfenced
from adapters.sources.registry import KINDS
from bot import config_file
from bot.config_file import ConfigFile
from bot.settings import Settings
from core.errors import SetupError

DOTENV = ".env"
NAMES = tuple(name.upper() for name in Settings.model_fields)

_DOUBLE_QUOTED = re.compile(r'^([^=\n]+=[ \t]*)["“„]([^"“”\'\n]*)["”“](?=[ \t]*(?:#|$))', re.M)
_ODD_SPACES = str.maketrans({"\u00a0": " ", "\u200b": None, "\ufeff": None})
_CLOSE = 0.85
_PREFIXED = tuple(name for kind in KINDS.values() for name in kind.credentials)
"""A source's `env_prefix` may stand before these."""


def read_settings() -> Settings:
    """The environment wins. What isn't a setting, such as HF_TOKEN, is passed on to libraries."""
    variables = read_dotenv()
    for name in variables.keys() - {*NAMES}:
        os.environ.setdefault(name, variables[name])
    return Settings.read({**variables, **os.environ})


def read_dotenv() -> dict[str, str]:
    return parse_dotenv(_text_of(Path(DOTENV)))


def read_config() -> ConfigFile:
    return ConfigFile.parse(_text_of(Path(config_file.NAME)))


def parse_dotenv(text: str) -> dict[str, str]:
    """Values are taken as written: `$` and a Windows path's backslashes stay what they are."""
    text = _DOUBLE_QUOTED.sub(_single_quoted, text.translate(_ODD_SPACES))
    variables = {}
    for binding in parse_stream(io.StringIO(text)):
        if binding.error or (binding.key and binding.value is None):
            raise SetupError(f"{DOTENV}, line {_line(binding)}: write each setting as NAME=value.")
        if binding.key:
            name = binding.key.upper() if binding.key.upper() in NAMES else binding.key
            variables[name] = binding.value or ""
    return variables


def misspelt(names: Iterable[str]) -> list[str]:
    """A sentence for each name that is nearly a setting's."""
    return [
        f"{DOTENV} sets {name}, which is no setting. Did you mean {meant}?"
        for name in names
        if name not in NAMES and not name.endswith(_PREFIXED)
        for meant in difflib.get_close_matches(name.upper(), NAMES, n=1, cutoff=_CLOSE)
    ]


def _single_quoted(match: re.Match[str]) -> str:
    """Between double quotes, python-dotenv would read the `\\n` of a Windows path as a newline."""
    value = match[2].replace("\\", "\\\\")
    return f"{match[1]}'{value}'"


def _line(binding: Binding) -> int:
    """The line of the setting itself. The parser gives that of the blank lines above it."""
    written = binding.original.string
    return binding.original.line + written[: len(written) - len(written.lstrip())].count("\n")


def _text_of(path: Path) -> str:
    # A folder named .env is a virtual environment.
    if not path.exists() or path.is_dir():
        return ""
    try:
        return unfenced(as_utf8(path.read_bytes())[0]).decode()
    except OSError as error:
        raise SetupError(f"{path} can't be read: {error.strerror}.") from None
    except UnreadableError as error:
        raise SetupError(f"{path} can't be read: {error}.") from None
