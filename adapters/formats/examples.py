"""The file that `redraft eval` reads: CSV or JSON Lines."""

import re
from collections.abc import Iterator, Mapping
from unicodedata import normalize

from adapters.formats.articles import json_values
from adapters.formats.content import UnreadableError
from adapters.formats.csv import read_table
from adapters.formats.decoding import as_utf8, unfenced
from core.desk.admission import storable
from core.evaluation.scoring import Example

_COLUMNS = {
    "question": ("question", "topic"),
    "facts": ("facts", "fact", "answer", ""),
    "documents": ("documents", "document"),
    "mode": ("mode",),
    "collection": ("collection",),
    "name": ("id", "name"),
}
"""Each may have "expected" before it, and "expected" alone means the facts."""
_JSON = re.compile(r"\s*(?:(?://|#).*+\s*)*[{\[]")
_SEPARATOR = re.compile(r"[;\r\n]")
_KEPT_AS_TEXT = re.compile(r"^'(?=[=+\-@])")


def read_examples(data: bytes) -> list[Example]:
    """Raises `UnreadableError`, which names the line."""
    text = unfenced(as_utf8(data)[0]).decode()
    rows = _json_rows(text) if _JSON.match(text) else _csv_rows(data)
    if not (examples := [_example(place, row) for place, row in rows]):
        raise UnreadableError("it holds no question")
    return examples


def _json_rows(text: str) -> Iterator[tuple[str, object]]:
    try:
        values, faults = json_values(text)
    except (ValueError, RecursionError):
        values, faults = {}, [1]
    if faults:
        raise UnreadableError(f"line {faults[0]} is not a whole JSON object")
    yield from values.items()


def _csv_rows(data: bytes) -> Iterator[tuple[str, object]]:
    table = read_table(data)
    rows = list(table.rows)
    if rows and not {_plain(name) for name in table.columns} & {*_COLUMNS["question"]}:
        found = ", ".join(table.columns) or "no names"
        raise UnreadableError(f'it needs a column named "question", and its first row has {found}')
    for row in rows:
        cells = (_KEPT_AS_TEXT.sub("", cell) for cell in row.cells)
        yield f"row {row.number}", dict(zip(row.columns, cells, strict=True))


def _example(place: str, row: object) -> Example:
    if not isinstance(row, Mapping):
        raise UnreadableError(f"{place} is not an object with a question")
    named = {_plain(key): value for key, value in row.items() if key.strip()}
    values = {
        field: next((named[name] for name in names if named.get(name) not in (None, "")), "")
        for field, names in _COLUMNS.items()
    }
    if not isinstance(values["question"], str) or not _text(values["question"]):
        raise UnreadableError(f"{place} has no question")
    return Example(
        question=re.sub(r"\r\n?", "\n", _text(values["question"])),
        facts=_listed(values["facts"], place),
        documents=_listed(values["documents"], place),
        mode=normalize("NFKC", _text(values["mode"])).lower().rstrip(".") or None,
        collection=_text(values["collection"]) or None,
        name=_text(values["name"]) or place,
    )


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.lower()).removeprefix("expected")


def _listed(value: object, place: str) -> tuple[str, ...]:
    items = value if isinstance(value, list) else [value]
    if any(isinstance(item, dict | list) for item in items):
        raise UnreadableError(f"{place} should list its facts and documents as texts")
    texts = _SEPARATOR.split(value) if isinstance(value, str) else items
    return tuple(filter(None, map(_text, texts)))


def _text(value: object) -> str:
    """JSON can hold null, and half a surrogate pair, which the results could not be saved with."""
    return "" if value is None else storable(str(value))
