"""Telling apart the tables that share a sheet."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from adapters.formats.tables import Line, is_figure

_RECENT = 20


def regions(lines: Sequence[Line]) -> Iterator[Sequence[Line]]:
    for band in _side_by_side(lines):
        start = 0
        for index in range(1, len(band)):
            after_a_gap = band[index].number > band[index - 1].number + 1
            above = band[max(start, index - _RECENT) : index]
            if after_a_gap and _opens_a_table(
                above, band[index : index + 3], band[start : start + _RECENT]
            ):
                yield band[start:index]
                start = index
        yield band[start:]


def _side_by_side(lines: Sequence[Line]) -> list[Sequence[Line]]:
    """An empty column parts two tables, unless the same rows run on across it."""
    used = sorted({column for line in lines for column in line.cells})
    runs = [
        {column for _, column in run}
        for _, run in groupby(enumerate(used), lambda pair: pair[1] - pair[0])
    ]
    if not 1 < len(runs) <= 10 or any(len(run) == 1 for run in runs):
        return [lines] if lines else []
    bands: list[Sequence[Line]] = [
        [
            Line(line.number, cells)
            for line in lines
            if (cells := {column: text for column, text in line.cells.items() if column in run})
        ]
        for run in runs
    ]
    tops = {next((line.number for line in band if len(line.cells) > 1), 0) for band in bands}
    names = [text for band in bands for text in set(band[0].cells.values())]
    return bands if len(tops) > 1 or len(set(names)) < len(names) else [lines]


def _opens_a_table(above: Sequence[Line], below: Sequence[Line], top: Sequence[Line]) -> bool:
    """People also leave empty rows inside a table, so a gap alone proves nothing."""
    body = [line for line in above if len(line.cells) > 1][1:]
    candidates = [line for line in below if len(line.cells) > 1]
    if not body or len(candidates) < 2 or any(map(is_figure, candidates[0].cells.values())):
        return False
    header = candidates[0].cells
    if not header.keys() <= {column for line in (*top, *above) for column in line.cells}:
        return True
    words_under_figures = (
        all(is_figure(line.cells.get(column, "")) for line in body) for column in header
    )
    return any(words_under_figures) and any(map(is_figure, candidates[1].cells.values()))
