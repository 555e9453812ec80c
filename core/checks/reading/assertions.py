"""The sentences that a draft itself stands behind."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from core.checks.reading.clauses import asserted
from core.finding import Finding
from core.text.caching import remembered
from core.text.citations import citations
from core.text.diff import shared_start
from core.text.figures import count_numbers
from core.text.sentences import HIDDEN, hide, sentences, without_code
from core.text.wording import single_spaced

LINK = re.compile(r"(?:https?://|\bwww\.)[^\s<>\"'`\]|)，。]*[^\s<>\"'`\]|)，。.,;:!?*_]")
QUOTATION = re.compile(r"\"([^\"\n]{1,600})\"|“([^“”\n]{1,600})”")

_LONGEST = 2_000
_LONGEST_GAP = 24
_BACKTICKED = re.compile(r"`[^`\n]{1,200}`")
_NOTATION = re.compile(r"[×÷→⟶⇌₀-₉]|[$€£]\d.* = |\dO\d? ?\+.*->|\+.*[A-Z]\dO.*->")
_DISOWNS_THE_LAST = re.compile(
    r"(?:But |However, )?(?:That|This|It|Which)(?: is|['’]s| was)"
    r"(?: wrong| incorrect| false| a mistake(?! on (?:our|my))"
    r"|(?: not|n['’]t) (?:right|true|correct))"
    r"|Wrong\b(?! [a-z])",
    re.I,
)


class Sentence(NamedTuple):
    start: int
    text: str
    """At its true length, with code and links hidden, and citations and emphasis as spaces."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def place(self, finding: Finding, draft: str) -> Finding:
        """A finding within this sentence as one within the draft, with its markup restored."""
        start = self.start + (finding.start or 0)
        quote, fix = draft[start : start + len(finding.quote)], finding.fix
        if fix is not None and quote != finding.quote:
            kept = shared_start(finding.quote, fix)
            tail = shared_start(finding.quote[kept:][::-1], fix[kept:][::-1])
            replaced = slice(kept, len(quote) - tail)
            is_safe = quote[replaced] == finding.quote[replaced]
            middle = fix[kept : len(fix) - tail]
            fix = quote[:kept] + middle + quote[replaced.stop :] if is_safe else None
        evidence = single_spaced(finding.evidence)
        return finding.but(start=start, quote=quote, fix=fix, evidence=evidence)


@remembered(256)
def _readable(text: str) -> str:
    """The whole text, in the form that its sentences have."""
    letters = list(without_code(text))
    for code in _BACKTICKED.finditer(text):
        # Models put sums and reactions in backticks, too.
        if letters[code.start()] == HIDDEN and _NOTATION.search(code[0]):
            letters[code.start() : code.end()] = code[0].replace("`", " ")
    for start, end, _ in citations(text):
        letters[start:end] = " " * (end - start)
    unlinked = hide(LINK, "".join(letters))
    return re.sub(r"\*\*(?<![\d)]\*\*)|\*\*(?![\d(])", "  ", unlinked)


@remembered(256)
def prose(text: str) -> Sequence[Sentence]:
    """Every sentence outside code blocks. An endless one is read up to a bound."""
    whole = _readable(text)
    return [
        Sentence(start, _bounded(whole[start:end]))
        for start, end in sentences(text)
        if whole[start:end].strip()
    ]


def sentence_at(text: str, position: int) -> str:
    """The sentence of the prose that holds this position, or "" if none does."""
    found = prose(text)
    index = bisect_right(found, position, key=lambda sentence: sentence.start) - 1
    return found[index].text if index >= 0 and position < found[index].end else ""


@remembered(256)
def most_figures(text: str) -> int:
    """A quick upper bound on the number of figures, so that checks can skip most prose."""
    return count_numbers(_readable(text))


@remembered(256)
def assertions(text: str) -> Sequence[Sentence]:
    """The prose without questions, hypotheticals and mistakes that are named as such."""
    found = prose(text)
    return [
        Sentence(sentence.start, words)
        for index, sentence in enumerate(found)
        if (words := asserted(sentence.text))
        and not any(_DISOWNS_THE_LAST.match(after.text) for after in found[index + 1 : index + 2])
    ]


@remembered(256)
def own_words(text: str) -> Sequence[Sentence]:
    """The assertions with quotations hidden, since a slip in one is somebody else's."""
    return [
        Sentence(start, hide(QUOTATION, words))
        for start, words in assertions(text)
        if not text[max(0, start - 2) : start].startswith(">")
    ]


def with_lead_in(run: Sequence[Sentence], text: str) -> Sentence:
    """The last sentence, joined with those before it as far as nothing was left out between."""
    joined = run[-1]
    for sentence in reversed(run[:-1]):
        gap = text[sentence.end : joined.start]
        if len(gap) > _LONGEST_GAP or gap.strip(" \r\n-*•"):
            break
        joined = Sentence(sentence.start, sentence.text + re.sub(r"\S", " ", gap) + joined.text)
    return joined


def _bounded(sentence: str) -> str:
    if len(sentence) <= _LONGEST:
        return sentence
    # The mark keeps half a sum from being read as a whole one.
    return sentence[:_LONGEST].rpartition(" ")[0] + HIDDEN
