"""Finding the column names in a grid of cells, as people lay one out."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from adapters.formats.content import UnreadableError
from adapters.formats.limits import MAX_CELLS, MAX_ROWS
from core.knowledge.passages import Block, Prose, Row

_FIGURE = re.compile(r"\W{0,3}\d[\d\W]*")
_PERIOD = re.compile(r"(19|20)\d\d([-/]\d\d){0,2}|\d\d?[./]\d\d?[./]\d{2,4}")
_LOOK_AHEAD = 50


@dataclass(frozen=True, slots=True)
class GridRow:
    number: int
    cells: Mapping[int, str]
    """The filled cells by column, so that a sparse sheet stays small."""


@dataclass(frozen=True, slots=True)
class Table:
    columns: tuple[str, ...] = ()
    """Empty if the first row is data."""
    rows: tuple[Row, ...] = ()
    """Each has one cell for each column, and the number that a spreadsheet would show."""
    titles: tuple[str, ...] = ()
    """The lines above the column names."""
    warnings: tuple[str, ...] = ()

    def blocks(self) -> Iterator[Block]:
        yield from map(Prose, self.titles)
        yield from self.rows or [Row((), self.columns)]


def lines_of(rows: Iterable[Sequence[str]]) -> list[GridRow]:
    """The rows that aren't empty, numbered from one."""
    lines: list[GridRow] = []
    count = 0
    for number, row in enumerate(rows, 1):
        check_size(cells=len(row))
        if cells := {column: text for column, cell in enumerate(row) if (text := cell.strip())}:
            lines.append(GridRow(number, cells))
            count += len(cells)
            check_size(rows=len(lines), cells=count)
    return lines


def check_size(*, rows: int = 0, cells: int = 0) -> None:
    if rows > MAX_ROWS or cells > MAX_CELLS:
        raise UnreadableError(f"more than the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells")


def table_of(lines: Sequence[GridRow]) -> Table:
    if not lines:
        return Table()
    start = _header_index(lines)
    titles = tuple(" ".join(line.cells.values()) for line in lines[:start])
    used = sorted({column for line in lines[start:] for column in line.cells})
    check_size(cells=len(used) * len(lines) // 5)  # Four in five cells may be empty.
    header, body = lines[start], lines[start + 1 :]
    names = header.cells
    if both := _two_row_names(lines[start : start + 3], used):
        names, body = both, body[1:]
    columns = tuple(" ".join(names.get(column, "").split()) for column in used)
    warnings: tuple[str, ...] = ()
    if _is_data(header):
        columns, body = (), lines[start:]
        warnings = (f"row {header.number} holds figures, so it was not taken for column names",)
    rows = tuple(
        Row(columns, tuple(line.cells.get(column, "") for column in used), line.number)
        for line in body
        if not columns or line.cells != header.cells
    )
    return Table(columns, rows, titles, warnings)


def rows_of(grid: Iterable[Sequence[str]]) -> Iterator[Block]:
    """A table inside a page, whose rows have no numbers that a reader could look for."""
    for block in table_of(lines_of(grid)).blocks():
        yield Row(block.columns, block.cells) if isinstance(block, Row) else block


def _header_index(lines: Sequence[GridRow]) -> int:
    """Titles and notes above a table are narrower than it is."""
    widths = [len(set(line.cells.values())) for line in lines[:_LOOK_AHEAD]]
    common = Counter(width for width in widths if width > 1)
    usual = max(common, key=lambda width: (common[width], width), default=1)
    for index, width in enumerate(widths[:-1]):
        stands_apart = lines[index + 1].number > lines[index].number + 1
        if width >= usual or (width > usual / 2 and not stands_apart and width > 1):
            return index
        if list(lines[index].cells) == list(lines[index + 1].cells)[1:]:
            return index  # Only the corner is empty.
    return 0


def _two_row_names(lines: Sequence[GridRow], used: list[int]) -> dict[int, str]:
    """A second row of names holds units, or divides names that span several columns."""
    if len(lines) < 3 or lines[1].number > lines[0].number + 1:
        return {}
    upper, lower, data = (line.cells for line in lines)
    key = used[0]
    has_own_key = key in lower and lower[key] != upper.get(key)
    if has_own_key or key not in data or upper == lower or any(map(is_figure, lower.values())):
        return {}
    over_figures = all(len(unit) <= 12 and is_figure(data.get(n, "")) for n, unit in lower.items())
    if over_figures and key not in lower and lower.keys() <= upper.keys():
        units = {n: unit.strip("()[]-–") for n, unit in lower.items()}
        return {**upper, **{n: f"{upper[n]} ({unit})" for n, unit in units.items() if unit}}
    spread: list[str] = []
    for n in used:
        spread.append(upper.get(n) or "".join(spread[-1:]))
    if len(set(spread)) == len(spread):
        return {}
    return {
        n: " ".join(dict.fromkeys((name, lower.get(n, ""))))
        for n, name in zip(used, spread, strict=True)
    }


def _is_data(line: GridRow) -> bool:
    """Years, dates and a run such as 1, 2, 3 can name columns. Other figures don't."""
    figures = [
        text for text in line.cells.values() if is_figure(text) and not _PERIOD.fullmatch(text)
    ]
    counting = len(figures) > 1 and figures == [str(n + 1) for n in range(len(figures))]
    ranges = all(re.search(r"\d ?[-–] ?\d|\+$|^[<>≤≥]", text) for text in figures)
    return not counting and not ranges and 2 * len(figures) >= len(line.cells)


def is_figure(text: str) -> bool:
    return _FIGURE.fullmatch(text) is not None
