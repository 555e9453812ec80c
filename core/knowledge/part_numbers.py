"""Part numbers in a question, and the other ways in which a page may write them."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice, pairwise

from core.knowledge.stop_words import SMALL_TALK, STOP_WORDS
from core.knowledge.terms import terms

_MAX_CODE_LENGTH = 24
_MAX_CODE_WORDS = 5
_MAX_GROUPINGS = 128
_SMALL_TALK = frozenset(SMALL_TALK.split())
_DASH = re.compile("[\u2010-\u2015\u2212]")
# A code is no piece of a longer word, version or number. Chinese or Japanese may touch it.
_CODE_START = r"(?<![0-9A-Za-zÀ-ɏ])(?<![0-9][.,])"
_CODE_END = r"(?![0-9A-Za-zÀ-ɏ]|[.,][0-9])"
_CODE_WORD = re.compile(rf"{_CODE_START}[0-9A-Za-z]++(?:[-_][0-9A-Za-z]++)*+{_CODE_END}")
_CODE_GAP = r"(?:[-_]|\s+(?:-\s+)?)"
_CODE_RUN = re.compile(r"[0-9]+|[A-Za-z]+")
_NO_WORD = re.compile(r"[a-z]{2}|[b-df-hj-np-tv-xz]{3,4}", re.IGNORECASE)
_ORDINARY = re.compile(r"[0-9]+[-_]?[a-z][-_a-z]*|[a-z]+(?:-[a-z]+)*-[0-9]{1,2}-[-a-z]+")
"""A quantity such as `30-day`, `100th` or `first-30-days`."""


@dataclass(frozen=True)
class PartNumber:
    """A code in a question, such as `KT-9015`. A page may group its characters in another way."""

    spelling: str

    @cached_property
    def characters(self) -> str:
        return "".join(_CODE_RUN.findall(self.spelling)).lower()

    def lookups(self) -> tuple[list[list[str]], list[list[str]]]:
        """The terms under which it may be indexed, if written as one word, and if as several."""
        groupings = list(islice(self._groupings(), _MAX_GROUPINGS))
        apart = (terms(" ".join(groups)) for groups in groupings if len(groups) > 1)
        return [terms("_".join(groups))[:1] for groups in groupings], [t for t in apart if t]

    def spellings_in(self, text: str) -> list[str]:
        return [found for found in self._same.findall(_plain(text)) if not _is_prose(found)]

    def has_neighbour_in(self, text: str) -> bool:
        """Whether it names a code that is the same but for its digits, or this one."""
        return bool(self._alike.search(_plain(text)))

    @cached_property
    def _same(self) -> re.Pattern[str]:
        # `KT-9015-2` and `KT-9015-B` are other parts, unlike `KT-9015-compatible`.
        longer = r"[-_](?:[0-9]|[a-z]{1,2}(?![a-z]))"
        code = f"{_CODE_GAP}?".join(self.characters)
        return re.compile(f"{_CODE_START}{code}{_CODE_END}(?!{longer})", re.IGNORECASE)

    @cached_property
    def _alike(self) -> re.Pattern[str]:
        code = f"{_CODE_GAP}?".join("[0-9]" if c.isdigit() else c for c in self.characters)
        return re.compile(_CODE_START + code, re.IGNORECASE)

    def _groupings(self) -> Iterator[list[str]]:
        """Likeliest first: cut where letters meet digits, then also at up to three other places."""
        code = self.characters
        seams = [run.start() for run in _CODE_RUN.finditer(code)][1:]
        others = [place for place in range(1, len(code)) if place not in seams]
        for count in range(4):
            for extra in combinations(others, count):
                for taken in range(len(seams), -1, -1):
                    for cuts in combinations(seams, taken):
                        places = sorted((0, *cuts, *extra, len(code)))
                        yield [code[start:end] for start, end in pairwise(places)]


def part_numbers(text: str) -> list[PartNumber]:
    """The codes that it may name, in order. `AB 12 345` is read as itself and as `AB 12`."""
    text = _plain(text)
    words = list(_CODE_WORD.finditer(text))
    found: dict[str, PartNumber] = {}
    for start, first in enumerate(words):
        ends = [first.end()]
        for word in words[start + 1 : start + _MAX_CODE_WORDS] if _may_lead(first[0]) else ():
            follows = word[0][0].isdigit() or (word[0].isupper() and _may_lead(word[0]))
            if not follows or text[ends[-1] : word.start()].split() not in ([], ["-"]):
                break
            ends.append(word.end())
        for end in reversed(ends):
            part = PartNumber(text[first.start() : end])
            if _is_code(part):
                found.setdefault(part.characters, part)
    return list(found.values())


def _plain(text: str) -> str:
    return text if text.isascii() else _DASH.sub("-", unicodedata.normalize("NFKC", text))


def _may_lead(word: str) -> bool:
    """Whether a code may go on after it and a space: after `KT` or `ab12`, but not `port`."""
    if not word.isalpha():
        return not word.isdigit() and not _ORDINARY.fullmatch(word)
    if word.isupper():
        return len(word) <= 5
    return bool(_NO_WORD.fullmatch(word)) and word.lower() not in _SMALL_TALK


def _is_code(part: PartNumber) -> bool:
    code = part.characters
    return (
        4 <= len(code) <= _MAX_CODE_LENGTH
        and 2 <= sum(map(str.isdigit, code)) < len(code)
        and len(_CODE_RUN.findall(code)) <= 6  # More is a hash.
        and not _ORDINARY.fullmatch(part.spelling)
        and not _is_prose(part.spelling)
    )


def _is_prose(spelling: str) -> bool:
    """Such as "in 2024" or "A 100", but not "AS 9100"."""
    first, *rest = spelling.split()
    return bool(rest) and first.lower() in STOP_WORDS and not (first.isupper() and first[1:])
