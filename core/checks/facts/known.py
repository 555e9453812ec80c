"""The figures that the sources hold, however they are written, and those that follow from them."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise, permutations

from core.text.caching import remembered
from core.text.figures import Figure, figures
from core.text.units import Unit, converted, unit_named

_MOST_OPERANDS = 12
_SAME_MEASURE = [{"pound", "£"}, {"megabyte", "mebibyte"}, {"gigabyte", "gibibyte"}]
_RANGE = re.compile(r" ?(?:-|–|to|or|and|bis) ?")
_UNATTACHED_WORD = re.compile(r"\b(?<!\d[ -])(?<!\ba )(?<!\bper )[A-Za-z]{2,}")
_CHINESE_DIGITS = "零一二三四五六七八九"
_CHINESE_NUMBER = re.compile("[一二两三四五六七八九十][零一二两三四五六七八九十百千]{0,7}")
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_SPELLED = {
    r"\bhalf an? ": "0.5 ",
    r"\b(?:an?|per|each|every) (?=[a-z])": "1 ",
    r"\b(?:annual(?:ly)?|yearly)\b": "1 year",
    r"\bquarter(?:ly)?\b": "3 months 25%",
    r"\bmonthly\b": "1 month",
    r"\bweekly\b": "1 week",
    r"\bfortnight": "2 weeks ",
    r"\bdaily\b": "1 day",
    r"\bhourly\b": "1 hour",
    r"\bhalf\b": "50%",
    r"\b(?:twice|both|double|couple)\b": "2",
    r"\b(?:free|no (?:\w+ )?(?:cost|charge|fee))\b": "$0",
    r"(?<=\d)[:/](?=\d)": " : ",
    r"(?<=[A-Za-z]{2})(?=\d)": " ",
    **{rf"\b{word}\b": f"{n}th" for n, word in enumerate(_ORDINALS.split(), 1) if n != 2},
}


class Known:
    def __init__(self, text: str, *, same_language: bool) -> None:
        self._by_unit: dict[tuple[Unit | None, Unit | None], list[Fraction]] = defaultdict(list)
        self._by_value: dict[Fraction, dict[object, Figure]] = defaultdict(dict)
        self._same_language = same_language
        self._named = {unit_named(word) for word in set(_UNATTACHED_WORD.findall(text))}
        """Units that stand apart from their figures, as in a table's heading."""
        distinct = {(f.text, f.unit, f.noun, f.period): f for f in _every_reading(text)}
        for figure in distinct.values():
            self._by_unit[figure.unit, figure.period].append(figure.value)
            for value in self._values(figure):
                self._by_value[value][figure.kind, figure.period] = figure
        for values in self._by_unit.values():
            values.sort()

    def holds(self, figure: Figure, *, roughly: bool = False) -> bool:
        """As it stands, rounded or in another unit."""
        values = self._values(figure)
        same = (other for value in values for other in self._by_value.get(value, {}).values())
        if any(self._may_mean(figure, other) for other in same):
            return True
        for (unit, period), held in self._by_unit.items():
            if not _may_share(period, figure.period):
                continue
            if unit and figure.unit:
                wanted = converted(figure.value, figure.unit, unit)
                closest = (n for value in wanted for n in _around(held, value))
                near = (value for n in closest for value in converted(n, unit, figure.unit))
            elif unit == figure.unit:
                near = (n for n in _around(held, figure.value) if self._is_like(figure, n))
            else:
                continue
            if any(_is_rounded(figure, value, roughly or unit != figure.unit) for value in near):
                return True
        return False

    def _values(self, figure: Figure) -> set[Fraction]:
        """Its value with either decimal mark, and across languages also without its scale."""
        values = {figure.value, figure.other_number * figure.scale}
        return values if self._same_language else values | {figure.number}

    def _may_mean(self, figure: Figure, other: Figure) -> bool:
        """Whether two figures of one value may be one figure: 200 MB is not 200 GB or 200 users."""
        if not _may_share(figure.period, other.period):
            return False
        ours, theirs = figure.measure, other.measure
        if ours and theirs:
            return ours == theirs or {ours, theirs} in _SAME_MEASURE
        if not (figure.unit and other.noun and other.noun.isascii()):
            return True
        # Every language writes MB, but each has its own word for days.
        if not self._same_language and figure.unit.dimension != "data":
            return True
        is_spelled_out = figure.unit.dimension in ("temperature", "speed")
        return is_spelled_out or figure.unit in self._named or other.noun[:2] == figure.noun[:2]

    def _is_like(self, figure: Figure, value: Fraction) -> bool:
        return any(o.measure == figure.measure for o in self._by_value[value].values())


@lru_cache(maxsize=8)  # each sentence with a receipt asks for the question's again
def known_in(text: str, *, same_language: bool) -> Known:
    return Known(text, same_language=same_language)


def is_same(one: Figure, other: Figure) -> bool:
    """$40 a month may be "$40", but it is not $40 a year."""
    return one.amount == other.amount and _may_share(one.period, other.period)


def not_among(found: Iterable[Figure], others: Iterable[Figure]) -> list[Figure]:
    """Those that are the same as none of the others."""
    by_amount = defaultdict(list)
    for other in others:
        by_amount[other.amount].append(other)
    return [f for f in found if not any(is_same(f, other) for other in by_amount[f.amount])]


@remembered(64)
def ranges(text: str) -> Sequence[tuple[Figure, Figure]]:
    """The two ends of each."""
    pairs = pairwise(with_ranges(text))
    return [(low, high) for low, high in pairs if _RANGE.fullmatch(text, low.end, high.start)]


@remembered(64)
def with_ranges(text: str) -> Sequence[Figure]:
    """The figures, with the 10 of "10 to 12 minutes" in minutes, too."""
    found = list(figures(text))
    for index in range(len(found) - 2, -1, -1):
        low, high = found[index : index + 2]
        if not low.measure and low.scale == 1 and _RANGE.fullmatch(text, low.end, high.start):
            scale = high.scale if low.number < high.number else 1
            found[index] = replace(
                low, unit=high.unit, noun=high.noun, percent=high.percent, scale=scale
            )
    return found


def follows(figure: Figure, given: Sequence[Figure], sourced: Sequence[Figure]) -> bool:
    """Whether one step of arithmetic leads to it.

    Nearly any number is the product of two others, so all but a sum or a difference must start
    from a `given` figure: one in the question, or earlier in the draft.
    """
    given, sourced = given[-_MOST_OPERANDS:], sourced[-_MOST_OPERANDS:]
    operands = list({f.amount: f for f in [*sourced, *given]}.values())[-_MOST_OPERANDS:]
    started = {f.value for f in given}
    is_started = {f.amount: f.value in started for f in operands}
    for one, other in permutations(operands, 2):
        results = list(_sums(figure, one, other))
        if is_started[one.amount] or is_started[other.amount]:
            results += _products(figure, one, other)
        if any(map(figure.results_from, results)):
            return True
    # Sources repeat themselves, and "30 days" in two of them doesn't make 60.
    distinct = list({f.amount: f for f in sourced}.values())
    return any(_is_total(figure, group) for group in (given, distinct))


def _sums(figure: Figure, one: Figure, other: Figure) -> Iterator[Fraction]:
    if one.is_year and other.is_year:
        yield one.value - other.value
    elif figure.is_year:
        if one.is_year and other.measure == "year":
            yield from (one.value + other.value, one.value - other.value)
    elif one.measure == other.measure == figure.measure and not one.is_year | other.is_year:
        yield from (one.value + other.value, one.value - other.value)


def _products(figure: Figure, one: Figure, other: Figure) -> Iterator[Fraction]:
    a, b = one.value, other.value
    if not b or one.is_year or other.is_year:
        return
    if one.measure == other.measure and figure.percent:
        yield from (100 * a / b, 100 * abs(a - b) / b)
    elif one.measure == other.measure != figure.measure:
        yield a / b
    elif one.measure == figure.measure:
        if other.percent:
            yield from (a * b / 100, a * (1 + b / 100), a * (1 - b / 100))
        elif other.measure != one.measure or not one.measure:
            yield from (a * b, a / b)
            if one.currency:  # a monthly price, for a year
                yield from (a * 12, a * b * 12)


def _is_total(figure: Figure, parts: Sequence[Figure]) -> bool:
    alike = (p for p in parts if p.kind == figure.kind and _may_share(p.period, figure.period))
    return figure.value == sum(part.value for part in alike) != 0


def _may_share(period: Unit | None, other: Unit | None) -> bool:
    return not (period and other) or period == other


def _around(values: list[Fraction], wanted: Fraction) -> list[Fraction]:
    index = bisect_left(values, wanted)
    return values[max(0, index - 1) : index + 1]


def _is_rounded(figure: Figure, value: Fraction, roughly: bool) -> bool:
    if figure.is_year or abs(value - figure.value) > abs(value) / 8:
        return False
    return figure.rounds(value, roughly=roughly)


def _every_reading(text: str) -> list[Figure]:
    spelled = _CHINESE_NUMBER.sub(lambda number: f" {_chinese(number[0])}", text)
    for pattern, digits in _SPELLED.items():
        spelled = re.sub(pattern, digits, spelled, flags=re.I)
    # Spelling out "per month" would leave a rate without its period.
    rates = {figure.value for figure in with_ranges(text) if figure.period}
    added = (f for f in with_ranges(spelled) if f.value not in rates or f.value == 1)
    return [*with_ranges(text), *added]


def _chinese(number: str) -> int:
    total, digit = 0, 0
    for character in number.replace("两", "二"):
        if character in _CHINESE_DIGITS:
            digit = _CHINESE_DIGITS.index(character)
        else:
            total, digit = total + (digit or 1) * 10 ** ("十百千".index(character) + 1), 0
    return total + digit
