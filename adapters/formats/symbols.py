"""The characters that symbol fonts draw: an `m` in Symbol is µ, and a `ü` in Wingdings is ✓."""

import re
from collections.abc import Iterable
from functools import lru_cache

from adapters.formats.marks import TICKS
from adapters.formats.tables import flattened
from core.knowledge.passages import Block

UNKNOWN = "\ufffd"
UNKNOWN_WARNING = "some symbols could not be identified"

_LATIN = "abcdefghijklmnopqrstuvwxyz"
_FONTS = {
    "symbol": {
        **{character: character for character in "!#%&()+,./0123456789:;<=>?[]_{|}"},
        **dict(zip(_LATIN, "αβχδεφγηιϕκλµνοπθρστυϖωξψζ", strict=True)),
        **dict(zip(_LATIN.upper(), "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", strict=True)),
        **dict(zip("\"$'*-@\\^~", "∀∃∋∗−≅∴⊥∼", strict=True)),
        **dict(zip(map(chr, range(0xA0, 0xBD)), "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…", strict=True)),
        **dict(zip(map(chr, range(0xC4, 0xE0)), "⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓", strict=True)),
        **dict(zip("âãäåò", "®©™∑∫", strict=True)),
    },
    "wingdings": {
        **dict(zip("ûüýþx¨opqr", "✗✓☒☑☒☐☐☐☐☐", strict=True)),
        **dict(zip("ßàáâçèéêïðØ", "←→↑↓←→↑↓⇦⇨➢", strict=True)),
        **dict(zip("(*CDJKLlmnuv§«¡\x9f", "☎✉👍👎☺😐☹●○■◆❖▪★○•", strict=True)),
    },
    "wingdings2": dict(zip("OPQRST£*", "✗✓☒☑☒☒☐☐", strict=True)),
    "wingdings3": {},
    "webdings": {"a": "✓", "r": "✗", "c": "☐"},
    "marlett": {"a": "✓", "b": "✓", "r": "✗"},
}
_UNREADABLE = re.compile(f"[{UNKNOWN}\ue000-\uf8ff]")
_PRIVATE = 0xF000  # Office and PDF may store a symbol font's code this far up.


def drawn(text: str, font: str, *, private_only: bool = False) -> str:
    """`text` as `font` draws it. Most fonts change nothing."""
    if (table := _table(font)) is None:
        return text

    def character(match: re.Match[str]) -> str:
        code = chr(ord(match[0]) % _PRIVATE)
        return " " if code == " " else table.get(code, UNKNOWN)

    return re.sub(
        "[\uf020-\uf0ff]" if private_only else "[!-\x9f\xa1-\xff\uf020-\uf0ff]", character, text
    )


def is_symbol_font(font: str) -> bool:
    return _table(font) is not None


def bullet(character: str, font: str) -> str:
    """A bullet and a space if it is a tick, a cross or a box. Any other means nothing."""
    shown = drawn(character, font)
    return f"{shown} " if shown and shown in TICKS else ""


def symbol_warnings(blocks: Iterable[Block]) -> tuple[str, ...]:
    return (UNKNOWN_WARNING,) if _UNREADABLE.search(flattened(blocks)) else ()


@lru_cache(maxsize=256)
def _table(font: str) -> dict[str, str] | None:
    return _FONTS.get(re.sub(r"^\w{6}\+|(?:mt|regular)$|[\s-]", "", font.lower()))
