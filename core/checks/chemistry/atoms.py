"""Counting the atoms of a formula, and balancing a reaction."""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from math import lcm

CHARGE = "charge"

_ELEMENTS = """H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge
    As Se Br Kr Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb
    Dy Ho Er Tm Yb Lu Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U Np Pu Am Cm"""
_PLAIN = str.maketrans("₀₁₂₃₄₅₆₇₈₉²³⁴[]", "0123456789234()")
_MARKUP = re.compile(r"\\(?:text|mathrm)|</?sub>|[_{}]")
_PART = re.compile(r"(\(|\)|[A-Z][a-z]?)([1-9]\d{0,2})?")


def atoms(formula: str) -> Counter[str] | None:
    """How many of each element, and the charge. None if it is no formula."""
    total: Counter[str] = Counter()
    if charge := re.search("([²³⁴]?)([⁺⁻])$", formula):
        total[CHARGE] = int(charge[1].translate(_PLAIN) or 1) * (1 if charge[2] == "⁺" else -1)
        formula = formula[: charge.start()]
    for piece in _MARKUP.sub("", formula).translate(_PLAIN).split("·"):
        body = piece.lstrip("0123456789")
        counted = _counted(body)
        if not counted:
            return None
        times = int(piece.removesuffix(body) or 1)
        total.update({element: count * times for element, count in counted.items()})
    return total


def _counted(formula: str) -> Counter[str] | None:
    if _PART.sub("", formula):
        return None
    groups: list[Counter[str]] = [Counter()]
    for symbol, digits in _PART.findall(formula):
        times = int(digits or 1)
        if symbol == "(":
            groups.append(Counter())
        elif symbol == ")" and len(groups) > 1:
            closed = groups.pop()
            groups[-1].update({element: count * times for element, count in closed.items()})
        elif symbol in _ELEMENTS.split():
            groups[-1][symbol] += times
        else:
            return None
    return groups[0] if len(groups) == 1 else None


def balance(left: Sequence[Counter[str]], right: Sequence[Counter[str]]) -> list[int] | None:
    """The smallest whole coefficients, if there is just one way to balance the reaction."""
    species = [*left, *right]
    rows = [
        [Fraction(each[element] * (1 if i < len(left) else -1)) for i, each in enumerate(species)]
        for element in sorted({element for each in species for element in each})
    ]
    free = len(species) - 1
    for column in range(free):
        pivot = next((i for i in range(column, len(rows)) if rows[i][column]), None)
        if pivot is None:
            return None
        rows[column], rows[pivot] = rows[pivot], rows[column]
        lead = [value / rows[column][column] for value in rows[column]]
        rows = [[a - row[column] * b for a, b in zip(row, lead, strict=True)] for row in rows]
        rows[column] = lead
    shares = [-row[free] for row in rows[:free]] + [Fraction(1)]
    if any(row[free] for row in rows[free:]) or min(shares) <= 0:
        return None
    whole = lcm(*(share.denominator for share in shares))
    return [int(share * whole) for share in shares]
