"""Runs as CSV, escaped so that a spreadsheet never reads people's text as a formula or number."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from core.desk.overview import RunLine

COLUMNS = (
    *("id", "asked_at", "channel", "mode", "outcome", "question", "answer"),
    *("tokens", "seconds", "votes_up", "votes_down"),
)

_WORD = re.compile(r"[^\W\d_]+")
# Where the list separator is a semicolon, Excel cuts our cells at each one and at each line break.
# A dash there is left alone unless a call follows it, since it is nearly always a bullet.
_FORMULA_WITHIN = re.compile(r"""(?<=[;\t\r\n])(?=[ "]*(?:=|[-+@][^;\t\r\n]*(?:\w\(|\|)))""")


def as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue().encode(errors="replace")


def cells(line: RunLine) -> Sequence[object]:
    return (
        line.id,
        f"{datetime.fromtimestamp(line.asked_at, UTC):%Y-%m-%d %H:%M:%S}",
        # Alone, a Discord id would be rounded as a number.
        f"{line.platform}:{line.channel}".rstrip(":"),
        line.mode,
        line.outcome,
        _as_text(line.question),
        _as_text(line.answer),
        line.tokens,
        round(line.seconds, 2),
        line.ups,
        line.downs,
    )


def _as_text(text: str) -> str:
    """An apostrophe goes before what a spreadsheet would run, or turn into a number or a date."""
    seen = unicodedata.normalize("NFKC", text)
    first = next((each for each in seen if each.isprintable() and not each.isspace()), " ")
    is_value = seen.strip().lower() in ("true", "false") or (
        re.search(r"\d", seen) and len(_WORD.split(seen, maxsplit=2)) <= 2
    )
    return ("'" if first in "=+-@'" or is_value else "") + _FORMULA_WITHIN.sub("'", text)
