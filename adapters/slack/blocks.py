"""All that a person sees in a Slack message, as one text in Slack's own markup."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

Part = Mapping[str, Any]

_FORWARD = ("is_share", "is_msg_unfurl", "is_reply_unfurl")
_NO_PREVIEW = "[no preview available]"
_CONTROLS = ("actions", "context_actions", "input", "button", "overflow")
_PARAGRAPHS = ("rich_text_section", "rich_text_quote", "rich_text_preformatted")
_LITERAL = ("text", "raw_text")
_WITHOUT_TOKENS = ("plain_text", "markdown")
"""Here `<` and `>` are only characters, whether or not Slack has escaped them."""
_INLINE = {
    "user": ("<@{}>", "user_id"),
    "channel": ("<#{}>", "channel_id"),
    "usergroup": ("<!subteam^{}>", "usergroup_id"),
    "broadcast": ("<!{}>", "range"),
    "emoji": (":{}:", "name"),
    "date": ("{}", "fallback"),
}
_SHOWN = (
    *("pretext", "author_name", "title", "rich_text_title", "name", "subtitle", "caption"),
    *("label", "text", "body", "description", "details", "output", "status", "subtext"),
)
"""The keys that hold words, in the order in which a block shows them."""
_SKIPPED = ("accessory", "actions", "icon", "files", "message_blocks", "attachments")
_BARE_PIPE = re.compile(r"\|(?![^<]*>)")


def written(message: Part) -> str:
    """With its blocks and tables, what it forwards and what an integration attaches."""
    text, blocks = message.get("text") or "", message.get("blocks") or ()
    if message.get("bot_id") or not text:
        # Beside an integration's blocks, `text` is only the notification, such as "New ticket".
        body = _lines(map(_text, blocks)) or text
    else:
        # What a person types is in `text` and again in a `rich_text` block.
        others = (_text(block) for block in blocks if block.get("type") != "rich_text")
        body = _lines([text, *(other for other in others if other != text)])
    return "\n\n".join(filter(None, [body, *map(_card_text, cards(message))]))


def cards(message: Part) -> Iterator[Part]:
    """Its `attachments`, without previews of links: those are the linked site's words."""
    for card in message.get("attachments") or ():
        if any(map(card.get, _FORWARD)) or "from_url" not in card:
            yield card


def forwarded(card: Part) -> Part:
    """A card in the shape of a message. A forward has the original's blocks under another key."""
    originals = (each.get("message") or {} for each in card.get("message_blocks") or ())
    blocks = [block for original in originals for block in original.get("blocks") or ()]
    return {**card, "blocks": blocks or card.get("blocks") or []}


def _card_text(card: Part) -> str:
    heading = (card.get(key) for key in ("pretext", "author_name", "title"))
    fields = map(_text, card.get("fields") or ())
    body = written(forwarded(card))
    # A forward's footer only says where it was posted.
    footer = None if any(map(card.get, _FORWARD)) else card.get("footer")
    fallback = card.get("fallback") or ""
    return _lines([*heading, body, *fields, footer]) or fallback.replace(_NO_PREVIEW, "")


def _text(part: object) -> str:
    """Slack keeps adding kinds of block, so an unknown one is read by its keys."""
    if isinstance(part, list | tuple):
        return _lines(map(_text, part))
    if not isinstance(part, Mapping) or (kind := part.get("type")) in _CONTROLS:
        return ""
    if kind in _INLINE:
        form, key = _INLINE[kind]
        return form.format(part.get(key, ""))
    if kind in _LITERAL or (kind == "link" and "url" in part):
        return _words(part)
    if kind in _WITHOUT_TOKENS:
        return _without_brackets(str(part.get("text") or ""))
    if kind in _PARAGRAPHS:
        return "".join(map(_text, part.get("elements") or ()))
    if kind == "rich_text_list":
        return _list(part)
    if kind in ("table", "data_table"):
        return _lines([part.get("caption"), *map(_row, part.get("rows") or ())])
    values = (part[key] for key in _SHOWN if key in part)
    shown = [value if isinstance(value, str) else _text(value) for value in values]
    if part.get("value") is not None and not part.get(
        "text"
    ):  # a field, a number, or a point of a chart
        return ": ".join(filter(None, [*shown, str(part["value"])]))
    inner = (value for key, value in part.items() if key not in (*_SHOWN, *_SKIPPED))
    return _lines([*shown, *map(_text, inner)])


def _words(element: Part) -> str:
    """Unlike a message's `text`, these arrive unescaped."""
    text = _without_brackets(str(element.get("text") or "").replace("&", "&amp;"))
    if element["type"] == "link":
        text = f"<{element['url']}|{text}>"
    return f"~~{text}~~" if (element.get("style") or {}).get("strike") else text


def _without_brackets(text: str) -> str:
    return text.replace("<", "&lt;").replace(">", "&gt;")


def _list(part: Part) -> str:
    indent, is_ordered = "  " * part.get("indent", 0), part.get("style") == "ordered"
    items = enumerate(part.get("elements") or (), start=part.get("offset", 0) + 1)
    return _lines(f"{indent}{f'{n}.' if is_ordered else '•'} {_text(item)}" for n, item in items)


def _row(cells: Iterable[object]) -> str:
    """An empty cell keeps its place, so that each value stays in its column."""
    texts = (_BARE_PIPE.sub(r"\\|", " ".join(_text(cell).split())) for cell in cells)
    return f"| {' | '.join(texts)} |"


def _lines(texts: Iterable[str | None]) -> str:
    return "\n".join(filter(None, texts))
