"""Rank the passages that storage proposes, the same way on every database."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath

from core.knowledge.follow_up import Probe
from core.knowledge.source import Source
from core.knowledge.terms import PartNumber, terms

_K1, _B = 0.9, 0.4
_HEADING_WEIGHT = 2
_PAIR_WEIGHT = 0.15
_SEMANTIC_SHARE = 0.45
_REPEATS = (1.0, 0.85, 0.75)
"""What a document's best, second and later passages count, so that one can't crowd out the rest.
The same goes for one text under several titles."""
_PLACE = re.compile(r"(?:^| › )(?:page|slide|rows?) [\d–]+$")
_COPY_MARK = re.compile(
    r"(?<![a-z])(?:copy(?: of)?|kopie(?: von)?|backup|bak|old|new|final|draft|v(?=\d))(?![a-z])"
    r"|\(\d+\)|(?<!\d)(?:\d\d?|(?:19|20)\d\d(?:\d{4})?)(?!\d)"
)
"""What people and file managers add to the name of a copy: a word, a counter or a date."""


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
        return " ".join(self.source.text.split())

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


def respell(
    candidates: Sequence[Candidate], parts: Sequence[PartNumber], statistics: Statistics
) -> tuple[list[Candidate], Statistics]:
    """Both as they would be if the passages spelt the part numbers as the question does."""
    respelt = list(candidates)
    frequencies = dict(statistics.frequencies)
    for part in parts:
        for index, before in enumerate(respelt):
            heading = _respelt(before.heading_terms, before.label, part)
            body = _respelt(before.body_terms, before.wording, part)
            if heading is not before.heading_terms or body is not before.body_terms:
                after = respelt[index] = replace(before, heading_terms=heading, body_terms=body)
                for keyword in frequencies:
                    frequencies[keyword] += bool(after.count(keyword) and not before.count(keyword))
    return respelt, replace(statistics, frequencies=frequencies)


def _respelt(held: Sequence[str], text: str, part: PartNumber) -> Sequence[str]:
    def run(of: Sequence[str]) -> str:
        return "".join(f" {term} " for term in of)

    for spelling in dict.fromkeys(part.spellings_in(text)):
        asked, written, whole = run(terms(part.spelling)), run(terms(spelling)), run(held)
        if asked in written:
            continue
        if written and written in whole:
            held = whole.replace(written, asked).split()
        elif asked not in whole:  # It was indexed as part of a longer word, or of a file's name.
            held = (whole + asked).split()
    return held


def rank(
    candidates: Sequence[Candidate], probes: Sequence[Probe], statistics: Statistics
) -> list[Candidate]:
    """Best first, by BM25 and similarity together, each as a share of the best candidate's.

    Of identical passages, only the best is returned.
    """
    by_probe = (_keyword_scores(candidates, probe, statistics) for probe in probes)
    keyword = _shares([sum(scores) for scores in zip(*by_probe, strict=True)])
    semantic = _shares(
        [
            sum(p.weight * s for p, s in zip(probes, c.similarities, strict=False))
            for c in candidates
        ]
    )
    scores = [
        k + _SEMANTIC_SHARE * (s - k) if candidate.similarities else k
        for candidate, k, s in zip(candidates, keyword, semantic, strict=True)
    ]
    kept = _without_copies(candidates, _best_first(scores), probes)
    seen: Counter[int | str] = Counter()
    for index in kept:
        document, wording = candidates[index].document, candidates[index].wording
        scores[index] *= _REPEATS[min(max(seen[document], seen[wording]), len(_REPEATS) - 1)]
        seen.update((document, wording))
    ranked = [candidates[index] for index in sorted(kept, key=lambda i: (-scores[i], i))]
    return _before_neighbours(ranked, probes[0].parts)


def _before_neighbours(ranked: list[Candidate], parts: Sequence[PartNumber]) -> list[Candidate]:
    """Move the best passage about KT-9015 ahead of any about KT-9016.

    An embedding can hardly tell the two apart, and the wrong one may share more of the other words.
    """
    named = [part for part in parts if any(candidate.names(part) for candidate in ranked)]
    # Of `AB 12` and `AB 12 345`, the longer is meant.
    meant = [p for p in named if not any(p != q and p.spelling in q.spelling for q in named)]
    for part in meant:
        best = next(n for n, candidate in enumerate(ranked) if candidate.names(part))
        for place, other in enumerate(ranked[:best]):
            is_alike = part.has_neighbour_in(f"{other.label} › {other.wording}")
            if is_alike and not any(map(other.names, meant)):
                ranked.insert(place, ranked.pop(best))
                break
    return ranked


def _without_copies(
    candidates: Sequence[Candidate], order: Sequence[int], probes: Sequence[Probe]
) -> list[int]:
    """A copy stays if its path has a word of the question that the better copies lack.

    So a question about both plans gets `team/limits.md` and `business/limits.md`.
    """
    subjects = {term for probe in probes if probe.names_subject for term in probe.subjects}
    shown: dict[tuple[str, str, str], set[str]] = {}
    kept: list[int] = []
    for index in order:
        candidate = candidates[index]
        headings = " ".join(_PLACE.sub("", candidate.source.location).split())
        identity = (_title(candidate.source), headings, candidate.wording)
        held = subjects.intersection((*candidate.heading_terms, *candidate.body_terms))
        if identity not in shown or held - shown[identity]:
            shown.setdefault(identity, set()).update(held)
            kept.append(index)
    return kept


def _title(source: Source) -> str:
    """The title as it is compared. One that is the file's name loses the marks of a copy.

    The rest of the name counts: it may be all that tells `team.txt` from `business.txt`.
    """
    title = source.title.casefold()
    if source.title == PurePosixPath(source.document).stem:
        title = re.sub(r"[-_.()]", " ", _COPY_MARK.sub(" ", title))
    return " ".join(title.split())


def _keyword_scores(
    candidates: Sequence[Candidate], probe: Probe, statistics: Statistics
) -> list[float]:
    worth = statistics.worth(probe)
    pairs = [(a, b) for a, b in probe.pairs if a in worth and b in worth]
    usual_length = max(statistics.terms, 1) / max(statistics.passages, 1)

    def score(candidate: Candidate) -> float:
        length = len(candidate.heading_terms) + len(candidate.body_terms)
        damping = _K1 * (1 - _B + _B * length / usual_length)
        bm25 = sum(w * n / (n + damping) for k, w in worth.items() if (n := candidate.count(k)))
        paired = sum(worth[a] + worth[b] for a, b in pairs if candidate.has_pair(a, b))
        return bm25 + _PAIR_WEIGHT * paired

    return [score(candidate) for candidate in candidates]


def _shares(scores: Sequence[float]) -> list[float]:
    best = max(scores, default=0.0)
    return [score / best if score > 0 else 0.0 for score in scores]


def _best_first(scores: Sequence[float]) -> list[int]:
    return sorted(range(len(scores)), key=scores.__getitem__, reverse=True)
