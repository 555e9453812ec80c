"""The words by which a text is indexed and searched."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain

from snowballstemmer.english_stemmer import EnglishStemmer

from core.knowledge.stop_words import STOP_WORDS
from core.text.scripts import HANGUL, UNSPACED

VERSION = 2
"""Raise it whenever `terms` changes: what was indexed under another version is read again."""

_MAX_LENGTH = 64
_PREFIX_LENGTH = 5
# `\w` leaves out the vowel signs of Indic scripts, and so would cut their words apart.
_LETTER = rf"(?:[^\W_{UNSPACED}{HANGUL}]|[\u0900-\u0963\u0970-\u0dff])"
_TOKEN = re.compile(rf"([{UNSPACED}{HANGUL}]+)|({_LETTER}+(?:[-_.]{_LETTER}+)*)")
_JOINER = re.compile(r"[-_.]")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_CLITIC = re.compile(r"(?<=\w)(?:n['’]t|['’](?:s|re|ve|ll|d|m))\b", re.IGNORECASE)
# Accents, Hebrew and Arabic vowel points, soft hyphens and zero-width characters.
_OPTIONAL = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u00ad\u200b-\u200d]")


def terms(text: str) -> list[str]:
    """Stems in lower case, in order and with repeats, without words such as "the".

    A compound such as `ERR_TLS_4012` or `maxRetries` gives its parts and its whole. A script
    without spaces gives its characters and their pairs. No term holds ASCII punctuation but `_`.
    """
    return list(chain.from_iterable(map(_of_chunk, text.split())))


def prefix(term: str) -> str:
    """Such as `rechn*`, for every term that starts like this one. A short term stays as it is."""
    return f"{term[:_PREFIX_LENGTH]}*" if len(term) >= _PREFIX_LENGTH and term.isalpha() else term


def is_unspaced(term: str) -> bool:
    match = _TOKEN.match(term)
    return bool(match and match[1])


def _of_chunk(chunk: str) -> tuple[str, ...]:
    return _remembered(chunk) if len(chunk) <= _MAX_LENGTH else _analyse(chunk)


def _analyse(chunk: str) -> tuple[str, ...]:
    if not chunk.isascii():
        bare = _OPTIONAL.sub("", unicodedata.normalize("NFKD", chunk))
        chunk = unicodedata.normalize("NFC", bare)
    found: list[str] = []
    for unspaced, word in _TOKEN.findall(_CLITIC.sub("", chunk)):
        found += _characters(unspaced) if unspaced else _of_word(word)
    return tuple(term for term in found if len(term) <= _MAX_LENGTH)


_remembered = lru_cache(maxsize=30_000)(_analyse)


def _characters(run: str) -> list[str]:
    pairs = [run[start : start + 2] for start in range(len(run) - 1)]
    return [term for term in (*run, *pairs) if term not in STOP_WORDS]


def _of_word(word: str) -> list[str]:
    pieces = _JOINER.split(word)
    found = ["_".join(pieces).casefold()] if len(pieces) > 1 else []
    for piece in pieces:
        humps = _HUMP.split(piece)
        parts = [part.casefold() for part in ([piece, *humps] if len(humps) > 1 else humps)]
        found += [_stem(part) for part in parts if part not in STOP_WORDS]
    return found


@lru_cache(maxsize=30_000)
def _stem(word: str) -> str:
    if not (word.isascii() and word.isalpha()) or len(word) > _MAX_LENGTH:
        return word
    # A stemmer keeps state, so threads can't share one.
    return str(EnglishStemmer().stemWord(word))
