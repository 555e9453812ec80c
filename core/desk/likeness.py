"""How alike two questions are, by their words and, where there is one, an embedding."""

import hashlib
from array import array
from collections import Counter
from collections.abc import Set
from dataclasses import dataclass

import numpy as np

from core.knowledge.search import Embedder
from core.knowledge.stop_words import SMALL_TALK
from core.knowledge.terms import terms

_NEAR_MEANING = 0.3
_ENOUGH_WORDS = 0.5
PUNCTUATION = "?!.,;:\"'“”‘’()¿¡？！。，"
_FILLER_WORDS = "a an the i we my our you your do does can could is are please"
_FILLERS = frozenset(_FILLER_WORDS.split())
_LINKS = frozenset({"of", "on", "for", "in"})
_SELDOM_THE_SUBJECT = frozenset(terms(SMALL_TALK))
_LAST_LATIN_LETTER = "ɏ"


@dataclass(frozen=True)
class Meaning:
    """A question's embedding, as it is stored. Both fields are None if it has none."""

    model: str | None = None
    vector: bytes | None = None

    def cosine(self, other: "Meaning") -> float | None:
        if not self.vector or not other.vector or self.model != other.model:
            return None
        return float(np.frombuffer(self.vector, "f4") @ np.frombuffer(other.vector, "f4"))


async def meaning_of(text: str, embedder: Embedder | None) -> Meaning:
    if embedder and can_embed(text) and (vectors := await embedder.embed([text])):
        return Meaning(embedder.name, array("f", vectors[0]).tobytes())
    return Meaning()


def words_of(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def wording_key(question: str) -> str:
    """The same for questions that differ only in case, spacing and punctuation. It is stored."""
    return hashlib.sha256(" ".join(_bare_words(question)).encode()).hexdigest()[:16]


def words_agree(one: str, other: str) -> bool:
    """Whether two questions are surely the same without a model's judgement.

    Only endings and words such as "the" may differ. So may the order, where one says "the address
    on an invoice" and the other "the invoice address".
    """
    fewer, more = sorted((_stems(one), _stems(other)), key=len)
    if fewer == more:
        return bool(fewer) or wording_key(one) == wording_key(other)
    links = Counter(more) - Counter(fewer)
    is_reworded = links.total() == 1 and links.keys() <= _LINKS and len(more) == len(fewer) + 1
    return is_reworded and _is_turned_round(more, fewer, more.index(next(iter(links))))


def _is_turned_round(linked: list[str], plain: list[str], at: int) -> bool:
    """Whether "… A of B …" became "… B A …"."""
    if not 0 < at < len(linked) - 1:
        return False
    ends = range(at + 2, len(linked) + 1)
    return any(
        plain == [*linked[: at - 1], *linked[at + 1 : end], linked[at - 1], *linked[end:]]
        for end in ends
    )


def _bare_words(text: str) -> list[str]:
    words = (word.strip(PUNCTUATION) for word in text.casefold().replace("’", "'").split())
    return [word for word in words if word] or [text]


def _stems(text: str) -> list[str]:
    words = (word for word in _bare_words(text) if word not in _FILLERS)
    return [" ".join(terms(word)) or word if word.isalpha() else word for word in words]


def can_embed(text: str) -> bool:
    """Whether it is mostly in Latin letters. An English model finds all other texts alike."""
    letters = [character for character in text if character.isalpha()]
    return 2 * sum(letter <= _LAST_LATIN_LETTER for letter in letters) > len(letters)


def nearness(one: Set[str], other: Set[str], cosine: float | None) -> float:
    """For choosing what to show a model. "Enable" and "disable" are near, so it proves nothing."""
    return 2 * len(one & other) / max(len(one) + len(other), 1) + (cosine or 0)


def may_answer(asked: Set[str], question: Set[str], answer: Set[str], cosine: float | None) -> bool:
    """Whether an approved answer is near enough for a capable writer to judge."""
    known = asked & (question | answer)
    shares_words = bool(asked & question) and len(known) >= _ENOUGH_WORDS * len(asked)
    return shares_words or (cosine or 0) >= _NEAR_MEANING


def surely_answers(asked: Set[str], question: Set[str], answer: Set[str]) -> bool:
    """Whether it has every word that is asked about, so that no "Sweden" stands for "Norway"."""
    subjects = asked - _SELDOM_THE_SUBJECT or asked
    return bool(subjects & question) and subjects <= question | answer
