"""Word documents, as they read with every tracked change accepted."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import docx
from docx.document import Document
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from adapters.formats.content import Content
from adapters.formats.marks import link_suffix
from adapters.formats.packing import checked_office_file
from adapters.formats.tables import rows_of
from core.knowledge.passages import Block, Heading, Prose

# python-docx's own `text` leaves out tracked insertions, content controls and text boxes,
# so this walks the XML that it has loaded.
_Element = Any
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_UNSEEN = {"del", "moveFrom", "pPr", "instrText", "Fallback"}
_ON = ("true", "1", "on")
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read(data: bytes) -> Iterator[Content]:
    yield Content(list(_Body(docx.Document(checked_office_file(data))).blocks()))


class _Body:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._styles = {style.get(f"{_W}styleId"): style for style in document.styles.element}
        self._counts: Counter[tuple[str, str]] = Counter()
        self._notes = {
            (kind, note.get(f"{_W}id")): note
            for kind in ("footnote", "endnote")
            for note in self._part(f"{kind}s")
        }
        self._numbered = _numbered_levels(self._part("numbering"))

    def blocks(self) -> Iterator[Block]:
        for element in _children(self._document.element.body, "p", "tbl"):
            if element.tag == f"{_W}p":
                yield from self._paragraph(element)
            else:
                yield from rows_of(self._grid(element))

    def _part(self, kind: str) -> list[_Element]:
        links = self._document.part.rels.values()
        parts = [link.target_part for link in links if link.reltype.endswith(f"/{kind}")]
        return list(parse_xml(parts[0].blob)) if parts else []

    def _paragraph(self, paragraph: _Element) -> Iterator[Block]:
        text = self._text(paragraph).strip()
        lineage = self._lineage(paragraph)
        names = [_value(each, "name").lower() for each in lineage[1:]]
        if not text or any(name.startswith("toc ") for name in names):
            return
        if level := _heading_level(lineage, names):
            yield Heading(level, " ".join(text.split()))
        else:
            yield Prose(self._marker(lineage) + text)

    def _lineage(self, paragraph: _Element) -> list[_Element]:
        """The paragraph, its style, and the styles that this is based on."""
        lineage, name = [paragraph], _value(paragraph, "pPr", "pStyle")
        while name in self._styles and len(lineage) < 10:
            lineage.append(self._styles[name])
            name = _value(lineage[-1], "basedOn")
        return lineage

    def _marker(self, lineage: list[_Element]) -> str:
        numbering = _inherited(lineage, "pPr", "numPr", "numId")
        if numbering in ("", "0"):
            return ""
        key = numbering, _inherited(lineage, "pPr", "numPr", "ilvl") or "0"
        for deeper in [each for each in self._counts if each[0] == numbering and each > key]:
            del self._counts[deeper]
        self._counts[key] += 1
        return f"{self._counts[key]}. " if key in self._numbered else "- "

    def _text(self, element: _Element) -> str:
        tag = str(element.tag).rpartition("}")[2]
        if tag == "t":
            return str(element.text or "")
        if tag in _UNSEEN or tag in _CHARACTERS or _value(element, "rPr", "vanish") in _ON:
            return _CHARACTERS.get(tag, "")
        if tag in ("footnoteReference", "endnoteReference"):
            note = self._notes.pop((tag.removesuffix("Reference"), element.get(f"{_W}id")), None)
            return "" if note is None else f" ({self._text(note).strip()})"
        text = "".join(map(self._text, element))
        if tag == "hyperlink" and (link := self._document.part.rels.get(element.get(qn("r:id")))):
            return text + link_suffix(text, link.target_ref)
        if text and _value(element, "rPr", "vertAlign") == "superscript" and text.isdecimal():
            return f"^{text}"
        if text and _value(element, "rPr", "strike") in _ON:
            return f"~~{text}~~"
        return f"{text}\n" if tag == "p" else text

    def _grid(self, table: _Element) -> Iterator[list[str]]:
        above: list[str] = []
        for row in _children(table, "tr"):
            cells = [""] * min(int(_value(row, "trPr", "gridBefore") or 0), 63)
            for cell in _children(row, "tc"):
                text = " ".join(self._text(cell).split())
                merged = cell.find(f"{_W}tcPr/{_W}vMerge") is not None
                if merged and _value(cell, "tcPr", "vMerge") != "restart":
                    text = "".join(above[len(cells) : len(cells) + 1])
                cells += [text] * min(int(_value(cell, "tcPr", "gridSpan") or 1), 63)
            yield (above := cells)


def _heading_level(lineage: list[_Element], names: list[str]) -> int:
    """The title is level 1. Word stores these names in English, whatever language it speaks."""
    if names[:1] == ["title"]:
        return 1
    outline = _inherited(lineage, "pPr", "outlineLvl")
    if outline.isdecimal():
        return int(outline) + 2 if int(outline) < 9 else 0
    levels = (name.removeprefix("heading ") for name in names)
    return next((int(level) + 1 for level in levels if level.isdecimal()), 0)


def _numbered_levels(numbering: list[_Element]) -> set[tuple[str, str]]:
    """Each list and depth that counts its items."""
    abstract = {each.get(f"{_W}abstractNumId"): each for each in numbering}
    return {
        (each.get(f"{_W}numId"), level.get(f"{_W}ilvl"))
        for each in numbering
        for level in abstract.get(_value(each, "abstractNumId"), ())
        if _value(level, "numFmt") not in ("", "bullet", "none")
    }


def _children(element: _Element, *tags: str) -> Iterator[_Element]:
    for child in element:
        tag = str(child.tag).removeprefix(_W)
        if tag in tags:
            yield child
        elif tag in ("sdt", "sdtContent", "customXml", "ins"):
            yield from _children(child, *tags)


def _value(element: _Element, *path: str) -> str:
    found = element.find("/".join(_W + step for step in path))
    return "" if found is None else str(found.get(f"{_W}val", "true"))


def _inherited(lineage: list[_Element], *path: str) -> str:
    return next(filter(None, (_value(each, *path) for each in lineage)), "")
