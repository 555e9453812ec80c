"""Tables, which no chat platform draws."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rich.cells import cell_len, set_cell_size

from adapters.chat.content import Block, ChatLine, CodeBlock, Span

Cell = tuple[Span, ...]

_MAX_WIDTH = 60
"""A wider code block wraps in a thread's pane, and its columns fall apart."""
_MAX_HEADER = 80
"""A longer header is shown once, and not again in each row."""


def table_blocks(rows: Sequence[Sequence[Cell]]) -> list[Block]:
    """Aligned columns where they fit and hold no link, or else a list item for each row."""
    texts = [[_text(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*texts, strict=True)]
    linked = any(span.url for row in rows for cell in row for span in cell)
    if linked or sum(widths) + 3 * (len(widths) - 1) > _MAX_WIDTH:
        return list(_listed(rows))
    header, *body = (" | ".join(map(set_cell_size, row, widths)).rstrip() for row in texts)
    rule = "-+-".join("-" * width for width in widths)
    return [CodeBlock("\n".join([header, rule, *body]))]


def _listed(rows: Sequence[Sequence[Cell]]) -> Iterator[ChatLine]:
    header, *body = rows
    names = []
    for column, cell in enumerate(header):
        repeated = len(_text(cell)) <= _MAX_HEADER and any(row[column] for row in body)
        bold = tuple(replace(span, styles=span.styles | {"bold"}) for span in cell)
        names.append((*bold, Span(": ")) if cell and repeated else ())
        if cell and not repeated:
            yield ChatLine(bold)
    for row in body:
        cells = ((*name, *cell) for name, cell in zip(names, row, strict=True) if cell)
        for index, spans in enumerate(cells):
            yield ChatLine(spans, lead="   " if index else "• ")


def _text(cell: Cell) -> str:
    return "".join(span.text for span in cell)
