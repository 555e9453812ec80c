"""The value of one side of an equation. Nothing is executed, and no number grows without bound."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from core.checks.arithmetic.tokens import Token

_MAX_BITS = 256


class Reading(NamedTuple):
    """One way to take what people write loosely. The default is the strict one."""

    decimal_comma: bool = False
    percent_is_label: bool = False
    """As in 5 / 20 × 100 = 25%."""
    percent_of_total: bool = False
    """As in 50 + 20% = 60."""
    fractions_first: bool = False
    """As in 6 / 1/2 = 12."""
    scale_is_label: bool = False
    """As in 3 + 4 = 7 million."""
    base_units: bool = False
    """As in 1 hour + 30 minutes = 90 minutes."""


def evaluate(tokens: Sequence[Token], reading: Reading) -> Fraction | None:
    """None for what is malformed, undefined or enormous."""
    parser = _Parser([token for token in tokens if token.kind != "word"], reading)
    try:
        value = parser.sum()
    except ArithmeticError:
        return None
    return None if parser.peek() else value


class _Parser:
    def __init__(self, tokens: list[Token], reading: Reading) -> None:
        self._tokens = tokens
        self._reading = reading
        self._at = 0

    def peek(self) -> str:
        return self._tokens[self._at].kind if self._at < len(self._tokens) else ""

    def sum(self) -> Fraction:
        total = self._product()
        while self.peek() in ("+", "-"):
            sign = 1 if self._take().kind == "+" else -1
            term = self._product()
            last = self._tokens[self._at - 1].figure
            if self._reading.percent_of_total and last and last.percent:
                term *= total
            total = _bounded(total + sign * term)
        return total

    def _product(self) -> Fraction:
        value = self._signed()
        while self.peek() in ("*", "/", "("):
            divides = self.peek() != "(" and self._take().kind == "/"
            value = _bounded(value / self._signed() if divides else value * self._signed())
        return value

    def _signed(self) -> Fraction:
        if self.peek() == "-":
            self._take()
            return -self._signed()
        base = self._atom()
        if self.peek() == "power":
            return _power(base, Fraction("²³".index(self._take().text) + 2))
        if self.peek() == "^":
            self._take()
            return _power(base, self._signed())
        return base

    def _atom(self) -> Fraction:
        token = self._take()
        if token.kind == "(":
            value = self.sum()
            if self._take().kind != ")":
                raise ArithmeticError("unclosed bracket")
            return value
        value = self._number(token)
        tight = self.peek() == "/" and self._tokens[self._at].start == token.end
        if tight and self._reading.fractions_first:
            self._take()
            return value / self._atom()
        return value

    def _number(self, token: Token) -> Fraction:
        figure, reading = token.figure, self._reading
        if not figure:
            raise ArithmeticError("expected a figure")
        value = figure.other_number if reading.decimal_comma else figure.number
        if not reading.scale_is_label:
            value *= figure.scale
        if figure.percent and not reading.percent_is_label:
            value /= 100
        if figure.unit and reading.base_units:
            value *= figure.unit.sizes[0]
        return value

    def _take(self) -> Token:
        if not self.peek():
            raise ArithmeticError("unexpected end")
        self._at += 1
        return self._tokens[self._at - 1]


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if exponent.denominator != 1 or abs(exponent) > _MAX_BITS:
        raise ArithmeticError("unsupported exponent")
    return _bounded(base**exponent.numerator)


def _bounded(value: Fraction) -> Fraction:
    if max(value.numerator.bit_length(), value.denominator.bit_length()) > _MAX_BITS:
        raise ArithmeticError("too large")
    return value
