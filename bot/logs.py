"""One JSON object a line, with the run's id and without secrets."""

import json
import logging
import re
import sys
import traceback
from collections.abc import Sequence
from contextvars import ContextVar
from datetime import UTC, datetime

from core.errors import RedraftError

current_run: ContextVar[str | None] = ContextVar("current_run", default=None)

_OURS = ("core", "adapters", "bot")
_SHORTEST_SECRET = 6


class _Formatter(logging.Formatter):
    def __init__(self, secrets: Sequence[str], *, as_json: bool) -> None:
        super().__init__()
        self._secrets = [secret for secret in secrets if len(secret) >= _SHORTEST_SECRET]
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        details = {"run_id": current_run.get(), **getattr(record, "fields", {})}
        if record.exc_info and (error := record.exc_info[1]):
            details["error"] = _without_text(error)
        details = {key: value for key, value in details.items() if value is not None}
        if self._as_json:
            time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
            entry = {"time": time, "level": record.levelname.lower(), "logger": record.name}
            line = json.dumps(entry | {"message": record.getMessage()} | details, default=str)
        else:
            line = " ".join([record.getMessage(), *(f"{k}={v}" for k, v in details.items())])
        for secret in self._secrets:
            line = line.replace(secret, "[secret]").replace(json.dumps(secret)[1:-1], "[secret]")
        return line


def set_up_logging(level: str, secrets: Sequence[str], *, as_json: bool) -> None:
    """Libraries stay at WARNING whatever the level: below it they log whole messages."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter(secrets, as_json=as_json))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for name in _OURS:
        logging.getLogger(name).setLevel(level)


def _without_text(error: BaseException) -> str:
    """Where it was raised. A library's message may quote what a person wrote, so it is left out."""
    if isinstance(error, RedraftError | OSError):
        return f"{type(error).__name__}: {error}"
    frames = reversed(traceback.extract_tb(error.__traceback__)[-6:])
    return f"{type(error).__name__} at " + " < ".join(f"{f.filename}:{f.lineno}" for f in frames)


def without_quotation(reason: str) -> str:
    """Drop the server's own words, in brackets, from a failure: they may quote the prompt."""
    return re.sub(r"\s*\(.*\)", "", reason, flags=re.DOTALL)
