"""Text from bytes, however it was saved."""

import re
import unicodedata
from dataclasses import dataclass

from adapters.formats.content import UnreadableError

_SAMPLE = 100_000
_REPLACEMENTS = (("\ufeff", ""), ("\x00", ""), ("\r\r\n", "\n"), ("\r\n", "\n"), ("\r", "\n"))
_FENCE = re.compile(r"\s*```\w*(?=\n)")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")


@dataclass(frozen=True, slots=True)
class Decoded:
    text: str
    """With `\\n` for every kind of line ending, and without a BOM."""
    warnings: tuple[str, ...] = ()


def decode(data: bytes) -> Decoded:
    """Raises `UnreadableError` for what isn't text."""
    text, warning = _read(data)
    text = text.rstrip("\x00\x1a")
    if len(_CONTROL.findall(text, 0, _SAMPLE)) > max(2, min(len(text), _SAMPLE) // 50):
        raise UnreadableError("binary data, not text")
    for saved, meant in _REPLACEMENTS:  # `re.sub` would hold a string for every line.
        text = text.replace(saved, meant)
    return Decoded(unicodedata.normalize("NFC", text), (warning,) if warning else ())


def unfenced(text: str) -> str:
    """Data copied from a chat comes between lines of backticks. Its lines keep their numbers."""
    if not (fence := _FENCE.match(text)):
        return text
    return "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")


def _read(data: bytes) -> tuple[str, str]:
    """The text, and a warning if it may not be what was written."""
    import chardet

    found = chardet.detect(
        data,
        # With the Mac and DOS code pages too, short Windows text is often taken for one of them.
        encoding_era=chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO,
        max_bytes=len(data) or 1,
        prefer_superset=True,
        compat_names=False,
    )
    # chardet names none for a log with colour codes, or for text that begins with "BM" or "MZ".
    encoding = found["encoding"] or "utf-8"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        return data.decode(encoding, "replace"), f"damaged {encoding}; some characters are lost"
    is_declared = found["confidence"] == 1 or found["mime_type"] != "text/plain"  # BOM or <meta>
    if is_declared or text.encode() == data:
        return text, ""
    return text, f"not UTF-8; the encoding was guessed to be {encoding}"
