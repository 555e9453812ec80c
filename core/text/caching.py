"""Read a text once, though every stage of its run asks, with other runs in between."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

T = TypeVar("T")

_LONGEST_USUAL = 4_000
"""In characters. Only a few longer texts are kept, which bounds the memory."""
_LONG_TEXTS = 4


def remembered(texts: int) -> Callable[[Callable[[str], T]], Callable[[str], T]]:
    """Cache a reading of this many texts. Callers share its result, so they must not change it."""

    def cached(read: Callable[[str], T]) -> Callable[[str], T]:
        usual, long = lru_cache(texts)(read), lru_cache(_LONG_TEXTS)(read)

        @wraps(read)
        def reading(text: str) -> T:
            return usual(text) if len(text) <= _LONGEST_USUAL else long(text)

        return reading

    return cached
