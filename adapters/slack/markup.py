"""Slack's markup, as it arrives, turned into the plain text that the person saw."""

import re
from collections.abc import Mapping

_TOKEN = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
_USER = re.compile(r"<@(\w+)(?:\|[^<>]*)?>")
_USER_OR_GROUP = re.compile(r"<(?:@|!subteam\^)(\w+)")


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
