"""What the commands share: reading the settings, input files and `--collection`."""

import logging
import sys
from pathlib import Path

from adapters.formats.content import UnreadableError
from adapters.formats.decoding import decode
from adapters.storage.library import Library
from bot.environment import misspelt, read_dotenv, read_settings
from bot.logs import set_up_logging
from bot.settings import Settings
from core.errors import InputError

log = logging.getLogger(__name__)

_MOST_BYTES = 50 * 1024 * 1024


def start(*, serving: bool = False) -> Settings:
    """Read the settings and set up logging. Only `serve` logs INFO by default, or logs JSON."""
    settings = read_settings()
    level = settings.log_level if serving or settings.log_level != "INFO" else "WARNING"
    set_up_logging(level, settings.secrets, as_json=serving and not sys.stderr.isatty())
    for warning in misspelt(read_dotenv()):
        log.warning("%s", warning)
    return settings


def read_bytes(file: Path) -> bytes:
    """`-` is the standard input."""
    try:
        with sys.stdin.buffer if str(file) == "-" else file.open("rb") as stream:
            data = stream.read(_MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"{file} can't be read: {error.strerror}.") from None
    if len(data) > _MOST_BYTES:
        raise InputError(f"{file} is larger than the limit of {_MOST_BYTES // 1024**2} MB.")
    return data


def read_text(file: Path) -> str:
    try:
        return decode(read_bytes(file)).text
    except UnreadableError as error:
        raise InputError(f"{file} can't be read: {error}.") from None


async def collections_to_search(library: Library, collection: str | None) -> tuple[str, ...] | None:
    """None stands for all. An unknown name is refused, since it would silently find nothing."""
    if collection is None:
        return None
    if collection not in (names := [known.name for known in await library.collections()]):
        others = f"The collections are: {', '.join(names)}." if names else "Nothing is indexed yet."
        raise InputError(f"There is no collection “{collection}”. {others}")
    return (collection,)
