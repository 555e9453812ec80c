"""What a PDF's page draws besides text: the rules of tables, strikes, and small pictures."""

import ctypes
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from pypdfium2 import PdfMatrix, PdfPage, raw

TOLERANCE = 2.5
"""Rules this many points apart touch."""
_ICON_SIZES = (5.5, 22)  # A bullet is smaller.
_MAX_SEGMENTS = 4000
_MAX_DEPTH = 8

_Handle = Any
_Point = tuple[float, float]


class Rule(NamedTuple):
    """A level or upright line: its place on one axis, and its ends on the other."""

    at: float
    start: float
    end: float


@dataclass
class Drawings:
    level: list[Rule] = field(default_factory=list)
    upright: list[Rule] = field(default_factory=list)
    icons: list[_Point] = field(default_factory=list)
    """The middle of each picture that is about the size of a letter."""
    has_fields: bool = False
    """Whether the page has form fields or typed notes, whose text is not the page's."""

    def add(self, points: list[_Point], *, is_stroked: bool) -> None:
        xs, ys = sorted(x for x, _ in points), sorted(y for _, y in points)
        width, height = xs[-1] - xs[0], ys[-1] - ys[0]
        if height <= TOLERANCE and width > height:
            self.level.append(Rule((ys[0] + ys[-1]) / 2, xs[0], xs[-1]))
        elif width <= TOLERANCE:
            self.upright.append(Rule((xs[0] + xs[-1]) / 2, ys[0], ys[-1]))
        elif _ICON_SIZES[0] < max(width, height) < min(_ICON_SIZES[1], 1.7 * min(width, height)):
            self.icons.append((xs[0] + width / 2, ys[0] + height / 2))
        elif is_stroked:
            for a, b in pairwise([*points, points[0]] if len(points) == 4 else points):
                if min(abs(a[0] - b[0]), abs(a[1] - b[1])) < 0.5:
                    self.add([a, b], is_stroked=False)


def drawings_on(page: PdfPage) -> Drawings:
    found = Drawings()
    count = raw.FPDFPage_CountObjects(page)
    _add_objects((raw.FPDFPage_GetObject(page, n) for n in range(count)), PdfMatrix(), found, 0)
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(note)
        found.has_fields |= kind in (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT)
        found.level += _strikes(note) if kind == raw.FPDF_ANNOT_STRIKEOUT else ()
        raw.FPDFPage_CloseAnnot(note)
    found.level, found.upright = _joined(found.level), _joined(found.upright)
    return found


def _add_objects(objects: Iterable[_Handle], outer: PdfMatrix, found: Drawings, depth: int) -> None:
    for each in objects:
        if (kind := raw.FPDFPageObj_GetType(each)) == raw.FPDF_PAGEOBJ_TEXT:
            continue
        raw.FPDFPageObj_GetMatrix(each, own := raw.FS_MATRIX())
        matrix = PdfMatrix.from_raw(own).multiply(outer)
        if kind == raw.FPDF_PAGEOBJ_FORM and depth < _MAX_DEPTH:
            count = raw.FPDFFormObj_CountObjects(each)
            inside = [raw.FPDFFormObj_GetObject(each, n) for n in range(count)]
            _add_objects(inside, matrix, found, depth + 1)
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            found.add([matrix.on_point(0, 0), matrix.on_point(1, 1)], is_stroked=False)
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            raw.FPDFPath_GetDrawMode(each, ctypes.c_int(), is_stroked := ctypes.c_int())
            for points in _figures(each, matrix):
                found.add(points, is_stroked=bool(is_stroked))


def _figures(path: _Handle, matrix: PdfMatrix) -> list[list[_Point]]:
    """The points of each part of a path that is drawn without lifting the pen."""
    figures: list[list[_Point]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(min(raw.FPDFPath_CountSegments(path), _MAX_SEGMENTS)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if not figures or raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO:
            figures.append([])
        figures[-1].append(matrix.on_point(x.value, y.value))
    return figures


def _strikes(note: _Handle) -> Iterator[Rule]:
    for index in range(count := raw.FPDFAnnot_CountAttachmentPoints(note)):
        raw.FPDFAnnot_GetAttachmentPoints(note, index, quad := raw.FS_QUADPOINTSF())
        middle = (quad.y1 + quad.y2 + quad.y3 + quad.y4) / 4
        yield Rule(middle, min(quad.x1, quad.x2), max(quad.x1, quad.x2))
    if not count:
        raw.FPDFAnnot_GetRect(note, box := raw.FS_RECTF())
        yield Rule((box.top + box.bottom) / 2, box.left, box.right)


def _joined(rules: list[Rule]) -> list[Rule]:
    """A table's rule is often drawn cell by cell, and once for the cell on either side."""
    aligned: list[Rule] = []
    for rule in sorted(rules):
        is_near = aligned and rule.at - aligned[-1].at <= TOLERANCE
        aligned.append(rule._replace(at=aligned[-1].at) if is_near else rule)
    joined: list[Rule] = []
    for at, pieces in groupby(sorted(aligned), lambda rule: rule.at):
        for piece in pieces:
            if joined and joined[-1].at == at and piece.start <= joined[-1].end + TOLERANCE:
                joined[-1] = joined[-1]._replace(end=max(joined[-1].end, piece.end))
            else:
                joined.append(piece)
    return joined
