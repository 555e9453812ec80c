"""The receipts that open beside a text's sentences, and the hint that they are there."""

from collections.abc import Iterator, Sequence

import htpy as h

from adapters.web.views.html import optional
from adapters.web.views.sentences import ReceiptSentence, receipt_id
from adapters.web.views.sources import passage, source_link, source_name, source_title
from core.knowledge.source import Source
from core.review.claims import (
    ASKERS_WORD,
    STATUS_WORDS,
    Claim,
    Status,
    is_on_the_askers_word,
    located,
    quoted_by,
)

_STANDINGS = STATUS_WORDS | {"vouched": ASKERS_WORD}
_WITH_EVIDENCE: dict[Status, str] = {
    "backed": "The reviewer's evidence.",
    "matched": "The nearest wording, which proves nothing.",
    "faulty": "What the sources say instead.",
}
_WITHOUT_EVIDENCE: dict[Status, str] = {
    "faulty": "The review quotes no source against it. See the findings below.",
    "unbacked": "Nobody named a source for this sentence.",
}


def with_receipts(
    claims: Sequence[Claim], text: str, sources: Sequence[Source]
) -> list[ReceiptSentence]:
    """The claims that can be pointed at, each with its place in the text."""
    return [
        ReceiptSentence(
            span, claim, "vouched" if is_on_the_askers_word(claim, sources) else claim.status
        )
        for span, claim in located(claims, text)
        if claim.status != "exempt"
    ]


def receipts(claims: Sequence[ReceiptSentence], sources: Sequence[Source]) -> h.Node:
    """The legend and the receipts, each of which is hidden until the script opens it."""
    if not claims:
        return None
    standings = {sentence.standing for sentence in claims}
    legend = (
        (" ", h.span(class_=standing)[words])
        for standing, words in _STANDINGS.items()
        if standing in standings
    )
    hint = h.span[
        "Point at a sentence, or tap it, to see its source.",
        h.span(".unseen")[" Enter moves into its receipt, and Escape closes it."],
    ]
    return (
        h.p(".meta.hint")[hint, legend],
        [_receipt(receipt_id(index), each, sources) for index, each in enumerate(claims)],
    )


def _meaning(sentence: ReceiptSentence, quoted: Sequence[Source]) -> str:
    if sentence.standing == "vouched" and sentence.claim.status == "backed":
        is_whole = all(source.kind == "asker" for source in quoted)
        return "No page backs it." if is_whole else "In part. The rest has another source."
    return (_WITH_EVIDENCE if quoted else _WITHOUT_EVIDENCE).get(sentence.claim.status, "")


def _receipt(name: str, sentence: ReceiptSentence, sources: Sequence[Source]) -> h.Element:
    claim = sentence.claim
    quoted = quoted_by([claim], sources)
    status, meaning = _STANDINGS[sentence.standing], _meaning(sentence, quoted)
    summary = " ".join((f"{status}.", meaning, *_spoken(claim, quoted)))
    return h.div(
        id=name,
        class_=f"receipt {sentence.standing}",
        role="dialog",
        aria_label=f"Receipt: {status}",
        tabindex=-1,
        hidden=True,
    )[
        h.button(".close", aria_label="Close", tabindex=-1)["×"],
        h.p[h.strong[status], " ", optional(h.span, meaning, class_="meta")],
        (_evidence(claim, source) for source in quoted),
        h.span(id=f"{name}-summary", hidden=True)[summary],
    ]


def _evidence(claim: Claim, source: Source) -> h.Element:
    title = h.a(href=f"#source-{source.number}")[source_title(source)]
    caption = h.figcaption[title, source_link(source)]
    return h.figure[caption, passage(source, claim.evidence, excerpt=True)]


def _spoken(claim: Claim, sources: Sequence[Source]) -> Iterator[str]:
    """A screen reader gets the quotes alone, since it doesn't announce a highlight."""
    for source in sources:
        yield f"{source_name(source)}:"
        yield from (f"“{quote.quote}”" for quote in claim.evidence if quote.source == source.number)
