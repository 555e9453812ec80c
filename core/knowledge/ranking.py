"""Rank the passages that storage proposes, the same way on every database."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from core.knowledge.candidates import Candidate, Statistics
from core.knowledge.follow_up import Probe
from core.knowledge.respelling import before_neighbours
from core.knowledge.source import Source
from core.text.wording import single_spaced

_K1, _B = 0.9, 0.4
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


def rank(
    candidates: Sequence[Candidate], probes: Sequence[Probe], statistics: Statistics
) -> list[Candidate]:
    """Best first, by BM25 and similarity together, each as a share of the best candidate's.

    Of identical passages, only the best is returned.
    """
    by_probe = (_keyword_scores(candidates, probe, statistics) for probe in probes)
    keyword = _shares([sum(scores) for scores in zip(*by_probe, strict=True)])
    weighted = (zip(probes, candidate.similarities, strict=False) for candidate in candidates)
    semantic = _shares([sum(probe.weight * s for probe, s in pairs) for pairs in weighted])
    scores = [
        k + _SEMANTIC_SHARE * (s - k) if candidate.similarities else k
        for candidate, k, s in zip(candidates, keyword, semantic, strict=True)
    ]
    best_first = sorted(range(len(scores)), key=scores.__getitem__, reverse=True)
    kept = _without_copies(candidates, best_first, probes)
    seen: Counter[int | str] = Counter()
    for index in kept:
        document, wording = candidates[index].document, candidates[index].wording
        scores[index] *= _REPEATS[min(max(seen[document], seen[wording]), len(_REPEATS) - 1)]
        seen.update((document, wording))
    ranked = [candidates[index] for index in sorted(kept, key=lambda i: (-scores[i], i))]
    return before_neighbours(ranked, probes[0].parts)


def _keyword_scores(
    candidates: Sequence[Candidate], probe: Probe, statistics: Statistics
) -> list[float]:
    worth = statistics.worth(probe)
    pairs = [(a, b) for a, b in probe.pairs if a in worth and b in worth]
    usual_length = max(statistics.terms, 1) / max(statistics.passages, 1)

    def score(candidate: Candidate) -> float:
        damping = _K1 * (1 - _B + _B * candidate.length / usual_length)
        held = {keyword: n for keyword in worth if (n := candidate.count(keyword))}
        bm25 = sum(worth[keyword] * n / (n + damping) for keyword, n in held.items())
        possible = ((a, b) for a, b in pairs if a in held and b in held)
        paired = sum(worth[a] + worth[b] for a, b in possible if candidate.has_pair(a, b))
        return bm25 + _PAIR_WEIGHT * paired

    return [score(candidate) for candidate in candidates]


def _shares(scores: Sequence[float]) -> list[float]:
    best = max(scores, default=0.0)
    return [score / best if score > 0 else 0.0 for score in scores]


def _without_copies(
    candidates: Sequence[Candidate], order: Sequence[int], probes: Sequence[Probe]
) -> list[int]:
    """A copy stays if its path has a word of the question that the better copies lack.

    So a question about both plans gets `team/limits.md` and `business/limits.md`.
    """
    subjects = {term for probe in probes if probe.names_subject for term in probe.subjects}
    shown: dict[tuple[str, str, str], set[str]] = {}
    wordings = Counter(candidate.wording for candidate in candidates)
    kept: list[int] = []
    for index in order:
        candidate = candidates[index]
        if wordings[candidate.wording] == 1:
            kept.append(index)
            continue
        headings = " ".join(_PLACE.sub("", candidate.source.location).split())
        identity = (_title(candidate.source), headings, candidate.wording)
        held = set(filter(candidate.count, subjects))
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
    return single_spaced(title)
