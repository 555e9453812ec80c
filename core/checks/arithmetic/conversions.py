"""One quantity given in two units, such as "5 miles (8 km)"."""

import re
from collections.abc import Iterator
from itertools import pairwise

from core.checks.reading.figures import Figure, figures, written
from core.checks.reading.units import converted
from core.finding import Finding

_SAME = re.compile(
    r"\s*+(?P<sign>=|≈|\(|(?:is )?(?:equals?|equivalent)(?: to)?|converts to|is|are|,? or)\s*+"
    r"(?P<hedge>(?:about|approx\w*\.?|roughly|around|nearly|~)\s*+)?(?P<minus>[-−])?"
)
_PART_BEFORE = re.compile(
    r"(?:[\d)] ?(?:[-–+*×x/÷]|to|and|or)|[+*×÷]|\d ?[a-z]+,?(?: and)?|\bof) ?$"
)
_PART_AFTER = re.compile(
    r",? ?(?:and )?\d| ?[-+*×/÷]| (?:x|per|an?|each|of|more|less|\w+er|plus|times|from|away)\b"
)


def wrong_conversions(sentence: str) -> Iterator[Finding]:
    for given, result in pairwise(figures(sentence)):
        link = _SAME.fullmatch(sentence, given.label_end, result.start)
        if not (link and given.unit and result.unit) or given.unit == result.unit:
            continue
        before = sentence[max(0, given.start - 20) : given.start]
        if _PART_BEFORE.search(before) or _PART_AFTER.match(sentence, result.label_end):
            continue
        if link["sign"] == "(" and not sentence.startswith(")", result.label_end):
            continue
        negative = before.endswith(("-", "−"))
        values = converted(-given.value if negative else given.value, given.unit, result.unit)
        sign = -1 if link["minus"] else 1
        exact = "=" in link["sign"] and not link["hedge"]
        if not values or any(
            result.rounds(sign * value, roughly=not exact)
            or abs(sign * value - result.value) <= abs(value) / 100
            for value in values
        ):
            continue
        if _may_be_two_things(link["sign"], given, result):
            continue
        start = given.start - negative
        right = result.rewritten(
            round(values[0], result.decimals + (abs(values[0]) < 100)) or values[0]
        )
        kept = sentence[start : result.start - bool(link["minus"])]
        unit = sentence[result.end : result.label_end]
        is_proved = link["sign"] != "("
        yield Finding(
            check="arithmetic",
            quote=sentence[start : result.label_end],
            start=start,
            problem="The conversion is wrong.",
            evidence=f"{sentence[start : given.label_end]} is {written(values[0])}{unit}.",
            fix=kept + right + unit,
            grade="error" if is_proved else "doubt",
            strength=1.0 if is_proved else 0.8,
        )


def _may_be_two_things(sign: str, given: Figure, result: Figure) -> bool:
    """A day of work has 8 hours, and "5 miles or 10 km" may be a choice."""
    if given.unit and result.unit and given.unit.dimension == "time":
        names = {given.unit.name, result.unit.name}
        if names & {"month", "year", "week"} and "=" not in sign:
            return True
        if given.unit.sizes[0] > 3600:
            values = converted(given.value, given.unit, result.unit)
            return any(result.value * days == values[0] * 5 for days in (7, 15, 21))
    return sign.endswith("or")
