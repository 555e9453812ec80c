"""The source's sentence that makes the same statement as a statement, but with another value."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

from core.checks.support.evidence import Evidence, Line
from core.checks.support.language import ENGLISH
from core.checks.support.vocabulary import words

T = TypeVar("T")

ANOTHER_FIGURE = "The source gives another figure."
ANOTHER_PERIOD = "The source gives this figure for another period."
ANOTHER_DATE = "The source gives another date."
CONTRADICTIONS = (ANOTHER_FIGURE, ANOTHER_PERIOD, ANOTHER_DATE)
"""The problems of findings that show a rival. Other findings say only that a fact is missing."""
CLEAR_CONTRADICTION = 0.9
"""The strength of one whose rival leaves no doubt."""

_NEAREST_LINES = 6
_TOKEN = re.compile(r"[^\W_]+|[^\w\s]")


class Rival(NamedTuple, Generic[T]):
    value: T
    line: Line
    is_clear: bool
    """The two sentences are so alike that the value can be copied over."""


def rival(text: str, evidence: Evidence, offered: Callable[[Line], list[T]]) -> Rival[T] | None:
    """`offered` gives those of a line's values that could stand in the statement's place."""
    own = set(words(text))
    if len(own) < 2:
        own |= evidence.asked
    offers = [
        (len(own & with_heading(line)), line, values)
        for line in evidence.nearest(own, _NEAREST_LINES)
        if (values := offered(line))
    ]
    if not offers:
        return None
    shared, line, values = max(offers, key=lambda offer: offer[0])
    if shared < min(2, len(own)):
        return None
    is_alone = len(values) == 1 and all(
        count < shared or other.text == line.text for count, other, _ in offers
    )
    enough = 0.5 if evidence.language == ENGLISH else 0.75
    is_alike = shared >= enough * len(own) and not is_about_another(text, line)
    return Rival(values[0], line, is_alone and is_alike)


def is_about_another(text: str, line: Line) -> bool:
    """As "monthly plans" is to "annual plans", or "the Pro plan" to "the Team plan"."""
    own = set(words(text))
    ours = {noun for word, noun in _compounds(text) if word not in with_heading(line)}
    return any(noun in ours and word not in own for word, noun in _compounds(line.text))


def with_heading(line: Line) -> frozenset[str]:
    return line.words.union(words(f"{line.source.title} {line.source.location}"))


def _compounds(text: str) -> list[tuple[str, str]]:
    tokens = [words(token) for token in _TOKEN.findall(text)]
    return [(first[-1], second[0]) for first, second in pairwise(tokens) if first and second]
