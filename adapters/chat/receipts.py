"""The evidence for an answer, in a few lines."""

from collections.abc import Iterator, Sequence, Set

from adapters.chat.content import ChatLine, Span
from adapters.chat.findings import Size, excerpt
from adapters.chat.inline import settled
from core.knowledge.source import Source
from core.review.claims import ASKERS_WORD, Claim, is_on_the_askers_word
from core.text.citations import marks_for
from core.text.editing import without_citations
from core.text.wording import counted

_MOST_VOUCHED = 5
_LEADS = {"backed": "✓ ", "matched": "≈ "}


def receipt_lines(
    claims: Sequence[Claim], sources: Sequence[Source], live: Set[str], size: Size
) -> Iterator[ChatLine]:
    """Each statement, briefly, with the first sentence of each source that it rests on."""
    held = [claim for claim in claims if claim.status in _LEADS]
    # However little room there is, whoever sends it must see what no page backs.
    vouched = [claim for claim in held if is_on_the_askers_word(claim, sources)]
    for claim in vouched[:_MOST_VOUCHED]:
        words = excerpt(without_citations(claim.text), live, size.characters)
        yield ChatLine(settled([Span(f"{ASKERS_WORD}: "), *words], live), lead="• ")
    held = [claim for claim in held if claim not in vouched[:_MOST_VOUCHED]]
    if any(claim.status == "matched" for claim in held):
        yield ChatLine((Span("The nearest sentences, matched by words:"),))
    for claim in held[: size.items]:
        spans = [*excerpt(without_citations(claim.text).rstrip(".:"), live, size.characters // 3)]
        spans.append(Span(":"))
        for source in dict.fromkeys(quote.source for quote in claim.evidence):
            quoted = " … ".join(q.quote for q in claim.evidence if q.source == source)
            spans += [Span(' "'), *excerpt(quoted, live, size.characters), Span('" ')]
            spans.append(Span(marks_for([source])))
        yield ChatLine(settled(spans, live), lead=_LEADS[claim.status])
    if more := held[size.items :]:
        yield ChatLine((Span(f"…and {counted(len(more), 'more statement')} with evidence."),))
    unbacked = [claim for claim in claims if claim.status == "unbacked"] if held or vouched else []
    for claim in unbacked[: size.items // 2]:
        words = excerpt(without_citations(claim.text), live, size.characters // 2)
        yield ChatLine(settled([Span("No evidence: "), *words], live), lead="• ")
