"""An HTML element's text as blocks."""

import re
from collections.abc import Iterator

from lxml.html import HtmlElement

from adapters.formats.counters import counter
from adapters.formats.marks import link_suffix, tidied
from adapters.formats.tables import Cell, check_size, flattened, rows_of
from core.knowledge.passages import Block, Code, Heading, Prose, Row

_UNSEEN = {
    "head", "script", "style", "template", "noscript", "svg", "canvas", "iframe", "object",
    "select", "textarea",
}  # fmt: skip
_BLOCKS = {
    "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details",
    "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "li",
    "main", "ol", "p", "section", "summary", "table", "td", "th", "tr", "ul",
}  # fmt: skip
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_SPACES = re.compile(r"[ \t\r\n\f]+")


def blocks_in(element: HtmlElement) -> list[Block]:
    walk = _HtmlWalk()
    walk.inside(element)
    walk.end_paragraph()
    return walk.blocks


class _HtmlWalk:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._words: list[str] = []
        self._marker = ""

    def inside(self, element: HtmlElement) -> None:
        self._words.append(_SPACES.sub(" ", element.text or ""))
        markers = _markers(element)
        for child in element:
            if child.tag == "li":
                self.end_paragraph()
                self._marker = next(markers)
            if isinstance(child.tag, str) and child.tag not in _UNSEEN:
                self._visit(child)
            self._words.append(_SPACES.sub(" ", child.tail or ""))

    def end_paragraph(self) -> None:
        text = re.sub(r" ?\n ?", "\n", re.sub(" +", " ", "".join(self._words))).strip()
        self._words = []
        if text:
            self.blocks.append(Prose(self._marker + tidied(text)))
            self._marker = ""

    def _visit(self, element: HtmlElement) -> None:
        if (whole := _whole(element)) is not None:
            self.end_paragraph()
            self.blocks += whole
            self._marker = ""
        elif element.tag in _BLOCKS:
            self.end_paragraph()
            self.inside(element)
            self.end_paragraph()
            self._marker = "" if element.tag == "li" else self._marker
        else:
            before, after = _around(element)
            self._words.append(before)
            self.inside(element)
            self._words.append(after)


def _markers(parent: HtmlElement) -> Iterator[str]:
    """The bullet or number that each item of a list is shown with."""
    items = parent.findall("li")
    step = -1 if "reversed" in parent.attrib else 1
    number = _integer(parent, "start", len(items) if step < 0 else 1)
    named = re.search(
        r"(?:lower|upper)-?(?:alpha|latin|roman)", parent.xpath("concat(@style, @class)")
    )
    style = parent.get("type", "1")[:1]
    if named:
        style = "i" if named[0].endswith("roman") else "a"
        style = style.upper() if named[0].startswith("upper") else style
    for item in items:
        number = _integer(item, "value", number)
        yield f"{counter(number, style)}. " if parent.tag == "ol" else "- "
        number += step


def _integer(element: HtmlElement, name: str, default: int) -> int:
    value = element.get(name, "").strip()
    return int(value[:9]) if value.isdecimal() else default


def _around(element: HtmlElement) -> tuple[str, str]:
    match element.tag:
        case "br":
            return "\n", ""
        case "img":
            return f" {element.get('alt')} " if element.get("alt") else "", ""
        case "code":
            return "`", "`"
        case "button" | "label":
            return " ", " "
        case "a":
            return "", link_suffix(element.text_content(), element.get("href", ""))
    return "", ""


def _whole(element: HtmlElement) -> list[Block] | None:
    """The blocks of an element that isn't running text."""
    if element.tag in HEADINGS:
        words = " ".join(element.text_content().replace("\u200b", "").split()).removesuffix("¶")
        return [Heading(int(element.tag[1]), tidied(words), _fragment(element))] if words else []
    if element.tag == "pre":
        for line in element.xpath(".//br | ./div | ./code/div"):
            line.tail = "\n" + (line.tail or "").removeprefix("\n" * (line.tag == "div"))
        classes = " ".join(element.xpath("@class | code/@class"))
        language = re.search(r"lang(?:uage)?-([\w+#]{1,20})", classes)
        return [Code(str(element.text_content()), language[1] if language else "")]
    if element.tag == "table" and not _is_layout(element):
        return list(_table(element))
    return None


def _fragment(heading: HtmlElement) -> str:
    found = heading.xpath(
        "@id | .//*/@id | .//a/@name | preceding-sibling::*[1][self::a][not(@href)]/@name"
    )
    if found:
        return str(found[0])
    if next(heading.itersiblings(*HEADINGS, preceding=True), None) is not None:
        return ""
    return str(
        heading.xpath("string((parent::section | parent::*[contains(@class, 'section')])/@id)")
    )


def _is_layout(table: HtmlElement) -> bool:
    if table.xpath("(tr | */tr)/th"):
        return False
    return table.get("role") == "presentation" or bool(
        table.xpath(".//table | .//h1 | .//h2 | .//pre") or not table.xpath(".//td[2]")
    )


def _table(table: HtmlElement) -> Iterator[Block]:
    yield from (Prose(flat(caption)) for caption in table.findall("caption"))
    rows = table.xpath("tr | */tr")
    cells = _grid(rows)
    grid = [[cell.text for cell in row] for row in cells]
    heads = next((index for index, row in enumerate(rows) if not _names_columns(row)), len(rows))
    if 0 < heads < len(rows):
        width = max(map(len, grid[:heads]))
        above = [[row[n] for row in grid[:heads] if row[n : n + 1] > [""]] for n in range(width)]
        columns = tuple(" ".join(dict.fromkeys(names)) for names in above)
        yield from (Row(columns, tuple(row)) for row in grid[heads:])
    elif table.xpath("(tr | */tr)/th") and not table.xpath(
        "(tr | */tr)/th[2]"
    ):  # Each row has its own name.
        yield from (
            Row(tuple(row[:1]), (" | ".join(row[1:]),)) if any(row[1:]) else Row((), tuple(row))
            for row in grid
        )
    else:
        yield from rows_of(cells, doubtful=max(map(len, grid), default=0) == 2)


def _names_columns(row: HtmlElement) -> bool:
    return bool(
        row.xpath(
            "parent::thead or (th and not(td[normalize-space()]) and not(td and *[1][self::th]))"
        )
    )


def _grid(rows: list[HtmlElement]) -> list[list[Cell]]:
    """A merged cell's text goes into each place that it covers."""
    grid: list[dict[int, Cell]] = [{} for _ in rows]
    count = 0
    for index, row in enumerate(rows):
        column = 0
        for cell in row.iterchildren("td", "th"):
            while column in grid[index]:
                column += 1
            across, covered = _span(cell, "colspan"), grid[index : index + _span(cell, "rowspan")]
            count += across * len(covered)
            check_size(cells=count)
            cells = dict.fromkeys(range(column, column + across), _cell(cell))
            for line in covered:
                line.update(cells)
    check_size(cells=sum(max(line, default=0) for line in grid))
    return [[line.get(n, Cell()) for n in range(max(line, default=-1) + 1)] for line in grid]


def _span(cell: HtmlElement, name: str) -> int:
    return min(max(_integer(cell, name, 1), 1), 1000)


def flat(element: HtmlElement, separator: str = " ") -> str:
    return flattened(blocks_in(element), separator)


def _cell(element: HtmlElement) -> Cell:
    plain = ".//text()[normalize-space()][not(ancestor::b | ancestor::strong)]"
    is_bold = re.search(r"font-weight: *(?:bold|[6-9]00)", element.xpath("string(.//@style)"))
    has_bold = len(element) > 0 and not element.xpath(plain)
    return Cell(flat(element), element.tag == "th" or bool(is_bold) or has_bold)
