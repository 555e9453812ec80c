"""Help-centre articles exported as JSON or JSON Lines."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any
from unicodedata import normalize

from adapters.formats import html, markdown
from adapters.formats.confluence import is_storage_format
from adapters.formats.content import UNPUBLISHED, Content, UnreadableError
from adapters.formats.decoding import as_utf8, unfenced
from adapters.formats.html_blocks import blocks_in
from adapters.formats.limits import MAX_MARKUP_BYTES, too_large

_TITLES = ("title", "question", "subject", "headline", "name")
_BODIES = (
    "body", "bodyhtml", "htmlbody", "content", "contenthtml", "html", "answer", "markdown",
    "text", "bodytext", "articlebody", "description", "descriptiontext",
)  # fmt: skip
_LINKS = ("htmlurl", "publicurl", "url", "link", "permalink")
_WRAPPERS = ("rendered", "storage", "view", "value", "html", "text")
_HTML = re.compile(r"<(?:p|div|h[1-6]|ul|ol|table|br|span|a|b|strong|em)(?:\s[^<>]*)?/?>", re.I)
_MARKDOWN = re.compile(r"(?m)^(?:#{1,6} |```|import .* from )|\A---\n")

_Fields = dict[str, Any]


def read(data: bytes) -> Iterator[Content]:
    utf8, warnings = as_utf8(data)
    values, faults = json_values(unfenced(utf8).decode())
    seen: Counter[str] = Counter()
    for fields in _articles(list(values.values())):
        title = " ".join(_first(fields, _TITLES).split())
        # Words only, so that no key looks like another's count, or changes when it is stored.
        name = normalize("NFC", _first(fields, ("id", "slug")) or title)
        key = " ".join(re.findall(r"[\w-]+", name))[:200] or "article"
        seen[key] += 1
        part = key if seen[key] == 1 else f"{key} ({seen[key]})"
        yield _content(fields, title, part, warnings)
        warnings = ()
    if faults:
        more = f" and {len(faults) - 1} more" if faults[1:] else ""
        raise UnreadableError(f"not valid JSON at line {faults[0]}{more}")
    if not seen:
        raise UnreadableError('no articles: expected objects with a "title" and a "body"')


def json_values(text: str) -> tuple[dict[str, object], list[int]]:
    """The values of JSON or JSON Lines by where they stand, and the lines that are neither."""
    try:
        whole = json.loads(text, strict=False)
        items = whole if isinstance(whole, list) else [whole]
        return {f"item {number}": item for number, item in enumerate(items, 1)}, []
    except json.JSONDecodeError as error:
        first_fault = error.lineno
    values: dict[str, object] = {}
    faults: list[int] = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                values[f"line {number}"] = json.loads(line, strict=False)
        except json.JSONDecodeError:
            faults.append(number)
    is_lines = any(isinstance(value, dict) for value in values.values())
    return (values, faults) if is_lines else ({}, [first_fault])


def _articles(value: object) -> Iterator[_Fields]:
    if isinstance(value, list):
        for item in value:
            yield from _articles(item)
    elif isinstance(value, dict):
        fields = {re.sub(r"[\W_]", "", key.lower()): item for key, item in value.items()}
        body = _first(fields, _BODIES)
        # A category has a name and a description too, and so has a package.json.
        merely_described = body == fields.get("description") and "title" not in fields
        if body and not merely_described:
            yield fields
        inside = [
            item
            for key, item in fields.items()
            if not body or merely_described or key in ("articles", "children", "items")
        ]
        yield from _articles(inside)


def _first(fields: _Fields, names: tuple[str, ...]) -> str:
    for name in names:
        value = fields.get(name)
        if isinstance(value, dict):  # As WordPress and Confluence nest their HTML.
            value = _first(value, _WRAPPERS)
        if type(value) in (str, int) and str(value).strip():
            return str(value)
    return ""


def _content(fields: _Fields, title: str, part: str, warnings: tuple[str, ...]) -> Content:
    states = {str(fields.get(name)).lower() for name in ("state", "status")}
    if fields.get("draft") is True or states & {"draft", "archived", "notpublished"}:
        return Content((), part=part, left_out=UNPUBLISHED)
    body = _first(fields, _BODIES)
    if len(body) > MAX_MARKUP_BYTES:
        return Content((), part=part, left_out=too_large(MAX_MARKUP_BYTES))
    outside_code = body.partition("<pre")[0] + body.rpartition("</pre>")[2]
    if is_storage_format(body) or (_HTML.search(body) and not _MARKDOWN.search(outside_code)):
        root = html.parse(body)
        blocks, warnings = blocks_in(root), (*warnings, *html.unread_in(root))
    else:
        own_title, body = markdown.split_front_matter(body)
        blocks, title = markdown.blocks_of(body), title or own_title
    link = _first(fields, _LINKS).strip()
    url = link if link.startswith(("https://", "http://")) else None
    return Content(blocks, title=title, warnings=warnings, part=part, url=url)
