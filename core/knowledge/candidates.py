"""The passages that storage proposes for a question, and the counts that ranking needs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from core.knowledge.follow_up import Probe
from core.knowledge.part_numbers import PartNumber
from core.knowledge.source import Source
from core.text.wording import single_spaced

_HEADING_WEIGHT = 2


@dataclass(frozen=True)
class Candidate:
    source: Source
    document: int
    heading_terms: Sequence[str]
    body_terms: Sequence[str]
    similarities: Sequence[float] = ()
    """The cosine to each probe, if they and the passage have vectors."""

    def count(self, keyword: str) -> int:
        """How often it holds a term or a prefix."""
        return self._terms.count(f" {keyword[:-1]}" if keyword.endswith("*") else f" {keyword} ")

    def has_pair(self, first: str, second: str) -> bool:
        return f" {first}  {second} " in self._terms

    def names(self, part: PartNumber) -> bool:
        return bool(part.spellings_in(self.label) or part.spellings_in(self.wording))

    @property
    def label(self) -> str:
        """The text behind `heading_terms`."""
        return f"{self.source.document} › {self.source.title} › {self.source.location}"

    @cached_property
    def wording(self) -> str:
        """The text, whatever its white space."""
        return single_spaced(self.source.text)

    @cached_property
    def _terms(self) -> str:
        """Each term has a space of its own on both sides."""
        headings = [*self.heading_terms, ""] * _HEADING_WEIGHT
        return f" {'  '.join([*headings, *self.body_terms])} "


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
