"""The characters that symbol fonts draw: an `m` in Symbol is µ, and a `ü` in Wingdings is ✓."""

import re

UNKNOWN = "\ufffd"
UNKNOWN_WARNING = f"some symbols could not be identified, and read as {UNKNOWN}"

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
_PRIVATE = 0xF000  # Office and PDF may store a symbol font's code this far up.


def drawn(text: str, font: str) -> str:
    """`text` as `font` draws it. Most fonts change nothing."""
    name = re.sub(r"^\w{6}\+|(?:mt|regular)$|[\s-]", "", font.lower())
    if (table := _FONTS.get(name)) is None:
        return text

    def character(match: re.Match[str]) -> str:
        code = chr(ord(match[0]) % _PRIVATE)
        return " " if code == " " else table.get(code, UNKNOWN)

    return re.sub("[!-\xff\uf020-\uf0ff]", character, text)
