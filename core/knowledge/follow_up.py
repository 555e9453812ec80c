"""What to search for, given a question and its conversation."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from core.knowledge.part_numbers import PartNumber, part_numbers
from core.knowledge.search import Query
from core.knowledge.stop_words import SMALL_TALK
from core.knowledge.terms import prefix, terms

_MAX_TERMS = 96
_MAX_PART_NUMBERS = 6
_MAX_TURNS = 3
_SMALL_TALK_WEIGHT = 0.2
_PREFIX_WEIGHT = 0.3
_CONTEXT_WEIGHT, _NEEDED_CONTEXT_WEIGHT = 0.3, 0.45
_SHORT = 4
_POINTS_BACK = re.compile(
    r"^\W*(?:(?:and|but|also|or|so|then|(?:what|how) about|what if|und|aber|et|y)\b|那|还有)"
    r"|\b(?:it|its|that|this|these|those|they|them|one|same|dies\w*|da(?:für|mit|von|zu|bei))\b"
    r"|它|这个|那个|呢\W*$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Probe:
    """A text to search for: the question, or what was asked before it."""

    text: str
    terms: dict[str, float]
    """How much each says about the subject, from 0 to 1."""
    pairs: tuple[tuple[str, str], ...]
    """The terms that are neighbours."""
    weight: float = 1.0
    names_subject: bool = True
    """Whether documents that cover this text cover the question."""
    parts: tuple[PartNumber, ...] = ()

    @property
    def subjects(self) -> list[str]:
        """The terms that aren't small talk."""
        return [term for term, weight in self.terms.items() if weight == 1]

    @property
    def keywords(self) -> dict[str, float]:
        """The terms, and their prefixes, which find other forms of a word in any language."""
        prefixes = {prefix(term): _PREFIX_WEIGHT * weight for term, weight in self.terms.items()}
        return prefixes | self.terms


def probes_for(query: Query) -> list[Probe]:
    """The question comes first. The conversation counts for little unless the question needs it."""
    question = _probe(query.text)
    turns = [turn for turn in query.history if turn.speaker != "bot"] or query.history
    earlier: list[Probe] = []
    for turn in reversed(turns[-_MAX_TURNS:]):
        earlier.append(_probe(turn.text))
        if not _needs_context(earlier[-1]):
            break
    context = _probe("\n".join(probe.text for probe in earlier))
    if not context.terms:
        return [question]
    needed = _needs_context(question)
    weight = _NEEDED_CONTEXT_WEIGHT if needed else _CONTEXT_WEIGHT
    # A long conversation must not outvote a short question.
    room = (sum(question.terms.values()) + needed) / sum(context.terms.values())
    news = {term: value for term, value in context.terms.items() if term not in question.terms}
    weight *= min(1, room)
    asked = {part.characters for part in question.parts}  # The question's own spelling counts.
    parts = tuple(part for part in context.parts if part.characters not in asked)
    return [question, Probe(context.text, news or context.terms, (), weight, needed, parts)]


def _probe(text: str) -> Probe:
    found = terms(text)
    distinct = list(dict.fromkeys(found))
    if len(distinct) > _MAX_TERMS:  # A pasted log or letter has its question at one end.
        distinct = distinct[: _MAX_TERMS // 2] + distinct[-_MAX_TERMS // 2 :]
    weights = {term: _SMALL_TALK_WEIGHT if term in _small_talk() else 1.0 for term in distinct}
    pairs = (pair for pair in pairwise(found) if len(weights.keys() & pair) == 2)
    parts = part_numbers(text)
    if len(parts) > _MAX_PART_NUMBERS:
        parts = parts[: _MAX_PART_NUMBERS // 2] + parts[-_MAX_PART_NUMBERS // 2 :]
    return Probe(text, weights, tuple(dict.fromkeys(pairs)), parts=tuple(parts))


def _needs_context(probe: Probe) -> bool:
    subjects = sum(len(term) > 1 for term in probe.subjects)
    return not subjects or (subjects <= _SHORT and bool(_POINTS_BACK.search(probe.text)))


@cache
def _small_talk() -> frozenset[str]:
    return frozenset(terms(SMALL_TALK))
