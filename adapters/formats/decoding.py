"""Text from bytes, however it was saved."""

import io
import re
import unicodedata
from dataclasses import dataclass

from adapters.formats.content import UnreadableError

_SAMPLE = 100_000
_REPLACEMENTS = (("\ufeff", ""), ("\x00", ""), ("\r\r\n", "\n"), ("\r\n", "\n"), ("\r", "\n"))
_FENCE = re.compile(rb"\s*```\w*(?=\n)")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")


@dataclass(frozen=True, slots=True)
class Decoded:
    text: str
    """With `\\n` for every kind of line ending, and without a BOM."""
    warnings: tuple[str, ...] = ()


def decode(data: bytes) -> Decoded:
    """Raises `UnreadableError` for what isn't text."""
    utf8, warnings = as_utf8(data)
    return Decoded(utf8.decode(), warnings)


def as_utf8(data: bytes) -> tuple[bytes, tuple[str, ...]]:
    """Like `decode`, in less memory: one emoji makes a string take four bytes a character."""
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
        utf8 = _recoded(data, encoding, "strict")
    except UnicodeDecodeError:
        warning = f"damaged {encoding}; some characters are lost"
        return _recoded(data, encoding, "replace"), (warning,)
    is_declared = found["confidence"] == 1 or found["mime_type"] != "text/plain"  # BOM or <meta>
    is_plain = data.isascii() and data.decode(encoding) == data.decode()
    if is_declared or is_plain or encoding == "utf-8":
        return utf8, ()
    return utf8, (f"not UTF-8; the encoding was guessed to be {encoding}",)


def unfenced(text: bytes) -> bytes:
    """Data copied from a chat comes between lines of backticks. Its lines keep their numbers."""
    if not (fence := _FENCE.match(text)):
        return text
    return b"\n" * fence[0].count(b"\n") + text[fence.end() :].rstrip().removesuffix(b"```")


def _recoded(data: bytes, encoding: str, errors: str) -> bytes:
    source, result = io.TextIOWrapper(io.BytesIO(data), encoding, errors, "\n"), io.BytesIO()
    while text := "".join(source.readlines(_SAMPLE)):
        sample = "" if result.tell() else text.rstrip("\x00\x1a")[:_SAMPLE]
        if len(_CONTROL.findall(sample)) > max(2, len(sample) // 50):
            raise UnreadableError("binary data, not text")
        for saved, meant in _REPLACEMENTS:
            text = text.replace(saved, meant)
        result.write(unicodedata.normalize("NFC", text).encode(errors="replace"))
    return result.getvalue().rstrip(b"\x1a")
