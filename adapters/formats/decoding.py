"""Text from bytes, however it was saved."""

import codecs
import re
import unicodedata
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from adapters.formats.content import UnreadableError

_SAMPLE = 100_000
_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")

# Statistical detectors misjudge short Latin text, whose few accents are all they have to go on.
# So each Latin code page is asked whether its reading spells one language.
_WESTERN = ("àâæçéèêëîïôœùûü", "äöüßé", "áéíñóúü", "áàâãçéêíóôõú", "àèéìòù", "åäöé", "åæøé")
_ALPHABETS = {
    "cp1252": (*_WESTERN, "áðéíóúýþæö"),
    "cp1250": ("ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áéíóöőúüű", "ăâîşţ", "čćđšž", "áäčďéíľňóôšťúýž"),
    "cp1254": ("çğıöşüâ\u0307",),
    "cp1257": ("ąčęėįšųūž", "āčēģīķļņšūž"),
    "mac_roman": _WESTERN,
    "cp850": _WESTERN,
}
_OTHER_SCRIPTS = [
    "cp1251",
    "koi8_r",
    "cp866",
    "cp1253",
    "cp1255",
    "cp1256",
    "cp874",
    "cp932",
    "euc_jp",
    "gb18030",
    "big5",
    "cp949",
]
_PUNCTUATION = "€£¥¢§©®™°±×÷µ·•–—…‘’“”„«»¿¡ºª²³½¼¾\u00a0\u00ad"
_INSIDE_A_WORD = re.compile(r"(?<=[a-z])[^\x00-\x7f’–—…·\u00a0\u00ad](?=[a-z])")


@dataclass(frozen=True, slots=True)
class Decoded:
    text: str
    """With `\\n` for every kind of line ending, and without a BOM."""
    warnings: tuple[str, ...] = ()


def decode(data: bytes, *, declared: str = "") -> Decoded:
    """Raises `UnreadableError` for what isn't text.

    `declared` is an encoding that the file or its server names. Valid UTF-8 overrules it, since
    editors convert a file and leave its declaration as it was.
    """
    text, warning = _unicode(data) or _legacy(data, declared)
    text = text.rstrip("\x00\x1a")
    if len(_CONTROL.findall(text, 0, _SAMPLE)) > max(2, min(len(text), _SAMPLE) // 50):
        raise UnreadableError("binary data, not text")
    text = text.replace("\ufeff", "").replace("\x00", "")
    if "\r" in text:
        text = re.sub(r"\r\r?\n|\r", "\n", text)
    return Decoded(unicodedata.normalize("NFC", text), (warning,) if warning else ())


def _unicode(data: bytes) -> tuple[str, str] | None:
    marked = next((name for bom, name in _BOMS if data.startswith(bom)), None)
    if wide := marked or _unmarked_utf16(data[:_SAMPLE]):
        try:
            return data.decode(wide), "" if marked else f"no byte order mark; read as {wide}"
        except UnicodeDecodeError:
            return data.decode(wide, "replace"), f"damaged {wide}; some characters are lost"
    with suppress(UnicodeDecodeError):
        return data.decode(), ""
    text = data.decode(errors="surrogateescape")
    stray = len(text) - len(data.decode(errors="ignore"))
    if len(text) - len(data.decode("ascii", "ignore")) < 2 * stray:
        return None
    mended = re.sub(
        "[\udc80-\udcff]", lambda m: bytes([ord(m[0]) - 0xDC00]).decode("cp1252", "replace"), text
    )
    return mended, "UTF-8 mixed with other bytes, which were read as cp1252"


def _unmarked_utf16(sample: bytes) -> str | None:
    """Spaces, digits and line ends have a zero byte in UTF-16, always on the same side."""
    sample = sample.rstrip(b"\x00")
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) <= 3 * min(even, odd):
        return None
    with suppress(UnicodeDecodeError):
        if (
            not _CONTROL.search(sample.decode().replace("\x00", ""))
            and even + odd < len(sample) / 8
        ):
            return None  # UTF-8 with a stray NUL.
    return "utf-16-be" if even > odd else "utf-16-le"


def _legacy(data: bytes, declared: str) -> tuple[str, str]:
    with suppress(LookupError, ValueError):
        name = codecs.lookup(declared).name
        if not name.startswith("utf"):
            # Browsers read these labels as the Windows supersets that they usually mean.
            wider = {"iso8859-1": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932"}
            return data.decode(wider.get(name, name)), ""
    name = _guess(data)
    return data.decode(name, "replace"), f"not UTF-8; the encoding was guessed to be {name}"


def _guess(data: bytes) -> str:
    lines = re.finditer(rb"(?m)^[^\n\x80-\xff]*+[\x80-\xff].*", data)
    sample = b"\n".join(line[0] for line, _ in zip(lines, range(1000), strict=False))[:_SAMPLE]
    fits = {name: _fit(sample.decode(name, "replace"), name) for name in _ALPHABETS}
    fits["cp1252"] += 0.1  # By far the most common.
    latin = max(fits, key=fits.__getitem__)
    runs = [len(run) for run in re.findall(rb"[\x80-\xff]+", sample)]
    if sum(run for run in runs if run > 2) < sum(runs) / 3 and fits[latin] > 0.5:
        return latin
    from charset_normalizer import from_bytes

    match = from_bytes(sample, cp_isolation=_OTHER_SCRIPTS).best()
    return match.encoding if match else latin


def _fit(text: str, encoding: str) -> float:
    """The share of the characters beyond ASCII that one language would write in those places."""
    counts = Counter(re.sub(r"[\x00-\x7f]+", "", text).lower())
    signs = sum(counts[sign] for sign in _PUNCTUATION)
    letters = max(sum(counts[letter] for letter in each) for each in _ALPHABETS[encoding])
    misplaced = sum(not each.islower() for each in _INSIDE_A_WORD.findall(text))
    misplaced += sum(each.isupper() for each in re.findall(r"(?<=[a-z])[^\x00-\x7f]", text))
    misplaced += sum(each.isalpha() for each in re.findall(r"[^\x00-\x7f](?=\d)", text))
    return (signs + letters - misplaced) / max(1, counts.total())
