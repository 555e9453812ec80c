"""The numbers that Word shows before paragraphs, such as 4.2 or (b), which it doesn't store."""

import re
from typing import Any

from adapters.formats.counters import counter
from adapters.formats.docx_xml import ON, W, value
from adapters.formats.symbols import bullet

_Element = Any
_STYLES = {
    "decimal": "1", "decimalZero": "01", "lowerLetter": "a", "upperLetter": "A",
    "lowerRoman": "i", "upperRoman": "I",
}  # fmt: skip


class Numbering:
    """Counts as it goes, so it must be shown each paragraph once, in order."""

    def __init__(self, definitions: list[_Element], warnings: list[str]) -> None:
        self._warnings = warnings
        self._lists = {each.get(f"{W}numId"): each for each in definitions}
        self._abstract = {each.get(f"{W}abstractNumId"): each for each in definitions}
        self._by_style = {value(each, "styleLink"): each for each in definitions}
        self._counts: dict[_Element, dict[int, int]] = {}
        """Lists that share a definition share their counts, unless one says where it starts."""
        self._begun: set[tuple[str, int]] = set()

    def marker(self, list_id: str, depth: str, style: str) -> str:
        """Such as "4.2 " or "- ". Without a `depth`, the paragraph's style gives it."""
        if list_id not in self._lists:
            return ""
        own = self._lists[list_id]
        shared = self._abstract.get(value(own, "abstractNumId"), own)
        if linked := value(shared, "numStyleLink"):
            shared = self._by_style.get(linked, shared)
        levels = {_depth(level): level for each in (shared, own) for level in each.iter(f"{W}lvl")}
        styled = (n for n, level in levels.items() if style and value(level, "pStyle") == style)
        index = int(depth or next(styled, 0))
        if index not in levels:
            return "- "
        level, counts = levels[index], self._counts.setdefault(shared, {})
        starts = {n: int(value(each, "start") or 0) for n, each in levels.items()}
        for override in own.iterfind(f"{W}lvlOverride[{W}startOverride]"):
            starts[_depth(override)] = int(value(override, "startOverride"))
            if _depth(override) == index and (list_id, index) not in self._begun:
                counts.pop(index, None)
        self._begun.add((list_id, index))
        for n in levels:
            if n < index:
                counts.setdefault(n, starts[n])
            elif n > index and index < int(value(levels[n], "lvlRestart") or n):
                counts.pop(n, None)
        counts[index] = counts[index] + 1 if index in counts else starts[index]
        text = value(level, "lvlText")
        if value(level, "numFmt") == "bullet":
            return bullet(text, value(level, "rPr", "rFonts", attribute="ascii")) or "- "

        def number(match: re.Match[str]) -> str:
            n = int(match[1]) - 1
            kind = "" if value(level, "isLgl") in ON else value(levels.get(n, level), "numFmt")
            return self._written(counts.get(n, 1), kind or "decimal")

        return (re.sub("%([1-9])", number, text) + " ").lstrip()

    def _written(self, count: int, kind: str) -> str:
        if kind in ("none", "bullet"):
            return ""
        if kind not in _STYLES:
            self._warnings.append(f"numbers in the style {kind} are written as 1, 2, 3")
        return counter(count, _STYLES.get(kind, "1"))


def _depth(level: _Element) -> int:
    return int(level.get(f"{W}ilvl", 0))
