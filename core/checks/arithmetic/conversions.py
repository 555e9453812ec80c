"""One quantity given in two units, such as "5 miles (8 km)"."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from core.finding import Finding
from core.text.figures import HEDGE, Figure, figures, written
from core.text.units import Unit, converted

_SAME = re.compile(
    r"\s*+(?P<sign>=|≈|\(|(?:is )?(?:equals?|equivalent)(?: to)?|converts to|is|are|,? or"
    r"|has|contains|makes|,? there (?:is|are))\s*+"
    rf"(?P<hedge>(?:{HEDGE}|~)\s*+)?(?P<minus>[-−])?"
)
_THERE_ARE = re.compile(rf"\bthere(?: are| is|['’]s) +(?:exactly |(?P<hedge>{HEDGE}) )? *$", re.I)
_IN = re.compile(r" +in +")
_ONE = re.compile(r"(?<=\bin )an?(?= )")
_HOLDS = re.compile(r"has|contains|makes|there")
_CLAUSE_END = re.compile(r" *(?:[.,;:!(]|$|(?:so|and|because|since|in total)\b)")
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
    sentence: str
    sign: str
    given: Figure
    result: Figure
    start: int
    end: int
    is_negative: bool
    """Of the result."""
    values: list[Fraction]
    """What the result may rightly be, the usual one first."""


def conversions(sentence: str) -> Iterator[Conversion]:
    if _TO_SCALE.search(sentence):
        return
    yield from _result_first(sentence)
    for given, result in pairwise(figures(sentence)):
        link = _SAME.fullmatch(sentence, given.label_end, result.start)
        if not (link and given.unit and result.unit) or given.unit == result.unit:
            continue
        before = sentence[max(0, given.start - 20) : given.start]
        if _PART_BEFORE.search(before) or _PART_AFTER.match(sentence, result.label_end):
            continue
        if link["sign"] == "(" and not sentence.startswith(")", result.label_end):
            continue
        if _HOLDS.search(link["sign"]) and not _CLAUSE_END.match(sentence, result.label_end):
            continue
        if link["sign"] in ("is", "are", "has", "contains", "makes") and _OBJECT.search(before):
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
            sign = "≈" if link["hedge"] and link["sign"] == "=" else link["sign"]
            start, end = given.start - negative, result.label_end + (sign == "(")
            yield Conversion(sentence, sign, given, result, start, end, bool(link["minus"]), values)


def _result_first(sentence: str) -> Iterator[Conversion]:
    """As in "There are 120 minutes in 2 hours"."""
    counted = _ONE.sub(lambda article: "1".rjust(len(article[0])), sentence)
    for result, given in pairwise(figures(counted)):
        lead = _THERE_ARE.search(sentence, max(0, result.start - 30), result.start)
        if not (lead and given.unit and result.unit) or given.unit == result.unit:
            continue
        end = given.label_end
        if not _IN.fullmatch(counted, result.label_end, given.start):
            continue
        if not _CLAUSE_END.match(sentence, end) or _PART_AFTER.match(sentence, end):
            continue
        values = converted(given.value, given.unit, result.unit)
        if values and not _may_be_two_things(
            "in", given.unit, result.unit, result.value / (values[0] or 1)
        ):
            sign = "≈" if lead["hedge"] else "="
            yield Conversion(sentence, sign, given, result, result.start, end, False, values)


def wrong_conversion(conversion: Conversion) -> Finding | None:
    sentence, link, given, result, start, end, is_negative, values = conversion
    sign, exact = -1 if is_negative else 1, link == "="
    if any(
        result.rounds(sign * value, roughly=not exact)
        or abs(sign * value - result.value) <= abs(value) / 100
        for value in values
    ):
        return None
    right = round(values[0], result.decimals + (abs(values[0]) < 100)) or values[0]
    is_aside = link == "("
    kept = sentence[start : result.start - is_negative]
    source = sentence[start if start < result.start else given.start - 1 : given.label_end]
    return Finding(
        check="arithmetic",
        quote=sentence[start:end],
        start=start,
        problem="The conversion is wrong.",
        evidence=f"{source.strip()} is "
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
