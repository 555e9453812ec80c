"""Slack's markup, as it arrives, turned into the plain text that the person saw."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

_TOKEN = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
_USER = re.compile(r"<@(\w+)(?:\|[^<>]*)?>")
_USER_OR_GROUP = re.compile(r"<(?:@|!subteam\^)(\w+)")
_INLINE = {"user": "<@{user_id}>", "channel": "<#{channel_id}>", "emoji": ":{name}:"}
_PARAGRAPHS = ("rich_text_section", "rich_text_quote", "rich_text_preformatted")


def written(message: Mapping[str, Any]) -> str:
    """A message's text, with what it forwards or, as integrations do, attaches."""
    attached = (
        attachment.get("text") or attachment.get("fallback")
        for attachment in message.get("attachments", ())
        # The preview of a link is the linked site's text, not the person's.
        if attachment.get("is_msg_unfurl") or "from_url" not in attachment
    )
    return "\n\n".join(part for part in (message.get("text"), *attached) if part)


def displayed(message: Mapping[str, Any]) -> str:
    """As `written`, but an integration's layout is read too: beside blocks, its `text` is only the
    notification, such as "New ticket"."""
    if not message.get("bot_id"):
        return written(message)
    body = _lines(map(_block_text, message.get("blocks", ()))) or message.get("text")
    cards = (_card_text(card) for card in message.get("attachments", ()) if "from_url" not in card)
    return "\n\n".join(part for part in (body, *cards) if part)


def mentioned(text: str) -> set[str]:
    return set(_USER.findall(text))


def addressee(text: str) -> str | None:
    """The user or user group whose mention opens the text."""
    match = _USER_OR_GROUP.match(text.lstrip())
    return match[1] if match else None


def without_address(text: str, user: str) -> str:
    """Drop the mention that opens or closes a text. Elsewhere it is part of a sentence."""
    mention = rf"<@{re.escape(user)}(?:\|[^<>]*)?>"
    text = re.sub(rf"^(?:{mention}[\s,:]*)+", "", text.strip())
    if closing := re.search(rf"{mention}([.!]*)$", text):
        return text[: closing.start()].rstrip(", \n") + closing[1]
    return text


def plain_text(text: str, names: Mapping[str, str]) -> str:
    text = _TOKEN.sub(lambda token: _spell(token[1], token[2], names), text)
    # Slack escapes these three and no others, so `html.unescape` would change too much.
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").strip()


def _card_text(card: Mapping[str, Any]) -> str:
    parts = [card.get(key) for key in ("pretext", "author_name", "title", "text")]
    for field in card.get("fields", ()):
        parts.append(": ".join(str(field[key]) for key in ("title", "value") if field.get(key)))
    parts += map(_block_text, card.get("blocks", ()))
    return _lines(parts) or card.get("fallback", "")


def _block_text(block: Mapping[str, Any]) -> str:
    """The text of a block, or of an element in one, without its controls."""
    kind, text = block.get("type"), block.get("text")
    if kind in ("actions", "input"):
        return ""
    if kind == "link":
        return f"<{block['url']}|{text or ''}>"
    if isinstance(text, str):
        return text
    if kind in _INLINE:
        return _INLINE[kind].format_map(block)
    inner = [*([text] if text else ()), *block.get("fields", ()), *block.get("elements", ())]
    texts = map(_block_text, inner)
    return "".join(texts) if kind in _PARAGRAPHS else _lines(texts)


def _lines(texts: Iterable[str | None]) -> str:
    return "\n".join(text for text in texts if text)


def _spell(target: str, label: str | None, names: Mapping[str, str]) -> str:
    sigil, name = target[0], target[1:]
    if sigil in "@#":
        return sigil + (names.get(name) or label or name)
    if sigil == "!":
        return label or f"@{name}"
    if not label:
        return target
    typed_as_is = target in (label, f"http://{label}", f"mailto:{label}", f"tel:{label}")
    return label if typed_as_is else f"{label} ({target})"
