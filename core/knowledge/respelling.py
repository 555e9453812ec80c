"""Rank a passage that names a part number as if it spelt it as the question does."""

from collections.abc import Sequence
from dataclasses import replace

from core.knowledge.candidates import Candidate, Statistics
from core.knowledge.part_numbers import PartNumber
from core.knowledge.terms import terms
from core.text.wording import single_spaced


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
            if (heading, body) != (before.heading_terms, before.body_terms):
                after = respelt[index] = replace(before, heading_terms=heading, body_terms=body)
                for keyword in frequencies:
                    frequencies[keyword] += bool(after.count(keyword) and not before.count(keyword))
    return respelt, replace(statistics, frequencies=frequencies)


def _respelt(held: str, text: str, part: PartNumber) -> str:
    def run(of: Sequence[str]) -> str:
        return "".join(f" {term} " for term in of)

    for spelling in dict.fromkeys(part.spellings_in(text)):
        asked, written, whole = run(terms(part.spelling)), run(terms(spelling)), run(held.split())
        if asked in written:
            continue
        if written and written in whole:
            held = single_spaced(whole.replace(written, asked))
        elif asked not in whole:  # It was indexed as part of a longer word, or of a file's name.
            held = single_spaced(whole + asked)
    return held


def before_neighbours(ranked: list[Candidate], parts: Sequence[PartNumber]) -> list[Candidate]:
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
