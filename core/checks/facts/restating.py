"""Whether a statement is plainly a source's own statement, with nothing changed but one figure."""

import re

from core.checks.facts.known import is_same, ranges, with_ranges
from core.checks.facts.rivals import Rival, with_heading
from core.checks.support.vocabulary import words
from core.text.figures import HEDGE, Figure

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


def restates(text: str, figure: Figure, other: Rival[Figure]) -> bool:
    """It has no word, qualifier or further figure that the source's line lacks."""
    line = other.line
    rest = text.replace(figure.text, " ", 1)
    new = set(words(rest)) - with_heading(line) - set(words(_NAMES_A_FIGURE))
    return (
        new <= set(words(figure.unit.name if figure.unit else ""))
        and _qualifiers(rest) <= _qualifiers(line.text)
        and all(
            is_same(ours, figure) or any(is_same(ours, f) for f in with_ranges(line.text))
            for ours in with_ranges(text)
        )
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
