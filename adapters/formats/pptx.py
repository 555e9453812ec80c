"""PowerPoint slides, with their tables, charts and notes."""

from collections.abc import Iterable, Iterator
from typing import Any

import pptx
from pptx.shapes.group import GroupShape

from adapters.formats.content import Content, UnreadableError
from adapters.formats.drawing import graphic_blocks, text_of
from adapters.formats.limits import MAX_PAGES
from adapters.formats.packing import transitional_office_file
from adapters.formats.symbols import symbol_warnings
from adapters.formats.tables import Cell, rows_of
from core.knowledge.passages import Block, Heading, Place, Prose

_Shape = Any  # What a shape has depends on flags that python-pptx's types don't follow.


def read(data: bytes) -> Iterator[Content]:
    slides = pptx.Presentation(transitional_office_file(data)).slides
    if len(slides) > MAX_PAGES:
        raise UnreadableError(f"more than the limit of {MAX_PAGES:,} slides")
    blocks: list[Block] = []
    warnings: list[str] = []
    title = ""
    for number, slide in enumerate(slides, 1):
        if slide.element.get("show") in ("0", "false"):
            warnings.append(f"slide {number} is hidden and was left out")
            continue
        _choose_alternatives(slide.element)
        heading = slide.shapes.title
        words = "" if heading is None else " ".join(text_of(heading.element, slide.part).split())
        title = words if number == 1 else title
        faults: list[str] = []
        body = list(_shapes((shape for shape in slide.shapes if shape != heading), faults))
        if not body and slide.element.xpath(".//p:pic"):
            faults.append("it shows only pictures, which are not read")
        warnings += [f"slide {number}: {fault}" for fault in dict.fromkeys(faults)]
        blocks += [Place(f"slide {number}"), Heading(2, words), *body]
        notes = slide.notes_slide.notes_placeholder if slide.has_notes_slide else None
        if notes is not None and (text := text_of(notes.element, notes.part)):
            blocks.append(Prose(f"Notes: {text}"))
    yield Content(blocks, title=title, warnings=(*warnings, *symbol_warnings(blocks)))


def _choose_alternatives(slide: _Shape) -> None:
    """A shape with an equation is stored twice, in a wrapper that python-pptx passes over."""
    for wrapper in list(slide.iter("{*}AlternateContent")):
        for shape in wrapper.findall("{*}Choice[1]/*"):
            wrapper.addprevious(shape)
        wrapper.getparent().remove(wrapper)


def _shapes(shapes: Iterable[_Shape], warnings: list[str]) -> Iterator[Block]:
    known = (shape for shape in shapes if not shape.element.tag.endswith("contentPart"))  # Ink.
    for shape in sorted(known, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if shape.element.xpath("*/p:cNvPr[@hidden='1' or @hidden='true']"):
            continue
        if isinstance(shape, GroupShape):
            yield from _shapes(shape.shapes, warnings)
        elif getattr(shape, "has_table", False):
            table = shape.table
            yield from rows_of(_grid(table, shape.part), doubtful=not table.first_row)
        elif text := text_of(shape.element, shape.part):
            yield Prose(text)
        else:
            yield from graphic_blocks(shape.element, shape.part, warnings)


def _grid(table: _Shape, part: _Shape) -> list[list[Cell]]:
    rows = [list(row.cells) for row in table.rows]
    grid = [[Cell()] * len(row) for row in rows]
    for top, row in enumerate(rows):
        for left, cell in enumerate(row):
            if cell.is_spanned:
                continue
            runs = [run for each in cell.text_frame.paragraphs for run in each.runs]
            is_styled = (table.first_row and top == 0) or (table.first_col and left == 0)
            text = " ".join(text_of(cell._tc, part).split())
            content = Cell(text, is_styled or (bool(runs) and all(run.font.bold for run in runs)))
            covered = slice(left, left + cell.span_width)
            for line in grid[top : top + cell.span_height]:
                line[covered] = [content] * len(line[covered])
    return grid
