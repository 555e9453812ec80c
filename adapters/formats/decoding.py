"""Text from bytes, however it was saved."""

import re
import unicodedata
from dataclasses import dataclass

from adapters.formats.content import UnreadableError

_SAMPLE = 100_000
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
    text = re.sub(r"\r\r?\n|\r", "\n", text.replace("\ufeff", "").replace("\x00", ""))
    return Decoded(unicodedata.normalize("NFC", text), (warning,) if warning else ())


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
