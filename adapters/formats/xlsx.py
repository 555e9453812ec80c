"""Excel workbooks."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import openpyxl
from openpyxl.utils.cell import column_index_from_string

from adapters.formats.content import Content, UnreadableError
from adapters.formats.limits import MAX_CELLS
from adapters.formats.packing import checked_office_file
from adapters.formats.tables import GridRow, check_size, is_figure, table_of
from adapters.formats.xlsx_numbers import shown
from core.knowledge.passages import Block, Heading

_Sheet = Any  # openpyxl's types describe its editable sheets, not the streaming ones.
_LAST_ROW = 1_048_576
_RECENT = 20
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d+):([A-Z]{1,3})(\d+)"')
_UNCALCULATED = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def read(data: bytes) -> Iterator[Content]:
    book = openpyxl.load_workbook(
        checked_office_file(data), read_only=True, data_only=True, keep_links=False
    )
    blocks: list[Block] = []
    warnings: list[str] = []
    cells = _Cells()
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            warnings.append(f'sheet "{sheet.title}" is hidden and was left out')
            continue
        lines, faults = cells.of(sheet)
        tables = [table_of(region) for region in _regions(lines)]
        blocks += [Heading(2, sheet.title)] if tables else []
        for table in tables:
            if len(tables) > 1:
                blocks.append(Heading(3, ""))  # Keeps each table to passages of its own.
            blocks += table.blocks()
            faults += table.warnings
        warnings += [f'sheet "{sheet.title}": {fault}' for fault in faults[:5]]
    book.close()
    yield Content(blocks, warnings=tuple(warnings))


class _Cells:
    """Counts across the whole workbook, so that many sheets are no way round a limit."""

    def __init__(self) -> None:
        self._filled = self._visited = 0

    def of(self, sheet: _Sheet) -> tuple[list[GridRow], list[str]]:
        grid: defaultdict[int, dict[int, str]] = defaultdict(dict)
        sheet.reset_dimensions()  # What a sheet declares is often wrong, either way.
        for number, row in enumerate(sheet.iter_rows(), 1):
            self._visit(len(row) or 1)
            if number > _LAST_ROW:
                raise UnreadableError("damaged: it has more rows than a sheet can")
            texts = ("" if c.value is None else shown(c.value, c.number_format) for c in row)
            if cells := {column: text.strip() for column, text in enumerate(texts) if text.strip()}:
                grid[number] = cells
                self._filled += len(cells)
                check_size(rows=len(grid), cells=self._filled)
        # A streaming sheet has no public way to its merged cells.
        with sheet._get_source() as source:
            xml = source.read()
        for merged in _MERGED.finditer(xml):
            self._spread(grid, *(part.decode() for part in merged.groups()))
        faults = ["some formulas have no saved result"] if _UNCALCULATED.search(xml) else []
        return [GridRow(n, dict(sorted(cells.items()))) for n, cells in grid.items()], faults

    def _spread(self, grid: dict[int, dict[int, str]], *corners: str) -> None:
        """A cell merged downwards belongs to each of its rows."""
        column = column_index_from_string(corners[0]) - 1
        top, bottom = int(corners[1]), int(corners[3])
        if text := grid.get(top, {}).get(column):
            self._visit(bottom - top)
            for number in filter(grid.__contains__, range(top + 1, bottom + 1)):
                grid[number][column] = text

    def _visit(self, count: int) -> None:
        self._visited += max(count, 0)
        if self._visited > 5 * MAX_CELLS:
            raise UnreadableError(f"spread over more than the limit of {5 * MAX_CELLS:,} cells")


def _regions(lines: Sequence[GridRow]) -> Iterator[Sequence[GridRow]]:
    """The rows of each table on a sheet."""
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


def _side_by_side(lines: Sequence[GridRow]) -> list[Sequence[GridRow]]:
    """An empty column parts two tables, unless the same rows run on across it."""
    used = sorted({column for line in lines for column in line.cells})
    runs = [
        {column for _, column in run}
        for _, run in groupby(enumerate(used), lambda pair: pair[1] - pair[0])
    ]
    if not 1 < len(runs) <= 10 or any(len(run) == 1 for run in runs):
        return [lines] if lines else []
    bands: list[Sequence[GridRow]] = [
        [
            GridRow(line.number, cells)
            for line in lines
            if (cells := {column: text for column, text in line.cells.items() if column in run})
        ]
        for run in runs
    ]
    tops = {next((line.number for line in band if len(line.cells) > 1), 0) for band in bands}
    names = [text for band in bands for text in set(band[0].cells.values())]
    return bands if len(tops) > 1 or len(set(names)) < len(names) else [lines]


def _opens_a_table(
    above: Sequence[GridRow], below: Sequence[GridRow], top: Sequence[GridRow]
) -> bool:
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
