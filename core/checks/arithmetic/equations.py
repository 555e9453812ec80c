"""Whether a chain of equalities holds, and how to fix it."""

from fractions import Fraction
from itertools import pairwise, product
from typing import NamedTuple

from core.checks.arithmetic.chains import Side
from core.checks.arithmetic.expression import Reading, evaluate
from core.finding import Finding
from core.text.figures import Figure, written
from core.text.units import Unit, factors, unit_named

_FLOAT_DECIMALS = 12


class Slip(NamedTuple):
    finding: Finding
    """Placed within the sentence."""
    result: Figure | None = None
    right: Fraction = Fraction(0)
    """What `result` should have been."""


def slip_in(chain: list[Side], sentence: str) -> Slip | None:
    """The chain's first wrong step. A step stands if any usual way of reading it makes it true."""
    for index, (left, right) in enumerate(pairwise(chain)):
        last = index == len(chain) - 2
        if not holds(left, right) and (last or not _runs_on(left, right)):
            return _slip(chain[index:], sentence)
    return None


def _runs_on(left: Side, right: Side) -> bool:
    """People write 3 + 4 = 7 × 2 = 14."""
    return right.tokens[0].kind == "figure" and holds(left, Side(right.tokens[:1]))


def holds(left: Side, right: Side) -> bool:
    for reading in _readings(left, right):
        value, stated = evaluate(left.tokens, reading), evaluate(right.tokens, reading)
        if value is not None and stated is not None and _agree(value, stated, left, right):
            return True
    value, stated = _value(left), _value(right)
    if right.is_result and right.figures[0].percent and _agree(value / 100, stated, left, right):
        return True
    if _is_loosely_put(value, stated, left, right):
        return True
    is_made_percent = any(figure.percent and figure.value == 100 for figure in left.figures)
    if is_made_percent and _agree(value * 100, stated, left, right):
        return True
    # In "4 × 30 = 2 hours" a conversion goes unsaid.
    changed = set.union(*_units(left)) ^ set.union(*_units(right))
    return any(
        abs(value * factor - stated) <= abs(stated) / 200
        and _agree(value * factor, stated, left, right)
        for unit in changed
        for factor in factors(unit)
    )


def _is_loosely_put(value: Fraction, stated: Fraction, left: Side, right: Side) -> bool:
    """Cents that end as dollars, "3 × 25 = $0.75", or a loss without its sign, "50 - 80 = $30"."""
    result = right.figures[0]
    if not right.is_result:
        return False
    in_cents = result.decimals and not any(each.currency or each.decimals for each in left.figures)
    if result.currency and in_cents and value == stated * 100:
        return True
    kinds = [token.kind for token in left.tokens if token.kind != "word"]
    is_gap = kinds == ["figure", "-", "figure"]
    return is_gap and -value == stated > 0 and bool(result.currency or right.labels)


def _readings(left: Side, right: Side) -> list[Reading]:
    figures = left.figures + right.figures
    percent = any(figure.percent for figure in figures)
    possible = Reading(
        decimal_comma=any(figure.number != figure.other_number for figure in figures),
        percent_is_label=percent and all(any(f.percent for f in s.figures) for s in (left, right)),
        percent_of_total=percent,
        fractions_first="/" in left.signs | right.signs,
        scale_is_label=any(figure.scale > 1 for figure in figures),
        base_units=any(figure.unit for figure in figures),
    )
    choices = [(False, True) if option else (False,) for option in possible]
    return [Reading(*options) for options in product(*choices)]


def _agree(value: Fraction, stated: Fraction, left: Side, right: Side) -> bool:
    rounded_inputs = [figure for figure in left.figures if _looks_rounded(figure)]
    if not right.is_result:
        rounded_inputs += [figure for figure in right.figures if figure.decimals and figure.value]
    slack = abs(value) * sum(figure.step / figure.value for figure in rounded_inputs)
    if right.figures[0].decimals > _FLOAT_DECIMALS:
        slack += abs(value) / 10**_FLOAT_DECIMALS
    if abs(value - stated) <= slack:
        return True
    if not right.is_result or not stated:
        return right.is_result and abs(value) < right.figures[0].step
    result = right.figures[0]
    value *= result.value / stated
    # 17 people in cars of 4 need 5 cars.
    divides = "/" in left.signs
    rounds_up = divides and result.step == 1 and not result.percent and 0 < result.value - value < 1
    # $10,000 / 3 = $3,300.
    is_round = divides and value.denominator > 1 and result.value % 100 == 0
    is_round = is_round and abs(value - result.value) <= abs(value) / 50
    return rounds_up or is_round or result.rounds(value, roughly=right.roughly)


def _looks_rounded(figure: Figure) -> bool:
    recurring = figure.decimals and figure.digits.replace(".", "").endswith(("33", "66", "67"))
    return bool(figure.value and (recurring or figure.decimals > 3))


def _value(side: Side) -> Fraction:
    return evaluate(side.tokens, Reading()) or Fraction(0)


def _units(side: Side) -> tuple[set[Unit], set[Unit]]:
    """The units that figures count, and those that they are counted per."""
    per = {
        unit
        for before, label in pairwise(["", *side.labels])
        if (label.startswith("/") or before in ("per", "a", "an", "each", "every"))
        and (unit := unit_named(label.strip("/ .")))
    }
    return {figure.unit for figure in side.figures if figure.unit}, per


def _may_be_no_sum(left: Side, right: Side) -> bool:
    """Units that need converting, or things that are merely listed: "2 adults + 1 child = $50"."""
    counted, per = (a | b for a, b in zip(_units(left), _units(right), strict=True))
    if any(a != b and a.dimension == b.dimension for a in counted - per for b in counted ^ per):
        return True
    result = right.figures[0]
    if left.signs != {"+"} or not left.labels:
        return False
    if result.currency:
        return not any(figure.currency for figure in left.figures)
    nouns = {figure.noun for figure in left.figures}
    return bool(result.noun) and result.noun not in nouns and result.value < _value(left) / 2


def _slip(chain: list[Side], sentence: str) -> Slip:
    left, wrong, last = chain[0], chain[1], chain[-1]
    end = last.figures[0].end if last.is_result and last.tokens[0].kind != "(" else last.end
    working, value = sentence[left.start : left.end], meant(left, last)
    finding = Finding(
        check="arithmetic",
        quote=sentence[left.start : end],
        start=left.start,
        problem="The calculation is wrong.",
        evidence=f"{working} is {written(value)}, not {written(_value(wrong))}.",
        grade="error",
    )
    if _may_be_no_sum(left, wrong):
        problem = "The calculation does not seem to add up."
        return Slip(finding.but(problem=problem, grade="doubt", strength=0.4))
    if _lacks_brackets(left, wrong):
        return Slip(finding.but(problem="The calculation is wrong, or it lacks brackets."))
    result = last.figures[0]
    if not last.is_result or end != result.end or not all(map(_holds_on, pairwise(chain[1:]))):
        return Slip(finding)
    if result.percent and not any(f.value == 100 and not f.percent for f in left.figures):
        value *= 100
    right = result.rewritten(value)
    finding = finding.but(fix=sentence[left.start : wrong.start] + right)
    if wrong is last:
        finding = finding.but(evidence=f"{working} is {right}, not {sentence[last.start : end]}.")
    is_reusable = _value(last) > 0 < value != result.value
    return Slip(finding, result if is_reusable else None, value)


def _lacks_brackets(left: Side, right: Side) -> bool:
    """In "10 + 20 / 2 = 15" the result is the one that was meant."""
    if len(left.figures) < 3 or any(token.kind == "(" for token in left.tokens):
        return False
    last = left.tokens.index(left.operators[-1])
    opening, closing = (left.tokens[0]._replace(kind=kind, figure=None) for kind in "()")
    return holds(Side((opening, *left.tokens[:last], closing, *left.tokens[last:])), right)


def _holds_on(step: tuple[Side, Side]) -> bool:
    """Whether the chain is still about the same value, so that its steps may be dropped."""
    return holds(*step) or not _runs_on(*step)


def meant(left: Side, last: Side) -> Fraction:
    """The value that the left side was most likely meant to have."""
    ends_in_share = left.figures[-1].percent and not left.figures[0].percent
    adds_share = ends_in_share and not last.figures[0].percent and left.signs <= {"+", "-"}
    ends = {figure.end for figure in left.figures}
    by_fraction = len({sign.start in ends for sign in left.operators if sign.kind == "/"}) == 2
    reading = Reading(percent_of_total=adds_share, fractions_first=by_fraction)
    return evaluate(left.tokens, reading) or Fraction(0)
