"""PowerPoint slides, with their tables, charts and notes."""

from collections.abc import Iterable, Iterator
from typing import Any

import pptx
from pptx.shapes.group import GroupShape

from adapters.formats.content import Content, UnreadableError
from adapters.formats.limits import MAX_PAGES
from adapters.formats.marks import link_suffix
from adapters.formats.packing import checked_office_file
from adapters.formats.tables import check_size, rows_of
from core.knowledge.passages import Block, Heading, Place, Prose, Row

_Shape = Any  # What a shape has depends on flags that python-pptx's types don't follow.


def read(data: bytes) -> Iterator[Content]:
    slides = pptx.Presentation(checked_office_file(data)).slides
    if len(slides) > MAX_PAGES:
        raise UnreadableError(f"more than the limit of {MAX_PAGES:,} slides")
    blocks: list[Block] = []
    warnings: list[str] = []
    title = ""
    for number, slide in enumerate(slides, 1):
        if slide.element.get("show") in ("0", "false"):
            warnings.append(f"slide {number} is hidden and was left out")
            continue
        heading = slide.shapes.title
        words = " ".join(heading.text.split()) if heading is not None else ""
        title = words if number == 1 else title
        blocks += [Place(f"slide {number}"), Heading(2, words)]
        blocks += _shapes(shape for shape in slide.shapes if shape != heading)
        notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
        if notes is not None and notes.text.strip():
            blocks.append(Prose(f"Notes: {notes.text}"))
    yield Content(blocks, title=title, warnings=tuple(warnings))


def _shapes(shapes: Iterable[_Shape]) -> Iterator[Block]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if isinstance(shape, GroupShape):
            yield from _shapes(shape.shapes)
        elif shape.has_text_frame:
            yield Prose("\n".join(map(_line, shape.text_frame.paragraphs)))
        elif getattr(shape, "has_table", False):
            yield from rows_of(_grid(shape.table))
        elif getattr(shape, "has_chart", False):
            yield from _chart(shape.chart)


def _line(paragraph: _Shape) -> str:
    text = paragraph.text.replace("\v", "\n")
    urls = dict.fromkeys(run.hyperlink.address or "" for run in paragraph.runs)
    return f"{text}{''.join(link_suffix(text, url) for url in urls)}"


def _grid(table: _Shape) -> list[list[str]]:
    rows = [list(row.cells) for row in table.rows]
    grid = [[" ".join(cell.text.split()) for cell in row] for row in rows]
    for top, row in enumerate(rows):
        for left, cell in enumerate(row):
            for line in grid[top : top + cell.span_height] if cell.is_merge_origin else ():
                covered = slice(left, left + cell.span_width)
                line[covered] = [grid[top][left]] * len(line[covered])
    return grid


def _chart(chart: _Shape) -> Iterator[Block]:
    """From the values that the chart caches, which every kind of chart stores alike."""
    if chart.has_title and chart.chart_title.has_text_frame:
        yield Prose(chart.chart_title.text_frame.text)
    for series in chart.element.xpath(".//c:ser"):
        name = "".join(series.xpath("c:tx//c:v/text()"))
        labels = {point.get("idx"): point[0].text for point in series.xpath("c:cat//c:pt")}
        points = series.xpath("c:val//c:pt")
        check_size(cells=len(points))
        columns = ("", *(labels.get(point.get("idx")) or "" for point in points))
        yield Row(columns, (name, *(point[0].text or "" for point in points)))
