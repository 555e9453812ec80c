"""What is sent to the wiki for a search, and which of its hits are worth reading."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Self

from adapters.reference.api import WikiPage, WikiQuery
from core.knowledge.terms import terms

_MAX_CHARACTERS = 120
# In a title, `|` would start another title, and "C# syntax" would be a section of "C".
_NOT_IN_TITLES = re.compile(r"[#<>\[\]|{}]")
_OPERATORS = re.compile(r"""[#<>\[\]|{}()"“”*~?!:;+\\/]|(?<!\w)[-'.,]+|[-'.,]+(?!\w)""")


@dataclass(frozen=True, slots=True)
class WikiSearch:
    text: str

    @classmethod
    def of(cls, text: str) -> Self:
        text = re.sub(r"[\s_\x00-\x1f\x7f\ud800-\udfff]+", " ", text)
        return cls(unicodedata.normalize("NFC", text).strip()[:_MAX_CHARACTERS].rstrip())

    @property
    def title(self) -> str:
        """Empty if no page can have this name."""
        return "" if _NOT_IN_TITLES.search(self.text) else self.text

    @property
    def keywords(self) -> str:
        """Without words such as "the", since the stock search needs every word to match."""
        return " ".join(word for word in self._words if terms(word))

    @property
    def subject(self) -> str:
        """Fewer words: the first name, or else the first half. Empty for a single word."""
        words = self._words
        name: list[str] = []
        for word in words:
            if word[0].isupper() and (name or terms(word)):
                name.append(word)
            elif name and terms(word):
                break
            elif name:
                name.append(word)  # As in "Battle of the Marne".
        while name and not name[-1][0].isupper():
            name.pop()
        keywords = self.keywords.split()
        if 0 < sum(bool(terms(word)) for word in name) < len(keywords):
            return " ".join(name)
        return " ".join(keywords[: len(keywords) // 2])

    @property
    def _words(self) -> list[str]:
        return _OPERATORS.sub(" ", self.text).split()

    def likeness(self, title: str) -> float:
        """From 0, with no word in common, to 1, with the same words."""
        ours, theirs = set(terms(self.text)), set(terms(title))
        return len(ours & theirs) / len(ours | theirs) if theirs else 0.0

    def hits(self, found: WikiQuery) -> list[tuple[float, WikiPage]]:
        """In the wiki's order, each with the likeness of its title or of a redirect to it."""
        hits = []
        for page in sorted(found.pages, key=lambda page: page.index):
            if page.is_article:
                others = [str(r.get("from")) for r in found.redirects if r.get("to") == page.title]
                hits.append((max(map(self.likeness, [page.title, *others])), page))
        return hits
