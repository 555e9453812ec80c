"""Sentences that no source supports, told by the words that the sources lack."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from core.checks.draft import Draft
from core.checks.reading.assertions import Sentence
from core.checks.support.evidence import Evidence, evidence_for
from core.checks.support.language import ENGLISH, shares_language
from core.checks.support.statements import is_heading, quoted, without_courtesy, without_receipt
from core.checks.support.vocabulary import weight, words
from core.finding import STRONG_DOUBT, Finding
from core.text.figures import figures
from core.text.sentences import HIDDEN


class Signs(NamedTuple):
    """What speaks against a sentence, or the weight of each such sign."""

    constant: float
    new_words: float
    """The logarithm of one more than the number of words that no source has."""
    new_share: float
    """Their share of its words."""
    new_pairs: float
    """The share of its neighbouring words that are nowhere neighbours in the sources."""
    new_name: float
    """1 if one of the new words is a name."""


WEIGHTS = Signs(-2.42, 0.78, 2.27, 1.5, 1.11)
"""Of a logistic regression. `bench/support.py` fits and prints them."""

_FEWEST_NEW_WORDS = 3
_MOST_WORDS_REPHRASED = 5
_FOREIGN_SHARE = 0.7
_NAME = re.compile(r"(?<=[a-z,] )[A-Z]\w+")
_MARKER = re.compile(r"(?:\d[.)]|[-*+•]) $")


def applies(draft: Draft) -> bool:
    return (not draft.claims or bool(without_receipt(draft))) and shares_language(draft)


def find(draft: Draft) -> Iterator[Finding]:
    evidence = evidence_for(draft)
    for statement, found in signs(draft):
        own = set(words(statement.text))
        new = own - evidence.words - evidence.asked
        if not new:
            continue
        strength = 1 / (1 + math.exp(-sum(w * x for w, x in zip(WEIGHTS, found, strict=True))))
        # A name has no synonym, and a list item has no words to spare.
        is_terse = found.new_name or _MARKER.search(draft.text[: statement.start][-4:])
        fewest = _FEWEST_NEW_WORDS - bool(is_terse)
        if weight(new) < fewest or _may_be_rephrased(statement.text, own, new, evidence):
            strength = min(strength, STRONG_DOUBT - (1 - strength) / 10)
        near = [line.as_evidence for line in evidence.nearest(own, 1) if len(line.words & own) > 1]
        yield Finding(
            check="support",
            quote=quoted(statement, draft.text),
            start=statement.start,
            problem="No source seems to say this.",
            evidence=f"The nearest: {near[0]}" if near else "No source comes near it.",
            strength=strength,
        )


def signs(draft: Draft) -> Iterator[tuple[Sentence, Signs]]:
    evidence = evidence_for(draft)
    for statement in filter(None, map(without_courtesy, without_receipt(draft))):
        if not (run := words(statement.text)) or is_heading(statement, draft.text):
            continue
        new = set(run) - evidence.words - evidence.asked
        pairs = {frozenset(pair) for pair in pairwise(run)}
        names = _NAME.findall(statement.text) if evidence.language == ENGLISH else []
        found = Signs(
            constant=1,
            new_words=math.log1p(weight(new)),
            new_share=weight(new) / (weight(set(run)) + 1),
            new_pairs=len(pairs - evidence.neighbours) / (len(pairs) + 1),
            new_name=not new.isdisjoint(words(" ".join(names))),
        )
        yield statement, found


def _may_be_rephrased(text: str, own: set[str], new: set[str], evidence: Evidence) -> bool:
    """Whether it may be a paraphrase of a source, which only the reviewer model can judge."""
    # The weights and the vocabulary are made for English.
    if evidence.language != ENGLISH and len(new) < _FOREIGN_SHARE * len(own):
        return True
    if weight(new) > _MOST_WORDS_REPHRASED:
        return False
    # It repeats a figure, a link or a name in code, which the check of facts holds to the sources.
    stated = {f.value for f in figures(text) if f.unit or f.currency or f.value > 10}
    near = [figure for line in evidence.nearest(own) for figure in line.figures]
    if any(figure.value in stated for figure in near):
        return True
    return HIDDEN in text or "@" in text
