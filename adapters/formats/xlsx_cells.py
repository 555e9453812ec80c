"""What a workbook's cell shows, from its value, its style and the strings that cells share."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from adapters.formats.marks import StyledText, marked
from adapters.formats.symbols import drawn, is_symbol_font
from adapters.formats.xlsx_numbers import BUILT_IN, displayed, shown

_Element = Any


@dataclass(frozen=True, slots=True)
class Font:
    name: str = ""
    is_bold: bool = False
    is_struck: bool = False
    rise: int = 0


@dataclass(frozen=True, slots=True)
class Style:
    font: Font = Font()
    pattern: str = "General"
    continues: bool = False
    """Centred across a selection, which looks like a merge and isn't stored as one."""


_Runs = list[tuple[str, Font | None]]
"""A run without a font of its own has its cell's."""


class CellReader:
    def __init__(self, styles: _Element, strings: Iterable[_Element], *, from_1904: bool) -> None:
        self._from_1904 = from_1904
        self._styles = {str(index): each for index, each in enumerate(_styles(styles))}
        self.striking_rules = {
            index
            for index, rule in enumerate(styles.iterfind("{*}dxfs/{*}dxf"))
            if any(_font(font).is_struck for font in rule.iterfind("{*}font"))
        }
        # One buffer, since a million short strings take several times their size as objects.
        self._text, self._ends = bytearray(), array("L", [0])
        self._rich: dict[int, _Runs] = {}
        for index, string in enumerate(strings):
            runs = _runs(string)
            if any(font for _, font in runs):
                self._rich[index] = runs
            else:
                self._text += "".join(text for text, _ in runs).encode()
            self._ends.append(len(self._text))

    def style(self, cell: _Element) -> Style:
        return self._styles.get(cell.get("s", "0")) or Style()

    def text(self, cell: _Element, style: Style) -> str:
        runs = self._value(cell, style.pattern)
        if len(runs) == 1 and not _changes_the_text(runs[0][1] or style.font):
            return runs[0][0].strip()
        fonts = ((text, font or style.font) for text, font in runs)
        return marked(
            StyledText(drawn(text, f.name), f.is_struck, f.rise) for text, f in fonts
        ).strip()

    def _value(self, cell: _Element, pattern: str) -> _Runs:
        kind = cell.get("t", "n")
        if kind == "inlineStr":
            return [run for string in cell.iterchildren("{*}is") for run in _runs(string)]
        if not (text := next((each.text for each in cell if each.tag.endswith("v")), "")):
            return []
        if kind == "s":
            if (index := int(text)) in self._rich:
                return self._rich[index]
            text = self._text[self._ends[index] : self._ends[index + 1]].decode()
        elif kind == "n":
            text = displayed(text, pattern, from_1904=self._from_1904)
        elif kind == "b":
            text = shown(text in ("1", "true"), pattern)
        elif kind == "d" and "-" in text:
            text = shown(datetime.fromisoformat(text), pattern)
        return [(text, None)]


def _styles(sheet: _Element) -> Iterable[Style]:
    fonts = dict(enumerate(map(_font, sheet.iterfind("{*}fonts/{*}font"))))
    patterns = BUILT_IN | {
        int(each.get("numFmtId")): each.get("formatCode")
        for each in sheet.iterfind("{*}numFmts/{*}numFmt")
    }
    for style in sheet.iterfind("{*}cellXfs/{*}xf"):
        yield Style(
            fonts.get(int(style.get("fontId", 0)), Font()),
            patterns.get(int(style.get("numFmtId", 0))) or "General",
            style.find("{*}alignment[@horizontal='centerContinuous']") is not None,
        )


def _font(element: _Element) -> Font:
    values = {child.tag.rpartition("}")[2]: child.get("val", "true") for child in element}
    return Font(
        name=values.get("name") or values.get("rFont", ""),
        is_bold=values.get("b") in ("true", "1"),
        is_struck=values.get("strike") in ("true", "1"),
        rise={"superscript": 1, "subscript": -1}.get(values.get("vertAlign", ""), 0),
    )


def _changes_the_text(font: Font) -> bool:
    return font.is_struck or bool(font.rise) or is_symbol_font(font.name)


def _runs(string: _Element) -> _Runs:
    runs: _Runs = []
    for part in string.iterchildren("{*}t", "{*}r"):
        is_run = len(part) > 0
        text = (part.findtext("{*}t") if is_run else part.text) or ""
        font = part.find("{*}rPr") if is_run else None
        text = text.replace("_x000D_", "").replace("_x000A_", "\n").replace("_x005F_", "_")
        runs.append((text, None if font is None else _font(font)))
    return runs
