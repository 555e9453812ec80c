"""Writing down what type shows and plain text would lose: strikes, raised figures and links."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

TICKS = "✓✔✅✗✘✕✖❌☐☑☒"

_SENTENCE = re.compile(r"\S(?:[^\n]*?(?:[.!?](?=\s)|[。！？]|(?=\n|\Z)))")
_ADJACENT_STRIKES = re.compile(r"(?<=[^~\s])(?:~~~~|(?<![.!?])~~( )~~)(?=[^~\s])")
_OVERSTRUCK = re.compile("(?:.[\u0335\u0336])+")
_ORDINAL = re.compile(r"(?:st|nd|rd|th|er|re|e|ème)\b")


@dataclass(frozen=True, slots=True)
class StyledText:
    """Text that is set one way."""

    text: str
    struck: bool = False
    rise: int = 0
    """Above zero for a superscript, and below for a subscript."""


def marked(spans: Iterable[StyledText]) -> str:
    """The spans' text, such as `~~$59~~ $49^1`."""
    parts: list[str] = []
    for is_struck, run in groupby((span for span in spans if span.text), lambda span: span.struck):
        text = ""
        for rise, group in groupby(run, lambda span: span.rise):
            words = "".join(span.text for span in group)
            text += script_mark(text, words, rise) + words
        parts.append(struck(text) if is_struck else text)
    return tidied("".join(parts))


def script_mark(before: str, text: str, rise: int) -> str:
    """What keeps 10³ from reading as 103. CO₂ and 1ˢᵗ need nothing."""
    if rise > 0:
        return "^" if re.match(r"[-−+(\[]?\w", text) and not _ORDINAL.match(text) else ""
    return "_" if rise and before[-1:].isdecimal() and text[:1].isdecimal() else ""


def struck(text: str) -> str:
    """Marks each sentence, since a passage may end, or a receipt quote, at any of them."""
    return _SENTENCE.sub(lambda m: f"~~{m[0].rstrip()}~~{m[0][len(m[0].rstrip()) :]}", text)


def tidied(text: str) -> str:
    """Joins strikes that touch, and marks those that were typed as combining strokes."""
    if not text.isascii():
        text = _OVERSTRUCK.sub(lambda match: struck(match[0][::2]), text)
    return _ADJACENT_STRIKES.sub(r"\1", text) if "~~" in text else text


def link_suffix(words: str, url: str) -> str:
    """A relative link means nothing away from its page, so only a full one is shown."""
    target = url.removeprefix("mailto:")
    if not url.startswith(("https://", "http://", "mailto:")) or target in words:
        return ""
    return f" ({target})" if words.strip() else ""
