"""Excel workbooks, read a row at a time so that memory doesn't grow with a sheet."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any
from zipfile import ZipFile

from lxml import etree

from adapters.formats.content import Content
from adapters.formats.headers import GridRow
from adapters.formats.limits import MEGABYTE
from adapters.formats.packing import checked_office_file
from adapters.formats.regions import regions
from adapters.formats.symbols import UNKNOWN, UNKNOWN_WARNING
from adapters.formats.tables import check_size, table_of
from adapters.formats.xlsx_cells import CellReader
from core.knowledge.passages import Block, Heading

_Element = Any
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d+):([A-Z]{1,3})(\d+)"')
_VALUE = re.compile(rb"v>(?<=[<:]v>)[^<]|t>(?<=[<:]t>)[^<]")
_RULE = re.compile(rb'dxfId="(\d+)"')
_UNSEEN = {
    re.compile(rb' hidden="(?:1|true)"'): "hidden rows or columns were read like the others",
    re.compile(rb"drawing [\w:]+[ =]"): "its charts, pictures and text boxes were not read",
}
_MAX_WARNINGS = 5


def read(data: bytes) -> Iterator[Content]:
    warnings: list[str] = []
    yield Content(_blocks(ZipFile(checked_office_file(data)), warnings), warnings=warnings)


def _blocks(archive: ZipFile, warnings: list[str]) -> Iterator[Block]:
    [path] = (path for _, kind, path in _links(archive, "") if kind == "officeDocument")
    book, links = _xml(archive, path), list(_links(archive, path))
    paths = {key: path for name, kind, path in links for key in (name, kind)}
    sheets = [
        _Sheet(archive, entry, paths[key])
        for entry in book.iterfind("{*}sheets/{*}sheet")
        if (key := entry.xpath("string(@*[local-name()='id'])")) in paths
    ]
    check_size(cells=sum(sheet.values for sheet in sheets))
    cells = CellReader(
        _xml(archive, paths["styles"]) if "styles" in paths else etree.Element("none"),
        _stream(archive, paths["sharedStrings"], "si") if "sharedStrings" in paths else (),
        from_1904=book.xpath("string(*/@date1904)") in ("1", "true"),
    )
    for sheet in sheets:
        if sheet.is_hidden:
            warnings.append(f'sheet "{sheet.name}" is hidden and was left out')
            continue
        yield from sheet.blocks(cells)
        warnings += [f'sheet "{sheet.name}": {fault}' for fault in sheet.faults][:_MAX_WARNINGS]


class _Sheet:
    def __init__(self, archive: ZipFile, entry: _Element, path: str) -> None:
        self._archive, self._path = archive, path
        self.name = entry.get("name", "")
        self.is_hidden = entry.get("state", "visible") != "visible"
        self.faults: dict[str, None] = {}
        self.values = 0
        self._merges: defaultdict[int, list[tuple[range, int]]] = defaultdict(list)
        """By top row, the columns and the bottom row of each merged cell."""
        self._rules: set[int] = set()
        if not self.is_hidden:
            self._survey()

    def blocks(self, cells: CellReader) -> Iterator[Block]:
        if self._rules & cells.striking_rules:
            self.faults["a conditional format strikes some cells, and they read as unstruck"] = None
        for index, region in enumerate(regions(lambda: self._lines(cells))):
            # An empty heading keeps each table to passages of its own.
            yield Heading(3, "") if index else Heading(2, self.name)
            table = table_of(region)
            self.faults |= dict.fromkeys(table.warnings)
            yield from table.blocks()

    def _survey(self) -> None:
        """A quick pass over the bytes, for the sheet's size and what is stored after its rows."""
        with self._archive.open(self._path) as stream:
            rest, rows = b"", 0
            while chunk := stream.read(MEGABYTE):
                xml, opening, unfinished = (rest + chunk).rpartition(b"<")
                rest = opening + unfinished
                self.values += len(_VALUE.findall(xml))
                rows += xml.count(b"</v></c></row>") + xml.count(b"</is></c></row>")
                check_size(rows=rows, cells=self.values)
                self._rules.update(map(int, _RULE.findall(xml)))
                self.faults |= {fault: None for sign, fault in _UNSEEN.items() if sign.search(xml)}
                for left, top, right, bottom in _MERGED.findall(xml):
                    columns = range(_column(left.decode()), _column(right.decode()) + 1)
                    self._merges[int(top)].append((columns, int(bottom)))

    def _lines(self, reader: CellReader) -> Iterator[GridRow]:
        spanning: list[tuple[range, int, str]] = []
        number = rows = count = 0
        for row in _stream(self._archive, self._path, "row"):
            number = int(float(row.get("r", number + 1)))
            cells, strong = self._filled(row, reader)
            if not cells:
                continue
            spanning = [merge for merge in spanning if merge[1] >= number]
            for columns, bottom in self._merges.get(number, ()):
                is_title = len(cells) == 1 and not spanning
                if columns and (text := cells.get(columns[0])):
                    spanning.append((columns[:1] if is_title else columns, bottom, text))
            for columns, _, text in spanning:  # A merged cell belongs to each place that it covers.
                cells |= dict.fromkeys(columns, text)
                strong.update(columns if columns[0] in strong else ())
            rows, count = rows + 1, count + len(cells)
            check_size(rows=rows, cells=count)
            yield GridRow(number, dict(sorted(cells.items())) if spanning else cells, strong)

    def _filled(self, row: _Element, reader: CellReader) -> tuple[dict[int, str], set[int]]:
        cells: dict[int, str] = {}
        strong: set[int] = set()
        column, across = -1, ""
        for cell in row.iterchildren("{*}c"):
            column = (
                _column(cell.get("r", "").rstrip("0123456789")) if cell.get("r") else column + 1
            )
            style = reader.style(cell)
            text = reader.text(cell, style)
            if not text and cell.get("t") != "str" and cell.find("{*}f") is not None:
                self.faults["some formulas have no saved result"] = None
            if UNKNOWN in text:
                self.faults[UNKNOWN_WARNING] = None
            across = (text or across) if style.continues else ""
            if text or across:
                cells[column] = text or across
                if style.font.is_bold:
                    strong.add(column)
        return cells, strong


@cache
def _column(letters: str) -> int:
    return sum((ord(each) - ord("@")) * 26**place for place, each in enumerate(letters[::-1])) - 1


def _links(archive: ZipFile, part: str) -> Iterator[tuple[str, str, str]]:
    """The id, kind and path of each part that `part` refers to."""
    folder, name = posixpath.split(part)
    paths = {path.lower(): path for path in archive.namelist()}
    for link in _xml(archive, posixpath.join(folder, "_rels", f"{name}.rels")):
        path = posixpath.normpath(posixpath.join(folder, link.get("Target"))).lstrip("/").lower()
        if path in paths:
            yield link.get("Id"), link.get("Type").rpartition("/")[2], paths[path]


def _xml(archive: ZipFile, path: str) -> _Element:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True)
    return etree.fromstring(archive.read(path), parser)


def _stream(archive: ZipFile, path: str, tag: str) -> Iterator[_Element]:
    with archive.open(path) as stream:
        for _, element in etree.iterparse(
            stream, tag=f"{{*}}{tag}", resolve_entities=False, remove_comments=True
        ):
            yield element
            element.clear()
            if (parent := element.getparent()) is not None and element.getprevious() is not None:
                del parent[0]
