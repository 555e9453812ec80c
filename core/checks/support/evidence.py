"""What a statement is tested against: its receipt, or else all the sources, cut into lines."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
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

    @property
    def as_evidence(self) -> str:
        text = " ".join(self.text.split())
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
        for line in self.lines:
            self.words_of[line.source.number] |= line.words
            for word in line.words:
                self._holding[word].append(line)
        self.words = frozenset(self._holding)
        self.asked = frozenset(words(draft.question))
        self.language = language_of(draft)

    @cached_property
    def same_language(self) -> bool:
        return shares_language(self._whole)

    def nearest(self, wanted: Iterable[str], limit: int = 3) -> list[Line]:
        """The lines that hold most of these words, and of those the shortest."""
        shared: Counter[Line] = Counter()
        for word in sorted(set(wanted)):
            shared.update(self._holding.get(word, [])[:_MOST_LINES_A_WORD])
        return sorted(shared, key=lambda line: (-shared[line], len(line.words)))[:limit]

    @cached_property
    def lines_with(self) -> dict[Fraction, list[Line]]:
        """By the value of a figure."""
        lines: dict[Fraction, list[Line]] = defaultdict(list)
        for line in self.lines:
            for value in {figure.value for figure in line.figures}:
                lines[value].append(line)
        return lines

    @cached_property
    def values_of(self) -> dict[int, set[Fraction]]:
        """The values of each source's figures, by its number."""
        values: dict[int, set[Fraction]] = defaultdict(set)
        for line in self.lines:
            values[line.source.number].update(figure.value for figure in line.figures)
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
        quoted = (
            source.but(text=text)
            for source in draft.sources
            if (text := "\n\n".join(q.quote for q in quotes if q.source == source.number))
        )
        super().__init__(draft.but(sources=tuple(quoted), claims=()))
        self._whole = draft

    def nearest(self, wanted: Iterable[str], limit: int = 3) -> list[Line]:
        """Every line, nearest first: the reviewer chose them, so all are relevant."""
        return list(dict.fromkeys([*super().nearest(wanted, len(self.lines)), *self.lines]))


def plain(text: str) -> str:
    """Without Markdown's escapes, which a writer drops when it copies."""
    return _ESCAPE.sub("", text)


def _lines(source: Source) -> Iterator[Line]:
    for sentence in (source.title, source.location, *sentence_texts(plain(source.text))):
        for piece in _PIECE.findall(sentence):
            yield Line(source, piece, frozenset(words(piece)))
