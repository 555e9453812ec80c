"""CSV and TSV, whatever the delimiter."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import dropwhile, islice
from typing import Self

from adapters.formats.content import Content, UnreadableError
from adapters.formats.decoding import as_utf8, unfenced
from adapters.formats.headers import GridRow
from adapters.formats.limits import MAX_TEXT_BYTES
from adapters.formats.tables import Table, check_size, table_of

# On a tie the earlier wins: commas turn up inside cells far more often than the others do.
_DELIMITERS = "\x1f\t;|,"  # No text holds the first, so it stands for a single column.
_DECLARED = re.compile(rb'"?sep=([\t -~])"?[,;\t]*\n', re.I)
_SAMPLE_ROWS = 200
_MAX_OPEN_QUOTES = 20


def read(data: bytes) -> Iterator[Content]:
    table = read_table(data)
    yield Content(table.blocks(), warnings=table.warnings)


def read_table(data: bytes) -> Table:
    """The column names and rows, past any title and empty rows. Raises `UnreadableError`."""
    text, doubts = as_utf8(data)
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT_BYTES))
    text = unfenced(text)
    if declared := _DECLARED.match(text):
        text = text[declared.end() :]
    # `csv.Sniffer` picks a letter for a one-column file, and is thrown by title rows.
    likeliest = max(_DELIMITERS, key=partial(_regularity, text))
    delimiter = declared[1].decode() if declared else likeliest
    check_size(
        cells=text.count(delimiter.encode()) // 5
    )  # Before the parser builds a row of any width.
    open_quotes: list[int] = []
    rows = cells = 0
    for record in _records(text, delimiter, open_quotes):  # A quick pass, to refuse early.
        filled = len(record) - record.count("")
        rows, cells = rows + bool(filled), cells + filled
        check_size(rows=rows, cells=cells)
    table = table_of(
        GridRow(number, texts)
        for number, record in enumerate(_records(text, delimiter, []), 1)
        if (texts := {column: each for column, cell in enumerate(record) if (each := cell.strip())})
    )
    warnings = [f"row {number} opens a quote that is never closed" for number in open_quotes]
    return replace(table, warnings=(*doubts, *warnings, *table.warnings))


class _Lines:
    """The lines of UTF-8 text, from any position."""

    def __init__(self, text: bytes) -> None:
        self._text = text
        self.position = 0

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        start = self.position
        if start >= len(self._text):
            raise StopIteration
        self.position = self._text.find(b"\n", start) + 1 or len(self._text)
        return self._text[start : self.position].decode(errors="replace")


def _regularity(text: bytes, delimiter: str) -> tuple[float, int]:
    """The share of rows that have the usual number of cells, and that number."""
    reader = csv.reader(_Lines(text[:2_000_000]), delimiter=delimiter, skipinitialspace=True)
    everything = [len(row) for row in islice(filter(any, reader), _SAMPLE_ROWS)]
    widths = list(dropwhile(lambda width: width == 1, everything))
    common = Counter(width for width in widths if width > 1)
    if not common:
        return 0, 0
    width, count = common.most_common(1)[0]
    if everything[0] == 1 and (count < 2 or count <= len(widths) / 2):
        return 0, 0  # One column, with punctuation in some of its cells.
    return count / len(everything), width


def _records(text: bytes, delimiter: str, open_quotes: list[int]) -> Iterator[list[str]]:
    """A stray quote spoils its own row only, instead of swallowing the rest of the file."""
    stream = _Lines(text)
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 0
    while (start := stream.position) < len(text):
        number += 1
        try:
            yield next(reader)
        except csv.Error:
            stream.position = start
            line = next(stream).rstrip("\n")
            if line.count('"') % 2 == 0:
                yield next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
                continue
            open_quotes.append(number)
            if len(open_quotes) > _MAX_OPEN_QUOTES:
                cause = f"many quotes are never closed, the first in row {open_quotes[0]}"
                raise UnreadableError(cause) from None
            yield line.split(delimiter)
