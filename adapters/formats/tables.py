"""A grid of cells as rows that each make sense alone, read as a stream."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, islice, zip_longest
from typing import NamedTuple

from adapters.formats import headers
from adapters.formats.content import UnreadableError
from adapters.formats.headers import GridRow
from adapters.formats.limits import MAX_CELLS, MAX_ROWS
from core.knowledge.passages import Block, Place, Prose, Row
from core.text.wording import single_spaced

_LOOK_AHEAD = 50


class Cell(NamedTuple):
    text: str = ""
    is_strong: bool = False
    """Bold, shaded or marked as a header."""


@dataclass(frozen=True, slots=True)
class Table:
    columns: tuple[str, ...] = ()
    """Empty if the first row is data."""
    rows: Iterable[Row] = ()
    """Can be gone through once. Each has its filled cells, and the number that a sheet shows."""
    above: tuple[Block, ...] = ()
    """The titles or the form above the column names."""
    warnings: tuple[str, ...] = ()

    def blocks(self) -> Iterator[Block]:
        yield from self.above
        rows = iter(self.rows)
        yield next(rows, Row((), self.columns))
        yield from rows


def check_size(*, rows: int = 0, cells: int = 0) -> None:
    if rows > MAX_ROWS or cells > MAX_CELLS:
        raise UnreadableError(f"more than the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells")


def table_of(lines: Iterable[GridRow], *, doubtful: bool = False) -> Table:
    """If `doubtful`, the first row names the columns only where it plainly does."""
    rest = iter(lines)
    head = list(islice(rest, _LOOK_AHEAD))
    if not head:
        return Table()
    form = headers.form_length(head)
    start = form + headers.header_index(head[form:])
    if start > form and headers.grouped_names(head[start - 1 :]):
        start -= 1
    above: tuple[Block, ...] = (
        *map(_labelled, head[:form]),
        *(Prose(" ".join(x.texts)) for x in head[form:start]),
    )
    header, *body = head = head[start:]
    if headers.are_notes(head):
        return Table((), (_named({}, line) for line in chain(head, rest)), above)
    is_data = doubtful and not headers.is_header(head)
    if headers.is_form(head) or (is_data and all(len(line.cells) <= 2 for line in head)):
        return Table((), map(_labelled, chain(head, rest)), above)
    if is_data or (headers.holds_figures(header) and not header.stands_out):
        warning = f"row {header.number} holds figures, so it was not taken for column names"
        return Table((), (_named({}, line) for line in chain(head, rest)), above, (warning,))
    both = headers.grouped_names(head) or headers.two_row_names(head)
    names = {column: single_spaced(name) for column, name in (both or header.cells).items()}
    data = (line for line in chain(body[bool(both) :], rest) if line.cells != header.cells)
    return Table(tuple(names.values()), (_named(names, line) for line in data), above)


def rows_of(grid: Iterable[Sequence[Cell]], *, doubtful: bool = False) -> Iterator[Block]:
    """A table inside a page, whose rows have no numbers that a reader could look for."""
    lines: list[GridRow] = []
    count = 0
    for number, row in enumerate(grid, 1):
        check_size(rows=number, cells=(count := count + len(row)))
        if cells := {
            column: text for column, cell in enumerate(row) if (text := cell.text.strip())
        }:
            strong = {column for column in cells if row[column].is_strong}
            lines.append(GridRow(number, cells, strong))
    for block in table_of(lines, doubtful=doubtful).blocks():
        yield Row(block.columns, block.cells) if isinstance(block, Row) else block


def flattened(blocks: Iterable[Block], separator: str = " ") -> str:
    """Blocks as one text, such as a cell's or a footnote's."""
    texts = (
        _inline(b) if isinstance(b, Row) else b.text for b in blocks if not isinstance(b, Place)
    )
    return separator.join(filter(None, texts))


def _inline(row: Row) -> str:
    pairs = zip_longest(row.columns, row.cells, fillvalue="")
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in pairs if cell)


def _named(names: Mapping[int, str], line: GridRow) -> Row:
    columns = tuple(names.get(column, "") for column in line.cells)
    cells = tuple(line.cells.values())
    if len(set(columns)) < len(columns):  # A cell merged across one name is said once.
        runs = groupby(zip(columns, cells, strict=True))
        pairs = [pair for first, run in runs for pair in ([first] if first[0] else run)]
        columns, cells = zip(*pairs, strict=True)
    return Row(columns, cells, line.number)


def _labelled(line: GridRow) -> Row:
    """A row of a form, in which each value follows its label."""
    texts = tuple(line.texts)
    return (
        Row((), texts, line.number) if len(texts) % 2 else Row(texts[::2], texts[1::2], line.number)
    )
