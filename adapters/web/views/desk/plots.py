"""Bars by day, as inline SVG.

Positions are percentages and there is no viewBox, so at any width the lettering keeps its size
and a pattern its grain. Each series has a pattern of its own, for those who see no colour.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

import htpy as h

from core.desk.overview import Day

Fill = Literal["solid", "plain", "stripes", "dots", "grid", "dark"]

_PATTERNS: dict[Fill, str] = {
    "stripes": "M-1 1l2-2M0 6l6-6M5 7l2-2",
    "dots": "M1.5 1.5h.01M4.5 4.5h.01",
    "grid": "M0 0l6 6M0 6l6-6",
}
_BAR_SHARE = 0.72
_MAX_DATES = 4


@dataclass(frozen=True)
class Series:
    name: str
    fill: Fill
    value: Callable[[Day], float]


def patterns() -> h.Element:
    """Once in a page that has plots."""
    defined = (
        h.pattern(id=f"fill-{name}", class_=name, width=6, height=6, patternUnits="userSpaceOnUse")[
            h.rect(width=6, height=6), h.path(d=path)
        ]
        for name, path in _PATTERNS.items()
    )
    return h.svg(".unseen", aria_hidden="true")[h.defs[defined]]


def plot(
    name: str, summary: str, days: Sequence[Day], series: Sequence[Series], *, unit: str = ""
) -> h.Element:
    """The series are stacked, the first at the bottom."""
    top = _round_up(max(sum(each.value(day) for each in series) for day in days))
    label = f"{name} by day. {summary}. The table below has each day's figures."
    drawing = h.svg(role="img", aria_label=label)[
        _scale(top, unit),
        (_bar(days, index, series, top, unit) for index in range(len(days))),
        _dates(days),
    ]
    caption = h.figcaption[h.h3[name], h.span(".meta")[summary]]
    legend = h.ul(".legend")[map(_key, series)] if len(series) > 1 else None
    return h.figure(".plot")[caption, drawing, legend]


def compact(number: float) -> str:
    for size, letter in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if number >= size * 0.9995:
            return f"{number / size:.3g}{letter}"
    return f"{number:.3g}"


def day_name(day: Day) -> str:
    when = datetime.fromtimestamp(day.start, UTC)
    return f"{when.day} {when:%b}"


def _round_up(highest: float) -> float:
    """To a number whose half is round and whole too."""
    power: float = 10 ** math.floor(math.log10(max(highest / 2, 1)))
    steps = (step * power for step in (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10))
    return next(2 * step for step in steps if 2 * step >= highest and step % 1 == 0)


def _scale(top: float, unit: str) -> Iterator[h.Element]:
    for share in (0, 0.5, 1):
        y = _percent(1 - share)
        yield h.line(x1=0, x2="100%", y1=y, y2=y)
        yield h.text(x=-8, y=y, dy=4, text_anchor="end")[compact(top * share), unit]


def _bar(
    days: Sequence[Day], index: int, series: Sequence[Series], top: float, unit: str
) -> h.Element:
    day, slot = days[index], 1 / len(days)
    x, width = _percent(slot * (index + (1 - _BAR_SHARE) / 2)), _percent(slot * _BAR_SHARE)
    pieces, told, y = [], [day_name(day)], 1.0
    for each in series:
        if value := each.value(day):
            y -= value / top
            size = {"x": x, "width": width, "y": _percent(y), "height": _percent(value / top)}
            pieces.append(h.rect(class_=each.fill, **size))
            told.append(f"{each.name}: {round(value, 1):,}{unit}")
    return h.g[h.title["\n".join(told)], pieces]


def _dates(days: Sequence[Day]) -> Iterator[h.Element]:
    step = math.ceil(len(days) / _MAX_DATES)
    for index in range(len(days) - 1, -1, -step):
        x = _percent((index + 0.5) / len(days))
        name = "Today" if index == len(days) - 1 else day_name(days[index])
        yield h.text(x=x, y="100%", dy=18, text_anchor="middle")[name]


def _key(series: Series) -> h.Element:
    swatch = h.rect(x=1, y=1, width=14, height=14, class_=series.fill)
    return h.li[h.svg(width=16, height=16, aria_hidden="true")[swatch], series.name]


def _percent(share: float) -> str:
    return f"{share:z.2%}"
