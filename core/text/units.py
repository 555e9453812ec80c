"""Everyday units.

A unit library gives one size for each name, but a check must allow every size that a writer may
have meant: a gigabyte of 1,000 or 1,024 megabytes, a US or imperial gallon, any month.
"""

import re
from fractions import Fraction
from functools import cache
from typing import NamedTuple


class Unit(NamedTuple):
    name: str
    dimension: str
    sizes: tuple[Fraction, ...]
    """In the dimension's base unit, the usual one first."""
    zero: Fraction = Fraction(0)


# Names, then sizes. A name with a capital letter must be written just so.
_TABLE = {
    "length": """millimetre millimeter mm 0.001; centimetre centimeter cm 0.01; metre meter m 1;
        kilometre kilometer km 1000; inch inches 0.0254; foot feet ft 0.3048; yard yd 0.9144;
        mile mi 1609.344""",
    "mass": """milligram mg 0.001; gram g 1; kilogram kilo kg 1000; tonne 1000000;
        ounce oz 28.349523125 31.1034768; pound lb 453.59237; ton 907184.74 1000000 1016046.9088""",
    "volume": """millilitre milliliter ml 1; litre liter L 1000; teaspoon tsp 4.92892159375 5;
        tablespoon tbsp 14.78676478125 15; cup 236.5882365 240 250; pint 473.176473 568.26125;
        quart 946.352946 1136.5225; gallon gal 3785.411784 4546.09""",
    "time": """millisecond ms 0.001; second sec 1; minute min 60; hour hr h 3600; day 86400;
        week wk 604800; month mo 2629800 2592000 2678400 2419200;
        year yr 31557600 31536000 31622400 31449600; decade 315576000""",
    "data": """bit 0.125; byte 1; kilobyte kb KB kB 1000 1024; megabyte mb MB 1000000 1048576;
        gigabyte gb GB 1000000000 1073741824; terabyte tb TB 1000000000000 1099511627776;
        petabyte PB 1000000000000000 1125899906842624; kibibyte KiB 1024; mebibyte MiB 1048576;
        gibibyte GiB 1073741824; tebibyte TiB 1099511627776""",
    "speed": "km/h kph kmh 1000; mph 1609.344; m/s 3600; knot 1852",
    "money": "cent ¢ 0.01; dollar 1",
}
_TEMPERATURE = re.compile(r" ?(?:[°º] ?|degrees? )(?:(C)(?:elsius)?|F(?:ahrenheit)?)\b", re.I)
_NAME = re.compile(r"[ \u00a0-]{0,3}(km/h|m/s|[A-Za-z¢]++)(?![²³^\d])")


def unit_at(text: str, position: int) -> tuple[Unit, int] | None:
    """The unit that is written from `position` on, and where it ends."""
    if degrees := _TEMPERATURE.match(text, position):
        if degrees[1]:
            return Unit("°C", "temperature", (Fraction(1),)), degrees.end()
        return Unit("°F", "temperature", (Fraction(5, 9),), Fraction(32)), degrees.end()
    name = _NAME.match(text, position)
    unit = unit_named(name[1]) if name else None
    return (unit, name.end()) if name and unit else None


def unit_named(name: str) -> Unit | None:
    units = _units()
    if name in units or len(name) == 1 or re.fullmatch("[KMGT]b", name):
        return units.get(name)
    singular = name.lower().removesuffix("s")
    return units.get(name.lower()) or (units.get(singular) if len(singular) > 1 else None)


def converted(value: Fraction, unit: Unit, into: Unit) -> list[Fraction]:
    """Every value that this may be in the other unit, the usual one first."""
    if unit == into:
        return [value]
    if unit.dimension != into.dimension:
        return []
    if unit.dimension == "data" and len(unit.sizes) == len(into.sizes):
        pairs = list(zip(unit.sizes, into.sizes, strict=True))
    else:
        pairs = [(size, other) for size in unit.sizes for other in into.sizes]
    return [(value - unit.zero) * size / other + into.zero for size, other in pairs]


@cache
def factors(unit: Unit) -> frozenset[Fraction]:
    """What a change from this unit to any other, or back, multiplies by."""
    one = Fraction(1)
    found = {factor for other in _units().values() for factor in converted(one, unit, other)}
    return frozenset(found | {1 / factor for factor in found})


@cache
def _units() -> dict[str, Unit]:
    units: dict[str, Unit] = {}
    for dimension, entries in _TABLE.items():
        for entry in entries.split(";"):
            names = [word for word in entry.split() if not word[0].isdigit()]
            sizes = tuple(Fraction(word) for word in entry.split()[len(names) :])
            units |= dict.fromkeys(names, Unit(names[0], dimension, sizes))
    return units
