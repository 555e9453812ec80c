"""Estimates with their 95% intervals."""

import math
import random
import statistics
from collections.abc import Sequence

from core.value import Value

_Z = 1.959964
_RESAMPLES = 1000


class Estimate(Value):
    value: float
    low: float
    high: float
    of: int
    count: int | None = None
    """For a share, how many."""


def share(flags: Sequence[bool]) -> Estimate | None:
    """Wilson's interval, which stays honest for few cases and at 0 or 100%."""
    if not (total := len(flags)):
        return None
    count = sum(flags)
    middle = (count + _Z**2 / 2) / (total + _Z**2)
    half = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    low = middle - half if count else 0
    high = middle + half if count < total else 1
    return Estimate(value=count / total, low=low, high=high, of=total, count=count)


def mean(values: Sequence[float]) -> Estimate | None:
    """A seeded percentile bootstrap."""
    if not values:
        return None
    draw = random.Random(0).choices
    means = sorted(statistics.fmean(draw(values, k=len(values))) for _ in range(_RESAMPLES))
    tail = _RESAMPLES // 40
    return Estimate(
        value=statistics.fmean(values), low=means[tail], high=means[-tail - 1], of=len(values)
    )
