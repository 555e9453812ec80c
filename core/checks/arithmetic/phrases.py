"""Calculations without an equals sign: "20% off $50 is $40", "$180 (12 × $15)", "3 of 4 (75%)"."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from core.checks.arithmetic.chains import Side, whole_side
from core.checks.arithmetic.equations import Slip, holds, meant
from core.checks.arithmetic.tokens import ADJUSTS_A_PRICE, Token, tokens
from core.finding import Finding
from core.text.figures import HEDGE, Figure, figures

_IS = re.compile(rf" +(?:is|=|equals|comes to) +(?P<hedge>{HEDGE} +)?")
_SHARE_IS = re.compile(
    r"(?: [a-z]+)?(?:(?P<bracket> \()|(?:, (?:or|which is|that is)| is| =) +)"
    rf"(?P<hedge>{HEDGE} +|~)?"
)
_NAMED = re.compile(r"\b[Tt]he (sum|product|average) of $")
_ENDS = re.compile(r" *(?:[.,;)]|$)")
_AT = re.compile(r"(?:(?: [a-z]+){0,2}s| people| staff) (?:at|@|(?P<for>for)) ")
_COSTS = re.compile(
    r"(?P<each> each)? +(?:is|are|=|equals?|costs?|totals?|makes?|comes? to"
    r"|(?:would|will) (?:be|cost)) +"
    rf"(?P<hedge>{HEDGE} +)?"
)
_TOTAL_ENDS = re.compile(
    r"(?: in (?:total|all)|(?P<period>(?: per | a |/)(?:month|year)))?"
    r" *(?:[.;)]|$|, (?:so|and|but)\b)"
)
_WORKING = re.compile(r"(?: *(?:/|per |an? )[a-z]+)? *\(([^()]{3,80})\)")


class Phrase(NamedTuple):
    start: int
    end: int
    working: str
    result: Figure
    right: Fraction
    is_right: bool


def phrases(sentence: str) -> Iterator[Phrase]:
    found = figures(sentence)
    for three in zip(found, found[1:], found[2:], strict=False):
        for read in (_in_words, _share, _priced):
            if phrase := read(sentence, *three):
                yield phrase
                break
    for figure in found:
        if phrase := _with_working(sentence, figure):
            yield phrase


def slip_of(phrase: Phrase, sentence: str) -> Slip | None:
    """A doubt and no error, since it rests on a reading of the words."""
    if phrase.is_right:
        return None
    result = phrase.result
    right = result.rewritten(phrase.right)
    finding = Finding(
        check="arithmetic",
        quote=sentence[phrase.start : phrase.end],
        start=phrase.start,
        problem="The calculation is wrong.",
        evidence=f"{phrase.working} is {right}, not {result.text}.",
        fix=sentence[phrase.start : result.start] + right + sentence[result.end : phrase.end],
        strength=0.9,
    )
    return Slip(finding, result, phrase.right)


def _in_words(sentence: str, one: Figure, other: Figure, result: Figure) -> Phrase | None:
    link = _IS.fullmatch(sentence, other.end, result.start)
    before, between = sentence[max(0, one.start - 20) : one.start], sentence[one.end : other.start]
    if not link or not _ENDS.match(sentence, result.end) or other.percent or result.percent:
        return None
    if between in (" discount on ", " tip on ", " tax on ") and one.percent:
        # It is said of the amount as well as of the price that follows from it.
        shares = (one.value, 100 + (-one.value if "discount" in between else one.value))
        start, values = one.start, [other.value * share / 100 for share in shares]
    elif between == " off " and one.percent and not re.search(r"extra|further|another|%", before):
        # It is said of the saving as well as of the price.
        start, values = one.start, [other.value * n / 100 for n in (100 - one.value, one.value)]
    elif between == " and " and (named := _NAMED.search(before)) and not one.percent:
        total = one.value + other.value
        value = {"sum": total, "product": one.value * other.value, "average": total / 2}[named[1]]
        start, values = one.start - len(named[0]), [value]
    else:
        return None
    is_right = any(result.rounds(value, roughly=bool(link["hedge"])) for value in values)
    return Phrase(start, result.end, sentence[start : other.end], result, values[0], is_right)


def _share(sentence: str, part: Figure, whole: Figure, result: Figure) -> Phrase | None:
    link = _SHARE_IS.fullmatch(sentence, whole.end, result.start)
    of = re.fullmatch(r" (?:out )?of (?:the )?", sentence[part.end : whole.start])
    if not (link and of and result.percent and _ENDS.match(sentence, result.end)):
        return None
    if part.percent or whole.percent or part.scale != whole.scale or part.value >= whole.value:
        return None
    # "One of the 60 teams (80%)" gives that team's own figure.
    if part.value < 2 or whole.is_year:
        return None
    value = 100 * part.value / whole.value
    is_right = result.rounds(value, roughly=bool(link["hedge"]))
    end = result.end + bool(link["bracket"] and sentence.startswith(")", result.end))
    return Phrase(part.start, end, sentence[part.start : whole.end], result, value, is_right)


def _priced(sentence: str, count: Figure, price: Figure, result: Figure) -> Phrase | None:
    """As in "12 seats at $15 is $180". "At $15 each" is read as an equation instead."""
    link = _COSTS.fullmatch(sentence, price.end, result.start)
    at = _AT.fullmatch(sentence, count.end, price.start)
    if not (link and at and bool(at["for"]) == bool(link["each"])):
        return None
    if not (count.is_count and price.currency and price.currency == result.currency):
        return None
    # Another figure, or a surcharge in words, may belong to the sum.
    is_all = len(figures(sentence)) == 3 and not ADJUSTS_A_PRICE.search(sentence)
    if not (is_all and (end := _TOTAL_ENDS.match(sentence, result.end))):
        return None
    # The price may be that of them all, and the result that of one.
    values = [count.value * price.value, price.value / count.value]
    values += [values[0] * 12, values[0] / 12] if end["period"] else []
    is_right = any(result.rounds(value, roughly=bool(link["hedge"])) for value in values)
    working = sentence[count.start : price.end]
    return Phrase(count.start, result.end, working, result, values[0], is_right)


def _with_working(sentence: str, result: Figure) -> Phrase | None:
    working = _WORKING.match(sentence, result.end) if result.currency else None
    side = whole_side(tokens(working[1])) if working else None
    if not (working and side and any(each.currency == result.currency for each in side.figures)):
        return None
    is_sum = side.signs in ({"*"}, {"+"}, {"*", "+"})
    if not is_sum or any(not label.endswith("s") for label in side.labels):
        return None
    # In "$15 a seat (12 × $15)" the brackets go on from the figure.
    if any(each.value == result.value or each.percent for each in side.figures):
        return None
    stated = Side((Token("figure", result.start, result.end, result.text, result),))
    value = meant(side, stated)
    is_hedged = bool(re.search(rf"(?:{HEDGE}|~) *$", sentence[: result.start]))
    is_right = holds(side, stated) or (is_hedged and result.rounds(value, roughly=True))
    return Phrase(result.start, working.end(), working[1], result, value, is_right)
