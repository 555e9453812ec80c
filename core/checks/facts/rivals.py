"""A rival: a source's sentence that makes the draft's statement, but with another value."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

from core.checks.facts.known import is_same, not_among, ranges, with_ranges
from core.checks.support.evidence import Evidence, Line
from core.checks.support.language import ENGLISH
from core.checks.support.vocabulary import words
from core.text.figures import HEDGE, Figure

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
# Each changes what a figure measures, though most are filler to the vocabulary.
_QUALIFIER = re.compile(
    r"\b(?:after|before|until|over|under|above|below|beyond|least|most|more|less|extra|additional"
    r"|another|first|second|third|next|last|without|not|no|never|cannot|total|together|overall"
    rf"|both|all|up|down|off|{HEDGE}|already|still|otherwise|once|twice|half)\b|n['’]t\b",
    re.I,
)
_CEILING = re.compile(r"\b(?:within|up to|at most|max\w*|limit\w*|cap\w*|window)\b", re.I)
_FLOOR = re.compile(r"\b(?:at least|minimum|from|after|default\w*)\b", re.I)
_EACH = re.compile(r"(?:\b(?:per|each|every) |/)([a-z]+)", re.I)
_NAMES_A_FIGURE = "period price"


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
    is_clear = is_alone and shared >= enough * len(own) and not is_about_another(text, line)
    return Rival(values[0], line, is_clear)


def is_about_another(text: str, line: Line) -> bool:
    """Whether the line has a different subject, such as "annual plans" for "monthly plans"."""
    own, theirs = set(words(text)), with_heading(line)
    ours = {noun for word, noun in _compounds(text) if word not in theirs}
    return any(noun in ours and word not in own for word, noun in _compounds(line.text))


def with_heading(line: Line) -> frozenset[str]:
    return line.words.union(words(f"{line.source.title} {line.source.location}"))


def restates(text: str, figure: Figure, other: Rival[Figure]) -> bool:
    """It has no word, qualifier or further figure that the source's line lacks."""
    line = other.line
    rest = text.replace(figure.text, " ", 1)
    new = set(words(rest)) - with_heading(line) - set(words(_NAMES_A_FIGURE))
    further = not_among(with_ranges(text), [figure, *with_ranges(line.text)])
    return (
        new <= set(words(figure.unit.name if figure.unit else ""))
        and _qualifiers(rest) <= _qualifiers(line.text)
        and not further
    )


def can_be_copied(text: str, figure: Figure, other: Rival[Figure]) -> bool:
    """Whether code may put the source's figure in the place of the statement's."""
    right = other.value
    ends = [end for each in (text, other.line.text) for pair in ranges(each) for end in pair]
    return (
        figure.period in (None, right.period)
        and not any(is_same(end, figure) or is_same(end, right) for end in ends)
        and not _may_be_a_total(text, figure, other)
        and restates(text, figure, other)
    )


def is_allowed(text: str, figure: Figure, other: Rival[Figure]) -> bool:
    """A file of 50 MB doesn't contradict "up to 100 MB", nor a setting its default."""
    theirs, right = other.line.text, other.value
    is_lower = figure.value < right.value or figure.unit != right.unit
    if is_lower and _CEILING.search(theirs) and not _CEILING.search(text):
        return True
    return bool(_FLOOR.search(theirs) and not _FLOOR.search(text))


def _may_be_a_total(text: str, figure: Figure, other: Rival[Figure]) -> bool:
    """A higher price that drops the source's "per user" may be for users named elsewhere."""
    each = set(words(" ".join(_EACH.findall(other.line.text))))
    return 2 * figure.value >= 3 * other.value.value and not each <= set(words(text))


def _qualifiers(text: str) -> set[str]:
    found = {word.lower() for word in _QUALIFIER.findall(text)}
    return found - {"no"} if re.match(r"\W*no,", text, re.I) else found


@lru_cache(maxsize=32)
def _compounds(text: str) -> Sequence[tuple[str, str]]:
    tokens = [words(token) for token in _TOKEN.findall(text)]
    return [(first[-1], second[0]) for first, second in pairwise(tokens) if first and second]
