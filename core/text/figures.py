"""Numbers as people write them: "$1,200.50", "3,5 %", "1½", "37 million", "thirty"."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import cached_property

from core.text.caching import remembered
from core.text.units import Unit, unit_at, unit_named

HEDGE = r"(?:about|around|roughly|approx\w*\.?|nearly|almost)"
"""A pattern for the words that make a figure an estimate."""

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 20 + 10 * index for index, word in enumerate(_TENS.split())
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "k": 10**3, "万": 10**4, "亿": 10**8}
_SCALES |= {"million": 10**6, "m": 10**6, "billion": 10**9, "bn": 10**9, "b": 10**9}
_SCALES |= {"trillion": 10**12}
_CURRENCIES = {"usd": "$", "dollar": "$", "eur": "€", "euro": "€", "gbp": "£"}

_BELOW_100 = (
    rf"(?:(?:{'|'.join(_TENS.split())})(?:[- ](?:{'|'.join(_SMALL.split()[1:10])}))?"
    rf"|{'|'.join(_SMALL.split())})\b"
)
_SPELLED = (*_WORDS, "hundred", "thousand", "dozen")
_INITIALS = "".join(sorted({word[0] for word in _SPELLED}))
_NUMBER = re.compile(rf"\d+|[¼-¾⅐-⅞]|\b(?i:(?=[{_INITIALS}])(?:{'|'.join(_SPELLED)}))\b")
_NUMERAL = re.compile(r"\d+(?:[.,]\d+)*")
_FIGURE = re.compile(
    rf"""(?<![A-WYZa-wyz\d_])(?<![A-Za-z][Xx])(?<!\d[.,:])
    (?P<currency>(?:[$€£¥₹]|USD|EUR|GBP)[ ]?)?
    (?P<digits>
        (?:\d{{1,3}}[ ]\d/\d{{1,2}}(?![\d/])|\d{{0,3}}[ ]?[¼-¾⅐-⅞])
      | (?>[1-9]\d{{0,2}}(?:[ \u00a0\u202f'’]\d{{3}}(?!\d)){{1,6}}(?:[.,]\d{{1,12}})?
          | \d{{1,30}}(?:[.,]\d{{1,30}}){{0,8}}
          | (?<!\.)\.\d{{1,30}})(?![\d_]|[.,:]\d)
      | \b(?i:{_BELOW_100}(?:[ ]hundred(?:[ ]and)?[ ]{_BELOW_100})?
          | a(?=[ ](?:hundred|thousand|dozen)))
    )
    (?P<scale>[ -](?i:dozen|hundred|thousand|[mb]illion|trillion)\b|(?:[kK]|bn)\b|[万亿]
        |(?(currency)[mMB]\b|(?!)))?
    (?P<suffix>[ ]?(?:[%％]|(?i:per[ ]?cent)\b|[€£](?![ ]?\d)|(?i:usd|eur|gbp|dollars?|euros?)\b))?
    """,
    re.X,
)
_NOUN = re.compile(r"[ -]{1,3}([^\W\d_]{2,})")
_PER = r"(?: {1,3}(?:per|an?|each|every) | ?/ ?)"
_PERIOD = re.compile(
    rf"\**(?: (?!and|or|for|in|at|to|once|twice)[a-z]+)??(?:{_PER}[a-z]+,?){{0,2}}?"
    rf"(?:{_PER}(second|minute|hour|day|week|month|year|sec|min|hr|mo|yr)\b"
    r"|(?<!billed)(?<!paid)(?<!charged) (hourly|daily|weekly|monthly|yearly|annually)\b"
    r"(?! (?:plan|bill|subscription)))",
    re.I,
)
_PERIODS = {"daily": "day", "annually": "year"}
_GROUPING = re.compile(r"[ \u00a0\u202f'’]")


@dataclass(frozen=True)
class Figure:
    start: int
    end: int
    text: str
    digits: str
    """The number alone, in digits or words."""
    number: Fraction
    other_number: Fraction
    """What the digits mean where a comma is the decimal mark: 1200 for "1.200"."""
    decimals: int
    scale: int
    currency: str
    percent: bool
    unit: Unit | None
    noun: str
    """The word that follows, in lower case and without a plural's s."""
    label_end: int
    """Where the unit ends, or the figure if it has none."""
    period: Unit | None
    """Of a rate: the month of "$15 per user per month"."""

    @cached_property
    def value(self) -> Fraction:
        return self.number * self.scale

    @cached_property
    def step(self) -> Fraction:
        """The worth of the last digit."""
        return Fraction(self.scale, 10**self.decimals)

    @property
    def in_words(self) -> bool:
        return self.digits[0].isalpha()

    @property
    def is_measured(self) -> bool:
        return bool(self.unit or self.currency or self.percent)

    @cached_property
    def is_year(self) -> bool:
        plain = not (self.is_measured or self.scale > 1)
        return plain and bool(re.fullmatch(r"1\d{3}|20\d\d", self.digits))

    @property
    def is_count(self) -> bool:
        """It can multiply a price, as the 12 of "12 seats" does."""
        return not (self.currency or self.percent or self.is_year) and self.value > 1

    @cached_property
    def measure(self) -> str:
        """Its unit, its currency or "%". Empty for a bare number."""
        return self.unit.name if self.unit else "%" if self.percent else self.currency

    @cached_property
    def kind(self) -> str:
        """Figures of one kind can stand in each other's place."""
        return self.measure or ("a year" if self.is_year else f"a count of {self.noun}")

    @cached_property
    def amount(self) -> tuple[int, int, str]:
        """Its value and kind, in a form that is far quicker to hash and compare than a fraction."""
        return (*self.value.as_integer_ratio(), self.kind)

    @cached_property
    def _rounded_from(self) -> tuple[Fraction, Fraction]:
        return self.value - self.step / 2, self.value + self.step

    def rounds(self, value: Fraction, *, roughly: bool = False) -> bool:
        """Whether this is `value`, rounded or cut at its last digit."""
        low, high = self._rounded_from
        if low <= value < high:
            return True
        if not roughly:
            return False
        zeros = len(str(int(self.value))) - len(str(int(self.value)).rstrip("0"))
        is_whole = self.value.denominator == 1
        rounding = min(Fraction(10**zeros, 2), abs(value) / 4) if is_whole else 0
        return abs(value - self.value) <= max(abs(value) / 20, rounding)

    def results_from(self, value: Fraction) -> bool:
        """Whether a calculation that gives `value` gives this. Only a fraction may be rounded."""
        return self.value == value if value.denominator == 1 else self.rounds(value)

    def rewritten(self, value: Fraction) -> str:
        """This figure with another value, in the same format."""
        number = value / self.scale
        exact = next((places for places in range(5) if 10**places % number.denominator == 0), 2)
        if self.currency and self.scale == 1 and exact and abs(number) >= 1:
            exact = 2
        elif self.decimals and exact > self.decimals:
            exact = self.decimals
        while number and abs(number) * 10**exact < 1:
            exact += 2
        digits = written(abs(number), max(exact, self.decimals))
        if re.search(r",\d{1,2}$|\.\d{3}[.,]", self.digits):
            digits = digits.translate(str.maketrans(",.", ".,"))
            digits = digits if "." in self.digits else digits.replace(".", "")
        elif grouping := _GROUPING.search(self.digits):
            digits = digits.replace(",", grouping[0])
        elif "," not in self.digits and (self.number >= 1000 or not self.currency):
            digits = digits.replace(",", "")
        return ("-" if value < 0 else "") + self.text.replace(self.digits, digits, 1)


@remembered(64)  # several checks read each sentence
def figures(text: str) -> Sequence[Figure]:
    """The figures in order, without their signs. Versions and times of day are none."""
    matches = _FIGURE.finditer(text) if _NUMBER.search(text) else ()
    return [figure for match in matches if (figure := _figure(match))]


def values(text: str) -> set[Fraction]:
    return {figure.value for figure in figures(text)}


def numerals(text: str) -> set[str]:
    """Each number in digits exactly as written, versions and parts of times included."""
    return set(_NUMERAL.findall(text))


def count_numbers(text: str) -> int:
    """Runs of digits, fractions and number words: quick to find, and each figure has its own."""
    return len(_NUMBER.findall(text))


def written(value: Fraction, decimals: int | None = None) -> str:
    """With thousands separators; by default to four decimals, without trailing zeros."""
    context = Context(prec=200, rounding=ROUND_HALF_UP)
    exact = context.divide(Decimal(value.numerator), Decimal(value.denominator))
    step = Decimal(1).scaleb(-(4 if decimals is None else decimals))
    digits = f"{context.quantize(exact, step):,f}"
    return digits.rstrip("0").rstrip(".") if decimals is None else digits


def _figure(match: re.Match[str]) -> Figure | None:
    digits = match["digits"].strip()
    readings = _readings(digits)
    if not readings:
        return None
    suffix = (match["suffix"] or "").strip().lower()
    percent = suffix.startswith(("%", "％", "per"))
    currency = (match["currency"] or ("" if percent else suffix)).strip().lower().removesuffix("s")
    label = None if currency or percent else unit_at(match.string, match.end())
    unit, label_end = label or (None, match.end())
    noun = _NOUN.match(match.string, match.end())
    return Figure(
        start=match.end() - len(match[0].lstrip()),
        end=match.end(),
        text=match[0].lstrip(),
        digits=digits,
        number=readings[0][0],
        other_number=readings[-1][0],
        decimals=readings[0][1],
        scale=_SCALES.get((match["scale"] or "").strip(" -").lower(), 1),
        currency=_CURRENCIES.get(currency, currency),
        percent=percent,
        unit=unit,
        noun=noun[1].lower().removesuffix("s") if noun else "",
        label_end=label_end,
        period=None if percent else _period(match.string, label_end),
    )


def _period(text: str, position: int) -> Unit | None:
    if not (rate := _PERIOD.match(text, position)):
        return None
    name = (rate[1] or rate[2]).lower()
    return unit_named(_PERIODS.get(name, name.removesuffix("ly")))


def _readings(digits: str) -> list[tuple[Fraction, int]]:
    """The value and its decimals with a point, then with a comma, as the decimal mark."""
    if digits[0].isalpha():
        total = 0
        for word in re.split("[- ]", digits.lower()):
            total = total * 100 if word == "hundred" else total + _WORDS.get(word, word == "a")
        return [(Fraction(total), 0)]
    if not digits[-1].isdecimal():
        part = Fraction(unicodedata.numeric(digits[-1])).limit_denominator(10)
        return [(int(digits[:-1].strip() or 0) + part, 2)]
    if mixed := re.fullmatch(r"(\d+) (\d)/(\d+)", digits):
        whole, above, below = map(int, mixed.groups())
        return [(whole + Fraction(above, below), 2)] if below else []
    if digits.isdecimal():
        return [(Fraction(int(digits)), 0)]
    readings = []
    for group, mark in (",.", ".,"):
        pattern = rf"(\d*|[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}})(?:[{mark}](\d+))?"
        if parts := re.fullmatch(pattern, _GROUPING.sub("", digits)):
            places = len(parts[2] or "")
            bare = parts[1].replace(group, "") + (parts[2] or "")
            readings.append((Fraction(int(bare), 10**places), places))
    return readings
