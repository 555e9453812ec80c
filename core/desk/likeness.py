"""Whether two questions mean the same, by their words and, where there is one, an embedding."""

import hashlib
from array import array
from collections.abc import Set
from dataclasses import dataclass

import numpy as np

from core.knowledge.search import Embedder
from core.knowledge.terms import terms

_SAME_MEANING = 0.68
_NEAR_MEANING = 0.55
_SAME_TOPIC = 0.35
_SAME_WORDS = 0.7
_ENOUGH_WORDS = 0.5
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
    """The same for questions that differ only in case, punctuation, order and small words."""
    words = sorted(words_of(question)) or [question.casefold()]
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:16]


def can_embed(text: str) -> bool:
    """Whether it is mostly in Latin letters. An English model finds all other texts alike."""
    letters = [character for character in text if character.isalpha()]
    return 2 * sum(letter <= _LAST_LATIN_LETTER for letter in letters) > len(letters)


def sameness(one: Set[str], other: Set[str], cosine: float | None) -> float:
    """Above zero for two wordings of one question: the higher, the more alike."""
    if cosine is not None:
        return cosine if cosine >= _SAME_MEANING else 0
    shared = 2 * len(one & other) / max(len(one) + len(other), 1)
    return shared if shared >= _SAME_WORDS else 0


def relevance(asked: Set[str], question: Set[str], answer: Set[str], cosine: float | None) -> float:
    """Above zero if an approved answer should be shown to the writer, who may ignore it."""
    known = asked & (question | answer)
    share = len(known) / max(len(asked), 1)
    if cosine is not None:
        return cosine if cosine >= (_SAME_TOPIC if share >= _ENOUGH_WORDS else _NEAR_MEANING) else 0
    is_enough = share == 1 or (share >= _ENOUGH_WORDS and len(known) > 1)
    return share + sameness(asked, question, None) if is_enough and asked & question else 0
