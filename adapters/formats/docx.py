"""Word documents, as they read with every tracked change accepted."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from adapters.formats.content import Content
from adapters.formats.docx_numbering import Numbering
from adapters.formats.docx_xml import ON, W, children, inherited, value
from adapters.formats.drawing import EMBEDDED_WARNING, graphic_blocks
from adapters.formats.equations import linear
from adapters.formats.marks import StyledText, link_suffix, marked
from adapters.formats.packing import transitional_office_file
from adapters.formats.symbols import drawn, symbol_warnings
from adapters.formats.tables import Cell, flattened, rows_of
from core.knowledge.passages import Block, Heading, Prose

# python-docx's own `text` leaves out tracked insertions, content controls and text boxes,
# so this walks the XML that it has loaded.
_Element = Any
_UNSEEN = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "instrText", "Fallback", "rt"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_PAGE_NUMBER = re.compile(r"(?:page)?[\W\d]*(?:of[\W\d]*)?", re.I)
_MAX_COLUMNS = 63


def read(data: bytes) -> Iterator[Content]:
    document = docx.Document(transitional_office_file(data))
    body = _Body(document)
    blocks = [*body.blocks(document.element.body), *body.margins()]
    yield Content(blocks, warnings=(*dict.fromkeys(body.warnings), *symbol_warnings(blocks)))


class _Body:
    def __init__(self, document: _Element) -> None:
        self.warnings: list[str] = []
        self._part = document.part
        self._parts = {document.element: document.part}
        self._styles = {style.get(f"{W}styleId"): style for style in document.styles.element}
        self._notes = {
            (kind, note.get(f"{W}id")): note
            for kind in ("footnote", "endnote")
            for notes in self._related(f"{kind}s")
            for note in notes
        }
        definitions = [each for part in self._related("numbering") for each in part]
        self._numbering = Numbering(definitions, self.warnings)

    def blocks(self, container: _Element) -> Iterator[Block]:
        for element in children(container, "p", "tbl", "altChunk"):
            if element.tag == f"{W}p":
                yield from self._paragraph(element)
            elif element.tag == f"{W}tbl":
                header = value(element, "tblPr", "tblLook", attribute="firstRow")
                yield from rows_of(self._grid(element), doubtful=header in ("0", "false"))
            else:
                self.warnings.append(
                    "text imported from another file was not read: save it in Word"
                )

    def margins(self) -> Iterator[Block]:
        """Each page header and footer once, since one may say "Superseded"."""
        for kind in ("header", "footer"):
            for text in dict.fromkeys(flattened(self.blocks(each)) for each in self._related(kind)):
                if not _PAGE_NUMBER.fullmatch(text):
                    yield Prose(f"Page {kind}: {text}")

    def _related(self, kind: str) -> list[_Element]:
        links = [link for link in self._part.rels.values() if link.reltype.endswith(f"/{kind}")]
        parts = {parse_xml(link.target_part.blob): link.target_part for link in links}
        self._parts |= parts
        return list(parts)

    def _part_of(self, element: _Element) -> _Element:
        """A link's id means something only in the part that holds it, such as the footnotes."""
        return self._parts[element.getroottree().getroot()]

    def _paragraph(self, paragraph: _Element) -> Iterator[Block]:
        lineage = self._lineage(paragraph, "pPr", "pStyle")
        text = marked(self._spans(paragraph, lineage[1:])).strip()
        names = [value(each, "name").lower() for each in lineage[1:]]
        is_gone = any(value(paragraph, "pPr", "rPr", tag) for tag in ("del", "moveFrom", "vanish"))
        if (is_gone and not text) or any(name.startswith("toc ") for name in names):
            return
        marker = self._numbering.marker(
            inherited(lineage, "pPr", "numPr", "numId"),
            inherited(lineage, "pPr", "numPr", "ilvl"),
            value(paragraph, "pPr", "pStyle"),
        )
        if text and (level := _heading_level(lineage, names)):
            yield Heading(level, " ".join((marker.removeprefix("- ") + text).split()))
        elif text or (marker not in ("", "- ") and paragraph.getparent().tag == f"{W}tc"):
            yield Prose(marker + text)

    def _lineage(self, element: _Element, *path: str) -> list[_Element]:
        """A paragraph, run or table, its style, and the styles that this is based on."""
        lineage, name = [element], value(element, *path)
        while name in self._styles and len(lineage) < 10:
            lineage.append(self._styles[name])
            name = value(lineage[-1], "basedOn")
        return lineage

    def _spans(self, parent: _Element, styles: list[_Element]) -> Iterator[StyledText]:
        for element in parent.iterchildren("*"):
            tag = element.tag.rpartition("}")[2]
            if tag in ("oMath", "oMathPara"):
                yield StyledText(linear(element), element.find(f".//{W}strike") is not None)
            elif tag == "r":
                yield from self._run(element, styles)
            elif tag == "hyperlink":
                spans = list(self._spans(element, styles))
                link = self._part_of(element).rels.get(element.get(qn("r:id")))
                suffix = link_suffix(marked(spans), link.target_ref if link else "")
                yield from (*spans, StyledText(suffix, all(span.struck for span in spans)))
            elif tag not in _UNSEEN:
                yield from self._spans(element, styles)

    def _run(self, run: _Element, styles: list[_Element]) -> Iterator[StyledText]:
        lineage = self._lineage(run, "rPr", "rStyle") + styles
        looks = {
            each.tag.removeprefix(W): each
            for source in reversed(lineage)
            for properties in source.iterchildren(f"{W}rPr")
            for each in properties.iterchildren("*")
        }
        settings = {name: value(each) for name, each in looks.items()}
        if settings.get("vanish") in ON:
            return
        is_struck = settings.get("strike") in ON or settings.get("dstrike") in ON
        rise = {"superscript": 1, "subscript": -1}.get(settings.get("vertAlign", ""), 0)
        is_lifted = re.match(r"[3-9]|[1-9]\d", settings.get("position", ""))  # In half points.
        font = value(looks["rFonts"], attribute="ascii") if "rFonts" in looks else ""
        for element in run:
            is_text = element.tag == f"{W}t"
            text = drawn(element.text or "", font) if is_text else self._content(element)
            yield StyledText(text, is_struck, (rise or bool(is_lifted)) if is_text else 0)

    def _content(self, element: _Element) -> str:
        """What a run holds besides its text."""
        match tag := str(element.tag).rpartition("}")[2]:
            case "sym":
                code = int(value(element, attribute="char"), 16)
                return drawn(chr(code), value(element, attribute="font"))
            case "footnoteReference" | "endnoteReference":
                note = self._notes.pop((tag.removesuffix("Reference"), element.get(f"{W}id")), None)
                return "" if note is None else f" ({flattened(self.blocks(note))})"
            case "checkBox":
                return (
                    "☑" if (value(element, "checked") or value(element, "default")) in ON else "☐"
                )
            case "ddList":
                entries = [value(entry) for entry in element.iterchildren(f"{W}listEntry")]
                return "".join(entries[int(value(element, "result") or 0) :][:1])
            case "txbxContent":
                return "\n" + flattened(self.blocks(element), "\n") + "\n"
            case "graphicData" if element.find(f".//{W}txbxContent") is None:
                blocks = graphic_blocks(element, self._part_of(element), self.warnings)
                shown = flattened(blocks, "\n")
                return shown and f"\n{shown}\n"
            case "rubyBase":
                return marked(self._spans(element, []))
            case "OLEObject":
                self.warnings.append(EMBEDDED_WARNING)
        if tag in _UNSEEN or tag in _CHARACTERS:
            return _CHARACTERS.get(tag, "")
        return "".join(map(self._content, element))

    def _grid(self, table: _Element) -> Iterator[list[Cell]]:
        above: list[Cell] = []
        styled = {
            look.get(f"{W}type")
            for style in self._lineage(table, "tblPr", "tblStyle")
            for look in style.iterchildren(f"{W}tblStylePr")
        }
        first_row, first_column = (
            value(table, "tblPr", "tblLook", attribute=name) for name in ("firstRow", "firstColumn")
        )
        # Word switches both on for every new table, so they count only if its style shows them.
        has_labels = first_column in ON and ("firstCol" in styled or first_row not in ON)
        for row in children(table, "tr"):
            is_header = value(row, "trPr", "tblHeader") in ON
            is_header |= not above and first_row in ON and "firstRow" in styled
            cells = [Cell()] * min(int(value(row, "trPr", "gridBefore") or 0), _MAX_COLUMNS)
            for each in children(row, "tc"):
                is_strong = is_header or (has_labels and not cells) or self._stands_out(each)
                cell = Cell(" ".join(flattened(self.blocks(each)).split()), is_strong)
                if value(each, "tcPr", "vMerge") not in ("", "restart") and above[len(cells) :]:
                    cell = above[len(cells)]
                elif value(each, "tcPr", "hMerge") not in ("", "restart") and cells:
                    cell = cells[-1]
                cells += [cell] * min(int(value(each, "tcPr", "gridSpan") or 1), _MAX_COLUMNS)
            yield (above := cells)

    def _stands_out(self, cell: _Element) -> bool:
        if value(cell, "tcPr", "shd", attribute="fill").lower() not in ("", "auto", "ffffff"):
            return True
        lineages: Iterable[list[_Element]] = (
            self._lineage(run, "rPr", "rStyle") + self._lineage(paragraph, "pPr", "pStyle")[1:]
            for paragraph in cell.iter(f"{W}p")
            for run in paragraph.iter(f"{W}r")
            if (run.findtext(f"{W}t") or "").strip(" :")
        )
        bold = [inherited(lineage, "rPr", "b") in ON for lineage in lineages]
        return bool(bold) and all(bold)


def _heading_level(lineage: list[_Element], names: list[str]) -> int:
    """The title is level 1. Word stores these names in English, whatever language it speaks."""
    if names[:1] == ["title"]:
        return 1
    outline = inherited(lineage, "pPr", "outlineLvl")
    if outline.isdecimal():
        return int(outline) + 2 if int(outline) < 9 else 0
    levels = (name.removeprefix("heading ") for name in names)
    return next((int(level) + 1 for level in levels if level.isdecimal()), 0)
