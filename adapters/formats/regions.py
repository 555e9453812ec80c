"""Telling apart the tables that share a sheet, without holding the sheet."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, islice
from operator import itemgetter

from adapters.formats.headers import GridRow, form_length, is_figure

_RECENT = 20
_SAMPLE = 1000
_LAST_COLUMN = 16_384


def regions(lines: Callable[[], Iterator[GridRow]]) -> Iterator[Iterator[GridRow]]:
    """The rows of each table. `lines` starts again at the top of the sheet with each call."""
    bands = _side_by_side(list(islice(lines(), _SAMPLE)))
    for band in bands:
        rows = _within(band, lines()) if bands[1:] else lines()
        for _, region in groupby(_with_table_numbers(rows), itemgetter(0)):
            yield map(itemgetter(1), region)


def _side_by_side(lines: Sequence[GridRow]) -> list[range]:
    """An empty column parts two tables, unless the same rows run on across it."""
    used = sorted({column for line in lines for column in line.cells})
    runs = [
        [column for _, column in run]
        for _, run in groupby(enumerate(used), lambda pair: pair[1] - pair[0])
    ]
    whole = [range(_LAST_COLUMN)]
    if not 1 < len(runs) <= 10 or any(len(run) == 1 for run in runs):
        return whole
    edges = [run[0] for run in runs[1:]]
    bands = list(map(range, [0, *edges], [*edges, _LAST_COLUMN]))
    tables = [list(_within(band, lines)) for band in bands]
    tops = {next((line.number for line in table if len(line.cells) > 1), 0) for table in tables}
    names = [text for table in tables for text in set(table[0].cells.values())]
    return bands if len(tops) > 1 or len(set(names)) < len(names) else whole


def _within(band: range, lines: Iterable[GridRow]) -> Iterator[GridRow]:
    for line in lines:
        if cells := {column: text for column, text in line.cells.items() if column in band}:
            yield GridRow(line.number, cells, line.strong)


def _with_table_numbers(lines: Iterator[GridRow]) -> Iterator[tuple[int, GridRow]]:
    below = deque(islice(lines, 3))
    above: deque[GridRow] = deque(maxlen=_RECENT)
    top: list[GridRow] = []
    table = 0
    while below:
        line = below[0]
        if above and line.number > above[-1].number + 1 and _opens_a_table(above, below, top):
            table, top = table + 1, []
            above.clear()
        yield table, line
        if len(top) < _RECENT:
            top.append(line)
        above.append(below.popleft())
        below.extend(islice(lines, 1))


def _opens_a_table(
    above: Sequence[GridRow], below: Sequence[GridRow], top: Sequence[GridRow]
) -> bool:
    """People also leave empty rows inside a table, so a gap alone proves nothing."""
    body = [line for line in above if len(line.cells) > 1][1:]
    candidates = [line for line in below if len(line.cells) > 1]
    if not body or len(candidates) < 2 or any(map(is_figure, candidates[0].cells.values())):
        return False
    if len(top) < _RECENT and form_length([*top, *below]) >= len(top):
        return False  # A form belongs with the table under it.
    header = candidates[0].cells
    if candidates[0].stands_out and not candidates[1].stands_out:
        return True
    if not header.keys() <= {column for line in (*top, *above) for column in line.cells}:
        return True
    words_under_figures = (
        all(is_figure(line.cells.get(column, "")) for line in body) for column in header
    )
    return any(words_under_figures) and any(map(is_figure, candidates[1].cells.values()))
