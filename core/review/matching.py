"""What code can tell of a sentence by its words, where the reviewer gives no receipt."""

from collections.abc import Sequence

from core.checks.draft import Draft
from core.checks.reading.assertions import Sentence
from core.checks.support.receipts import without_receipt
from core.checks.support.statements import is_heading, without_courtesy, without_own_deed
from core.checks.support.vocabulary import words
from core.review.claims import Claim, Quote
from core.review.marks import sentences_of
from core.text.editing import overlap, without_citations
from core.text.figures import figures, values
from core.text.sentences import sentences

_FEWEST_WORDS = 2
_ENOUGH = 0.6


def matched_by_words(draft: Draft) -> tuple[Claim, ...]:
    """A sentence matches the source sentence that has most of its words, and all of its figures."""
    offered = {
        Quote(source=source.number, quote=sentence): set(words(f"{source.name} {sentence}"))
        for source in draft.sources
        for sentence in (source.text[start:end] for start, end in sentences_of(source.text))
    }
    text = draft.text
    stated = [
        statement
        for statement in filter(None, map(without_courtesy, without_receipt(draft)))
        if (words(statement.text) or figures(statement.text)) and not is_heading(statement, text)
    ]
    claims = []
    for span in sentences(text):
        claim = Claim(text=text[slice(*span)], status="exempt")
        if any(overlap(span, (statement.start, statement.end)) for statement in stated):
            nearest = _nearest(without_citations(claim.text), offered)
            claim = claim.but(status="matched" if nearest else "unbacked", evidence=nearest)
        claims.append(claim)
    return tuple(claims)


def with_own_deeds_exempt(claims: Sequence[Claim]) -> tuple[Claim, ...]:
    """A person's "I've refunded the $19" needs no source, also where the reviewer didn't say so."""
    return tuple(
        claim.but(status="exempt")
        if claim.status == "unbacked" and not without_own_deed(Sentence(0, claim.text))
        else claim
        for claim in claims
    )


def _nearest(sentence: str, offered: dict[Quote, set[str]]) -> tuple[Quote, ...]:
    own = set(words(sentence))
    stated = {figure.value for figure in figures(sentence) if not figure.in_words}
    enough = max(_ENOUGH * len(own), _FEWEST_WORDS - len(stated))
    alike = [quote for quote, theirs in offered.items() if len(own & theirs) >= enough]
    alike.sort(key=lambda quote: (-len(own & offered[quote]), len(offered[quote])))
    return next(((quote,) for quote in alike if stated <= values(quote.quote)), ())
