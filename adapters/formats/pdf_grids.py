"""Ruled tables in a PDF, whose lines say which cell each word is in."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from adapters.formats.marks import tidied
from adapters.formats.pdf_drawings import TOLERANCE, Drawings, Rule
from adapters.formats.pdf_lines import Extent, TextLine, line_of
from adapters.formats.pdf_words import Word

_MAX_CROSSINGS = 250_000
_MAX_CELL_WORDS = 200  # More is a page's frame around its columns of prose.

_Box = tuple[float, float, float, float]
"""Left, right, bottom and top."""


def lines_of(lines: list[list[Word]], drawings: Drawings) -> list[TextLine]:
    """The page's lines, with each ruled table's rows where its first word stood."""
    words = [word for line in lines for word in line]
    rows: dict[int, list[TextLine]] = {}
    table_of: dict[Word, int] = {}
    for number, grid in enumerate(_grids(drawings), 1):
        inside = [word for word in words if word not in table_of and grid.holds(word)]
        if found := grid.rows(inside, number):
            rows[number] = found
            table_of |= dict.fromkeys(inside, number)
    if not rows:
        return list(map(line_of, lines))
    page: list[TextLine] = []
    for line in lines:
        for table, run in groupby(line, table_of.get):
            page += rows.pop(table, []) if table else [line_of(list(run))]
    return page


@dataclass
class _Grid:
    level: list[Rule]
    upright: list[Rule]

    def __post_init__(self) -> None:
        """Adds the outer border, which some tables go without."""
        xs = [x for rule in self.level for x in rule[1:]] + [rule.at for rule in self.upright]
        ys = [y for rule in self.upright for y in rule[1:]] + [rule.at for rule in self.level]
        left, right, bottom, top = self.box = min(xs), max(xs), min(ys), max(ys)
        self.level += [Rule(bottom, left, right), Rule(top, left, right)]
        self.upright += [Rule(left, bottom, top), Rule(right, bottom, top)]

    def holds(self, word: Word) -> bool:
        left, right, bottom, top = self.box
        x, y = _middle(word)
        return word.is_upright and left < x < right and bottom < y < top

    def rows(self, words: list[Word], number: int) -> list[TextLine]:
        """Nothing if the rules make no table of these words. A merged cell is in each place."""
        self.level += self._unruled_rows(self._cells(words))
        cells = self._cells(words)
        xs = _distinct([rule.at for rule in self.upright])[:-1]
        ys = _distinct([box[3] for box in cells])[::-1]
        if (
            min(len({box[0] for box in cells}), len(xs), len(ys)) < 2
            or max(map(len, cells.values())) > _MAX_CELL_WORDS
        ):
            return []
        places = {
            (x, y): inside
            for (left, right, bottom, top), inside in cells.items()
            for x in xs
            if left <= x + TOLERANCE < right
            for y in ys
            if bottom < y - 2 * TOLERANCE <= top
        }
        if len({id(inside) for inside in places.values()}) < len(cells):
            return []  # The cells overlap, so they are no table's.
        lines = []
        for y in ys:
            row = [places.get((x, y), []) for x in xs]
            bold = [all(word.is_bold for word in cell) for cell in row]
            extents = tuple(map(Extent, xs, [*xs[1:], self.box[1]], bold))
            text = "\t".join(map(_text, row))
            lines.append(TextLine(text, words[0].size, all(bold), y, y, extents, number))
        return lines

    def _cells(self, words: list[Word]) -> dict[_Box, list[Word]]:
        cells: defaultdict[_Box, list[Word]] = defaultdict(list)
        for word in words:
            x, y = _middle(word)
            cells[(*_around(self.upright, x, y), *_around(self.level, y, x))].append(word)
        return cells

    def _unruled_rows(self, cells: dict[_Box, list[Word]]) -> list[Rule]:
        """Some tables rule only their columns. Lines that begin afresh in each cell are rows."""
        bands: defaultdict[tuple[float, ...], list[list[Word]]] = defaultdict(list)
        for box in sorted(cells):
            lines = groupby(cells[box], lambda word: round(word.baseline))
            bands[box[2:]].append([next(line) for _, line in lines])
        rules: list[Rule] = []
        for first, *others in bands.values():
            baselines = sorted({round(word.baseline) for word in first})
            beside = {round(word.baseline) for starts in others for word in starts}
            runs_on = any(word.text[0].islower() for cell in (first, *others) for word in cell[1:])
            if len(beside) > 1 and beside <= {*baselines} and not runs_on:
                rules += [Rule((a + b) / 2 + 3, *self.box[:2]) for a, b in pairwise(baselines)]
        return rules


def _grids(drawings: Drawings) -> Iterator[_Grid]:
    """Each set of rules that are joined to one another."""
    if len(drawings.level) * len(drawings.upright) > _MAX_CROSSINGS:
        return
    groups: list[tuple[set[Rule], list[Rule]]] = []
    for upright in drawings.upright:
        level, uprights = {rule for rule in drawings.level if _meet(rule, upright)}, [upright]
        for group in [group for group in groups if group[0] & level]:
            groups.remove(group)
            level, uprights = level | group[0], uprights + group[1]
        groups += [(level, uprights)] if level else []
    yield from (_Grid(list(level), uprights) for level, uprights in groups)


def _meet(a: Rule, b: Rule) -> bool:
    return all(x.start - TOLERANCE <= y.at <= x.end + TOLERANCE for x, y in ((a, b), (b, a)))


def _around(rules: list[Rule], at: float, along: float) -> tuple[float, float]:
    passing = [rule.at for rule in rules if rule.start <= along <= rule.end]
    return max(x for x in passing if x < at), min(x for x in passing if x >= at)


def _distinct(edges: list[float]) -> list[float]:
    """Of a double rule, the later line."""
    return [a for a, b in pairwise([*sorted(edges), math.inf]) if b - a > 2 * TOLERANCE]


def _middle(word: Word) -> tuple[float, float]:
    return (word.left + max(word.left, word.right)) / 2, word.baseline + 0.3 * word.size


def _text(words: list[Word]) -> str:
    return tidied("".join(" " * word.is_spaced + word.text for word in words).strip())
