"""What a review established about each sentence of a text."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from core.knowledge.source import Source
from core.text.sentences import Span
from core.text.wording import counted
from core.value import Value

Status = Literal["backed", "matched", "exempt", "faulty", "unbacked"]

ASKERS_WORD = "On the asker's word"

_LONGEST_GREETING = 20

STATUS_WORDS: dict[Status, str] = {
    "backed": "Backed",
    "matched": "Matched by words",
    "exempt": "Not checked",
    "faulty": "Has a finding",
    "unbacked": "No evidence given",
}


class Quote(Value):
    source: int
    """The source's number."""
    quote: str
    """One of its sentences, as written."""


class Claim(Value):
    """One sentence of an answer, with its receipt."""

    text: str
    status: Status
    """`backed`: the reviewer named the evidence, and code verified it. `matched`: code found the
    nearest sentence by its words, which proves nothing. `exempt`: it needs no source. `faulty`: a
    finding stands against it. `unbacked`: nobody gave evidence for it."""
    evidence: tuple[Quote, ...] = ()
    """For a faulty sentence, what the sources say instead."""


def located(claims: Sequence[Claim], text: str) -> Iterator[tuple[Span, Claim]]:
    """Each claim with its place in the text that it was taken from."""
    end = 0
    for claim in claims:
        if (start := text.find(claim.text, end)) >= 0:
            end = start + len(claim.text)
            yield (start, end), claim


def quoted_by(claims: Sequence[Claim], sources: Sequence[Source]) -> list[Source]:
    numbers = {quote.source for claim in claims for quote in claim.evidence}
    return [source for source in sources if source.number in numbers]


def tally(claims: Sequence[Claim], sources: Sequence[Source], *, by_words: bool) -> str:
    """For a label: how much is backed, such as "2 of 3 statements backed by 1 page"."""
    statements = [claim for claim in claims if claim.status != "exempt"]
    held = [claim for claim in statements if claim.status in ("backed", "matched")]
    if not (by_words or any(claim.evidence for claim in claims)):
        return "the reviewer gave no evidence"
    if not statements:
        return "no statement needs a source"
    share = f"{len(held):,} of {counted(len(statements), 'statement')}"
    verb, preposition = ("matched by words", "to") if by_words else ("backed", "by")
    if not held:
        return f"{share} {verb}"
    quoted = [source for source in quoted_by(held, sources) if source.kind != "asker"]
    if not quoted:
        return f"{share} on the asker's word"
    pages = {(s.collection, s.document or s.title or s.number) for s in quoted}
    are_pages = all(s.kind in ("document", "reference") and (s.document or s.title) for s in quoted)
    label = f"{share} {verb} {preposition} {counted(len(pages), 'page' if are_pages else 'source')}"
    vouched = sum(is_on_the_askers_word(claim, sources) for claim in held)
    return f"{label}, {vouched:,} of them on the asker's word" if vouched else label


def is_on_the_askers_word(claim: Claim, sources: Sequence[Source]) -> bool:
    holds = claim.status in ("backed", "matched")
    return holds and any(source.kind == "asker" for source in quoted_by([claim], sources))


def not_checked(claims: Sequence[Claim]) -> list[str]:
    """The exempt sentences that say something, such as a sender's own facts about a case."""
    exempt = (claim.text for claim in claims if claim.status == "exempt")
    return [text for text in exempt if len(text) > _LONGEST_GREETING or re.search(r"\d", text)]
