"""The passages that storage proposes for a question, and the counts that ranking needs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from core.knowledge.follow_up import Probe
from core.knowledge.part_numbers import PartNumber
from core.knowledge.source import Source
from core.text.wording import single_spaced

_HEADING_WEIGHT = 2


@dataclass(slots=True)
class Candidate:
    """A search weighs about a hundred, so their terms stay in one string as they are stored."""

    source: Source
    document: int
    heading_terms: str
    body_terms: str
    similarities: Sequence[float] = ()
    """The cosine to each probe, if they and the passage have vectors."""
    wording: str = field(init=False)
    """The text, whatever its white space."""
    _terms: str = field(init=False)
    """Each term has a space of its own on both sides."""

    def __post_init__(self) -> None:
        self.wording = single_spaced(self.source.text)
        terms = f"{self.heading_terms}  " * _HEADING_WEIGHT + self.body_terms
        self._terms = f" {terms.replace(' ', '  ')} "

    def count(self, keyword: str) -> int:
        """How often it holds a term or a prefix."""
        return self._terms.count(f" {keyword[:-1]}" if keyword.endswith("*") else f" {keyword} ")

    def has_pair(self, first: str, second: str) -> bool:
        return f" {first}  {second} " in self._terms

    def names(self, part: PartNumber) -> bool:
        return bool(part.spellings_in(self.label) or part.spellings_in(self.wording))

    @property
    def length(self) -> int:
        """In terms."""
        return sum(terms.count(" ") + 1 for terms in (self.heading_terms, self.body_terms) if terms)

    @property
    def label(self) -> str:
        """The text behind `heading_terms`."""
        return f"{self.source.document} › {self.source.title} › {self.source.location}"


@dataclass(frozen=True)
class Statistics:
    """Of the readable collections only."""

    passages: int
    terms: int
    frequencies: dict[str, int]
    """How many passages hold each of the probes' keywords."""

    def worth(self, probe: Probe) -> dict[str, float]:
        """The probe's keywords that some passage holds, each by its weight and its rarity."""
        return {
            keyword: probe.weight * weight * math.log((self.passages + 1) / (holders + 0.5))
            for keyword, weight in probe.keywords.items()
            if (holders := self.frequencies[keyword])
        }
