"""Whether the documents seem to be about a question at all.

One passage must hold enough of the question's words, or be similar enough. Both bars rise with the
number of passages, since among more of them, more match by chance.
"""

import math
from collections.abc import Sequence

from core.knowledge.candidates import Candidate, Statistics
from core.knowledge.follow_up import Probe
from core.knowledge.terms import is_unspaced, prefix

YARDSTICKS = (
    "The heron stood beside the pond while the moss on the old wall slowly dried.",
    "Der Reiher stand neben dem Teich, während das Moos auf der alten Mauer langsam trocknete.",
    "Le héron se tenait près de l'étang pendant que la mousse du vieux mur séchait lentement.",
    "La garza estaba junto al estanque mientras el musgo del viejo muro se secaba despacio.",
    "Цапля стояла у пруда, пока мох на старой стене медленно высыхал.",
    "苍鹭站在池塘边，旧墙上的青苔慢慢地干了。",
    "古い壁の苔がゆっくり乾くあいだ、サギは池のそばに立っていた。",
)
"""Texts that nobody asks about. Some models find all texts alike, and any model all those in a
language that it doesn't know, so a passage's similarity counts only as far as it exceeds theirs."""

_PASSAGES_TRIED = 5
_UNSEEN_PASSAGES = 100
"""Added to the collection's, since three pages can't tell how rare a word is."""
_LONG_QUESTION = 28
"""The information in three to six rare words. A longer question needs no more matches than that."""
_OTHER_FORM = 0.7
_UNSPACED_TERM = 0.3  # A word of two characters gives three terms.


def covers(
    ranked: Sequence[Candidate],
    probes: Sequence[Probe],
    statistics: Statistics,
    *,
    floors: Sequence[float],
) -> bool:
    """`floors` has each probe's highest similarity to a yardstick, if there are vectors."""
    size = math.log(max(statistics.passages, 1))
    needed_share = min(0.16 + 0.0146 * size**1.5, 0.65)
    needed_margin = min(0.11 + 0.04 * size, 0.42)
    return any(
        _share_held(candidate, probe, statistics) >= needed_share
        or (candidate.similarities and candidate.similarities[n] - floors[n] >= needed_margin)
        for n, probe in enumerate(probes)
        if probe.names_subject and probe.terms
        for candidate in ranked[:_PASSAGES_TRIED]
    )


def _share_held(candidate: Candidate, probe: Probe, statistics: Statistics) -> float:
    def information(keyword: str) -> float:
        holders = max(statistics.frequencies[keyword], 1)
        return math.log((statistics.passages + _UNSEEN_PASSAGES) / holders)

    asked = held = 0.0
    for term in probe.subjects or probe.terms:
        weight = _UNSPACED_TERM if is_unspaced(term) else 1
        asked += weight * information(term)
        if candidate.count(term):
            held += weight * information(term)
        elif candidate.count(prefix(term)):
            held += weight * _OTHER_FORM * information(prefix(term))
    return held / min(asked, _LONG_QUESTION)
