"""Text, charts and SmartArt in DrawingML, which Word and PowerPoint share."""

from collections.abc import Iterator
from typing import Any

from lxml import etree

from adapters.formats.counters import counter
from adapters.formats.equations import linear
from adapters.formats.marks import StyledText, link_suffix, marked
from adapters.formats.symbols import bullet, drawn
from adapters.formats.tables import check_size
from adapters.formats.xlsx_numbers import displayed
from core.knowledge.passages import Block, Prose, Row

_Element = Any
_Part = Any  # python-docx and python-pptx each have a class for it, with the same attributes.
_R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
_COUNTERS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}

EMBEDDED_WARNING = "an embedded object, such as a workbook or an old equation, was not read"


def text_of(body: _Element, part: _Part) -> str:
    """The paragraphs under `body`, a line each, with the numbers or ticks that lead them."""
    lines: list[str] = []
    counts: dict[int, int] = {}
    for paragraph in body.iter("{*}p"):
        if not (text := _line(paragraph, part)).strip():
            continue
        level = int(_get(paragraph, "{*}pPr", "lvl") or 0)
        scheme = _get(paragraph, "{*}pPr/{*}buAutoNum", "type")
        counts = {depth: n for depth, n in counts.items() if depth < level + bool(scheme)}
        if scheme:
            start = int(_get(paragraph, "{*}pPr/{*}buAutoNum", "startAt") or 1)
            counts[level] = max(counts.get(level, 0) + 1, start)
            number = counter(counts[level], _COUNTERS.get(scheme[:7], "1"))
            marker = "(" * ("Both" in scheme) + number + (") " if "Paren" in scheme else ". ")
        else:
            font = _get(paragraph, "{*}pPr/{*}buFont", "typeface")
            marker = bullet(_get(paragraph, "{*}pPr/{*}buChar", "char"), font)
        lines.append(marker + text)
    return "\n".join(lines)


def graphic_blocks(graphic: _Element, part: _Part, warnings: list[str]) -> Iterator[Block]:
    """The content of a chart or SmartArt, which is stored in a part of its own."""
    for link in graphic.iter("{*}chart", "{*}relIds", "{*}oleObj"):
        related = part.rels.get(link.get(f"{_R}id") or link.get(f"{_R}dm"))
        if link.tag.endswith("oleObj") or not related or related.is_external:
            warnings.append(EMBEDDED_WARNING)
            continue
        root = etree.fromstring(related.target_part.blob, etree.XMLParser(resolve_entities=False))
        yield Prose(text_of(root, related.target_part))  # A chart's titles, or SmartArt's text.
        if root.find(".//{*}chartData") is not None:
            warnings.append("a chart of a newer kind, such as a waterfall, was not read")
        yield from _series(root)


def _line(paragraph: _Element, part: _Part) -> str:
    spans: list[StyledText] = []
    urls: dict[str, None] = {}
    for run in paragraph.iterchildren("{*}r", "{*}fld", "{*}br", "{*}m"):
        text = "\n" if run.tag.endswith("}br") else run.findtext("{*}t") or linear(run)
        text = drawn(text, _get(run, "{*}rPr/{*}latin", "typeface"))
        text = drawn(text, _get(run, "{*}rPr/{*}sym", "typeface"), private_only=True)
        baseline = _get(run, "{*}rPr", "baseline").rstrip("%") or "0"
        is_struck = _get(run, "{*}rPr", "strike") in ("sngStrike", "dblStrike")
        spans.append(StyledText(text, is_struck, (float(baseline) > 0) - (float(baseline) < 0)))
        if link := part.rels.get(_get(run, "{*}rPr/{*}hlinkClick", f"{_R}id")):
            urls[link.target_ref] = None
    text = marked(spans)
    return text + "".join(link_suffix(text, url) for url in urls)


def _series(chart: _Element) -> Iterator[Row]:
    """From the values that the chart caches, in the number format that it shows them in."""
    from_1904 = any(flag.get("val", "1") in ("1", "true") for flag in chart.iter("{*}date1904"))
    for series in chart.iter("{*}ser"):
        name = " ".join(value.text or "" for value in series.iterfind("{*}tx//{*}v"))
        label_format = _own_format(chart, ".//{*}dateAx") or _own_format(chart, ".//{*}catAx")
        value_format = _own_format(series, "{*}dLbls") or _own_format(
            series.getparent(), "{*}dLbls"
        )
        labels = _points(series, ("{*}cat", "{*}xVal"), label_format, from_1904)
        axis_format = (
            "" if series.find("{*}yVal") is not None else _own_format(chart, ".//{*}valAx")
        )
        values = _points(series, ("{*}val", "{*}yVal"), value_format, from_1904, axis_format)
        yield Row(("", *(labels.get(index, "") for index in values)), (name, *values.values()))


def _own_format(parent: _Element, path: str) -> str:
    is_linked = _get(parent, f"{path}/{{*}}numFmt", "sourceLinked") in ("1", "true")
    return "" if is_linked else _get(parent, f"{path}/{{*}}numFmt", "formatCode")


def _points(
    series: _Element, tags: tuple[str, str], pattern: str, from_1904: bool, axis: str = ""
) -> dict[int, str]:
    """An axis may round, so its format is used only for a percentage that has no other."""
    points: dict[int, str] = {}
    for data in series.iterchildren(*tags):
        cached = (data.findtext(".//{*}formatCode") or "").replace("General", "")
        is_numeric = next(data.iter("{*}numCache", "{*}numLit"), None) is not None
        for point in data.iter("{*}pt"):
            index, text = int(point.get("idx")), point.findtext("{*}v") or ""
            if is_numeric and text:
                own = pattern or point.get("formatCode") or cached or "0.##%" * ("%" in axis)
                text = displayed(text, own or "General", from_1904=from_1904)
            if index not in points or point.getparent() is data.find(".//{*}lvl"):
                points[index] = text
                continue
            # An outer category, such as a year, holds until the next one starts.
            following = point.getnext()
            end = len(points) if following is None else int(following.get("idx", len(points)))
            points |= {n: f"{text} {points[n]}" for n in points if index <= n < end}
        check_size(cells=len(points))
    return points


def _get(element: _Element, path: str, attribute: str) -> str:
    found = element.find(path)
    return "" if found is None else str(found.get(attribute, ""))
