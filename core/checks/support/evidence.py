"""What a statement is tested against: its receipt, or else all the sources, cut into lines."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

from core.checks.draft import Draft
from core.checks.support.language import language_of, shares_language
from core.checks.support.vocabulary import words
from core.knowledge.source import Source
from core.review.claims import Quote
from core.text.figures import Figure, figures
from core.text.sentences import sentence_texts
from core.text.wording import single_spaced

MOST_NEAREST = 20
_MOST_LINES_A_WORD = 200
_LONGEST_LINE = 600
_LONGEST_EXCERPT = 240
_NEAR = 3
_PIECE = re.compile(rf"\S(?:.{{0,{_LONGEST_LINE}}}(?!\S)|.{{0,{_LONGEST_LINE}}})", re.S)
_ESCAPE = re.compile(r"\\(?=[^\w\s]|_)")


@dataclass(frozen=True, eq=False)
class Line:
    """One sentence, list item or table row of a source."""

    source: Source
    text: str
    words: frozenset[str]

    @cached_property
    def figures(self) -> Sequence[Figure]:
        return figures(self.text)

    @cached_property
    def values(self) -> frozenset[Fraction]:
        return frozenset(figure.value for figure in self.figures)

    @property
    def as_evidence(self) -> str:
        text = single_spaced(self.text)
        if len(text) > _LONGEST_EXCERPT:
            text = text[:_LONGEST_EXCERPT].rstrip() + "…"
        return f'{self.source.name} says "{text}"'


class Evidence:
    is_receipt = False

    def __init__(self, draft: Draft) -> None:
        self.draft = self._whole = draft
        self.lines = [line for source in draft.sources for line in _lines(source)]
        self.words_of: dict[int, set[str]] = defaultdict(set)
        """By the source's number."""
        self._holding: dict[str, list[Line]] = defaultdict(list)
        self._nearest: dict[frozenset[str], list[Line]] = {}
        for line in self.lines:
            self.words_of[line.source.number] |= line.words
            for word in line.words:
                self._holding[word].append(line)
        self.words = frozenset(self._holding)
        self.asked = frozenset(words(draft.question))
        self.language = language_of(draft)

    @cached_property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @cached_property
    def same_language(self) -> bool:
        return shares_language(self._whole)

    def nearest(self, wanted: Iterable[str], limit: int = 3) -> list[Line]:
        """The lines that hold most of these words, and of those the shortest."""
        if (key := frozenset(wanted)) not in self._nearest:
            shared: Counter[Line] = Counter()
            for word in sorted(key):
                shared.update(self._holding.get(word, [])[:_MOST_LINES_A_WORD])
            ranked = sorted(shared, key=lambda line: (-shared[line], len(line.words)))
            self._nearest[key] = ranked[:MOST_NEAREST]
        return self._nearest[key][:limit]

    @cached_property
    def lines_with(self) -> dict[Fraction, list[Line]]:
        """By the value of a figure."""
        lines: dict[Fraction, list[Line]] = defaultdict(list)
        for line in self.lines:
            for value in line.values:
                lines[value].append(line)
        return lines

    def lines_holding(self, values: Set[Fraction]) -> list[Line]:
        """Those that have a figure for each of these values."""
        fewest = min((self.lines_with.get(v, []) for v in values), key=len, default=self.lines)
        return [line for line in fewest if values <= line.values]

    @cached_property
    def values_of(self) -> dict[int, set[Fraction]]:
        """The values of each source's figures, by its number."""
        values: dict[int, set[Fraction]] = defaultdict(set)
        for line in self.lines:
            values[line.source.number] |= line.values
        return values

    @cached_property
    def neighbours(self) -> set[frozenset[str]]:
        """The pairs of words that stand near each other in a source or the question."""
        texts = [f"{source.name} {source.text}" for source in self.draft.sources]
        found: set[frozenset[str]] = set()
        for run in map(words, [*texts, self.draft.question]):
            for gap in range(1, _NEAR + 1):
                found.update(map(frozenset, zip(run, run[gap:], strict=False)))
        return found


@lru_cache(maxsize=2)
def evidence_for(draft: Draft) -> Evidence:
    """Cached, since several checks read it in turn."""
    return Evidence(draft)


class Receipt(Evidence):
    """Only the quoted sentences, under their sources' headings."""

    is_receipt = True

    def __init__(self, draft: Draft, quotes: Sequence[Quote]) -> None:
        texts = defaultdict(list)
        for quote in quotes:
            texts[quote.source].append(quote.quote)
        quoted = (
            s.but(text="\n\n".join(texts[s.number])) for s in draft.sources if texts[s.number]
        )
        super().__init__(draft.but(sources=tuple(quoted), claims=()))
        self._whole = draft

    def nearest(self, wanted: Iterable[str], limit: int = 3) -> list[Line]:
        """Nearest first, whatever the limit: the reviewer chose them, so all are relevant."""
        lines = [*super().nearest(wanted, MOST_NEAREST), *self.lines[:MOST_NEAREST]]
        return list(dict.fromkeys(lines))[:MOST_NEAREST]


@lru_cache(maxsize=8)
def receipt_for(draft: Draft, quotes: tuple[Quote, ...]) -> Receipt:
    """Cached, since every item of a list may rest on the same long sentence."""
    return Receipt(draft, quotes)


def plain(text: str) -> str:
    """Without Markdown's escapes, which a writer drops when it copies."""
    return _ESCAPE.sub("", text)


def _lines(source: Source) -> Iterator[Line]:
    for sentence in (source.title, source.location, *sentence_texts(plain(source.text))):
        for piece in _PIECE.findall(sentence):
            yield Line(source, piece, frozenset(words(piece)))
