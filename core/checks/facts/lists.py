"""Whether a number counts the items that the draft itself lists, as in "five steps:"."""

import re
from collections import Counter
from functools import lru_cache

from core.text.figures import Figure

_ITEM = re.compile(r"( *)(?:[-*+•]|(?:#+ |\*\*)?(?:[A-Z][a-z]+ )?(\d{1,3})[.):]\**) ")
_INLINE = re.compile(r"[:：(—] *(.+)")
_POINTS_AT_A_LIST = re.compile(
    r"[:：]\W*(?:\[\d+\]\W*)*$|\b(?:these|following|below|above|here|there are|steps)\b", re.I
)
_SEPARATOR = re.compile(r"[,;] (?:and |or )?| and | or |[，、]")


def counts_a_list(figure: Figure, sentence: str, draft: str) -> bool:
    if figure.is_measured or figure.period or figure.is_year:
        return False
    inline = _INLINE.search(sentence, figure.end)
    in_sentence = len(_SEPARATOR.split(inline[1])) if inline else 0
    lengths = _lengths(draft) if _POINTS_AT_A_LIST.search(sentence) else ()
    return figure.value > 1 and figure.value in {in_sentence, *lengths}


@lru_cache(maxsize=8)
def _lengths(draft: str) -> frozenset[int]:
    """How many items each list has. Prose between numbered items doesn't end their list."""
    lengths: set[int] = set()
    items: Counter[str] = Counter()
    numbers: list[int] = []
    for line in [*filter(str.strip, draft.splitlines()), "."]:
        if item := _ITEM.match(line):
            items[item[1]] += 1
            numbers += [int(item[2])] if item[2] else []
        elif line.startswith("|"):
            items["|"] += 1
        elif not line[0].isspace():
            rows = items.pop("|", 0)
            lengths |= {*items.values(), rows - 2}  # a table's heading takes two lines
            items.clear()
    last = (n for n, following in zip(numbers, [*numbers[1:], 0], strict=False) if following <= n)
    return frozenset({*lengths, *last})
