"""Notion's blocks and properties as HTML, which the index then reads like any page."""

from dataclasses import dataclass
from html import escape
from itertools import groupby
from typing import Any

from adapters.sources.api import Json

_LISTS = {"bulleted_list_item": "ul", "numbered_list_item": "ol", "to_do": "ul"}
_MARKS = {"code": "code", "strikethrough": "del"}
_UNSAID = ("title", "relation", "created_by", "last_edited_by", "last_edited_time", "button")


@dataclass(frozen=True, slots=True)
class PageSummary:
    """What a listing says of a page."""

    title: str
    properties: str
    """A row's cells, as HTML."""
    url: str
    edited: str


def summary(page: Json) -> PageSummary:
    properties = page["properties"]
    titles = (_value(each["title"]) for each in properties.values() if "title" in each)
    cells = "".join(
        f"<li>{escape(name)}: {escape(value)}</li>"
        for name, each in properties.items()
        if each.get("type", "title") not in _UNSAID and (value := _value(each))
    )
    return PageSummary(
        next(titles, ""),
        cells and f"<ul>{cells}</ul>",
        page.get("url", ""),
        page["last_edited_time"],
    )


def blocks(found: list[Json]) -> str:
    parts = []
    for kind, run in groupby(found, key=lambda block: block["type"]):
        inner = "".join(_block(kind, block[kind], block.get("children", [])) for block in run)
        parts.append(f"<{_LISTS[kind]}>{inner}</{_LISTS[kind]}>" if kind in _LISTS else inner)
    return "".join(parts)


def _block(kind: str, block: Json, children: list[Json]) -> str:
    text = _rich(block.get("rich_text") or block.get("caption") or [])
    if kind == "table" and all("table_row" in row for row in children):
        return _table(children, has_header=block.get("has_column_header", False))
    if kind == "unsupported":
        return '<p data-unread="it has a block whose content Notion does not give out"></p>'
    inside = blocks(children)
    if kind in _LISTS:
        box = ("[x] " if block.get("checked") else "[ ] ") if kind == "to_do" else ""
        return f"<li>{box}{text}{inside}</li>"
    if kind.startswith("heading_"):
        tag = f"h{int(kind[-1]) + 1}"  # The title is the page's only h1.
        return f"<{tag}>{text}</{tag}>{inside}"
    if kind == "code":
        code = "".join(map(_plain, block["rich_text"]))
        return f"<pre>{escape(code)}</pre>"
    if kind in ("bookmark", "embed", "link_preview") and block.get("url"):
        text = f'<a href="{escape(block["url"])}">{text or escape(block["url"])}</a>'
    return f"<p>{text or escape(block.get('expression', ''))}</p>{inside}"


def _table(rows: list[Json], *, has_header: bool) -> str:
    lines = []
    for number, row in enumerate(rows):
        tag = "th" if has_header and not number else "td"
        cells = (f"<{tag}>{_rich(cell)}</{tag}>" for cell in row["table_row"]["cells"])
        lines.append(f"<tr>{''.join(cells)}</tr>")
    return f"<table>{''.join(lines)}</table>"


def _rich(spans: list[Json]) -> str:
    parts = []
    for span in spans:
        text = escape(_plain(span)).replace("\n", "<br>")
        for mark, tag in _MARKS.items():
            if span.get("annotations", {}).get(mark):
                text = f"<{tag}>{text}</{tag}>"
        parts.append(f'<a href="{escape(span["href"])}">{text}</a>' if span.get("href") else text)
    return "".join(parts)


def _plain(span: Json) -> str:
    return str(span["plain_text"] if "plain_text" in span else span["text"]["content"])


def _value(value: Any) -> str:
    """A property in words. Formulas and roll-ups wrap other values, each under its "type"."""
    match value:
        case bool():
            return "Yes" if value else "No"
        case [{"plain_text": _} | {"text": _}, *_]:
            return "".join(map(_plain, value))
        case list():
            return ", ".join(filter(None, map(_value, value)))
        case {"name": name}:
            return str(name or "")
        case {"start": start}:
            return f"{start} to {value['end']}" if value.get("end") else str(start)
        case {"prefix": prefix, "number": number}:
            return f"{prefix}-{number}" if prefix else str(number)
        case {"type": kind}:
            return _value(value.get(kind))
    return "" if value is None or isinstance(value, dict) else str(value)
