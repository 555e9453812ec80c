"""One quantity given in two units, such as "5 miles (8 km)"."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from core.checks.reading.figures import Figure, figures, written
from core.checks.reading.units import Unit, converted
from core.finding import Finding

_SAME = re.compile(
    r"\s*+(?P<sign>=|≈|\(|(?:is )?(?:equals?|equivalent)(?: to)?|converts to|is|are|,? or)\s*+"
    r"(?P<hedge>(?:about|approx\w*\.?|roughly|around|nearly|~)\s*+)?(?P<minus>[-−])?"
)
_PART_BEFORE = re.compile(
    r"(?:[\d)] ?(?:[-–+*×x/÷]|to|and|or)|[+*×÷]| x|\d ?(?:[a-z]+|['’]),?(?: and)?) ?$"
)
_PART_AFTER = re.compile(
    r",? ?(?:and )?\d| ?[-+*×/÷]| (?:x|per|an?|each|of|more|less|\w+er|plus|times|from|away|too)\b"
)
_TO_SCALE = re.compile(r"\b(?:scale|map|blueprint|represents?|game)\b", re.I)
_DIFFERENCE = re.compile(
    r"\b(?:by|r[io]s[ei]|increas|decreas|drop|f[ae]ll|differ|chang|warm|cool|cold|hott|above|below"
    r"|higher|lower|within|every|each|per|vari)|±"
)
# In "the limit for 1 TB is 100 GB" the first figure is not the subject.
_OBJECT = re.compile(
    r"\b(?:of|for|per|after|over|under|with|within|at|in|on|to|than|every|first) $", re.I
)


class Conversion(NamedTuple):
    link: re.Match[str]
    given: Figure
    result: Figure
    start: int
    values: list[Fraction]
    """What the result may rightly be, the usual one first."""


def conversions(sentence: str) -> Iterator[Conversion]:
    if _TO_SCALE.search(sentence):
        return
    for given, result in pairwise(figures(sentence)):
        link = _SAME.fullmatch(sentence, given.label_end, result.start)
        if not (link and given.unit and result.unit) or given.unit == result.unit:
            continue
        before = sentence[max(0, given.start - 20) : given.start]
        if _PART_BEFORE.search(before) or _PART_AFTER.match(sentence, result.label_end):
            continue
        if link["sign"] == "(" and not sentence.startswith(")", result.label_end):
            continue
        if link["sign"] in ("is", "are") and _OBJECT.search(before):
            continue
        negative = before.endswith(("-", "−"))
        value = -given.value if negative else given.value
        values = converted(value, given.unit, result.unit)
        if values and given.unit.zero != result.unit.zero and _DIFFERENCE.search(sentence):
            # A difference of 2°C is one of 3.6°F.
            values.append(value * given.unit.sizes[0] / result.unit.sizes[0])
        if values and not _may_be_two_things(
            link["sign"], given.unit, result.unit, result.value / (values[0] or 1)
        ):
            yield Conversion(link, given, result, given.start - negative, values)


def wrong_conversion(conversion: Conversion) -> Finding | None:
    link, given, result, start, values = conversion
    sentence, sign = link.string, -1 if link["minus"] else 1
    exact = "=" in link["sign"] and not link["hedge"]
    if any(
        result.rounds(sign * value, roughly=not exact)
        or abs(sign * value - result.value) <= abs(value) / 100
        for value in values
    ):
        return None
    right = round(values[0], result.decimals + (abs(values[0]) < 100)) or values[0]
    is_aside = link["sign"] == "("
    end = result.label_end + is_aside
    kept = sentence[start : result.start - bool(link["minus"])]
    return Finding(
        check="arithmetic",
        quote=sentence[start:end],
        start=start,
        problem="The conversion is wrong.",
        evidence=f"{sentence[start : given.label_end]} is "
        f"{written(values[0])}{sentence[result.end : result.label_end]}.",
        fix=kept + result.rewritten(right) + sentence[result.end : end],
        grade="doubt" if is_aside else "error",
        strength=0.8 if is_aside else 1.0,
    )


def _may_be_two_things(sign: str, unit: Unit, into: Unit, share: Fraction) -> bool:
    """A day of work has 8 hours, and "5 miles or 10 km" may be a choice."""
    names = {unit.name, into.name}
    if names & {"month", "year", "week"} and "=" not in sign:
        return True
    if unit.dimension == "time" and max(unit.sizes[0], into.sizes[0]) > 3600:
        worked = share if unit.sizes[0] > into.sizes[0] else 1 / (share or 1)
        return worked < Fraction(3, 4) or sign.endswith("or")
    return sign.endswith("or")
