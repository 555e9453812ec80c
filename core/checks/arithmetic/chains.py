"""Finding `a = b = c` in a sentence, and where each side begins and ends."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from core.checks.arithmetic.expression import Reading, evaluate
from core.checks.arithmetic.tokens import Token, ends_with_share, tokens
from core.text.figures import HEDGE, Figure, figures
from core.text.units import unit_named

OPERATORS = ("+", "-", "*", "/", "^")
_BINARY = re.compile(r"\b(?:binary|bits?|bytes?|base[ -](?:2|two))\b", re.I)
_EQUALS = ("=", "≈", "is")
_MAX_TOKENS = 120
_MAX_LABEL_WORDS = 4
_HEDGE = re.compile(f"{HEDGE}|~", re.I)
_NO_LABEL = re.compile(
    r"and|or|so|then|because|since|but|if|was|are|were|has|have|had|he|she|they|we|you|it|that"
    r"|which|means|to|from|with|than|get|gets",
    re.I,
)
_ALTERS = re.compile(
    r"half|twice|double|triple|thirds?|quarters?|root|sqrt|squared?|cubed?|factorial|log|ln|sin"
    r"|cos|tan|[ap]\.?m\.?|pi|π|than|negative|off|remainder|rem|r|choose|power|dozens"
    r"|usable|compounded|dimes?|nickels?|penn(?:y|ies)",
    re.I,
)
_ADJUSTED = re.compile(
    r"[^.;,\d]{0,20}?\b(?:including|incl|after|with|net of)\b[^;,]{0,20}?"
    r"(?:tax|VAT|discount|fee|shipping|credit|tip|coupon)"
)
_CONTINUES = re.compile(
    r"\d(?: [a-z]+){0,3} (?:of|for|with|in|at) $|\d and $"
    r"|\d ?(?:feet|foot|ft|hours?|lbs?|pounds?) $"
)
_BEGAN_IN_WORDS = re.compile(
    r"\b(?:sum|total|product|difference|average) (?:of|between) \S+ and $"
    r"|\b(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)(?:[ur]+ary|ch|il|e|y|ust|\w*ber)? $"
)
_MIXED_NUMBER = re.compile(r"\d+-[1-7]/[2348]\b")
_SMALLER_UNIT = re.compile(r",? and \d+ ?(?:min|sec|hour|inch|day|month|oz|ounce)")
_COMPARES = re.compile(r" ?(?:more|less|fewer|\w+er than|times|or\b)")
_NAME_BEFORE = re.compile(
    r"\b(?!So|Th|Hence|And|Add|Total|Now|It|First|Next|Final)[a-z]?[A-Z]\w+ $"
)
_OTHER_SYSTEM = re.compile(r"\b(?:binary|hex\w*|octal|base[- ]\d+|mod|modulo|xor|clock)\b", re.I)


@dataclass(frozen=True)
class Side:
    tokens: tuple[Token, ...]
    roughly: bool = False
    """It follows "≈" or "about"."""

    @property
    def start(self) -> int:
        return self.tokens[0].start

    @property
    def end(self) -> int:
        return self.tokens[-1].end

    @property
    def figures(self) -> list[Figure]:
        return [token.figure for token in self.tokens if token.figure]

    @property
    def operators(self) -> list[Token]:
        return [token for token in self.tokens[1:] if token.kind in (*OPERATORS, "power")]

    @property
    def signs(self) -> set[str]:
        return {operator.kind for operator in self.operators}

    @property
    def labels(self) -> list[str]:
        return [token.text for token in self.tokens if token.kind == "word"]

    @property
    def is_result(self) -> bool:
        return len(self.figures) == 1 and not self.operators


def chains(sentence: str) -> Iterator[list[Side]]:
    """Each run of sides that are said to be equal. Algebra and unclear sides break a run."""
    if len(figures(sentence)) < 2 or _OTHER_SYSTEM.search(sentence):
        return
    found = tokens(sentence)
    signs = [index for index, token in enumerate(found) if token.kind in _EQUALS]
    parts = [found[a + 1 : b] for a, b in pairwise([-1, *signs, len(found)])]
    chain: list[Side] = []
    for sign, (before, after) in zip(signs, pairwise(parts), strict=True):
        left, right = _last_side(before), _first_side(after, roughly=found[sign].kind == "≈")
        if not (left and right and _is_equation(left, found[sign], right, sentence)):
            continue
        if chain and chain[-1].start != left.start:
            yield chain
            chain = []
        chain = [*(chain or [left]), right]
    if chain:
        yield chain


def whole_side(part: list[Token]) -> Side | None:
    """The tokens as a side, if they are one expression that has a value."""
    is_whole = 0 < len(part) == _length(part[:_MAX_TOKENS])
    return Side(tuple(part)) if is_whole and evaluate(part, Reading()) is not None else None


def _last_side(part: list[Token]) -> Side | None:
    """The longest expression that ends the part, if nothing before it belongs to it."""
    for start in range(max(0, len(part) - _MAX_TOKENS), len(part)):
        if part[start].kind in ("figure", "(", "-") and _length(part[start:]) == len(part) - start:
            side = Side(tuple(part[start:]))
            return side if _begins_cleanly(part[:start], side) else None
    return None


def _begins_cleanly(before: list[Token], side: Side) -> bool:
    first = side.tokens[0]
    if first.kind == "-" and side.tokens[1].start > first.end:
        return False
    if not before:
        return True
    if before[-1].kind not in ("word", "stop", "("):
        return False
    if before[-1].kind == "word" and before[-1].end == first.start and before[-1].text.isascii():
        return False
    if first.kind == "-" and len(before[-1].text) == 1 and before[-1].kind == "word":
        return False
    for token in reversed(before[-_MAX_LABEL_WORDS:]):
        if token.kind in OPERATORS or _ALTERS.fullmatch(token.text):
            return False
        if token.kind != "word":
            break
    return True


def _first_side(part: list[Token], *, roughly: bool) -> Side | None:
    """The longest expression that begins the part, if nothing after it belongs to it."""
    if part and _HEDGE.fullmatch(part[0].text):
        part, roughly = part[1:], True
    length = _length(part[:_MAX_TOKENS])
    if not length:
        return None
    side, rest = Side(tuple(part[:length]), roughly), part[length:]
    if rest and (rest[0].kind not in ("word", "stop", "(", ")") or _ALTERS.fullmatch(rest[0].text)):
        return None
    return side


def _length(part: list[Token]) -> int:
    """How many of the first tokens make a well-formed expression, labels included."""
    longest = depth = words = 0
    wants_operand = True
    for index, token in enumerate(part):
        words = words + 1 if token.kind == "word" else 0
        if wants_operand:
            if token.kind not in ("figure", "(", "-"):
                break
            wants_operand = token.kind != "figure"
        elif token.kind in OPERATORS or (token.kind == "(" and _multiplies(part[index - 1], token)):
            wants_operand = True
        elif not _follows_operand(token, words=words, depth=depth):
            break
        depth += (token.kind == "(") - (token.kind == ")")
        if not wants_operand and not depth:
            longest = index + 1
    return longest


def _multiplies(previous: Token, bracket: Token) -> bool:
    return previous.kind == ")" or (previous.kind == "figure" and previous.end == bracket.start)


def _follows_operand(token: Token, *, words: int, depth: int) -> bool:
    if token.kind == "word":
        ends = _NO_LABEL.fullmatch(token.text) or _ALTERS.fullmatch(token.text)
        return words <= _MAX_LABEL_WORDS and not ends
    return token.kind == "power" or (token.kind == ")" and depth > 0)


def _is_equation(left: Side, sign: Token, right: Side, sentence: str) -> bool:
    if left.is_result or _is_range(left, right) or _has_unknown(left, right):
        return False
    if _is_fragment(left, right, sentence) or _is_not_decimal(left, right, sentence):
        return False
    if _is_share(left, right) or _is_adjusted(left, right, sentence):
        return False
    if any(evaluate(side.tokens, Reading()) is None for side in (left, right)):
        return False
    if sign.kind != "is":
        return True
    # "A 2 x 4 is 8 feet long" and "24/7 is 168 hours" are no sums.
    is_money = any(figure.currency for figure in left.figures)
    signs = {operator.text.lower() for operator in left.operators}
    is_sum = bool(signs - {"x", "/", "-", "–"}) or (is_money and "x" in signs)
    is_spaced = all(sentence[each.start - 1] == " " for each in left.operators)
    descends = left.figures[0].value > left.figures[-1].value
    if is_spaced and not right.labels and not left.labels and (descends or "x" in signs):
        is_sum = True
    is_plain = is_money or all(unit_named(label) for label in left.labels)
    compares = _COMPARES.match(sentence, right.figures[0].end)
    return is_sum and is_plain and right.is_result and not compares


def _is_not_decimal(left: Side, right: Side, sentence: str) -> bool:
    """Bits, codes and times of day are written with leading zeros."""
    digits = [figure.text for figure in (*left.figures, *right.figures)]
    if any(re.fullmatch(r"0\d{2,}", each) for each in digits):
        return True
    if not all(re.fullmatch("[01]+", each) for each in digits):
        return False
    # "100 + 100 = 1000" holds in binary by chance, and "1010 + 1100 = 10110" hardly does.
    is_unlikely = any(len(each.text) > 3 and each.text.count("1") > 1 for each in left.figures)
    one, other = (evaluate(list(map(_in_binary, side.tokens)), Reading()) for side in (left, right))
    return one == other and (is_unlikely or bool(_BINARY.search(sentence)))


def _in_binary(token: Token) -> Token:
    figure = token.figure and replace(token.figure, number=Fraction(int(token.text, 2)))
    return token._replace(figure=figure)


def _is_range(left: Side, right: Side) -> bool:
    """Such as "1-5 users = $50"."""
    if len(left.figures) != 2 or [operator.kind for operator in left.operators] != ["-"]:
        return False
    low, high = left.figures
    written_so = high.start - low.end == 1 or bool(left.labels) or low.is_year
    return written_so and low.value < high.value and right.tokens[0].kind == "figure"


def _is_fragment(left: Side, right: Side, sentence: str) -> bool:
    """Whether the words around the sides hold a part of the calculation."""
    before, first = sentence[max(0, left.start - 60) : left.start], left.figures[0]
    adds = left.signs & {"+", "-"}
    if _CONTINUES.search(before) and (adds or left.labels or left.tokens[1].kind == "/"):
        return True
    # "Office 365 × 10 users = $125" multiplies no 365.
    is_priced = right.figures[0].currency and not any(each.currency for each in left.figures)
    if _BEGAN_IN_WORDS.search(before) or (is_priced and _NAME_BEFORE.search(before)):
        return True
    # "1, 000" is split in two, "2-1/2" may be two and a half, and "1 hour and 30 minutes" goes on.
    is_split = first.digits.startswith("00") or _MIXED_NUMBER.match(sentence, left.start)
    goes_on = right.figures[-1].unit and _SMALLER_UNIT.match(sentence, right.end)
    return bool(is_split or goes_on)


def _is_share(left: Side, right: Side) -> bool:
    """A part of something unsaid: "2/5 = 12 hectares", "10% of the price + $5 = $15"."""
    for index, token in enumerate(left.tokens):
        if (token.kind, token.text) == ("word", "of") and ends_with_share(left.tokens[:index]):
            return True
    if [token.kind for token in left.tokens] != ["figure", "/", "figure"]:
        return False
    above, below = left.figures
    if below.start - above.end > 1 or above.currency:
        return False
    is_small = above.value < below.value <= 20 and not right.figures[0].percent
    first, last = right.figures[0].value, right.figures[-1].value
    is_amount = first > 1 and (right.is_result or first > last)
    return (is_small and is_amount) or (above.text, below.text) == ("24", "7")


def _is_adjusted(left: Side, right: Side, sentence: str) -> bool:
    """In "3 × $10 = $32.40 including tax" a step goes unsaid."""
    has_rate = any(f.percent or (f.decimals and not f.currency) for f in left.figures)
    if has_rate or left.signs & {"+", "-"}:
        return False
    return bool(_ADJUSTED.match(sentence, right.figures[-1].end))


def _has_unknown(left: Side, right: Side) -> bool:
    """A lone letter is a variable, unless it is a unit on both sides."""
    before, after = _lone_letters(left), _lone_letters(right) - {"I"}
    if before and not after:
        return True
    return not all(map(unit_named, before | after))


def _lone_letters(side: Side) -> set[str]:
    labels = (label.rstrip("²³") for label in side.labels)
    letters = {label for label in labels if len(label.strip("/ ")) == 1 and label.isascii()}
    has_article = len(side.labels) > 1 and side.labels[-1] != "a"
    return letters - {"a"} if has_article else letters
