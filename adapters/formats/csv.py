"""CSV and TSV, whatever the delimiter."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import dropwhile, islice

from adapters.formats.content import Content, UnreadableError
from adapters.formats.decoding import decode
from adapters.formats.limits import MAX_TEXT_BYTES
from adapters.formats.tables import Table, check_size, lines_of, table_of

# On a tie the earlier wins: commas turn up inside cells far more often than the others do.
_DELIMITERS = "\x1f\t;|,"  # No text holds the first, so it stands for a single column.
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.I)
_SAMPLE_ROWS = 200
_MAX_OPEN_QUOTES = 20


def read(data: bytes) -> Iterator[Content]:
    table = read_table(data)
    yield Content(list(table.blocks()), warnings=table.warnings)


def read_table(data: bytes) -> Table:
    """The column names and rows, past any title and empty rows. Raises `UnreadableError`."""
    decoded = decode(data)
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT_BYTES))
    declared = _DECLARED.match(decoded.text)
    text = decoded.text[declared.end() :] if declared else decoded.text
    # `csv.Sniffer` picks a letter for a one-column file, and is thrown by title rows.
    delimiter = declared[1] if declared else max(_DELIMITERS, key=partial(_regularity, text))
    check_size(cells=text.count(delimiter) // 5)  # Before the parser builds a row of any width.
    open_quotes: list[int] = []
    table = table_of(lines_of(_records(text, delimiter, open_quotes)))
    warnings = [f"row {number} opens a quote that is never closed" for number in open_quotes]
    return replace(table, warnings=(*decoded.warnings, *warnings, *table.warnings))


def _regularity(text: str, delimiter: str) -> tuple[float, int]:
    """The share of rows that have the usual number of cells, and that number."""
    reader = csv.reader(io.StringIO(text[:2_000_000]), delimiter=delimiter, skipinitialspace=True)
    everything = [len(row) for row in islice(filter(any, reader), _SAMPLE_ROWS)]
    widths = list(dropwhile(lambda width: width == 1, everything))
    common = Counter(width for width in widths if width > 1)
    if not common:
        return 0, 0
    width, count = common.most_common(1)[0]
    if everything[0] == 1 and (count < 2 or count <= len(widths) / 2):
        return 0, 0  # One column, with punctuation in some of its cells.
    return count / len(everything), width


def _records(text: str, delimiter: str, open_quotes: list[int]) -> Iterator[list[str]]:
    """A stray quote spoils its own row only, instead of swallowing the rest of the file."""
    stream = io.StringIO(text)
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 0
    while (start := stream.tell()) < len(text):
        number += 1
        try:
            yield next(reader)
        except csv.Error:
            stream.seek(start)
            line = stream.readline().rstrip("\n")
            if line.count('"') % 2 == 0:
                yield next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
                continue
            open_quotes.append(number)
            if len(open_quotes) > _MAX_OPEN_QUOTES:
                cause = f"many quotes are never closed, the first in row {open_quotes[0]}"
                raise UnreadableError(cause) from None
            yield line.split(delimiter)
