"""A PDF's tables: which lines make one, which column each cell is in, and what names them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from adapters.formats.headers import GridRow, is_figure, is_form
from adapters.formats.pdf_lines import Extent, TextLine
from adapters.formats.tables import Cell, rows_of
from core.knowledge.passages import Block, Row

_ROW_GAP = 3.5  # In font sizes.
_LOOK_AHEAD = 6

_Grid = list[list[Cell]]


def table_length(lines: list[TextLine], start: int) -> int:
    """How many lines from `start` are one table. A row may have only one cell filled."""
    first, end = lines[start], start + 1
    if "\t" not in first.text:
        return 0
    while end < len(lines) and lines[end].grid == first.grid:
        line, above = lines[end], lines[end - 1]
        is_near = above.bottom - line.top < _ROW_GAP * line.size
        opens_another = line.bold and not above.bold and not is_near
        if not first.grid and (opens_another or "\t" not in line.text):
            ahead = pairwise(lines[end - 1 : end + _LOOK_AHEAD])
            row = next((b for a, b in ahead if "\t" in b.text or _is_beside(a, b)), None)
            goes_on = line.text[0].islower() or (row and _fits(row, first))
            if not (is_near and goes_on and _fits(line, first)):
                break
        end += 1
    return end - start


class Tables:
    """Remembers the last table's names, since a table may go on overleaf without them."""

    def __init__(self) -> None:
        self.unsure = False
        """Whether some cell could not be given its column."""
        self._header: TextLine | None = None

    def blocks(self, lines: list[TextLine], *, opens_the_page: bool) -> Iterator[Block]:
        header, first = self._header, lines[0]
        if header and opens_the_page and _fits(first, header) and _may_be_data(first, header):
            lines = [replace(header, top=first.top + 2 * first.size), *lines]
        is_sequel = lines[0] is not first
        grid = _aligned(lines)
        self._header = None
        if grid is None:
            self.unsure |= len(lines) > 2
            return (Row((), tuple(line.text.split("\t"))) for line in lines)
        if _is_labelled(grid):
            return rows_of(grid)
        if is_sequel or _has_header(grid, is_ruled=bool(first.grid)):
            self._header = lines[0]
            return rows_of([[cell._replace(is_strong=True) for cell in grid[0]], *grid[1:]])
        self.unsure |= len(grid) > 2 and any(not cell.text for row in grid for cell in row[1:-1])
        return (Row((), tuple(cell.text for cell in row)) for row in grid)


def _may_be_data(line: TextLine, header: TextLine) -> bool:
    """Only a bold header proves that a plain row overleaf opens no table of its own."""
    is_wordy = not any(map(is_figure, cells := line.text.split("\t"))) and all(cells)
    return not line.bold and (header.bold or not is_wordy)


def _is_beside(before: TextLine, line: TextLine) -> bool:
    """After a cell of several lines, the text goes back up for the next cell."""
    is_higher = 0 < line.top - before.bottom < _LOOK_AHEAD * line.size
    return is_higher and line.cells[0].left > before.cells[-1].right


def _fits(line: TextLine, first: TextLine) -> bool:
    """Whether `line` could be a row of the table that `first` opens."""
    if line.grid or first.grid:
        return [round(x.left) for x in line.cells] == [round(x.left) for x in first.cells]
    columns = [[_overlap(cell, column) for column in first.cells] for cell in line.cells]
    is_alike = line.size <= 1.1 * first.size and (not line.bold or len(line.cells) > 1)
    return is_alike and all(sum(each) <= 1 for each in columns)


def _overlap(a: Extent, b: Extent) -> bool:
    return a.left < b.right and b.left < a.right


def _aligned(lines: list[TextLine]) -> _Grid | None:
    """Each cell in its column. None if the cells don't line up."""
    rows = [list(zip(line.text.split("\t"), line.cells, strict=True)) for line in lines]
    if len({len(row) for row in rows}) == 1 and (lines[0].grid or _are_in_line(lines)):
        return [[Cell(text, extent.is_bold) for text, extent in row] for row in rows]
    widest = max(lines, key=lambda line: len(line.cells))
    columns = list(widest.cells)
    for line in lines:  # A column is as wide as all that stands in it.
        for cell in line.cells:
            if len(under := [n for n, each in enumerate(columns) if _overlap(cell, each)]) == 1:
                old = columns[under[0]]
                columns[under[0]] = Extent(
                    min(old.left, cell.left), max(old.right, cell.right), False
                )
    for line in lines:
        columns += [cell for cell in line.cells if not any(_overlap(cell, c) for c in columns)]
    columns.sort(
        key=lambda column: column.left, reverse=widest.cells[0].left > widest.cells[-1].left
    )
    grid: _Grid = []
    lowest = lines[0].top
    for line, row in zip(lines, rows, strict=True):
        wraps = bool(grid) and line.text[0].islower() and grid[-1][0].text[:1].isupper()
        if not grid or (line.top < lowest - line.size / 2 and not wraps):
            grid.append([Cell()] * len(columns))
        lowest = min(lowest, line.top)
        places = [[n for n, each in enumerate(columns) if _overlap(cell, each)] for _, cell in row]
        if len({n for each in places for n in each}) < sum(map(len, places)) or not all(places):
            return None
        for (text, extent), under in zip(row, places, strict=True):
            for n in under:
                grid[-1][n] = Cell(f"{grid[-1][n].text} {text}".strip(), extent.is_bold)
    return grid if all(cell.text for cell in grid[0][1:]) else None


def _are_in_line(lines: list[TextLine]) -> bool:
    """Rows with equally many cells may still each lack another one."""
    first = lines[0].cells
    return not any(
        _overlap(cell, column) and not _overlap(cell, first[index])
        for line in lines
        for index, cell in enumerate(line.cells)
        for column in first
    )


def _is_labelled(grid: _Grid) -> bool:
    lines = [
        GridRow(
            number,
            {column: cell.text for column, cell in enumerate(row) if cell.text},
            {column for column, cell in enumerate(row) if cell.is_strong},
        )
        for number, row in enumerate(grid)
    ]
    return is_form(lines)


def _has_header(grid: _Grid, *, is_ruled: bool) -> bool:
    """Columns of text are often no table, so the first row must plainly be a header."""
    header, *body = ([cell for cell in row if cell.text] for row in grid)
    bold = [all(cell.is_strong for cell in row) for row in (header, *body)]
    if not body or (bold[0] and not all(bold)):
        return bool(body)
    figures = [any(is_figure(cell.text) for cell in row) for row in (header, *body)]
    is_matrix = len(grid[0]) > 2 and (is_ruled or any(len(row) < len(grid[0]) for row in body))
    recurs = any(
        a.text and a.text == b.text for row in grid[1:] for a, b in zip(grid[0], row, strict=True)
    )
    if figures[0] or recurs or not all(cell.text for cell in grid[0][1:]):
        return False
    return is_matrix or (len(body) > 1 and all(figures[1:]))
