"""Whether two questions mean the same, by their words and, where there is one, an embedding."""

import hashlib
from collections.abc import Set

from core.knowledge.terms import terms

_SAME_MEANING = 0.68
_NEAR_MEANING = 0.55
_SAME_TOPIC = 0.35
_SAME_WORDS = 0.7
_ENOUGH_WORDS = 0.5
_LAST_LATIN_LETTER = "ɏ"


def words_of(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def wording_key(question: str) -> str:
    """The same for questions that differ only in case, punctuation, order and small words."""
    words = sorted(words_of(question)) or [question.casefold()]
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:16]


def can_embed(text: str) -> bool:
    """To an English model, all sentences in a script that it doesn't know look alike."""
    letters = [character for character in text if character.isalpha()]
    return 2 * sum(letter <= _LAST_LATIN_LETTER for letter in letters) > len(letters)


def sameness(one: Set[str], other: Set[str], cosine: float | None) -> float:
    """Above zero for two wordings of one question: the higher, the more alike."""
    if cosine is not None:
        return cosine if cosine >= _SAME_MEANING else 0
    shared = 2 * len(one & other) / max(len(one) + len(other), 1)
    return shared if shared >= _SAME_WORDS else 0


def relevance(asked: Set[str], question: Set[str], answer: Set[str], cosine: float | None) -> float:
    """Above zero if an approved answer should be shown to the writer, who may pass it by."""
    known = asked & (question | answer)
    share = len(known) / max(len(asked), 1)
    if cosine is not None:
        return cosine if cosine >= (_SAME_TOPIC if share >= _ENOUGH_WORDS else _NEAR_MEANING) else 0
    is_enough = share == 1 or (share >= _ENOUGH_WORDS and len(known) > 1)
    return share + sameness(asked, question, None) if is_enough and asked & question else 0
